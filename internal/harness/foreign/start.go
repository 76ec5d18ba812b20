package foreign

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// startable returns a command line that works whatever the mode of the tool's file.
// Archives lose the mode, and Bazel reruns nothing when only that changes.
func startable(args []string, scratch string) ([]string, error) {
	if info, err := os.Stat(args[0]); err != nil || !filepath.IsAbs(args[0]) || info.Mode()&0o100 != 0 {
		return args, nil
	}
	content, err := os.ReadFile(args[0])
	if err != nil {
		return nil, err
	}
	// A script stays where it is, for it may look for files beside itself.
	if script, ok := bytes.CutPrefix(content, []byte("#!")); ok {
		line, _, _ := bytes.Cut(script, []byte("\n"))
		return slices.Concat(strings.Fields(string(line)), args), nil
	}
	program := filepath.Join(scratch, "rules_sysy_tool")
	return slices.Concat([]string{program}, args[1:]), os.WriteFile(program, content, 0o777)
}
