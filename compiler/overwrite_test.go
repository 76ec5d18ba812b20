package compiler_test

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// linkedFolder returns a sandbox with an input of each kind, and links of each kind.
func linkedFolder(t *testing.T) string {
	folder := t.TempDir()
	for name, text := range everyKindOfText {
		tooltest.Write(t, folder, name, text)
	}
	tooltest.Write(t, folder, "outer", "@flags\n")
	tooltest.Write(t, folder, "lib.sy", "int l;")
	tooltest.Write(t, folder, "bad.sy", "#include \"n.h\"\nint main( {")
	result := new(compiler.Session).Run(t.Context(), strings.Fields("-emit-module -library=l lib.sy -interface=lib.syi"), compiler.Dir(folder))
	in := func(name string) string { return filepath.Join(folder, name) }
	err := errors.Join(os.Symlink("main.sy", in("soft")), os.Link(in("main.sy"), in("hard")), os.Symlink(".", in("here")), os.Symlink("new", in("dangling")))
	if err != nil || result.ExitCode != 0 {
		t.Fatal(err, result)
	}
	return folder
}

func regularFiles(t *testing.T, folder string) map[string]string {
	entries, err := os.ReadDir(folder)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, e := range entries {
		if e.Type().IsRegular() {
			files[e.Name()] = tooltest.Read(t, filepath.Join(folder, e.Name()))
		}
	}
	return files
}

func TestNoOutputReplacesAnotherFileOfTheRun(t *testing.T) {
	const input, output = "would replace the input", "two outputs"
	for line, want := range map[string]string{
		"@flags -o ./main.sy":                                    input,
		"@flags -o $PWD/main.sy":                                 input,
		"@flags -o soft":                                         input,
		"@flags -o hard":                                         input,
		"@flags -o here/main.sy":                                 input,
		"-S soft -o main.sy":                                     input,
		"@flags -o n.h":                                          input,
		"@flags -o body.s":                                       input,
		"@flags -o here/f.ll":                                    input,
		"@outer -o flags":                                        input,
		"@flags lib.sym -o here/lib.sym":                         input,
		"@flags -indirect=lib.sym -o here/lib.sym":               input,
		"@flags lib.syi -o here/lib.syi":                         input,
		"@flags -count=hard":                                     input,
		"@flags -coverage=soft":                                  input,
		"@flags -status=n.h":                                     input,
		"-E main.sy -o n.h":                                      input,
		"opt f.ll -o here/f.ll":                                  input,
		"as g.s -o body.s":                                       input,
		"-emit-module -library=m main.sy -interface=hard":        input,
		"-emit-module -library=m lib.sy -header=n.h -o n.h":      input,
		"bad.sy -o n.h -status=status":                           input,
		"missing.s main.sy -o hard -status=status":               input,
		"@flags -o new -count=./new":                             output,
		"@flags -o new -coverage=$PWD/new":                       output,
		"@flags -o new -status=here/new":                         output,
		"@flags -o dangling -status=new":                         output,
		"-emit-module -library=m lib.sy -o soft -interface=hard": output,
	} {
		folder := linkedFolder(t)
		before := regularFiles(t, folder)
		args := strings.Fields(strings.ReplaceAll(line, "$PWD", folder))
		result := compiler.NewSession(1<<20).Run(t.Context(), args, compiler.Dir(folder))
		if result.ExitCode != 2 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: got %+v", line, result)
		}
		if !maps.Equal(before, regularFiles(t, folder)) {
			t.Errorf("%s wrote a file", line)
		}
	}
}

func TestOutputsMayBeOldFilesAndDevices(t *testing.T) {
	folder := linkedFolder(t)
	for _, line := range []string{"@flags -o lib.sym -count=dangling", "@flags -o /dev/null -count=/dev/null"} {
		if result := new(compiler.Session).Run(t.Context(), strings.Fields(line), compiler.Dir(folder)); result.ExitCode != 0 {
			t.Errorf("%s: %s", line, result.Stderr)
		}
	}
}

func TestFilesWithoutIdentifyAreComparedByPath(t *testing.T) {
	for _, line := range []string{"@flags -o ./n.h", "@flags -o x/../flags", "@flags -o a -status=./a"} {
		files := maps.Clone(everyKindOfText)
		result := new(compiler.Session).Run(t.Context(), strings.Fields(line), files)
		if diff := cmp.Diff(everyKindOfText, files); result.ExitCode != 2 || diff != "" {
			t.Errorf("%s: got %+v\n%s", line, result, diff)
		}
	}
}
