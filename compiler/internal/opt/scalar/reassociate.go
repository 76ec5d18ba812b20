package scalar

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// Reassociate regroups integer arithmetic wherever that makes it cheaper: equal
// terms of a sum combine, and loop invariants come together to be hoisted.
var Reassociate = &pass.Pass{
	Name:         "reassociate",
	Doc:          "collapse integer sums, and group their loop-invariant terms",
	PreservesCFG: true,
	OnFunc:       reassociate,
}

// sharedLimit bounds the instructions with other uses that one sum is expanded through.
const sharedLimit = 12

// pending is value * factor, yet to be taken apart. All that lies under a shared instruction is shared too.
type pending struct {
	value  *ir.Value
	factor int64
	shared bool
}

type reassociator struct {
	tuning core.Tuning
	levels *levels
	root   *ir.Value
	stack  []pending
	// The constant of a subscript costs nothing: it ends up in a load's offset.
	isSubscript bool
}

func reassociate(f *pass.Func) (changed bool) {
	r := reassociator{tuning: f.Target.Tuning, levels: newLevels(f.Facts)}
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

// flatten writes the root into s, looking through its interior and through at
// most shared other instructions. It returns the cost of all that it looked through.
func (r *reassociator) flatten(s *sum, shared int) (cost int64) {
	s.summands, s.constant = s.summands[:0], 0
	for r.stack = append(r.stack[:0], pending{r.root, 1, false}); len(r.stack) > 0; {
		next := r.stack[len(r.stack)-1]
		r.stack = r.stack[:len(r.stack)-1]
		v, factor := next.value, next.factor
		isOwn := v == r.root || !next.shared && isLinear(v) && isInterior(v)
		switch {
		case v.IsConst():
			s.constant += factor * v.Aux
			continue
		case !isLinear(v) || !isOwn && shared == 0:
			s.summands = append(s.summands, summand{v, factor, r.levels.in(v, r.root.Block)})
			continue
		case !isOwn:
			shared--
			next.shared = true
		}
		cost += r.costOf(v)
		switch v.Op {
		case ir.OpMul:
			r.stack = append(r.stack, pending{v.Args[0], factor * v.Args[1].Aux, next.shared})
		case ir.OpAdd:
			r.stack = append(r.stack, pending{v.Args[1], factor, next.shared}, pending{v.Args[0], factor, next.shared})
		default:
			r.stack = append(r.stack, pending{v.Args[1], -factor, next.shared}, pending{v.Args[0], factor, next.shared})
		}
	}
	s.normalize(r.root.Type)
	return cost
}

func (r *reassociator) costOf(v *ir.Value) int64 {
	times := frequency(r.levels.in(v, r.root.Block))
	switch {
	case v.Op == ir.OpMul:
		return times * multiplyCost(r.tuning, v.Args[1].Aux)
	case v == r.root && v.Op == ir.OpAdd && v.Args[1].IsConst() && r.isFree(v.Args[1].Aux):
		return 0
	}
	return times
}

func (r *reassociator) isFree(constant int64) bool {
	return constant == 0 || r.isSubscript && fitsOffset(constant) && fitsOffset(4*constant)
}

func (r *reassociator) cost(s *sum) int64 {
	a := sumBuilder{t: r.root.Type, tuning: r.tuning}
	a.assemble(s, r.isFree(s.constant))
	return a.cost
}

func (r *reassociator) emit(s *sum) *ir.Value {
	builder := ir.Before(r.root)
	a := sumBuilder{builder: &builder, t: r.root.Type, tuning: r.tuning}
	return a.assemble(s, r.isFree(s.constant))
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
