package frontend

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rules-sysy/rules_sysy/internal/lang"
)

var update = flag.Bool("update", false, "rewrite the expected diagnostics in testdata")

func archives(t testing.TB) map[string]*txtar.Archive {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no test data: %v", err)
	}
	all := map[string]*txtar.Archive{}
	for _, path := range paths {
		if all[path], err = txtar.ParseFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

// TestDiagnostics compiles each NAME.sy of the archives in testdata, and expects
// the diagnostics in the file after it, "want". The archive strict.txtar is
// compiled under -std=sysy2022, and the default mode must accept all of it.
// The archive buaa.txtar is compiled under -std=buaa.
func TestDiagnostics(t *testing.T) {
	for path, archive := range archives(t) {
		folder := files{}
		for _, file := range archive.Files {
			folder[file.Name] = string(file.Data)
		}
		for i, file := range archive.Files {
			if !strings.HasSuffix(file.Name, ".sy") {
				continue
			}
			r := folder.request()
			r.Sources = []string{file.Name}
			if filepath.Base(path) == "strict.txtar" {
				mustCompile(t, r)
				r.Dialect = lang.SysY2022
			} else if filepath.Base(path) == "buaa.txtar" {
				r.Dialect = lang.BUAA
			}
			_, diagnostics := Compile(t.Context(), r)
			got, want := diagnostics.Text(false), &archive.Files[i+1]
			if *update {
				want.Data = []byte(got)
			} else if diff := cmp.Diff(string(want.Data), got); diff != "" {
				t.Errorf("%s: %s (-want +got):\n%s", path, file.Name, diff)
			}
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestBytesThatAreNotUTF8(t *testing.T) {
	for text, want := range map[string]string{
		"int a\xA3\xBB": "main.sy:1:6: error: full-width '；' (U+FF1B); did you mean ';'?",
		"int\xA1\xA1a;": "main.sy:1:4: error: full-width space",
		"int caf\xE9;":  "main.sy:1:8: error: unexpected byte 0xE9",
		"\x7fELF\x02":   "main.sy: error: this is a compiled program",
		"!<arch>\n/":    "main.sy: error: this is an archive",
		"int \x00":      "main.sy:1:5: error: unexpected byte 0x00",
	} {
		if got := outcome(program(text)); !strings.Contains(got, want) {
			t.Errorf("%q: no %q in\n%s", text, want, got)
		}
	}
}
