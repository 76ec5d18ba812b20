package driver

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// identifier is the optional method of compiler.Files.
type identifier interface{ Identify(path string) string }

// identify returns a key that is equal for two paths of one file, or "" for a device, which a write does not replace.
func identify(files Files, path string) string {
	if files, ok := files.(identifier); ok {
		return files.Identify(path)
	}
	if path = filepath.Clean(path); strings.HasPrefix(path, "/dev/") {
		return ""
	}
	return path
}

// checkOverwrites refuses an output that is the same file as an input or as another
// output. It runs after the build, which finds the included files.
func (j *job) checkOverwrites() error {
	outputs := map[string]string{}
	for _, path := range j.Outputs() {
		key := identify(j.files.Files, path)
		if earlier, taken := outputs[key]; taken {
			return fmt.Errorf("two outputs would be written to one file: %s and %s", earlier, path)
		}
		if key != "" {
			outputs[key] = path
		}
	}
	// A failed build may not have read all that the command line names.
	inputs := slices.AppendSeq(slices.Clone(j.Headers), maps.Keys(j.files.contents))
	for _, input := range j.Inputs {
		inputs = append(inputs, input.Path)
	}
	slices.Sort(inputs)
	for _, path := range slices.Compact(inputs) {
		if output, taken := outputs[identify(j.files.Files, path)]; taken {
			return fmt.Errorf("the output %s would replace the input %s", output, path)
		}
	}
	return nil
}
