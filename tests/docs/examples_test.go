package docs

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bazelbuild/buildtools/build"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// shell runs examples in a folder of its own, which has the files that they mention.
type shell struct {
	t                *testing.T
	checkout, folder string
	environment      []string
}

func newShell(t *testing.T) *shell {
	top := t.TempDir()
	checkout, err := filepath.Abs(root)
	check(t, err)
	files, err := txtar.ParseFile("testdata/examples.txtar")
	check(t, err)
	check(t, txtar.Write(files, top))
	check(t, os.Chmod(filepath.Join(top, "compiler/build/compiler"), 0o777))
	check(t, os.Symlink(checkout, filepath.Join(top, "rules_sysy")))
	check(t, os.CopyFS(filepath.Join(top, "work/benchmarks"), os.DirFS(root+"/benchmarks")))
	path := filepath.Dir(tooltest.Sysy(t)) + string(os.PathListSeparator) + os.Getenv("PATH")
	return &shell{t, checkout, filepath.Join(top, "work"), append(os.Environ(), "PATH="+path, "GIT_ALLOW_PROTOCOL=file")}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// goCommand is one that works on the checkout.
var goCommand = regexp.MustCompile(`^(\w+=\S+ )*go `)

// run runs one line, which must succeed, and returns its standard output.
func (s *shell) run(line string) string {
	s.t.Helper()
	// What stands for the reader's own paths, and what would take long or change the checkout.
	line = strings.NewReplacer(
		" case.sy", " "+filepath.Join(s.folder, "x.sy"),
		"-n 20000", "-n 2",
		"-ir -stats", "-ir -stats -n 2",
		"go generate", "go generate -n",
		"go test", "go test -list=^$",
	).Replace(line)
	var stderr strings.Builder
	command := exec.CommandContext(s.t.Context(), "sh", "-c", line)
	command.Dir, command.Env, command.Stderr = s.folder, s.environment, &stderr
	if goCommand.MatchString(line) {
		command.Dir = s.checkout
	}
	stdout, err := command.Output()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s%s", line, err, stdout, &stderr)
	}
	return string(stdout)
}

func TestShellExamplesRun(t *testing.T) {
	for _, b := range blocks(t, "sh") {
		if strings.HasPrefix(b.page, "README") || strings.HasPrefix(b.page, "tutorial") {
			continue // tests/bazel types each of these pages into one shell.
		}
		t.Run(b.String(), func(t *testing.T) {
			if strings.HasPrefix(b.text, "#!") {
				// tests/bazel runs the script for a board, with stand-ins for ssh and scp, and the one for CI.
				if !strings.Contains(b.text, "ssh board") && !strings.Contains(b.text, "# ci.sh") {
					t.Error("no test runs this script")
				}
				return
			}
			s := newShell(t)
			for line := range strings.Lines(b.text) {
				switch program, _, _ := strings.Cut(strings.TrimSpace(line), " "); {
				case program == "" || program == "#":
				case slices.Contains([]string{"bazel", "tools/bazel"}, program):
					// tests/bazel runs these.
				case (b.page == "assembler.md" || b.page == "profiling.md") && !goCommand.MatchString(line):
					// tests/toolchain runs every such line, with a debugger's session among them.
				case program == "sysy" || goCommand.MatchString(line):
					s.run(line)
				default:
					t.Errorf("no test knows how to run %s", line)
				}
			}
		})
	}
}

func TestReadmeRunsABenchmark(t *testing.T) {
	line := regexp.MustCompile(`(?m)^sysy run (benchmarks/\w+)\.sy.*`).FindStringSubmatch(tooltest.Read(t, root+"/README.md"))
	if line == nil {
		t.Fatal("the README runs no benchmark")
	}
	if got, want := newShell(t).run(line[0]), tooltest.Read(t, root+"/"+line[1]+".out"); got+"0\n" != want {
		t.Errorf("printed %q, want %q less its exit code", got, want)
	}
}

// Each subcommand in the manual's table has examples in its help, and they run.
func TestExamplesInTheHelpRun(t *testing.T) {
	_, table, _ := strings.Cut(tooltest.Read(t, root+"/docs/cli.md"), "## Subcommands")
	subcommands := []string{""}
	for _, match := range regexp.MustCompile("`sysy ([a-z]+)").FindAllStringSubmatch(table, -1) {
		subcommands = append(subcommands, match[1])
	}
	s := newShell(t) // one for all: the examples of objdump and gen need what earlier ones leave
	s.run("sysy x.sy")
	for _, subcommand := range slices.Compact(subcommands) {
		examples := regexp.MustCompile(`\nExamples?:\n((  sysy .*\n)+)`).FindStringSubmatch(s.run("sysy " + subcommand + " --help"))
		if examples == nil || !strings.HasPrefix(examples[1], "  sysy "+subcommand) {
			t.Fatalf("sysy %s --help has no examples of its own", subcommand)
		}
		for line := range strings.Lines(examples[1]) {
			s.run(line)
		}
	}
}

// A program's comment "prints: " gives its output, and another may give its dialect.
func TestProgramsPrintWhatTheySay(t *testing.T) {
	for _, b := range blocks(t, "c") {
		_, want, _ := strings.Cut(b.text, "// prints: ")
		want, _, _ = strings.Cut(want, "\n")
		dialect := regexp.MustCompile(`-std=\w+`).FindAllString(b.text, 1)
		executable := tooltest.Build(t, tooltest.Sysy(t), append(dialect, tooltest.Write(t, t.TempDir(), "example.sy", b.text))...)
		if got := strings.TrimSpace(tooltest.Emulate(t, executable, "").Stdout); got != want || want == "" {
			t.Errorf("%v: printed %q, and its comment says %q", b, got, want)
		}
	}
}

func TestStarlarkExamplesUseRealAttributes(t *testing.T) {
	reference := map[string]string{}
	for _, page := range pages() {
		for _, match := range referenceSection.FindAllStringSubmatch(tooltest.Read(t, page), -1) {
			reference[match[1]] = match[0]
		}
	}
	for _, b := range blocks(t, "python") {
		file, err := build.ParseBuild(b.String(), []byte(b.text))
		check(t, err)
		for _, rule := range file.Rules("") {
			section, ours := reference[rule.Kind()]
			for _, attribute := range rule.AttrKeys() {
				if ours && attribute != "name" && !strings.Contains(section, "`"+attribute+"`") {
					t.Errorf("%v: %s has no attribute %s", b, rule.Kind(), attribute)
				}
			}
		}
	}
}

// The go commands in running text and in tables take too long to run, so this checks only what they name.
func TestInlineCommandsNameRealTests(t *testing.T) {
	command := regexp.MustCompile("`[^`\n]*go (?:test|run|generate|install) [^`\n]*?(\\./[a-z][\\w/]*)([^`\n]*)`")
	selector := regexp.MustCompile(`-(run|bench|fuzz)[ =]([A-Z][a-z]\w*)`)
	for _, page := range pages() {
		for _, match := range command.FindAllStringSubmatch(tooltest.Read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(root, match[1])); err != nil {
				t.Errorf("%s: %s: %v", page, match[0], err)
			}
			for _, selected := range selector.FindAllStringSubmatch(match[2], -1) {
				function := regexp.MustCompile(`(?m)^func \w*` + selected[2] + `\w*\(\w+ \*testing\.`)
				sources, _ := filepath.Glob(filepath.Join(root, match[1], "*_test.go"))
				if !slices.ContainsFunc(sources, func(path string) bool { return function.MatchString(tooltest.Read(t, path)) }) {
					t.Errorf("%s: %s selects nothing", page, match[0])
				}
			}
		}
	}
}
