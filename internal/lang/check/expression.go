package check

import (
	"math"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

type expression = func(*frame) uint32

// A value is an expression with its type, which is int or float. One that is a tensor leaves its elements in machine.tensors.
type value struct {
	evaluate expression
	basic    sema.Basic
}

func constant(basic sema.Basic, bits uint32) value {
	return value{func(*frame) uint32 { return bits }, basic}
}

// isWideFloat reports whether an int constant with a literal beyond int becomes a float. It then has C's value, which only its fact knows.
func isWideFloat(fact sema.Fact, natural sema.Basic) bool {
	return fact.IsConstant && fact.Basic == sema.Float && natural == sema.Int
}

func (t *translator) value(e syntax.Expr) value {
	t.depth += 3 // This node, a conversion, and the watch on its order.
	defer func() { t.depth -= 3 }()
	var x value
	switch e := e.(type) {
	case *syntax.Number:
		x = t.literal(e)
	case *syntax.Ref:
		x = t.read(e)
	case *syntax.Call:
		x = t.call(e, true)
	case *syntax.Unary:
		x = t.unary(e)
	case *syntax.Chain:
		x = t.chain(e)
	}
	if fact := t.Fact(e.ID()); isWideFloat(fact, x.basic) || fact.IsConstant && !t.Portable {
		x = constant(fact.Basic, fact.Bits)
	}
	return t.observed(e, x)
}

func (t *translator) observed(e syntax.Expr, x value) value {
	if t.Observe == nil || t.Fact(e.ID()).IsTensor {
		return x
	}
	m := t.machine
	return value{func(f *frame) uint32 {
		bits := x.evaluate(f)
		m.Observe(e, Observation{x.basic, bits, m.inputBytes - len(m.console.Input)})
		return bits
	}, x.basic}
}

func (t *translator) literal(e *syntax.Number) value {
	switch {
	case e.IsFloat:
		return constant(sema.Float, uint32(e.Bits))
	case e.Bits <= math.MaxInt32:
		return constant(sema.Int, uint32(e.Bits))
	}
	m := t.machine // Only a portable run evaluates it.
	return value{func(*frame) uint32 {
		m.fail(Overflow, e.Pos(), "%d does not fit in an int", e.Bits)
		return 0
	}, sema.Int}
}

func (t *translator) unary(e *syntax.Unary) value {
	if n, ok := e.X.(*syntax.Number); ok && e.Op == syntax.Sub && !n.IsFloat && n.Bits == -math.MinInt32 {
		return constant(sema.Int, uint32(n.Bits)) // the way to write the least int
	}
	switch x := t.value(e.X); e.Op {
	case syntax.Sub:
		m, at := t.machine, e.Pos()
		if t.Fact(e.ID()).IsTensor {
			return value{m.negatedTensor(x, at), x.basic}
		}
		return value{func(f *frame) uint32 { return m.negate(x.evaluate(f), x.basic, at) }, x.basic}
	case syntax.Not:
		condition := asCondition(x)
		return value{func(f *frame) uint32 { return fromBool(condition(f) == 0) }, sema.Int}
	default:
		return x
	}
}

// operands translates expressions that C lets a compiler evaluate in any order. They must then all be evaluated, in turn.
func (t *translator) operands(nodes []syntax.Expr, at source.Pos) []value {
	values := make([]value, len(nodes))
	var places []int
	calls := t.callsSeen
	for i, e := range nodes {
		before := t.callsSeen + t.sharedSeen
		if values[i] = t.value(e); t.callsSeen+t.sharedSeen > before {
			places = append(places, i)
		}
	}
	if t.Portable && t.callsSeen > calls && len(places) > 1 {
		t.watchOrder(values, places, at)
	}
	return values
}

func (t *translator) chain(e *syntax.Chain) value {
	nodes := []syntax.Expr{e.First}
	for _, step := range e.Steps {
		nodes = append(nodes, step.Y)
	}
	if e.Steps[0].Op.IsLogical() {
		return t.logical(nodes, e.Steps[0].Op == syntax.Or)
	}
	type step struct {
		apply operator
		y     expression
	}
	operands := t.operands(nodes, e.Steps[0].Pos())
	first, basic := operands[0].evaluate, operands[0].basic
	var steps []step
	isTensor := t.Fact(e.First.ID()).IsTensor
	for i, s := range e.Steps {
		var apply operator
		fact := t.Fact(s.ID())
		if fact.IsTensor {
			apply, basic = t.tensorOperator(s, operandType{basic, isTensor}, operandType{operands[i+1].basic, t.Fact(s.Y.ID()).IsTensor})
		} else {
			apply, basic = t.operator(s.Op, basic, operands[i+1].basic, s.Pos())
		}
		if isTensor = fact.IsTensor; isWideFloat(fact, basic) {
			first, basic, steps = constant(sema.Float, fact.Bits).evaluate, sema.Float, nil
		} else {
			steps = append(steps, step{apply, operands[i+1].evaluate})
		}
	}
	return value{func(f *frame) uint32 {
		x := first(f)
		for _, s := range steps {
			x = s.apply(x, s.y(f))
		}
		return x
	}, basic}
}

// logical translates && or ||. The first operand whose truth is decisive ends it.
func (t *translator) logical(nodes []syntax.Expr, decisive bool) value {
	conditions := make([]expression, len(nodes))
	for i, e := range nodes {
		conditions[i] = asCondition(t.value(e))
	}
	return value{func(f *frame) uint32 {
		for _, condition := range conditions {
			if (condition(f) != 0) == decisive {
				return fromBool(decisive)
			}
		}
		return fromBool(!decisive)
	}, sema.Int}
}
