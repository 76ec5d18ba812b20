// Package pass is the optimizer's engine. Passes are declarations, a pipeline
// is a tree of them, and Run decides what needs to run, on which function, when.
//
// A function pass sees one function, the summaries of analysis.Program and the
// target, and nothing else. That is what lets functions be optimized in
// parallel, and their results be cached.
package pass

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// Pass declares one transformation. Exactly one of OnFunc and OnModule is set.
// Both report whether they changed anything, and must accept any valid IR,
// except that no block is ever unreachable: the engine removes those between passes.
type Pass struct {
	Name string // as on the command line
	Doc  string // one line

	// NeedsLoop says that a function without loops needs neither this pass nor its forms.
	NeedsLoop bool
	// Requires lists function passes that establish a form which this one needs.
	// They run first unless their form still holds.
	Requires []*Pass
	// Preserves lists the forms that still hold after a change.
	Preserves []*Pass
	// PreservesCFG promises that no block or edge changes.
	PreservesCFG bool
	// Parts are the transformations that a function pass applies where it sees fit. Each has a name of its own: see Func.Skips and Func.Used.
	Parts []*Pass

	OnFunc   func(*Func) bool
	OnModule func(*Module) bool

	nested Step
	late   bool
}

const lateSuffix = ":late"

// Late returns the function pass p in its late mode, named NAME:late. There it also makes the changes
// that would hide a loop's shape from other passes. The forms are those that only this mode needs.
func (p *Pass) Late(doc string, forms ...*Pass) *Pass {
	return &Pass{
		Name: p.Name + lateSuffix, Doc: doc, NeedsLoop: p.NeedsLoop,
		Requires: slices.Concat(p.Requires, forms), OnFunc: p.OnFunc, late: true,
	}
}

// IsAmong reports whether names has p. The name of a pass stands for its late mode too.
func (p *Pass) IsAmong(names []string) bool {
	return slices.Contains(names, p.Name) || p.late && slices.Contains(names, strings.TrimSuffix(p.Name, lateSuffix))
}

// With returns a copy of the module pass p for which Module.RunNested runs the function steps nested.
func (p *Pass) With(nested Step) *Pass {
	copied := *p
	copied.nested = nested
	return &copied
}

// Target is what the optimizer knows of the machine.
type Target struct {
	Zba, Zbb bool
	Tuning   core.Tuning
	// Eager makes the loop planner take transformations whatever they cost, with tiny tiles, so that small tests reach them.
	Eager bool
	// SignedNaNs says that arithmetic may give a NaN of either sign, as in LLVM text. RISC-V's is positive.
	SignedNaNs bool
}

// Func is what a function pass works on.
type Func struct {
	*ir.Func
	Remarks
	Facts  *analysis.Cache
	Target Target
	Late   bool // see Pass.Late

	skipped, used []string // names of passes; names of parts of the running one
}

// Skips reports whether the user has switched off the part of the running pass with this name.
func (f *Func) Skips(part string) bool { return slices.Contains(f.skipped, part) }

// Used records that the running pass has applied its part with this name.
func (f *Func) Used(part string) { f.used = append(f.used, part) }

// Module is what a module pass works on.
type Module struct {
	*ir.Module
	Remarks
	Target Target

	run  *moduleRun
	pass *Pass

	growth, allowedGrowth int // see Grow
}

// Program returns the summaries as of the start of the pass.
func (m *Module) Program() *analysis.Program { return m.run.summaries() }

// CallGraph returns the call graph. Ask before changing anything: passes that change nothing share one.
func (m *Module) CallGraph() *analysis.CallGraph { return m.run.callGraph() }

// RunNested optimizes funcs, under Program, with the steps given to Pass.With.
// Pointers into their bodies are invalid afterwards. It reports whether any changed.
func (m *Module) RunNested(funcs ...*ir.Func) bool {
	// The module pass may edit functions before and after this, and reports that only when it ends.
	m.run.fingerprints = nil
	m.run.repeats++
	changed := m.pass.nested != nil && m.run.optimizeFuncs([]Step{m.pass.nested}, funcs)
	m.run.repeats--
	m.run.fingerprints = nil
	return changed
}

// Step is a *Pass or a *Group.
type Step interface {
	onFuncsOnly() bool
}

// Group is a sequence of steps.
type Group struct {
	Name  string
	Steps []Step
	// Rounds is the budget for reaching a fixed point. After the first round, a
	// function pass runs again only if another pass has changed the function since.
	Rounds int
}

// Once returns a group that runs its steps in order.
func Once(name string, steps ...Step) *Group { return &Group{name, steps, 1} }

// Repeat returns a group that runs its steps until nothing changes, at most rounds times.
func Repeat(name string, rounds int, steps ...Step) *Group { return &Group{name, steps, rounds} }

func (p *Pass) onFuncsOnly() bool { return p.OnFunc != nil }

func (g *Group) onFuncsOnly() bool {
	return !slices.ContainsFunc(g.Steps, func(s Step) bool { return !s.onFuncsOnly() })
}

// appendStep appends a text that tells this step, which may be nil, from any other.
func appendStep(text []byte, step Step) []byte {
	text = append(text, '(')
	switch step := step.(type) {
	case *Pass:
		text = appendStep(append(text, step.Name...), step.nested)
	case *Group:
		text = strconv.AppendInt(text, int64(step.Rounds), 10)
		for _, inner := range step.Steps {
			text = appendStep(text, inner)
		}
	}
	return append(text, ')')
}

// Passes yields every pass that step may run, once per name, in order of first mention.
func Passes(step Step) iter.Seq[*Pass] {
	var all []*Pass
	seen := map[string]bool{}
	var visit func(Step)
	visit = func(step Step) {
		switch step := step.(type) {
		case *Group:
			for _, inner := range step.Steps {
				visit(inner)
			}
		case *Pass:
			if !seen[step.Name] {
				seen[step.Name] = true
				all = append(all, step)
			}
			for _, other := range slices.Concat(step.Requires, step.Parts) {
				visit(other)
			}
			visit(step.nested)
		}
	}
	visit(step)
	return slices.Values(all)
}
