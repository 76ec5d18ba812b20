// Package scev is scalar evolution: it describes integers and pointers as
// polynomials, says how they change from one iteration of a loop to the next,
// and derives induction variables, trip counts and the shape of addresses.
//
// All of it holds under wrapping arithmetic. Where a result needs a value not
// to wrap, that is proved from exit tests, guards or the accesses that it indexes.
package scev

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxDepth bounds how far Poly looks through operands.
const maxDepth = 48

// Analysis answers questions about the loops of one function, each of which has a
// preheader and one latch. It computes on demand, so one question costs little
// however large the function is.
type Analysis struct {
	forest *analysis.LoopForest
	dom    *analysis.DomTree

	polys       map[*ir.Value]Poly
	recurrences map[*ir.Value]Recurrence // of header phis; nil if there is none
	ranges      map[*ir.Value]Interval   // of header phis
	loops       map[*analysis.Loop]*loopFacts
}

// loopFacts is what has been computed about one loop.
type loopFacts struct {
	guards, relations []Relation
	counters          []*Counter
	widestStride      uint64 // in bytes, of the accesses in every iteration

	knowsGuards, knowsRelations, knowsCounters, knowsStride bool
}

// For returns the analysis of a function, which keeps its results until the function changes.
func For(facts *analysis.Cache) *Analysis {
	return analysis.Fact(facts, func(facts *analysis.Cache) *Analysis {
		return &Analysis{
			forest:      facts.Loops(),
			dom:         facts.Dominators(),
			polys:       map[*ir.Value]Poly{},
			recurrences: map[*ir.Value]Recurrence{},
			ranges:      map[*ir.Value]Interval{},
			loops:       map[*analysis.Loop]*loopFacts{},
		}
	})
}

// Forget drops all results. Call it after removing or changing an instruction.
func (a *Analysis) Forget() {
	a.polys, a.recurrences = emptied(a.polys), emptied(a.recurrences)
	a.ranges, a.loops = emptied(a.ranges), emptied(a.loops)
}

// emptied replaces a large map, since clearing it would take as long every time after.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	const large = 256
	if len(m) > large {
		return map[K]V{}
	}
	clear(m)
	return m
}

func (a *Analysis) factsOf(l *analysis.Loop) *loopFacts {
	facts := a.loops[l]
	if facts == nil {
		facts = &loopFacts{}
		a.loops[l] = facts
	}
	return facts
}

// hasPoly reports whether values of type t have polynomials.
func hasPoly(t ir.Type) bool { return t == ir.I32 || t == ir.I64 || t == ir.Ptr }

func polyType(t ir.Type) ir.Type {
	if t == ir.Ptr {
		return ir.I64
	}
	return t
}

// Poly returns v, whose type hasPoly accepts, as a polynomial.
func (a *Analysis) Poly(v *ir.Value) Poly { return a.poly(v, 0) }

// PolyAt is Poly for a use in b. The result of a loop that has ended there is an atom.
func (a *Analysis) PolyAt(v *ir.Value, b *ir.Block) Poly { return a.operand(v, b, 0) }

func (a *Analysis) operand(v *ir.Value, user *ir.Block, depth int) Poly {
	if v.Block != nil {
		if l := a.forest.Of(v.Block); l != nil && !l.Contains(user) {
			return Atom(polyType(v.Type), v)
		}
	}
	return a.poly(v, depth)
}

func (a *Analysis) poly(v *ir.Value, depth int) Poly {
	t := polyType(v.Type)
	if v.IsConst() {
		return Constant(t, v.Aux)
	}
	p, ok := a.polys[v]
	if ok {
		return p
	}
	if depth < maxDepth {
		p, ok = a.expand(v, depth+1)
	}
	if !ok || len(p.Terms) > maxTerms {
		p = Atom(t, v)
	}
	a.polys[v] = p
	return p
}

// expand returns v in terms of its operands, if it is an operation of the ring.
func (a *Analysis) expand(v *ir.Value, depth int) (Poly, bool) {
	arg := func(i int) Poly { return a.operand(v.Args[i], v.Block, depth) }
	wide := func(i int) Poly {
		if x := v.Args[i]; x.IsConst() {
			return Constant(ir.I64, x.Type.Signed(x.Aux))
		} else if x.Type != ir.I64 {
			return Atom(ir.I64, x)
		}
		return arg(i)
	}
	switch v.Op {
	case ir.OpAdd:
		return arg(0).Add(arg(1)), true
	case ir.OpSub:
		return arg(0).Sub(arg(1)), true
	case ir.OpMul:
		return arg(0).Mul(arg(1))
	case ir.OpShl:
		if count, ok := v.Args[1].Int(); ok && uint64(count) < uint64(v.Type.Bits()) {
			return arg(0).Scale(1 << count), true
		}
	case ir.OpXor:
		if v.Args[1].IsInt(-1) {
			return arg(0).Scale(-1).Plus(-1), true
		}
	case ir.OpSExt:
		if v.Args[0].Type == ir.I32 {
			return wide(0), true
		}
	case ir.OpIndex:
		return arg(0).AddScaled(wide(1), v.Aux), true
	case ir.OpPhi:
		return a.commonInput(v, depth)
	}
	return Poly{}, false
}

// commonInput returns the polynomial that reaches a phi on every edge, as where two paths both add 1.
func (a *Analysis) commonInput(phi *ir.Value, depth int) (Poly, bool) {
	if l := a.forest.Of(phi.Block); l == nil || l.Header == phi.Block || a.forest.Irreducible {
		return Poly{}, false
	}
	a.polys[phi] = Atom(polyType(phi.Type), phi)
	common := a.operand(phi.Args[0], phi.Block, depth)
	for _, arg := range phi.Args[1:] {
		if !a.operand(arg, phi.Block, depth).Equal(common) {
			return Poly{}, false
		}
	}
	return common, !common.Mentions(func(v *ir.Value) bool { return v.Block == phi.Block })
}
