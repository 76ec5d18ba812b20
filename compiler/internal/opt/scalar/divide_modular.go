package scalar

import (
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

const (
	hugeModulus  = 1 << 29 // most positive ints are below twice this
	largeModulus = 1 << 9  // one that tables of residues are likely to be kept for
	smallStep    = 16      // a term that is below this, or as many times smaller than the modulus
	sumDepth     = 3       // operands followed into a dividend
)

// nearMultiples says whether a remainder's dividend is likely to be below the
// divisor (1) or below twice the divisor (2), as in modular arithmetic. It is a
// guess about speed only: other dividends take the general way.
func nearMultiples(d *division, ranges *analysis.Ranges) int {
	x, y := d.v.Args[0], d.v.Args[1]
	if !d.isSigned() || y.IsConst() && y.Aux <= 0 {
		return 0
	}
	if y.IsConst() && d.dividend.Within(1-2*y.Aux, 2*y.Aux-1) && d.dividend.Hi > 0 {
		return 2
	}
	terms := modularTerms{modulus: y, ranges: ranges}
	terms.add(x, sumDepth)
	d.addsModulus = terms.hasModulus
	switch {
	case terms.products > 0:
		return 0
	case terms.count == 1 && d.divisor.Lo >= hugeModulus:
		return 1
	case terms.count == 1:
		return 0
	case terms.residues > 0, d.divisor.Lo >= hugeModulus, terms.counters == 0 && (!y.IsConst() || y.Aux >= largeModulus):
		return 2
	}
	return 0
}

// modularTerms counts the kinds of term in a sum.
type modularTerms struct {
	modulus *ir.Value
	ranges  *analysis.Ranges

	hasModulus bool // the modulus itself is a term, give or take a little
	count      int
	residues   int // remainders by the modulus, or that it bounds
	products   int // and other terms that are likely to be large
	counters   int // phis that are no residues
}

func (t *modularTerms) add(v *ir.Value, depth int) {
	switch {
	case depth > 0 && (v.Op == ir.OpAdd || v.Op == ir.OpSub):
		t.add(v.Args[0], depth-1)
		t.add(v.Args[1], depth-1)
		return
	case depth > 0 && v.Op == ir.OpMul && v.Args[1].IsInt(2):
		t.count++
		t.add(v.Args[0], depth-1)
		return
	case v == t.modulus || v.IsConst() && t.modulus.IsConst() && t.modulus.Aux > 2*smallStep && analysis.Magnitude(v.Aux-t.modulus.Aux) < smallStep:
		t.residues, t.hasModulus = t.residues+1, true
	case t.isResidue(v, sumDepth):
		t.residues++
	case v.IsConst():
		if t.modulus.IsConst() && analysis.Magnitude(v.Aux) > uint64(t.modulus.Aux) {
			t.products++
		}
	case t.modulus.IsConst() && t.ranges.Of(v).Within(-t.modulus.Aux, t.modulus.Aux):
	case v.Op == ir.OpMul, v.Op == ir.OpShl, v.Op == ir.OpAdd, v.Op == ir.OpSub:
		t.products++
	case v.Op == ir.OpPhi && t.ranges.Holds(ir.SLT, v, t.modulus, v.Block):
		t.residues++
	case v.Op == ir.OpPhi:
		t.counters++
	}
	t.count++
}

func (t *modularTerms) isResidue(v *ir.Value, depth int) bool {
	if v.Op == ir.OpPhi && depth > 0 && len(v.Args) <= 4 {
		return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return t.isResidue(arg, depth-1) })
	}
	return v.Op == ir.OpSRem && v.Args[1] == t.modulus
}

// isErraticSum reports whether a dividend is likely to be above its divisor as often as below it, in no pattern.
func isErraticSum(d *division, facts *analysis.Cache) bool {
	x, y := d.v.Args[0], d.v.Args[1]
	if x.Op == ir.OpAdd {
		// Small steps seldom pass the modulus.
		step := int64(smallStep)
		if y.IsConst() {
			step = y.Aux / smallStep
		}
		if slices.ContainsFunc(x.Args, func(term *ir.Value) bool { return facts.Ranges().Of(term).Within(-step, step) }) {
			return false
		}
	}
	return cost.NewPredictor(facts.Loops()).IsErraticResidue(x, d.v.Block)
}

// subtractIfAbove returns the remainder of a dividend below twice the divisor, with no branch that a core would guess.
func (d *division) subtractIfAbove() *ir.Value {
	const masked = 3 // instructions
	less := d.Binary(ir.OpSub, d.x, d.y)
	switch {
	case d.target.Zbb:
		return d.Binary(ir.OpUMin, d.x, less)
	case cost.Skip().IsSlowerThan(d.target.Tuning, masked):
		return d.Binary(ir.OpAdd, less, d.Binary(ir.OpAnd, d.BinaryConst(ir.OpAShr, less, 31), d.y))
	}
	return d.Select(d.ICmp(ir.SLT, d.x, d.y), d.x, less)
}

// bySubtraction returns the remainder by comparing and subtracting, or else general, which is nil to divide.
func (d *division) bySubtraction(general *ir.Value) *ir.Value {
	if general == nil {
		general = d.Binary(d.v.Op, d.x, d.y)
	}
	// As unsigned numbers, negative dividends are above both limits. A negative divisor has limits of zero.
	once, twice := d.y, d.Const(ir.I32, min(2*d.y.Aux, math.MaxInt32+1))
	if !d.y.IsConst() {
		if !d.divisor.NonNegative() {
			once = d.BinaryConst(ir.OpSMax, d.y, 0)
		}
		twice = d.BinaryConst(ir.OpUMin, d.BinaryConst(ir.OpShl, once, 1), math.MinInt32)
	}
	if d.y.IsConst() && d.dividend.Within(1-2*d.y.Aux, 2*d.y.Aux-1) && d.nearMultiples > 1 {
		// Only negative dividends are left.
		general = d.Select(d.ICmp(ir.SGT, d.x, d.Const(ir.I32, -d.y.Aux)), d.x, d.Binary(ir.OpAdd, d.x, d.y))
	}
	if d.erraticSum {
		if d.y.IsConst() && d.dividend.Within(0, 2*d.y.Aux-1) {
			return d.subtractIfAbove()
		}
		return d.Select(d.ICmp(ir.ULT, d.x, twice), d.subtractIfAbove(), general)
	}
	if d.addsModulus && d.nearMultiples > 1 {
		less := d.Binary(ir.OpSub, d.x, d.y)
		return d.Select(d.ICmp(ir.ULT, less, d.Binary(ir.OpSub, twice, once)), less, d.Select(d.ICmp(ir.ULT, d.x, once), d.x, general))
	}
	result := general
	if less := d.Binary(ir.OpSub, d.x, d.y); d.y.IsConst() && d.dividend.Within(0, 2*d.y.Aux-1) {
		result = less
	} else if d.nearMultiples > 1 {
		result = d.Select(d.ICmp(ir.ULT, d.x, twice), less, general)
	}
	return d.Select(d.ICmp(ir.ULT, d.x, once), d.x, result)
}
