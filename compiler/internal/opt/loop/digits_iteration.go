package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// digitState is all that an iteration may know of the sources. A negative source has the digits of its size.
type digitState struct {
	digits   digitSet // the lowest digit is 1
	higher   digitSet // some other digit is 1
	negative digitSet // the source was negative at the start
}

// digitTable is a truth table over the lowest digits of the sources, for each choice of their signs.
type digitTable [1 << maxSources]uint8

var everyDigit = digitTable{0xf, 0xf, 0xf, 0xf}

func (t *digitTable) holds(s digitState) bool { return t[s.negative]>>s.digits&1 != 0 }

func (t *digitTable) set(s digitState, holds bool) {
	if holds {
		t[s.negative] |= 1 << s.digits
	}
}

// iteration is the result of one iteration in a state.
type iteration struct {
	digitState
	next map[*ir.Value]symbol // by phi; nil if the loop may end
}

// symbol is what is known of a value in an iteration.
type symbol struct {
	bounds analysis.Range
	// If isLinear, the value is sum, or its remainder by modulus if that is set. The atoms are phis of the header.
	isLinear bool
	sum      analysis.Poly
	modulus  *ir.Value
	// If hasParity, the value is odd exactly if parity is 1.
	hasParity bool
	parity    int64
	half      *analysis.Range // of a source
}

func unknownSymbol(t ir.Type) symbol {
	if t == ir.I32 {
		return symbol{bounds: analysis.Range{Lo: t.Min(), Hi: t.Max()}}
	}
	return symbol{bounds: analysis.Range{Lo: ir.I64.Min(), Hi: ir.I64.Max()}}
}

func constantSymbol(t ir.Type, x int64) symbol {
	return symbol{bounds: analysis.Range{Lo: x, Hi: x}, isLinear: t == ir.I32, sum: analysis.Constant(ir.I32, x), hasParity: true, parity: x & 1}
}

func (s digitState) source(i int) symbol {
	digit := int64(s.digits >> i & 1)
	bounds, half := analysis.Range{Lo: digit, Hi: digit}, analysis.Range{}
	if s.higher>>i&1 != 0 {
		bounds, half = analysis.Range{Lo: 2, Hi: ir.I32.Max()}, analysis.Range{Lo: 1, Hi: ir.I32.Max()}
	}
	if s.negative>>i&1 != 0 {
		bounds, half = analysis.Range{Lo: -bounds.Hi, Hi: -bounds.Lo}, analysis.Range{Lo: -half.Hi, Hi: -half.Lo}
		if bounds.Lo < -1 {
			bounds.Lo = ir.I32.Min()
		}
	}
	return symbol{bounds: bounds, hasParity: true, parity: digit, half: &half}
}

// symbolicRun is one iteration under way.
type symbolicRun struct {
	*digitLoop
	second symbol // see looksAhead
}

// iterate follows one iteration from the header, as far as the state decides its branches.
func (d *digitLoop) iterate(state digitState) iteration {
	clear(d.values)
	r := symbolicRun{digitLoop: d}
	for phi := range d.Header.Phis() {
		s := unknownSymbol(phi.Type)
		if i := slices.Index(d.sources, phi); i >= 0 {
			s = state.source(i)
		} else if phi.Type == ir.I32 {
			s.isLinear, s.sum = true, analysis.Atom(ir.I32, phi)
		}
		r.values[phi] = s
	}
	if d.looksAhead {
		r.second = state.source(1)
	}
	for b := d.Header; ; {
		for v := b.FirstNonPhi(); v != b.Last(); v = v.Next() {
			r.values[v] = r.evaluate(v)
		}
		to := r.successor(b)
		if to == nil || !d.Contains(to) {
			return iteration{digitState: state}
		}
		arriving := r.values
		if to == d.Header {
			arriving = map[*ir.Value]symbol{}
		}
		for phi := range to.Phis() {
			arriving[phi] = r.of(phi.PhiArg(b))
		}
		if to == d.Header {
			return iteration{state, arriving}
		}
		b = to
	}
}

func (r *symbolicRun) successor(b *ir.Block) *ir.Block {
	if len(b.Succs) == 1 || b == r.counted {
		return b.Succs[slices.IndexFunc(b.Succs, r.Contains)]
	}
	if condition, ok := r.of(b.Last().Args[0]).bounds.Single(); ok {
		return b.Succs[1-condition]
	}
	return nil
}

func (r *symbolicRun) of(v *ir.Value) symbol {
	if s, ok := r.values[v]; ok {
		return s
	}
	if x, ok := v.Int(); ok {
		return constantSymbol(v.Type, x)
	}
	return unknownSymbol(v.Type)
}

