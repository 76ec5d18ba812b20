package analysis

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// How many levels of operands an Expander looks through.
const (
	shallowDepth = 4
	fullDepth    = 48
)

// Expander writes values as polynomials. The zero Expander keeps no state, so edits never
// outdate it: it follows only a few levels of operands. It gives only linear polynomials,
// and they hold only modulo 2^32, because it looks through sign extensions.
type Expander struct {
	forest *LoopForest
	polys  map[*ir.Value]Poly
}

// Reset makes e an exact expander that looks much deeper, through products and phis too,
// and remembers its results. Call it again after removing or changing an instruction.
func (e *Expander) Reset(forest *LoopForest) { e.forest, e.polys = forest, scratch.Emptied(e.polys) }

func (e *Expander) isShallow() bool { return e.forest == nil }

// PolyType returns the type of the polynomial for a value of type t.
func PolyType(t ir.Type) ir.Type {
	if t == ir.Ptr {
		return ir.I64
	}
	return t
}

// Poly returns an integer or a pointer as a polynomial.
func (e *Expander) Poly(v *ir.Value) Poly { return e.poly(v, 0) }

// PolyAt is Poly for a use in b. The result of a loop that has ended there is an atom.
func (e *Expander) PolyAt(v *ir.Value, b *ir.Block) Poly { return e.operand(v, b, 0) }

func (e *Expander) operand(v *ir.Value, user *ir.Block, depth int) Poly {
	if v.Block != nil && !e.isShallow() {
		if l := e.forest.Of(v.Block); l != nil && !l.Contains(user) {
			return Atom(PolyType(v.Type), v)
		}
	}
	return e.poly(v, depth)
}

func (e *Expander) poly(v *ir.Value, depth int) Poly {
	t := PolyType(v.Type)
	if v.IsConst() {
		return Constant(t, v.Aux)
	}
	p, ok := e.polys[v]
	if ok {
		return p
	}
	if depth < shallowDepth || depth < fullDepth && !e.isShallow() {
		p, ok = e.expand(v, depth+1)
	}
	if !ok || len(p.Terms) > maxTerms {
		p = Atom(t, v)
	}
	if !e.isShallow() {
		e.polys[v] = p
	}
	return p
}

// expand returns v in terms of its operands, if it is an operation of the ring.
func (e *Expander) expand(v *ir.Value, depth int) (Poly, bool) {
	arg := func(i int) Poly { return e.operand(v.Args[i], v.Block, depth) }
	wide := func(i int) Poly {
		if x := v.Args[i]; !x.IsConst() && x.Type != ir.I64 && !e.isShallow() {
			return Atom(ir.I64, x)
		}
		return Poly{Type: ir.I64}.Add(arg(i))
	}
	switch v.Op {
	case ir.OpAdd:
		return arg(0).Add(arg(1)), true
	case ir.OpSub:
		return arg(0).Sub(arg(1)), true
	case ir.OpMul:
		if v.Args[1].IsConst() || !e.isShallow() {
			return arg(0).Mul(arg(1))
		}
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
		if !e.isShallow() {
			return e.commonInput(v, depth)
		}
	}
	return Poly{}, false
}

// commonInput returns the polynomial that reaches a phi on every edge, as where two paths both add 1.
func (e *Expander) commonInput(phi *ir.Value, depth int) (Poly, bool) {
	if l := e.forest.Of(phi.Block); l == nil || l.Header == phi.Block || e.forest.Irreducible {
		return Poly{}, false
	}
	e.polys[phi] = Atom(PolyType(phi.Type), phi)
	common := e.operand(phi.Args[0], phi.Block, depth)
	for _, arg := range phi.Args[1:] {
		if !e.operand(arg, phi.Block, depth).Equal(common) {
			return Poly{}, false
		}
	}
	return common, !common.Mentions(func(v *ir.Value) bool { return v.Block == phi.Block })
}
