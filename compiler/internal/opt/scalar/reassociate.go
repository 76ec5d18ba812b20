package scalar

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Reassociate regroups integer arithmetic wherever that makes it cheaper: equal
// terms of a sum combine, and loop invariants come together to be hoisted.
var Reassociate = &pass.Pass{
	Name:         "reassociate",
	Doc:          "collapse integer sums, and group their loop-invariant terms",
	Family:       pass.Scalar,
	PreservesCFG: true,
	Exposes:      pass.Everything,
	OnFunc:       reassociate,
}

// sharedLimit bounds the instructions with other uses that one sum is expanded through.
const sharedLimit = 12

// summand is value * factor.
type summand struct {
	value  *ir.Value
	factor int64
	level  int
}

// sum is an expression as summands and a constant.
type sum struct {
	summands []summand
	constant int64
}

type reassociator struct {
	levels *levels
	root   *ir.Value
	stack  []summand
	// The constant of a subscript costs nothing: it ends up in a load's offset.
	isSubscript bool
}

func reassociate(f *pass.Func) (changed bool) {
	r := reassociator{levels: newLevels(f.Facts)}
	var own, expanded sum
	for _, b := range f.Facts.Order() {
		for v := range b.Values() {
			if !isLinear(v) {
				changed = r.groupInvariants(v) || changed
				continue
			}
			if v.NumUses() == 0 || isInterior(v) || !isLinear(v.Args[0]) && !isLinear(v.Args[1]) {
				continue
			}
			r.root, r.isSubscript = v, isOnlySubscript(v)
			present := r.flatten(&own, 0)
			r.flatten(&expanded, sharedLimit)
			best := &own
			if r.cost(&expanded) < r.cost(&own) {
				best = &expanded
			}
			if r.cost(best) < present {
				v.ReplaceUses(r.emit(best))
				removeDead(v)
				changed = true
			}
		}
	}
	return changed
}

func isLinear(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		return v.Type != ir.I1
	case ir.OpMul:
		return v.Type != ir.I1 && v.Args[1].IsConst()
	}
	return false
}

// isInterior reports whether v is only a part of a larger sum in its block.
func isInterior(v *ir.Value) bool {
	return v.NumUses() == 1 && isLinear(v.Uses()[0].User) && v.Uses()[0].User.Block == v.Block
}

func isOnlySubscript(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Uses(), func(use ir.Use) bool { return use.User.Op != ir.OpIndex })
}

// removeDead removes v if it is pure and unused, and then its operands likewise.
func removeDead(v *ir.Value) {
	for work := append(make([]*ir.Value, 0, 8), v); len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		if v.Op.IsPure() && v.NumUses() == 0 {
			work = append(work, v.Args...)
			v.Remove()
		}
	}
}

// flatten writes the root into s, looking through its interior and through at
// most shared other instructions. It returns the cost of all that it looked through.
func (r *reassociator) flatten(s *sum, shared int) (cost int64) {
	s.summands, s.constant = s.summands[:0], 0
	// Here level is 1 for what lies under a shared instruction, which counts as shared too.
	for r.stack = append(r.stack[:0], summand{r.root, 1, 0}); len(r.stack) > 0; {
		next := r.stack[len(r.stack)-1]
		r.stack = r.stack[:len(r.stack)-1]
		v, factor := next.value, next.factor
		isOwn := v == r.root || next.level == 0 && isLinear(v) && isInterior(v)
		switch {
		case v.IsConst():
			s.constant += factor * v.Aux
			continue
		case !isLinear(v) || !isOwn && shared == 0:
			s.summands = append(s.summands, summand{v, factor, r.levels.in(v, r.root.Block)})
			continue
		case !isOwn:
			shared--
			next.level = 1
		}
		cost += r.costOf(v)
		switch v.Op {
		case ir.OpMul:
			r.stack = append(r.stack, summand{v.Args[0], factor * v.Args[1].Aux, next.level})
		case ir.OpAdd:
			r.stack = append(r.stack, summand{v.Args[1], factor, next.level}, summand{v.Args[0], factor, next.level})
		default:
			r.stack = append(r.stack, summand{v.Args[1], -factor, next.level}, summand{v.Args[0], factor, next.level})
		}
	}
	s.normalize(r.root.Type)
	return cost
}