func (r *symbolicRun) evaluate(v *ir.Value) symbol {
	if r.looksAhead && v == r.sources[1] {
		return r.second
	}
	if !v.Op.IsPure() || !v.Type.IsInt() || !v.Args[0].Type.IsInt() {
		return unknownSymbol(v.Type)
	}
	x, y := r.of(v.Args[0]), r.of(v.Args[len(v.Args)-1])
	a, knowsX := x.bounds.Single()
	b, knowsY := y.bounds.Single()
	switch {
	case v.Op == ir.OpSelect:
		if knowsX {
			return r.of(v.Args[2-a])
		}
	case knowsX && knowsY:
		if result, ok := v.Eval(a, b); ok {
			return constantSymbol(v.Type, result)
		}
	case v.Args[0].Type != ir.I32:
	case v.Op == ir.OpICmp:
		if holds, known := x.bounds.Decide(v.Pred(), y.bounds); known {
			return r.of(r.Func.Bool(holds))
		}
	case v.Type == ir.I32:
		if s, ok := digitOf(v, x, y); ok {
			return s
		}
		return r.linear(v, x, y)
	}
	return unknownSymbol(v.Type)
}

// digitOf evaluates the operations that read a source's digits and sign.
func digitOf(v *ir.Value, x, y symbol) (symbol, bool) {
	s := unknownSymbol(ir.I32)
	switch {
	case x.half != nil && halved(v) != nil && (v.Op == ir.OpSDiv || x.bounds.NonNegative()):
		s.bounds = *x.half
	case x.hasParity && v.Op == ir.OpAnd && v.Args[1].IsInt(1), x.hasParity && v.Op == ir.OpSRem && v.Args[1].IsInt(2) && x.bounds.NonNegative():
		s = constantSymbol(ir.I32, x.parity)
	case x.hasParity && v.Op == ir.OpSRem && v.Args[1].IsInt(2) && x.bounds.Hi <= 0:
		s = constantSymbol(ir.I32, -x.parity)
	case x.hasParity && v.Op == ir.OpAbs:
		s.hasParity, s.parity = true, x.parity
	case x.hasParity && v.Op == ir.OpSMax && v.Args[1].IsInt(0) && x.bounds.NonNegative():
		s = x
	case v.Op == ir.OpSMax && v.Args[1].IsInt(0) && x.bounds.Hi <= 0:
		s = constantSymbol(ir.I32, 0)
	case v.Op == ir.OpAnd, v.Op == ir.OpOr, v.Op == ir.OpXor:
		s.hasParity = x.hasParity && y.hasParity
		s.parity, _ = v.Eval(x.parity, y.parity)
		s.bounds = bitwiseBounds(v, x.bounds, y.bounds)
	default:
		return s, false
	}
	return s, true
}

// bitwiseBounds follows the sign bit through v.
func bitwiseBounds(v *ir.Value, x, y analysis.Range) analysis.Range {
	if x.Lo < 0 && x.Hi >= 0 || y.Lo < 0 && y.Hi >= 0 {
		return unknownSymbol(ir.I32).bounds
	}
	switch sign, _ := v.Eval(x.Lo>>63, y.Lo>>63); {
	case sign < 0:
		return analysis.Range{Lo: ir.I32.Min(), Hi: -1}
	case v.Op == ir.OpOr:
		return analysis.Range{Lo: max(x.Lo, y.Lo), Hi: ir.I32.Max()}
	}
	return analysis.Range{Hi: ir.I32.Max()}
}

func (r *symbolicRun) linear(v *ir.Value, x, y symbol) symbol {
	s := unknownSymbol(ir.I32)
	if s.hasParity = x.hasParity && y.hasParity && (v.Op == ir.OpAdd || v.Op == ir.OpSub || v.Op == ir.OpMul); s.hasParity {
		s.parity, _ = v.Eval(x.parity, y.parity)
		s.parity &= 1
	}
	switch {
	case !x.isLinear || x.modulus != nil:
	case v.Op == ir.OpSRem && !r.Defines(v.Args[1]):
		s.isLinear, s.sum, s.modulus = true, x.sum, v.Args[1]
	case !y.isLinear || y.modulus != nil:
	case v.Op == ir.OpAdd:
		s.isLinear, s.sum = true, x.sum.Add(y.sum)
	case v.Op == ir.OpSub:
		s.isLinear, s.sum = true, x.sum.Sub(y.sum)
	case v.Op == ir.OpMul:
		s.sum, s.isLinear = x.sum.Mul(y.sum)
	case v.Op == ir.OpShl && v.Args[1].IsInt(1):
		s.isLinear, s.sum = true, x.sum.Scale(2)
	}
	return s
}
