package syntax

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func spell(text string) []string {
	var words []string
	s := newScanner(source.Included(source.NewFile("", text), source.Pos{}))
	for t := s.next(false); t.kind != endOfInput; t = s.next(false) {
		words = append(words, t.text())
	}
	return words
}

func TestSameTokensAsGCC(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/preprocess.txtar")
	if err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	if err := txtar.Write(archive, folder); err != nil {
		t.Fatal(err)
	}
	include := filepath.Join(folder, "include")
	for _, file := range archive.Files {
		if !strings.HasSuffix(file.Name, ".sy") {
			continue
		}
		path := filepath.Join(folder, file.Name)
		want := tooltest.Run(t, tooltest.GNU+"gcc", "-E", "-P", "-undef", "-nostdinc", "-xc", "-I", include, "-DON", "-DN=4", "-DINC(x)=x+1", path)
		var log source.Log
		input := Input{Sources: []string{path}, ReadFile: os.ReadFile, IncludeDirs: []string{include}, Defines: []string{"ON", "N=4", "INC(x)=x+1"}}
		got := Preprocess(t.Context(), input, &log)
		if diff := cmp.Diff(spell(want), spell(string(got))); diff != "" || len(log.List) > 0 || len(got) == 0 {
			t.Errorf("%s (-gcc +ours):\n%s%v", file.Name, diff, log.List)
		}
	}
}

func TestPrintedLayout(t *testing.T) {
	const text = "#define NEG -1\n#define F(x) g(x)\nint main() { // note\n\n\treturn -NEG + F(a[0]);\n}"
	const want = "int main() {\n\treturn - -1 + g(a[0]);\n}\n"
	input := Input{Sources: []string{"a.sy"}, ReadFile: func(string) ([]byte, error) { return []byte(text), nil }}
	if got := string(Preprocess(t.Context(), input, new(source.Log))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
