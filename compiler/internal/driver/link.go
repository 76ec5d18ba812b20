package driver

import (
	"debug/elf"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/count"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

func (j *job) link(code *machineCode) (err error) {
	if err := j.checkMain(code.objects); err != nil {
		return err
	}
	var executable, counters []byte
	if j.Count != "" {
		executable, counters, err = count.Link(code.units)
	} else {
		executable, err = runtime.Link(code.objects)
	}
	j.emit(j.Output, executable)
	j.emit(j.Count, counters)
	return err
}

// checkMain reports a missing main at the user's file; the linker would blame the runtime, which calls it.
// A program with its own entry point needs none.
func (j *job) checkMain(objects []*object.File) error {
	problem := source.Errorf(j.mainInput(), "the program has no main function; define 'int main()'")
	for _, file := range objects {
		for _, symbol := range file.Symbols {
			switch {
			case symbol.Section == object.Undefined:
			case symbol.Bind != elf.STB_LOCAL && (symbol.Name == "main" || symbol.Name == "_start"):
				return nil
			case symbol.Name == "main":
				problem = source.Errorf(file.Name, "'main' is not global; in assembly, add '.globl main'")
			}
		}
	}
	return source.Diagnostics{problem}
}
