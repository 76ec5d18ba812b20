package driver

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/merge"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/codegen"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
)

// buildProgram takes the inputs as far down as the mode asks: IR, assembly, object or executable.
func (j *job) buildProgram() error {
	code, err := j.readMachineCode()
	if err != nil {
		return err
	}
	texts, err := j.readLLVM()
	if err != nil {
		return err
	}
	strong := strongNames(texts)
	module, err := j.gatherIR(texts, code)
	if err != nil {
		return err
	}
	if module != nil {
		private := privateNames(module, strong)
		if err := j.optimize(module); err != nil {
			return err
		}
		if j.writesLLVM() {
			j.emit(j.Output, llvm.PrintWith(module, llvm.Options{Positions: j.Debug}))
			return nil
		}
		unit, err := j.generate(module)
		if err != nil {
			return err
		}
		if j.Mode != cli.Executable {
			unit.Stmts = append(unit.Stmts, private...)
		}
		if j.Mode == cli.Assembly {
			return j.stage("assembly printer", func() error { return j.printAssembly(unit) })
		}
		if err := j.stage("assembler", func() error { return code.insertUnit(j.objectsBeforeText(0), unit) }); err != nil {
			return err
		}
	}
	if j.Mode == cli.Object {
		j.emit(j.Output, code.objects[0].Bytes())
		return nil
	}
	return j.stage("linker", func() error { return j.link(code) })
}

func (j *job) writesLLVM() bool { return j.Mode == cli.LLVM || j.Mode == cli.Optimized }

// gatherIR returns all the program's IR as one module, or nil if every input is
// machine code. texts are the modules of the LLVM inputs.
func (j *job) gatherIR(texts []merge.Input, code *machineCode) (*ir.Module, error) {
	// Chosen passes get the module just as it is written.
	if j.Mode == cli.Optimized && (j.Passes != nil || !j.Optimize) {
		return texts[0].Module, nil
	}
	found, err := j.readLibraries()
	if err != nil {
		return nil, err
	}
	j.yieldToEarlierObjects(texts, code)
	parts, keep := slices.Clip(texts), code.sharedNames(texts)
	var counters coverage.Map
	var modules []merge.Input
	for _, module := range found.modules {
		modules = append(modules, merge.Input{Name: module.Interface.Name, Module: module.IR, Shared: j.cache != nil})
	}
	if sources := j.Paths(cli.SysYSource); len(sources) > 0 {
		unit, err := j.compileSources(found.imports, slices.Concat(replaceableNames(texts), prototypeNames(modules), keep))
		if err != nil {
			return nil, err
		}
		parts, counters = append(parts, merge.Input{Name: sources[0], Module: unit.Module}), unit.Coverage
	}
	parts = append(parts, modules...)
	sysy := parts[len(texts):]
	for _, module := range found.modules {
		counters.Units = append(counters.Units, module.Coverage.Units...)
	}
	if parts, err = j.addCourseRuntime(parts, code); err != nil {
		return nil, err
	}
	if j.Coverage != "" {
		j.emit(j.Coverage, counters.Encode())
	}
	if len(parts) == 0 && len(j.Paths(cli.LibraryInterface)) == 0 {
		return nil, nil
	}
	if j.Mode != cli.Executable && isOpen(texts, parts) {
		keep = append(keep, exportedNames(texts)...)
	}
	kept := setOf(keep)
	module, err := merge.Modules(parts, func(name string) bool { return kept[name] || strings.HasPrefix(name, runtime.CounterPrefix) })
	if err == nil && j.Mode == cli.Executable {
		err = checkPrototypes(module, sysy, code)
		distrustReplacedRuntime(module, code)
	}
	if err == nil && j.Verify {
		if cause := analysis.Verify(module); cause != nil {
			err = &fault.Error{Stage: "the front end", Cause: cause}
		}
	}
	return module, err
}

func (j *job) readLLVM() ([]merge.Input, error) {
	var parts []merge.Input
	var modules []*ir.Module
	for _, path := range j.Paths(cli.LLVMText) {
		text, err := j.files.ReadFile(path)
		if err != nil {
			return nil, err
		}
		err = j.stage("LLVM reader", func() error {
			module, err := llvm.Parse(path, text)
			parts, modules = append(parts, merge.Input{Name: path, Module: module}), append(modules, module)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	llvm.FitDeclarations(modules)
	return parts, nil
}

func (j *job) generate(module *ir.Module) (unit *asm.Unit, err error) {
	options := codegen.Options{Arch: j.Arch, Tuning: j.Tuning, Optimize: j.Optimize, Debug: j.Debug, Verify: j.Verify, Cache: j.cache}
	err = j.stage("code generator", func() (err error) {
		if unit, err = codegen.Generate(j.ctx, module, options); err == nil {
			unit.Name = j.mainInput()
		}
		return err
	})
	return unit, err
}

// mainInput is the file that the linker's messages name for the compiled code.
func (j *job) mainInput() string {
	return slices.Concat(j.Paths(cli.SysYSource), j.Paths(cli.LLVMText), []string{j.Inputs[0].Path})[0]
}

func (j *job) printAssembly(unit *asm.Unit) error {
	// A mistake in inline assembly is reported here, at its SysY line, not by some later assembler.
	if _, err := asm.ExpandInline(unit); err != nil {
		return err
	}
	j.emit(j.Output, asm.Print(unit))
	return nil
}
