package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

const (
	maxApart = 4 // pairs of arrays that are checked for overlap
	// usualLimit is a limit on the parameters that hardly any run of a nest exceeds.
	usualLimit = 1 << 20
)

// enterInstead sends control to entry rather than into the nest whenever the assumptions hold.
func (n *nest) enterInstead(entry *ir.Block) {
	fork := n.Preheader()
	for _, v := range n.between {
		v.MoveBefore(fork.Last())
	}
	holds := n.assumptions(n.AtEntry())
	if holds.IsInt(1) {
		fork.ReplaceSucc(n.Header, entry)
		return
	}
	fork.SplitEdge(n.Header)
	fork.AddBranch(holds, entry)
	// Where the old loops may well run, they deserve the later passes too.
	if fork.Last().Aux = ir.HintLikely; len(n.apart) == 0 && n.limit >= usualLimit {
		fork.Last().Flags = ir.FallbackIfFalse
	}
}

func (n *nest) assumptions(code form.Emitter) *ir.Value {
	holds := n.Func.Bool(true)
	also := func(condition *ir.Value) { holds = code.Op(ir.OpAnd, holds, condition) }
	for _, p := range n.parameters {
		if p.known.Hi > n.limit {
			also(code.CompareConst(ir.SLE, code.Poly(p.Poly), n.limit))
		}
		if p.known.Lo < -n.limit {
			also(code.CompareConst(ir.SGE, code.Poly(p.Poly), -n.limit))
		}
	}
	for _, fact := range n.assumed {
		sum := code.Const(ir.I64, fact.Const)
		for i, p := range n.parameters {
			sum = code.Advance(sum, code.Poly(p.Poly), fact.Coefs[parameterVariable(i)])
		}
		also(code.CompareConst(ir.SGE, sum, 0))
	}
	for _, pair := range n.apart {
		x, y := n.bytesTouched(code, pair[0], also), n.bytesTouched(code, pair[1], also)
		also(code.Op(ir.OpOr, code.Compare(ir.SLE, x.end, y.start), code.Compare(ir.SLE, y.end, x.start)))
	}
	return holds
}

// overlapping returns the pairs of arrays that may overlap to the harm of a plan, and can be checked at run time.
func (n *nest) overlapping() (pairs [][2]*ir.Value) {
	isBounded := func(base *ir.Value) bool {
		return !slices.ContainsFunc(n.accesses, func(a *access) bool { return a.address.Base == base && !n.hasExtremes(a) })
	}
	for _, a := range n.accesses {
		for _, b := range n.accesses {
			x, y := a.address.Base, b.address.Base
			if a.writes && x != y && len(pairs) < maxApart && n.mayShare(a, b) && isBounded(x) && isBounded(y) &&
				!slices.Contains(pairs, [2]*ir.Value{x, y}) && !slices.Contains(pairs, [2]*ir.Value{y, x}) {
				pairs = append(pairs, [2]*ir.Value{x, y})
			}
		}
	}
	return pairs
}

// hasExtremes reports whether extremes can bound the subscripts of an access within 64 bits.
func (n *nest) hasExtremes(a *access) bool {
	const maxTerms, maxScale = 4, 1 << 26
	for _, subscript := range a.address.Subscripts {
		if len(subscript.Poly.Terms) > maxTerms || subscript.Scale <= 0 || subscript.Scale > maxScale {
			return false
		}
		for _, term := range subscript.Poly.Terms {
			if len(slices.DeleteFunc(slices.Clone(term.Atoms()), func(v *ir.Value) bool { return !n.defines(v) })) > 1 {
				return false
			}
		}
	}
	return a.affine && abs(a.address.Offset) < 1<<32
}

// bytesTouched emits the addresses within which all accesses through a base stay, given the conditions that it passes to also.
func (n *nest) bytesTouched(code form.Emitter, base *ir.Value, also func(*ir.Value)) interval {
	var start, end *ir.Value
	for _, a := range n.accesses {
		if a.address.Base != base {
			continue
		}
		from, to := code.Const(ir.I64, a.address.Offset), code.Const(ir.I64, a.address.Offset+a.typ.Size())
		for _, subscript := range a.address.Subscripts {
			least, most := extremes(code, subscript.Poly, a.statement.loop)
			also(code.CompareConst(ir.SGE, least, ir.I32.Min()))
			also(code.CompareConst(ir.SLE, most, ir.I32.Max()))
			from, to = code.Advance(from, least, subscript.Scale), code.Advance(to, most, subscript.Scale)
		}
		if start != nil {
			from, to = code.Op(ir.OpSMin, start, from), code.Op(ir.OpSMax, end, to)
		}
		start, end = from, to
	}
	return interval{code.Advance(base, start, 1), code.Advance(base, end, 1)}
}

// extremes emits, in 64 bits, bounds on a number that is congruent to p throughout the loop l and those around it.
func extremes(code form.Emitter, p analysis.Poly, l *loop) (least, most *ir.Value) {
	wide := func(p analysis.Poly) *ir.Value { return code.Cast(ir.OpSExt, ir.I64, code.Poly(p)) }
	if l == nil {
		return wide(p), wide(p)
	}
	factor, rest := p.Factor(l.counter)
	least, most = extremes(code, rest, l.parent)
	if x, constant := factor.Int(); constant && x == 0 {
		return least, most
	}
	low, high := l.start, l.end.Plus(-1)
	if !l.rises {
		low, high = l.end.Plus(1), l.start
	}
	first, _ := extremes(code, low, l.parent)
	_, last := extremes(code, high, l.parent)
	first, last = code.Op(ir.OpMul, first, wide(factor)), code.Op(ir.OpMul, last, wide(factor))
	return code.Op(ir.OpAdd, least, code.Op(ir.OpSMin, first, last)), code.Op(ir.OpAdd, most, code.Op(ir.OpSMax, first, last))
}
