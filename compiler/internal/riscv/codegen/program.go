package codegen

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// program is what functions need to know about each other and about the globals.
type program struct {
	Options
	module    *ir.Module
	functions map[string]*function // those with a body
	order     []*function          // as in the module
	// waves hold each function after those that it calls, but for the calls within a cycle.
	waves [][]*function
	near  map[string]bool
	steps []step
	facts *analysis.Program // nil if no function needs them
}

type function struct {
	source  *ir.Func
	callees []*function
	// private is set if only this module's calls reach the function, so that it need not follow LP64D.
	private   bool
	recursive bool
	mutual    bool // it is in a cycle with other functions
	wave      int
	code      *code // once its wave is done

	number, lowest int // for Tarjan's algorithm
	onStack        bool
}

func newProgram(m *ir.Module, options Options) *program {
	p := &program{Options: options, module: m, functions: map[string]*function{}, near: chooseNear(m)}
	for _, f := range m.Funcs {
		if f.HasBody() {
			fn := &function{source: f, private: options.Optimize && f.Linkage == ir.Internal}
			p.functions[f.Name], p.order = fn, append(p.order, fn)
		}
	}
	for _, g := range m.Globals {
		for _, datum := range g.Data {
			p.expose(datum.Sym)
		}
	}
	for _, fn := range p.order {
		p.scan(fn)
	}
	p.findWaves()
	p.steps = p.listSteps()
	if slices.ContainsFunc(p.order, (*function).takesKnownPointers) {
		p.facts = analysis.Summarize(m)
	}
	return p
}

// takesKnownPointers reports whether fn has a pointer parameter, and the module shows all that is passed for it.
func (fn *function) takesKnownPointers() bool {
	return fn.private && slices.ContainsFunc(fn.source.Params, func(param *ir.Value) bool { return param.Type == ir.Ptr })
}

// factsFor returns the facts about the module if they can tell fn's accesses apart, and otherwise nil.
func (p *program) factsFor(fn *function) *analysis.Program {
	if fn.takesKnownPointers() {
		return p.facts
	}
	return nil
}

// expose notes that a symbol may be called in a way that the module does not show.
func (p *program) expose(name string) {
	if name != "" && p.functions[name] != nil {
		p.functions[name].private = false
	}
}

func (p *program) scan(fn *function) {
	for v := range fn.source.Values() {
		switch v.Op {
		case ir.OpCall:
			if callee := p.functions[v.Sym]; callee != nil {
				fn.callees = append(fn.callees, callee)
			}
			if v.Flags&ir.Variadic != 0 {
				p.expose(v.Sym)
			}
		case ir.OpAsm:
			for word := range strings.FieldsFuncSeq(v.Asm.Template, func(c rune) bool { return strings.ContainsRune(" \t\n,;()+-@\"", c) }) {
				p.expose(word)
			}
		}
		for _, arg := range v.Args {
			if arg.Op == ir.OpGlobal {
				p.expose(arg.Sym)
			}
		}
	}
}

// findWaves finds the cycles of the call graph by Tarjan's algorithm, which yields callees first.
func (p *program) findWaves() {
	var stack []*function
	count := 0
	var visit func(fn *function)
	visit = func(fn *function) {
		count++
		start := len(stack)
		fn.number, fn.lowest, fn.onStack, stack = count, count, true, append(stack, fn)
		for _, callee := range fn.callees {
			if callee.number == 0 {
				visit(callee)
			}
			if callee.onStack {
				fn.lowest = min(fn.lowest, callee.lowest)
			}
		}
		if fn.lowest == fn.number {
			p.addCycle(stack[start:])
			stack = stack[:start]
		}
	}
	for _, fn := range p.order {
		if fn.number == 0 {
			visit(fn)
		}
	}
}

// addCycle puts functions that call each other, or one function, in the first wave after all their other callees.
func (p *program) addCycle(cycle []*function) {
	wave := 0
	for _, fn := range cycle {
		fn.mutual = len(cycle) > 1
		fn.recursive = fn.mutual || slices.Contains(fn.callees, fn)
		for _, callee := range fn.callees {
			if !callee.onStack && p.Optimize {
				wave = max(wave, callee.wave+1)
			}
		}
	}
	if wave == len(p.waves) {
		p.waves = append(p.waves, nil)
	}
	for _, fn := range cycle {
		fn.wave, fn.onStack = wave, false
	}
	p.waves[wave] = append(p.waves[wave], cycle...)
}

// preserved returns the registers that fn must leave as it found them. A private function that
// is not recursive saves none: its callers know what it overwrites, and keep their values elsewhere.
func (fn *function) preserved() mir.RegSet {
	if fn.private && !fn.recursive {
		return mir.RA.Set()
	}
	return mir.RA.Set() | mir.CalleeSaved
}

// callee returns what caller may assume about a call to name.
func (p *program) callee(caller *function, name string) mir.Callee {
	fn := p.functions[name]
	switch {
	case fn == nil && isRoutine(name):
		return mir.Callee{Clobbers: routineClobbers}
	case fn == nil || fn.source.Linkage == ir.Weak:
		return mir.Foreign()
	case fn.wave < caller.wave:
		return mir.Callee{Private: fn.private, Clobbers: fn.code.clobbers}
	}
	return mir.Callee{Private: fn.private, Clobbers: mir.CallerSaved}
}
