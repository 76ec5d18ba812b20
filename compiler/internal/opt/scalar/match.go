package scalar

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

const firstConstantSlot = 3

// match is what the names of a row stand for.
type match struct {
	values [firstConstantSlot + 2]*ir.Value // x, y, z, c, d
	pred   ir.Pred                          // of cmp or eqne
	bound  uint8                            // a bit for each of values that this match has set
	swaps  uint8

	tuning core.Tuning

	root *ir.Value
	t    ir.Type // of the root, or of its operands if it is a comparison
	c, d int64
	k, l int64
}

func (m *match) x() *ir.Value { return m.values[0] }

func (m *match) matches(t *term, v *ir.Value) bool {
	switch t.kind {
	case termOperation:
		return v.Op == t.op && (!t.onlyUse || v.NumUses() == 1) && m.matchesOperands(t, v)
	case termValue, termConstant:
		if m.bound>>t.slot&1 != 0 {
			return m.values[t.slot] == v
		}
		m.values[t.slot] = v
		m.bound |= 1 << t.slot
		return t.kind == termValue || v.IsConst() && v.Type != ir.Ptr
	}
	return v.IsConst() && v.Type != ir.Ptr && v.Aux == t.bits(v.Type)
}

func (m *match) matchesOperands(t *term, v *ir.Value) bool {
	swapped := m.swaps&t.swapBit != 0
	if v.Op == ir.OpICmp && !m.matchesPred(t.pred, v.Pred(), swapped) || isBooleanArithmetic(v) {
		return false
	}
	if swapped {
		return m.matches(&t.args[0], v.Args[1]) && m.matches(&t.args[1], v.Args[0])
	}
	for i := range t.args {
		if !m.matches(&t.args[i], v.Args[i]) {
			return false
		}
	}
	return true
}

func (m *match) matchesPred(want, pred ir.Pred, swapped bool) bool {
	if swapped {
		pred = pred.Swap()
	}
	if want == anyPred || want == equalityPred && pred.IsEquality() {
		m.pred = pred
		return true
	}
	return want == pred
}

// isBooleanArithmetic reports whether v treats an I1 as a number. No row is
// written for that, as 1 and -1 are the same there.
func isBooleanArithmetic(v *ir.Value) bool {
	if v.Args[0].Type != ir.I1 {
		return false
	}
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSelect:
		return false
	case ir.OpICmp:
		return !v.Pred().IsEquality()
	}
	return !v.Op.IsCast()
}

func (m *match) matchesRow(r *compiledRow, v *ir.Value) bool {
	for m.swaps = 0; m.swaps < r.orders; m.swaps++ {
		if m.bound = 0; !m.matchesOperands(&r.from, v) {
			continue
		}
		if r.when == nil {
			return true
		}
		m.root, m.t = v, v.Type
		if v.Op == ir.OpICmp {
			m.t = v.Args[0].Type
		}
		if c := m.values[firstConstantSlot]; c != nil {
			m.c = c.Aux
		}
		if d := m.values[firstConstantSlot+1]; d != nil {
			m.d = d.Aux
		}
		if r.when(m) {
			return true
		}
	}
	return false
}

// applyRows rewrites v by the first row that matches, and returns as rewrite does.
func (s *simplifier) applyRows(v *ir.Value) *ir.Value {
	has, list := traitsOf(v), compiledRows()[v.Op]()
	for i, needs := range list.needs {
		if needs&^has == 0 && s.match.matchesRow(&list.rows[i], v) {
			return s.applyRow(&list.rows[i], v)
		}
	}
	return nil
}

// applyRow builds the result of the row that has just matched v.
func (s *simplifier) applyRow(r *compiledRow, v *ir.Value) *ir.Value {
	to := r.to.term()
	if to.kind != termOperation {
		return s.build(to, v.Type, v)
	}
	var space [3]*ir.Value
	v.Reset(to.op, s.buildOperands(space[:0], to, v.Type, v)...)
	v.Aux = s.match.auxOf(to)
	return v
}

// build returns the value of a term of type typ, inserting instructions before at.
func (s *simplifier) build(t *term, typ ir.Type, at *ir.Value) *ir.Value {
	switch t.kind {
	case termValue:
		return s.match.values[t.slot]
	case termConstant:
		return s.f.Const(typ, s.match.values[t.slot].Aux)
	case termComputed:
		return s.f.Const(typ, [...]int64{s.match.k, s.match.l}[t.slot])
	case termOperation:
		return s.buildOperation(t, typ, at)
	}
	return s.f.Const(typ, t.bits(typ))
}

func (s *simplifier) buildOperation(t *term, typ ir.Type, at *ir.Value) *ir.Value {
	var space [3]*ir.Value
	args := s.buildOperands(space[:0], t, typ, at)
	if t.op < ir.OpICmp && args[0].IsConst() && args[len(args)-1].IsConst() {
		if bits, ok := ir.EvalArithmetic(t.op, typ, args[0].Aux, args[len(args)-1].Aux); ok {
			return s.f.Const(typ, bits)
		}
	}
	v := ir.Before(at).Emit(t.op, typ, args...)
	v.Aux = s.match.auxOf(t)
	s.work = append(s.work, v)
	return v
}

func (s *simplifier) buildOperands(args []*ir.Value, t *term, typ ir.Type, at *ir.Value) []*ir.Value {
	if t.op == ir.OpICmp || t.op.IsCast() {
		typ = s.match.typeOf(&t.args[0])
	}
	for i := range t.args {
		if t.op == ir.OpSelect && i == 0 {
			args = append(args, s.build(&t.args[i], ir.I1, at))
		} else {
			args = append(args, s.build(&t.args[i], typ, at))
		}
	}
	return args
}

// typeOf returns the type of a term whose first leaf is one of x, y and z.
func (m *match) typeOf(t *term) ir.Type {
	switch {
	case t.kind != termOperation:
		return m.values[t.slot].Type
	case t.op == ir.OpICmp:
		return ir.I1
	case t.op == ir.OpSelect:
		return m.typeOf(&t.args[1])
	}
	return m.typeOf(&t.args[0])
}

func (m *match) auxOf(t *term) int64 {
	switch t.pred {
	case anyPred:
		return int64(m.pred)
	case oppositePred:
		return int64(m.pred.Not())
	}
	return int64(t.pred)
}
