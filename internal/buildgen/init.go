package buildgen

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// Setup is what a new module is made from. Its paths start in the working directory.
type Setup struct {
	Rules    string   // an archive or checkout of rules_sysy, or the URL of an archive or repository
	Compiler Compiler // the team's compiler, if any
	MustFail []string // folders, files or glob patterns, from the module's root
}

const (
	versionFile  = ".bazelversion"
	bazelVersion = "9.0.0" // that the rules are developed with
)

// leanServer turns off Java's optimizing compiler and Bazel's profile, which take more time than they save on a corpus.
// A module that exists may build other things, so it keeps its server as it is.
var leanServer = []string{"startup --host_jvm_args=-XX:TieredStopAtLevel=1", "common --nogenerate_json_trace_profile"}

// Init plans a working module at root. It adds to the files that are there, so it can be run again.
func Init(ctx context.Context, root string, setup Setup) (*Plan, error) {
	w, err := readWorkspace(root)
	if err != nil {
		return nil, err
	}
	module, err := w.planModule(setup)
	if err != nil {
		return nil, err
	}
	for _, pattern := range setup.MustFail {
		if err := w.markMustFail(pattern); err != nil {
			return nil, err
		}
	}
	options := []string{"common --incompatible_strict_action_env", "test --keep_going --test_output=errors"}
	if !w.has(moduleFile) {
		options = append(options, leanServer...)
	}
	var summary []string
	if setup.Compiler.Path != "" {
		var chosen []string
		if summary, chosen, err = w.declareCompiler(ctx, setup.Compiler); err != nil {
			return nil, err
		}
		options = append(options, chosen...)
	}
	if len(w.outlines) == 0 {
		w.warnf("%s has no .sy, .sysy, .c or testfile*.txt file; run sysy gen once it has", root)
	}
	plan := w.generate(true)
	if setup.Compiler.Path != "" {
		plan.Warnings = append(plan.Warnings, w.casesBeyondOtherCompilers()...)
	}
	found := w.takeCensus()
	plan.Summary, plan.Next = slices.Concat(summary, found.lines(), plan.Summary), found.nextCommands()
	plan.Changes = append(module, plan.Changes...)
	if !w.has(versionFile) {
		plan.Changes = append(plan.Changes, Change{versionFile, w.abs(versionFile), []byte(bazelVersion + "\n")})
	}
	// Bazel's sandbox hides /tmp, and with it whatever the module reaches there.
	if isUnderTmp(setup.Compiler.Path) || isUnderTmp(setup.Rules) && !isArchive(setup.Rules) {
		options = append(options, "common --sandbox_add_mount_pair=/tmp")
	}
	// rules_cc looks for a C compiler even when Go's tools need none, and fails without one.
	if setup.Rules != "" && !isArchive(setup.Rules) && !hasCCompiler() {
		options = append(options, "common --repo_env=BAZEL_DO_NOT_DETECT_CPP_TOOLCHAIN=1")
	}
	// A glob walks even what it excludes, and //... enters other modules.
	ignored := append([]string{"bazel-bin", "bazel-out", "bazel-testlogs"}, w.modules...)
	return plan, errors.Join(w.planLines(plan, ".bazelrc", options...), w.planLines(plan, ignoreFile, ignored...), w.planLines(plan, ".gitignore", "/bazel-*"))
}

func (w *workspace) has(name string) bool {
	_, err := os.Lstat(w.abs(name))
	return !errors.Is(err, fs.ErrNotExist)
}

func hasCCompiler() bool {
	_, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "gcc"))
	return err == nil
}

func isUnderTmp(name string) bool {
	absolute, err := filepath.Abs(name)
	return name != "" && !isURL(name) && err == nil && strings.HasPrefix(absolute, "/tmp/")
}

// planLines adds to a file the lines that it lacks. One that is commented out stays so.
func (w *workspace) planLines(plan *Plan, name string, lines ...string) error {
	old, err := readOptional(w.abs(name))
	content := slices.Clone(old)
	var present []string
	for line := range strings.Lines(string(old)) {
		present = append(present, strings.Trim(line, "# \t\r\n"))
	}
	for _, line := range lines {
		if !slices.Contains(present, line) {
			if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
				content = append(content, '\n')
			}
			content = append(content, line+"\n"...)
		}
	}
	if !bytes.Equal(old, content) {
		plan.Changes = append(plan.Changes, Change{name, w.abs(name), content})
	}
	return err
}

// markMustFail makes the cases under a folder or pattern tests of rejection, in every package that has some.
func (w *workspace) markMustFail(given string) error {
	pattern := path.Clean(filepath.ToSlash(given))
	if info, err := os.Stat(w.abs(pattern)); err == nil && info.IsDir() {
		pattern = path.Join(pattern, "**")
	}
	found := false
	for _, p := range w.packages {
		keys := slices.DeleteFunc(p.unclaimed(), func(name string) bool {
			return isHeader(name) || !matches(pattern, p.fromRoot(name))
		})
		if len(keys) == 0 {
			continue
		}
		if local, ok := strings.CutPrefix(pattern, p.dir+"/"); ok || p.dir == "" {
			keys = []string{local}
		}
		corpus := p.corpus()
		dict := dictAttr(corpus, "overrides")
		if dict == nil {
			return fmt.Errorf("%s: the overrides of %s are no plain dict; add must_fail to them by hand", p.file.Path, corpus.Name())
		}
		present := entriesByKey(dict)
		for _, key := range keys {
			if present[key] == nil {
				attributes := &build.DictExpr{}
				setEntry(attributes, "must_fail", boolean(true))
				appendEntry(corpus, "overrides", key, attributes)
				p.newMustFail = append(p.newMustFail, key)
			}
		}
		found = true
	}
	if !found {
		return fmt.Errorf("--must-fail=%s matches no source", given)
	}
	return nil
}
