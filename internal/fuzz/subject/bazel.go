package subject

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// FromBazel reads what rules/private/fuzz.bzl wrote of a sysy_compiler. The working folder must be the
// target's in its runfiles. The steps name files as actions do, so scratch, an empty folder, gets a link to each.
func FromBazel(path, scratch string) (Compiler, error) {
	var spec struct {
		Compiler
		Files    map[string]string `json:"files"`    // from each one's path in an action to that in the runfiles
		Programs []string          `json:"programs"` // the files that look for runfiles beside themselves
	}
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &spec)
	}
	if err != nil {
		return Compiler{}, err
	}
	here, err := os.Getwd()
	if err != nil {
		return Compiler{}, err
	}
	for _, program := range spec.Programs {
		spec.Files[program+".runfiles"] = ".."
	}
	for name, runfile := range spec.Files {
		if !liesInAny(name, spec.Files) {
			link := filepath.Join(scratch, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(link), 0o777), os.Symlink(filepath.Join(here, runfile), link)); err != nil {
				return Compiler{}, err
			}
		}
	}
	if spec.Root = scratch; spec.Emulator.Tool != "" {
		spec.Emulator.Tool = filepath.Join(here, spec.Emulator.Tool)
	}
	return spec.Compiler, nil
}

// liesInAny reports whether a file comes with a folder that is among the files too.
func liesInAny(name string, files map[string]string) bool {
	for strings.Contains(name, "/") {
		if name = filepath.Dir(name); files[name] != "" {
			return true
		}
	}
	return false
}
