package driver

import (
	"debug/elf"
	_ "embed"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/merge"
	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// This file is about the functions that a program calls and does not define.

//go:embed getint.ll
var courseGetint []byte

//go:embed getchar.ll
var courseGetchar []byte

// addCourseRuntime appends the dialect's own getint and getchar.
func (j *job) addCourseRuntime(parts []merge.Input, code *machineCode) ([]merge.Input, error) {
	parts, err := j.addCourseFunction("getint", courseGetint, parts, code)
	if err != nil {
		return nil, err
	}
	return j.addCourseFunction("getchar", courseGetchar, parts, code)
}

// addCourseFunction appends the LLVM text of a function, if the dialect has its own and the program calls that.
func (j *job) addCourseFunction(name string, definition []byte, parts []merge.Input, code *machineCode) ([]merge.Input, error) {
	if !j.Dialect.Has(lang.CourseRuntime) {
		return parts, nil
	}
	isCalled := slices.Contains(replaceableNames(parts), name) || j.Mode == cli.Executable && slices.Contains(code.sharedNames(nil), name)
	if !isCalled || slices.Contains(exportedNames(parts), name) || code.definedNames()[name] {
		return parts, nil
	}
	module, err := llvm.Parse("-std="+j.Dialect.Name(), definition)
	if err != nil {
		return nil, err
	}
	// Students' text may declare it with other types.
	modules := []*ir.Module{module}
	for _, text := range parts[:len(j.Paths(cli.LLVMText))] {
		modules = append(modules, text.Module)
	}
	llvm.FitDeclarations(modules)
	return append(parts, merge.Input{Name: "-std=" + j.Dialect.Name(), Module: module}), nil
}

// prototypeNames lists the functions that libraries expect of the program. Its private ones never replace the runtime's for them.
func prototypeNames(libraries []merge.Input) []string {
	return slices.DeleteFunc(replaceableNames(libraries), func(name string) bool {
		known := lang.FindRuntime(name)
		return known != nil && (known.Builtin || known.Implicit || known.CourseName != "")
	})
}

func (c *machineCode) definedNames() map[string]bool {
	defined := map[string]bool{}
	for _, file := range c.objects {
		for _, s := range file.Symbols {
			defined[s.Name] = defined[s.Name] || s.Bind != elf.STB_LOCAL && s.Section != object.Undefined
		}
	}
	return defined
}

// distrustReplacedRuntime makes weak the declarations of the runtime's functions that machine code defines, if that
// code names more of the program than main. The optimizer then assumes nothing of what they do.
func distrustReplacedRuntime(module *ir.Module, code *machineCode) {
	if !slices.ContainsFunc(code.sharedNames(nil), func(name string) bool {
		f, g := module.Func(name), module.Global(name)
		return name != "main" && (f != nil && f.HasBody() || g != nil && !g.Declared)
	}) {
		return
	}
	defined := code.definedNames()
	for _, f := range module.Funcs {
		if !f.HasBody() && defined[f.Name] && lang.FindRuntime(f.Name) != nil {
			f.Linkage = ir.Weak
		}
	}
}

// checkPrototypes reports the first call of each function that SysY declares and the link cannot supply.
// It comes before the optimizer, so that the verdict does not depend on which calls that removes.
func checkPrototypes(module *ir.Module, sysy []merge.Input, code *machineCode) error {
	declared, defined := setOf(replaceableNames(sysy)), code.definedNames()
	problems := map[string]string{}
	for _, f := range module.Funcs {
		// The linker reports a missing library, and knows the runtime's helpers.
		if f.HasBody() || !declared[f.Name] || defined[f.Name] || strings.Contains(f.Name, "$") || strings.HasPrefix(f.Name, "__") {
			continue
		}
		if known := lang.FindRuntime(f.Name); known == nil {
			problems[f.Name] = "has a prototype, but no input defines it"
		} else if !known.Builtin && !known.Implicit && !fits(f, known) {
			problems[f.Name] = "has other types in the runtime than in its prototype, and no input defines it"
		}
	}
	var errors source.Diagnostics
	for i := 0; i < len(module.Funcs) && len(problems) > 0; i++ {
		for v := range module.Funcs[i].Values() {
			if problem := problems[v.Sym]; problem != "" && v.Op == ir.OpCall && v.Pos.File != nil {
				d := source.Errorf(v.Pos.File.Name, "'%s' %s", v.Sym, problem)
				d.Line, d.Column = int(v.Pos.Line), int(v.Pos.Column)
				errors = append(errors, d)
				delete(problems, v.Sym)
			}
		}
	}
	return errors.Err()
}

// passedAs gives the type by which SysY can pass each of the runtime's. An int is sign-extended, and so serves as a long.
var passedAs = map[lang.Type]ir.Type{
	lang.Void: ir.Void, lang.Int: ir.I32, lang.Long: ir.I32, lang.Float: ir.F32, lang.Double: ir.F64,
	lang.IntArray: ir.Ptr, lang.FloatArray: ir.Ptr, lang.String: ir.Ptr, lang.Pointer: ir.Ptr,
}

// fits reports whether calls of f reach a function of the runtime with the types that it has.
func fits(f *ir.Func, known *lang.RuntimeFunc) bool {
	return (f.Result == ir.Void || f.Result == passedAs[known.Result]) &&
		slices.EqualFunc(f.Params, known.Params, func(param *ir.Value, t lang.Type) bool { return param.Type == passedAs[t] })
}
