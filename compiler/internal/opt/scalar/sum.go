package scalar

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// summand is value * factor.
type summand struct {
	value  *ir.Value
	factor int64
	level  int // the depth of the innermost loop in which value changes
}

// sum is an expression as summands and a constant.
type sum struct {
	summands []summand
	constant int64
}

// normalize combines equal values, and orders the summands for emit: outer loops
// first, then by the size of their factors, those to be added first.
func (s *sum) normalize(t ir.Type) {
	slices.SortFunc(s.summands, func(a, b summand) int { return cmp.Compare(a.value.ID, b.value.ID) })
	merged := s.summands[:0]
	for _, next := range s.summands {
		if last := len(merged) - 1; last >= 0 && merged[last].value == next.value {
			merged[last].factor = t.Wrap(merged[last].factor + next.factor)
		} else {
			next.factor = t.Wrap(next.factor)
			merged = append(merged, next)
		}
	}
	s.summands = slices.DeleteFunc(merged, func(s summand) bool { return s.factor == 0 })
	s.constant = t.Wrap(s.constant)
	slices.SortStableFunc(s.summands, func(a, b summand) int {
		return cmp.Or(cmp.Compare(a.level, b.level), cmp.Compare(analysis.Magnitude(b.factor), analysis.Magnitude(a.factor)), cmp.Compare(b.factor, a.factor))
	})
}

// partial is the part of a sum built so far; value is nil when only the cost is counted. It stands for its negation if negated is set.
type partial struct {
	value   *ir.Value
	exists  bool
	negated bool
	level   int
}

// sumBuilder puts a sum together. Without a builder it only counts the cost.
type sumBuilder struct {
	builder *ir.Builder
	t       ir.Type
	tuning  core.Tuning
	cost    int64
}

func (a *sumBuilder) constant(x int64) partial {
	if a.builder == nil {
		return partial{exists: true}
	}
	return partial{value: a.builder.Const(a.t, x), exists: true}
}

func (a *sumBuilder) apply(op ir.Op, x, y partial, cost int64) partial {
	result := partial{exists: true, level: max(x.level, y.level)}
	a.cost += cost * frequency(result.level)
	if a.builder != nil {
		result.value = a.builder.Binary(op, x.value, y.value)
	}
	return result
}

func (a *sumBuilder) add(x, y partial) partial {
	switch {
	case !x.exists:
		return y
	case x.negated == y.negated:
		result := a.apply(ir.OpAdd, x, y, 1)
		result.negated = x.negated
		return result
	case x.negated:
		return a.apply(ir.OpSub, y, x, 1)
	}
	return a.apply(ir.OpSub, x, y, 1)
}

func (a *sumBuilder) assemble(s *sum, constantIsFree bool) *ir.Value {
	var total partial
	constant := s.constant
	for rest := s.summands; len(rest) > 0; {
		if constant != 0 && !constantIsFree && total.exists && total.level < rest[0].level {
			total, constant = a.add(total, a.constant(constant)), 0
		}
		var group partial
		level, size := rest[0].level, analysis.Magnitude(rest[0].factor)
		for ; len(rest) > 0 && rest[0].level == level && analysis.Magnitude(rest[0].factor) == size; rest = rest[1:] {
			group = a.add(group, partial{rest[0].value, true, rest[0].factor < 0, level})
		}
		if negated := group.negated; size != 1 {
			group = a.apply(ir.OpMul, group, a.constant(int64(size)), multiplyCost(a.tuning, int64(size)))
			group.negated = negated
		}
		total = a.add(total, group)
	}
	switch {
	case !total.exists:
		return a.constant(constant).value
	case total.negated:
		return a.add(total, a.constant(constant)).value
	case constant == 0:
		return total.value
	case constantIsFree:
		return a.apply(ir.OpAdd, total, a.constant(constant), 0).value
	}
	return a.add(total, a.constant(constant)).value
}