func (r *reassociator) costOf(v *ir.Value) int64 {
	times := frequency(r.levels.in(v, r.root.Block))
	switch {
	case v.Op == ir.OpMul:
		return times * multiplyCost(v.Args[1].Aux)
	case v == r.root && v.Op == ir.OpAdd && v.Args[1].IsConst() && r.isFree(v.Args[1].Aux):
		return 0
	}
	return times
}

func (r *reassociator) isFree(constant int64) bool {
	return constant == 0 || r.isSubscript && fitsOffset(constant) && fitsOffset(4*constant)
}

// multiplyCost counts the instructions, or the cycles of a multiplication, for a constant factor.
func multiplyCost(factor int64) int64 {
	size := magnitude(factor)
	var cost int64
	switch {
	case size == 1:
	case bits.OnesCount64(size) == 1:
		cost = 1
	case bits.OnesCount64(size-1) == 1 || bits.OnesCount64(size+1) == 1:
		cost = 2
	default:
		return 3
	}
	if factor < 0 {
		cost++
	}
	return cost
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
		return cmp.Or(cmp.Compare(a.level, b.level), cmp.Compare(magnitude(b.factor), magnitude(a.factor)), cmp.Compare(b.factor, a.factor))
	})
}

// partial is a value so far, or only its cost. It stands for its negation if negated is set.
type partial struct {
	value   *ir.Value
	exists  bool
	negated bool
	level   int
}

// assembler puts a sum together. Without a builder it only counts the cost.
type assembler struct {
	builder *ir.Builder
	t       ir.Type
	cost    int64
}

func (r *reassociator) cost(s *sum) int64 {
	a := assembler{t: r.root.Type}
	a.assemble(s, r.isFree(s.constant))
	return a.cost
}

func (r *reassociator) emit(s *sum) *ir.Value {
	builder := ir.Before(r.root)
	a := assembler{builder: &builder, t: r.root.Type}
	return a.assemble(s, r.isFree(s.constant))
}

func (a *assembler) constant(x int64) partial {
	if a.builder == nil {
		return partial{exists: true}
	}
	return partial{value: a.builder.Const(a.t, x), exists: true}
}

func (a *assembler) apply(op ir.Op, x, y partial, cost int64) partial {
	result := partial{exists: true, level: max(x.level, y.level)}
	a.cost += cost * frequency(result.level)
	if a.builder != nil {
		result.value = a.builder.Binary(op, x.value, y.value)
	}
	return result
}

func (a *assembler) add(x, y partial) partial {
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

func (a *assembler) assemble(s *sum, constantIsFree bool) *ir.Value {
	var total partial
	constant := s.constant
	for rest := s.summands; len(rest) > 0; {
		if constant != 0 && !constantIsFree && total.exists && total.level < rest[0].level {
			total, constant = a.add(total, a.constant(constant)), 0
		}
		var group partial
		level, size := rest[0].level, magnitude(rest[0].factor)
		for ; len(rest) > 0 && rest[0].level == level && magnitude(rest[0].factor) == size; rest = rest[1:] {
			group = a.add(group, partial{rest[0].value, true, rest[0].factor < 0, level})
		}
		if negated := group.negated; size != 1 {
			group = a.apply(ir.OpMul, group, a.constant(int64(size)), multiplyCost(int64(size)))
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

// groupInvariants turns (x op a) op b into x op (a op b) if only x changes in the loop.
func (r *reassociator) groupInvariants(v *ir.Value) bool {
	if !v.Op.IsAssociative() {
		return false
	}
	for i, inner := range v.Args {
		if inner.Op != v.Op || inner.NumUses() != 1 {
			continue
		}
		for j, x := range inner.Args {
			a, b := inner.Args[1-j], v.Args[1-i]
			if r.levels.in(x, v.Block) > max(r.levels.in(a, v.Block), r.levels.in(b, v.Block)) {
				v.SetArgs(x, ir.Before(v).Binary(v.Op, a, b))
				inner.Remove()
				return true
			}
		}
	}
	return false
}
