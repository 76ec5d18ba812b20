package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// ProgramRanges proves that parameters, results and the contents of globals are
// not negative, bounds them, and notes that as the ValueBound of the values that read
// them. It assumes a bound, and keeps it if all that flows in then obeys it.
// Only divisions gain from this, so it examines only the values that flow into one.
var ProgramRanges = &pass.Pass{
	Name:     "program-ranges",
	Doc:      "bound the parameters, results and global memory that divisions depend on",
	OnModule: findProgramRanges,
}

const maxRangeRounds = 4

// cell is a parameter, a function's result, or all the elements of a global.
type cell struct {
	sources []ir.Use // what flows in
	readers []*ir.Value
	initial int64 // the greatest value that it starts with
	bound   int64 // the ValueBound that is assumed; 0 for none
}

type rangeFinder struct {
	m      *pass.Module
	graph  *analysis.CallGraph
	leaves map[string][]*ir.Value

	named  map[string]bool // the results and globals examined so far
	seen   map[*ir.Value]bool
	work   []funcValue
	cells  []*cell
	ranges map[*ir.Func]*analysis.Ranges
}

type funcValue struct {
	f *ir.Func
	v *ir.Value
}

func findProgramRanges(m *pass.Module) bool {
	r := rangeFinder{m: m, named: map[string]bool{}, seen: map[*ir.Value]bool{}}
	for _, f := range m.Funcs {
		r.needDividends(f)
	}
	if len(r.work) == 0 {
		return false
	}
	r.graph, r.leaves = m.CallGraph(), analysis.GlobalLeaves(m.Module)
	for i := 0; i < len(r.work); i++ {
		r.trace(r.work[i].f, r.work[i].v)
	}
	return r.solve()
}

func (r *rangeFinder) needDividends(f *ir.Func) {
	for v := range f.Values() {
		if v.Op == ir.OpSDiv || v.Op == ir.OpSRem {
			r.need(f, v.Args[0])
		}
	}
}

func (r *rangeFinder) need(f *ir.Func, v *ir.Value) {
	if v.Type == ir.I32 && !v.IsConst() && !r.seen[v] {
		r.seen[v] = true
		r.work = append(r.work, funcValue{f, v})
	}
}

// trace follows v back, to its operands or to the cell that it reads.
func (r *rangeFinder) trace(f *ir.Func, v *ir.Value) {
	var c *cell
	switch v.Op {
	case ir.OpParam:
		if node := r.graph.Node(f.Name); isClosed(node) {
			c = &cell{readers: []*ir.Value{v}}
			for _, call := range node.Sites {
				c.sources = append(c.sources, ir.Use{User: call, Index: int(v.Aux)})
			}
		}
	case ir.OpCall:
		if node := r.graph.Node(v.Sym); hasKnownBody(node.Func) && r.isNew(v.Sym) {
			c = &cell{readers: node.Sites}
			for _, ret := range returns(node.Func) {
				c.sources = append(c.sources, ir.Use{User: ret})
			}
		}
	case ir.OpLoad:
		root := v.Args[0]
		for root.Op == ir.OpIndex {
			root = root.Args[0]
		}
		if root.Op == ir.OpGlobal && r.isNew(root.Sym) {
			c = r.globalCell(root.Sym)
		}
	default:
		for _, arg := range v.Args {
			r.need(f, arg)
		}
	}
	if c == nil || slices.ContainsFunc(c.sources, r.isUnbounded) {
		return
	}
	r.cells = append(r.cells, c)
	for _, source := range c.sources {
		r.need(source.User.Block.Func, source.User.Args[source.Index])
	}
}

func (r *rangeFinder) isNew(name string) bool {
	known := r.named[name]
	r.named[name] = true
	return !known
}

// isUnbounded spares the analysis where a value is plainly any int, as an input is.
func (r *rangeFinder) isUnbounded(source ir.Use) bool {
	v := source.User.Args[source.Index]
	return v.Op == ir.OpCall && v.NumUses() == 1 && !hasKnownBody(r.m.Func(v.Sym))
}

// globalCell returns nil unless the global is all ints, which only visible stores change.
func (r *rangeFinder) globalCell(name string) *cell {
	g, c := r.m.Global(name), &cell{}
	if g == nil || g.Linkage != ir.Internal || r.m.Program().GlobalAccess(name)&analysis.Capture != 0 {
		return nil
	}
	for _, datum := range g.Data {
		if datum.Type != ir.I32 || datum.Bits < 0 || datum.Offset%wordSize != 0 {
			return nil
		}
		c.initial = max(c.initial, datum.Bits)
	}
	for _, use := range indexedUses(r.leaves[name]) {
		switch v := use.User; {
		case v.Op == ir.OpLoad && v.Type == ir.I32:
			c.readers = append(c.readers, v)
		case v.Op == ir.OpStore && v.Args[1].Type == ir.I32:
			c.sources = append(c.sources, ir.Use{User: v, Index: 1})
		case v.Op == ir.OpMemset && v.Args[1].IsInt(0): // clearing bytes only makes a value smaller
		case r.m.Program().OperandAccess(v, use.Index) != analysis.Read:
			return nil
		}
	}
	return c
}

// inflow returns the range of all that c may hold, given the bounds now noted.
func (r *rangeFinder) inflow(c *cell) analysis.Range {
	all := analysis.Range{Hi: c.initial}
	for _, source := range c.sources {
		v, b := source.User.Args[source.Index], source.User.Block
		one := analysis.Range{Lo: v.Aux, Hi: v.Aux}
		if !v.IsConst() {
			if r.ranges[b.Func] == nil {
				r.ranges[b.Func] = analysis.NewCache(b.Func, r.m.Program()).Ranges()
			}
			one = r.ranges[b.Func].At(v, b)
		}
		all = analysis.Range{Lo: min(all.Lo, one.Lo), Hi: max(all.Hi, one.Hi)}
	}
	return all
}

// solve starts from the upper bounds that hold without assumptions, and drops the cells that break their bounds.
func (r *rangeFinder) solve() bool {
	for round := 0; len(r.cells) > 0; round++ {
		r.ranges = map[*ir.Func]*analysis.Ranges{}
		holds := round > 0
		for _, c := range r.cells {
			inflow := r.inflow(c)
			holds = holds && inflow.Within(0, c.bound-1)
			if c.bound = inflow.Hi + 1; round > 0 && !inflow.NonNegative() {
				c.bound = 0
			}
		}
		for _, c := range r.cells {
			if !holds && round == maxRangeRounds {
				c.bound = 0
			}
			for _, reader := range c.readers {
				reader.ValueBound = c.bound
			}
		}
		if r.cells = slices.DeleteFunc(r.cells, func(c *cell) bool { return c.bound == 0 }); holds {
			return true
		}
	}
	return false
}
