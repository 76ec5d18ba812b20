package compiler_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler"
)

// watchedFiles records the paths that are opened.
type watchedFiles struct {
	memoryFiles
	opened *[]string
}

func (w watchedFiles) ReadFile(path string) ([]byte, error) {
	*w.opened = append(*w.opened, path)
	return w.memoryFiles.ReadFile(path)
}

func TestAssemblyOpensOnlyDeclaredFiles(t *testing.T) {
	for line, want := range map[string]string{
		`.include "body.s"`:           "", // the one in lib, though the includer has one beside it
		`.include "other.s"`:          "not declared; add it to the srcs of //a",
		`.include "/a/other.s"`:       "not declared",
		`.include "lib/../a/other.s"`: "not declared",
		`.incbin "other.s"`:           "not supported",
	} {
		var opened []string
		files := watchedFiles{memoryFiles{"a/a.s": line, "a/body.s": "wrong", "a/other.s": "nop", "/a/other.s": "nop", "lib/body.s": "nop"}, &opened}
		result := new(compiler.Session).Run(t.Context(), strings.Fields("-c a/a.s -target=//a -Ilib -header=lib/body.s"), files)
		if (result.ExitCode == 0) != (want == "") || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: got %+v", line, result)
		}
		if slices.ContainsFunc(opened, func(path string) bool { return path != "a/a.s" && path != "lib/body.s" }) {
			t.Errorf("%s opened %q", line, opened)
		}
	}
}
