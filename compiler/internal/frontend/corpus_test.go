package frontend

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// TestCorpus checks which of the public cases are accepted, in each dialect.
func TestCorpus(t *testing.T) {
	corpus := tooltest.Corpus(t)
	for _, suite := range []struct {
		folder  string
		dialect lang.Dialect
		valid   bool
	}{
		{"functional", lang.SysY2022, true},
		{"hidden_functional", lang.SysY2022, true},
		{"performance", lang.SysY2022, true},
		{"courses", lang.Dialect{}, true},
		{"lenient", lang.Dialect{}, true},
		{"invalid", lang.SysY2022, false},
	} {
		cases := 0
		err := filepath.WalkDir(filepath.Join(corpus, suite.folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".sy") {
				return err
			}
			cases++
			unit, diagnostics := Compile(t.Context(), Request{Sources: []string{path}, ReadFile: os.ReadFile, Dialect: suite.dialect})
			switch {
			case (unit != nil) != suite.valid:
				t.Errorf("%s: accepted is %t\n%v", path, unit != nil, diagnostics)
			case unit != nil:
				return unit.Module.Verify()
			case diagnostics[0].Line == 0:
				t.Errorf("%s: no position in %v", path, diagnostics)
			}
			return nil
		})
		if err != nil || cases == 0 {
			t.Errorf("%s: %d cases, %v", suite.folder, cases, err)
		}
	}
}
