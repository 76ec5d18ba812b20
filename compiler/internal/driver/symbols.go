package driver

import (
	"debug/elf"
	"iter"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/merge"
	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// This file decides which symbols of LLVM text the optimizer must leave to the linker,
// so that the text links as it would if each file became an object of its own.

// irSymbol is a function or global that other modules can name.
type irSymbol struct {
	name          string
	defined, weak bool
}

func symbolsOf(parts []merge.Input) iter.Seq[irSymbol] {
	return func(yield func(irSymbol) bool) {
		for _, part := range parts {
			for _, f := range part.Module.Funcs {
				if !f.Linkage.IsLocal() && !yield(irSymbol{f.Name, f.HasBody(), f.Linkage == ir.Weak}) {
					return
				}
			}
			for _, g := range part.Module.Globals {
				if !g.Linkage.IsLocal() && !yield(irSymbol{g.Name, !g.Declared, g.Linkage == ir.Weak}) {
					return
				}
			}
		}
	}
}

func namesOf(parts []merge.Input, match func(irSymbol) bool) (names []string) {
	for s := range symbolsOf(parts) {
		if match(s) {
			names = append(names, s.name)
		}
	}
	return names
}

func exportedNames(parts []merge.Input) []string {
	return namesOf(parts, func(s irSymbol) bool { return s.defined })
}

func strongNames(parts []merge.Input) []string {
	return namesOf(parts, func(s irSymbol) bool { return s.defined && !s.weak })
}

// replaceableNames lists the symbols for which the parts take a definition from elsewhere.
func replaceableNames(parts []merge.Input) []string {
	return namesOf(parts, func(s irSymbol) bool { return !s.defined || s.weak })
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// sharedNames lists the names that IR must export if it defines them: those that the
// code needs or defines replaceably, and those that both it and the texts define.
func (c *machineCode) sharedNames(texts []merge.Input) (names []string) {
	inTexts := setOf(exportedNames(texts))
	for _, file := range c.objects {
		for _, s := range file.Symbols {
			replaceable := s.Section == object.Undefined || s.Section == object.Common || s.Bind == elf.STB_WEAK
			if s.Name != "" && (replaceable || s.Bind != elf.STB_LOCAL && inTexts[s.Name]) {
				names = append(names, s.Name)
			}
		}
	}
	return names
}

// objectsBeforeText counts the inputs of machine code that come before LLVM input n, or all if there is none.
func (j *job) objectsBeforeText(n int) (count int) {
	for _, input := range j.Inputs {
		if input.Kind == cli.LLVMText {
			if n--; n < 0 {
				break
			}
		} else if isMachineCode(input) {
			count++
		}
	}
	return count
}

// yieldToEarlierObjects drops each weak definition of a text whose name an earlier object defines.
// The first of two weak ones wins, and the linker sees all IR at the place of the first text.
func (j *job) yieldToEarlierObjects(texts []merge.Input, code *machineCode) {
	defined, seen := map[string]bool{}, 0
	for i, text := range texts {
		for count := j.objectsBeforeText(i); seen < count; seen++ {
			for _, s := range code.objects[seen].Symbols {
				defined[s.Name] = defined[s.Name] || s.Bind != elf.STB_LOCAL && s.Section != object.Undefined
			}
		}
		beaten := setOf(namesOf(texts[i:i+1], func(s irSymbol) bool { return s.defined && s.weak && defined[s.name] }))
		text.Module.Undefine(func(name string) bool {
			g := text.Module.Global(name)
			return beaten[name] && (g == nil || !g.Common)
		})
	}
}

// isOpen reports whether a later link can make a difference to the texts: they have a
// replaceable symbol, or use one that neither the parts nor the runtime define.
func isOpen(texts, parts []merge.Input) bool {
	if len(texts) == 0 {
		return false
	}
	defined := setOf(exportedNames(parts))
	foreign := setOf(namesOf(texts, func(s irSymbol) bool { return !defined[s.name] && lang.FindRuntime(s.name) == nil }))
	for _, text := range texts {
		for _, f := range text.Module.Funcs {
			for name := range f.Symbols() {
				if foreign[name] {
					return true
				}
			}
		}
		for _, g := range text.Module.Globals {
			if slices.ContainsFunc(g.Data, func(d ir.Datum) bool { return foreign[d.Sym] }) {
				return true
			}
		}
	}
	return len(namesOf(texts, func(s irSymbol) bool { return s.weak })) > 0
}

// privateNames returns the object.PrivateNames section for those strong names that module does not export.
func privateNames(module *ir.Module, strong []string) []asm.Stmt {
	exported := setOf(exportedNames([]merge.Input{{Module: module}}))
	strong = slices.DeleteFunc(strong, func(name string) bool { return exported[name] })
	if len(strong) == 0 {
		return nil
	}
	return []asm.Stmt{asm.Section(object.PrivateNames), asm.Bytes(strings.Join(strong, "\x00") + "\x00")}
}
