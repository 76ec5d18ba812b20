package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Mirror keeps a transposed copy of a table whose elements are each computed from a row and a column
// of it, as in dynamic programming over intervals. Stores go to both, and walks down a column read the copy.
var Mirror = &pass.Pass{
	Name:     "mirror-arrays",
	Doc:      "keep a transposed copy of a table that is filled from its own rows and columns",
	OnModule: mirrorArrays,
}

// minReadsPerStore is how many times the loads that gain must outweigh the stores.
const minReadsPerStore = 4

func mirrorArrays(m *pass.Module) bool {
	p := &program{Module: m}
	type plan struct {
		*rows
		loads []*ir.Value
	}
	var plans []plan
	for r := range p.matrices() {
		// The stack may have no room for a copy, and the runtime would not update one.
		if len(r.locals) > 0 || slices.ContainsFunc(r.transfers, isInput) {
			continue
		}
		if loads := p.loadsToMirror(r); loads != nil && p.canTranspose(r) && p.reserve(r.subject(), r.growth(func(size int64) int64 { return 2 * size })) {
			plans = append(plans, plan{r, loads})
		}
	}
	for _, plan := range plans {
		p.Accept(plan.loads[0], "read a transposed copy of its array")
		transpose(p.duplicate(plan.family, plan.loads).asRows(plan.length))
	}
	return len(plans) > 0
}

// loadsToMirror returns the loads that walk down columns, or nil if a copy does not pay.
func (p *program) loadsToMirror(r *rows) (loads []*ir.Value) {
	var gain, cost int64
	writing := map[*analysis.Loop]bool{}
	for _, v := range r.accesses {
		if v.Op == ir.OpStore {
			writing[p.loopAround(v.Block)], cost = true, cost+p.weight(v.Block)
		}
	}
	for _, v := range r.accesses {
		if v.Op != ir.OpLoad || p.directionOf(v, r) != down {
			continue
		}
		// The loop planner can turn the other walks round, which needs no copy.
		l := p.loopAround(v.Block)
		if loads = append(loads, v); l.Parent != nil && writing[l.Parent] && !startsInFixedRow(v, l) {
			gain += p.weight(v.Block)
		}
	}
	if gain == 0 || gain < minReadsPerStore*cost {
		return nil
	}
	return loads
}

// startsInFixedRow reports whether each run of l starts its walk down a column in the same row.
func startsInFixedRow(load *ir.Value, l *analysis.Loop) bool {
	for v := load.Args[0]; v.Op == ir.OpIndex; v = v.Args[0] {
		if row, _ := withoutConstant(v.Args[1]); row.Op == ir.OpPhi && row.Block == l.Header {
			return slices.ContainsFunc(row.Args, (*ir.Value).IsConst)
		}
	}
	return false
}

// duplicate gives each array, pointer and write of a family a twin, and has some loads read the twins.
func (p *program) duplicate(f *family, loads []*ir.Value) *family {
	copied, names := &family{element: f.element}, map[string]string{}
	for _, g := range f.globals {
		twin := *g
		twin.Name = p.FreshName(g.Name + ".mirror")
		p.AddGlobal(&twin)
		names[g.Name], copied.globals = twin.Name, append(copied.globals, &twin)
	}
	twins := map[*ir.Value]*pointer{}
	for _, original := range f.pointers {
		twins[original.Value] = &pointer{Value: twinOf(original, names), function: original.function, family: copied}
		copied.pointers = append(copied.pointers, twins[original.Value])
	}
	for _, original := range f.pointers {
		twin := twins[original.Value]
		for i, arg := range original.Args {
			if arg.Type == ir.Ptr {
				twin.SetArg(i, twins[arg].Value)
			}
		}
		if original.Op == ir.OpParam {
			for _, call := range p.graph.Node(original.function.Name).Sites {
				call.AddArg(twins[call.Args[original.Aux]].Value)
			}
		}
		for _, derived := range original.derived {
			twin.derived = append(twin.derived, twins[derived.Value])
		}
	}
	repeat := func(write *ir.Value) *ir.Value {
		again := copyBefore(write)
		again.SetArg(0, twins[write.Args[0]].Value)
		return again
	}
	for _, v := range f.accesses {
		if v.Op == ir.OpStore {
			repeat(v)
		}
	}
	for _, fill := range f.blocks {
		copied.blocks = append(copied.blocks, ir.Use{User: repeat(fill.User)})
	}
	for _, load := range loads {
		load.SetArg(0, twins[load.Args[0]].Value)
	}
	return copied
}

// twinOf returns a new pointer of the same kind, with the same operands.
func twinOf(original *pointer, names map[string]string) *ir.Value {
	switch original.Op {
	case ir.OpUndef:
		return original.Value
	case ir.OpGlobal:
		return original.function.Global(names[original.Sym])
	case ir.OpParam:
		return original.function.AddParam(ir.Ptr)
	}
	return copyBefore(original.Value)
}

func copyBefore(v *ir.Value) *ir.Value {
	copied := v.Block.Func.CopyValue(v, func(arg *ir.Value) *ir.Value { return arg })
	copied.MoveBefore(v)
	return copied
}
