package driver

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/objdump"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// machineCode is the part of a program that is already assembly or objects, and is not optimized.
type machineCode struct {
	units   []*asm.Unit
	objects []*object.File // those of the units, and the object inputs
}

func isMachineCode(input cli.Input) bool {
	return input.Kind == cli.AssemblyText || input.Kind == cli.ObjectFile
}

func (j *job) readMachineCode() (*machineCode, error) {
	code := &machineCode{}
	for _, input := range j.Inputs {
		if !isMachineCode(input) {
			continue
		}
		data, err := j.files.ReadFile(input.Path)
		if err != nil {
			return nil, err
		}
		if input.Kind == cli.ObjectFile {
			err = code.addObject(input.Path, data)
		} else {
			err = j.stage("assembler", func() error {
				text, err := source.DecodeKeepingCR(data)
				if err != nil {
					return source.Diagnostics{source.Errorf(input.Path, "%v", err)}
				}
				unit, err := asm.Parse(input.Path, text, asm.Options{Arch: j.Arch, Include: j.findInclude})
				if err != nil {
					return err
				}
				return code.insertUnit(len(code.objects), unit)
			})
		}
		if err != nil {
			return nil, err
		}
	}
	return code, nil
}

// findInclude looks for an assembly file beside its includer, in the working directory, then in the -I folders.
func (j *job) findInclude(name, from string) (path, text string, err error) {
	folders := append([]string{filepath.Dir(from), ""}, j.IncludeDirs...)
	if filepath.IsAbs(name) {
		folders = []string{""}
	}
	for _, folder := range folders {
		path = filepath.Join(folder, name)
		// Undeclared files are never opened, so a sandbox makes no difference.
		if j.Target != "" && !slices.ContainsFunc(j.Headers, func(header string) bool { return filepath.Clean(header) == path }) {
			continue
		}
		data, err := j.files.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			text, err = source.DecodeKeepingCR(data)
		}
		return path, text, err
	}
	if j.Target != "" {
		return "", "", fmt.Errorf("it is not declared; add it to the srcs of %s or the hdrs of a dependency", j.Target)
	}
	return "", "", fs.ErrNotExist
}

func (c *machineCode) addObject(path string, data []byte) error {
	file, err := object.Read(path, data)
	c.objects = append(c.objects, file)
	return err
}

// insertUnit assembles unit, and puts it at an index of the objects. Where there are as many units, it has the same index there.
func (c *machineCode) insertUnit(index int, unit *asm.Unit) error {
	file, err := asm.Assemble(unit)
	c.units, c.objects = slices.Insert(c.units, min(index, len(c.units)), unit), slices.Insert(c.objects, index, file)
	return err
}

func (j *job) disassemble() error {
	var listing []byte
	for _, input := range j.Inputs {
		data, err := j.files.ReadFile(input.Path)
		if err != nil {
			return err
		}
		text, err := objdump.Dump(input.Path, data)
		if err != nil {
			return err
		}
		listing = append(listing, text...)
	}
	j.emit(j.Output, listing)
	return nil
}
