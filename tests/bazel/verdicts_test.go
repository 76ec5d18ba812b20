//go:build end_to_end

package bazel

import (
	"encoding/xml"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// verdicts PACKAGE prints each JUnit entry of a package's last tests, with its log, in the order of their names.
// It leaves out what tells a batch from single tests: the package, the commands, times, and the product's path.
func verdicts(ts *testscript.TestScript, _ bool, args []string) {
	type note struct {
		Message string `xml:"message,attr"`
	}
	incidental := regexp.MustCompile(`(?m)^(rerun|explain|shrink|gdb|TOTAL): .*\n|\S+\.(s|ll):|\b` + args[0] + `\b`)
	entries := map[string]string{}
	ts.Check(filepath.WalkDir(ts.MkAbs("bazel-testlogs/"+args[0]), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Base(path) != "test.xml" {
			return err
		}
		var report struct {
			Cases []struct {
				Name    string `xml:"name,attr"`
				Failure note   `xml:"failure"`
				Skipped note   `xml:"skipped"`
				Log     string `xml:"system-out"`
			} `xml:"testsuite>testcase"`
		}
		text, err := os.ReadFile(path)
		if err == nil {
			err = xml.Unmarshal(text, &report)
		}
		for _, c := range report.Cases {
			verdict := strings.TrimSpace(fmt.Sprintf("== %s: %s%s", c.Name, c.Failure.Message, c.Skipped.Message))
			entries[c.Name] += verdict + "\n" + incidental.ReplaceAllString(c.Log, "")
		}
		return err
	}))
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		fmt.Fprint(ts.Stdout(), entries[name])
	}
}
