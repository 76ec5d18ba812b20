package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/cost"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// flatPlan is the code that would stand in place of a fork.
type flatPlan struct {
	speculation
	outcomes []cost.Outcome
	results  []blend // by outcome
	writes   []maskedStore
	size     int
	branch   cost.Branch // what it replaces
}

// maskedStore is a store that runs on both sides.
type maskedStore struct {
	address, value blend
	flags          ir.Flags
}

func (fl *flattener) plan(k fork) (*flatPlan, bool) {
	speculated, ok := speculate(k, fl.memory)
	if !ok {
		return nil, false
	}
	p := &flatPlan{speculation: speculated}
	if p.outcomes, ok = k.outcomes(); !ok {
		return nil, false
	}
	m := masker{
		Builder: ir.Before(k.head.Last()), condition: k.head.Last().Args[0], resolve: p.resolve,
		hasExtrema: fl.Target.Zbb, blends: map[[2]*ir.Value]blend{},
	}
	var needed []*ir.Value
	waiting := 0
	choose := func(options [2]*ir.Value) blend {
		b := m.choose(options)
		ok, needed = ok && b.build != nil, append(needed, b.operands...)
		return b
	}
	for _, outcome := range p.outcomes {
		result := choose(outcome.Options)
		p.results = append(p.results, result)
		// A branch would have waited for each side half of the time.
		if delay := result.size + fl.sizeInSides(k, slices.Clone(result.operands), p.resolve)/2; delay > waiting && fl.isCarried(outcome.Result) {
			waiting = delay
		}
	}
	for _, store := range p.stores {
		p.writes = append(p.writes, maskedStore{choose(store.addresses), choose(store.values), store.flags})
	}
	p.size, p.branch = m.size()+waiting+len(p.writes)+fl.sizeInSides(k, needed, p.resolve), fl.describe(p)
	return p, ok && p.branch.Sides != [2]int{}
}

// sizeInSides returns the size of what the sides compute for the needed values.
func (fl *flattener) sizeInSides(k fork, needed []*ir.Value, resolve func(*ir.Value) *ir.Value) (size int) {
	var counted []*ir.Value
	for len(needed) > 0 {
		v := resolve(needed[len(needed)-1])
		needed = needed[:len(needed)-1]
		if v.Block != nil && v.Op != ir.OpPhi && slices.Contains(k.sides[:], v.Block) && !slices.Contains(counted, v) {
			size, counted, needed = size+fl.sizeOf(v), append(counted, v), append(needed, usualOperands(v)...)
		}
	}
	return size
}

// usualOperands leaves out the operand that a select seldom chooses, and that will move behind a branch.
func usualOperands(v *ir.Value) []*ir.Value {
	if v.Op == ir.OpSelect && guessHint(v.Args[0]) == ir.HintLikely {
		return v.Args[:2]
	}
	return v.Args
}

func (fl *flattener) describe(p *flatPlan) (branch cost.Branch) {
	isPlain := true
	for side, b := range p.sides {
		if b == nil {
			continue
		}
		var needed []*ir.Value
		for v := b.FirstNonPhi(); v != b.Last(); v = v.Next() {
			if isPlain = isPlain && cost.Class(v.Op) == isa.ClassPlain; v.Op == ir.OpStore {
				branch.Sides[side], needed = branch.Sides[side]+1, append(needed, v.Args...)
			}
		}
		for _, outcome := range p.outcomes {
			needed = append(needed, outcome.Options[side])
		}
		branch.Sides[side] += fl.sizeInSides(p.fork, needed, func(v *ir.Value) *ir.Value { return v })
	}
	for _, outcome := range p.outcomes {
		if side, ok := p.movingSide(outcome); ok {
			branch.Sides[side]++
		}
	}
	branch.SkipsOne = isPlain && branch.Sides[0]+branch.Sides[1] == 1
	return branch
}

// movingSide returns the side that needs a move for an outcome, if neither computes its option.
func (k fork) movingSide(outcome cost.Outcome) (side int, ok bool) {
	for i, b := range k.sides {
		if b != nil && outcome.Options[i].Block == b {
			return 0, false
		}
		if b != nil {
			side = i
		}
	}
	return side, outcome.Options[0] != outcome.Options[1]
}

// sizeOf returns the issue slots that v is worth. Arithmetic that is slow also delays the choice.
func (fl *flattener) sizeOf(v *ir.Value) int {
	switch {
	case fl.isMaskable(v):
		return extremumSize(v)
	case v.Op == ir.OpLoad, v.Op == ir.OpMul && v.Args[1].IsConst() && v.Args[1].Aux&(v.Args[1].Aux-1) == 0:
		return 1
	case v.Op == ir.OpZExt && v.Args[0].Type == ir.I1:
		return 2
	case v.Op == ir.OpICmp, v.Op == ir.OpZExt, v.Op == ir.OpSExt, v.Op == ir.OpTrunc:
		return 0
	case v.Op == ir.OpSelect, v.Op == ir.OpIndex && !v.Args[1].IsConst():
		return 2
	}
	return cost.Of(fl.Target.Tuning, v)
}

// apply needs each side to have no predecessor but the head.
func (p *flatPlan) apply() {
	branch := p.head.Last()
	var stores []*ir.Value
	for _, side := range p.sides {
		for side != nil && side.First() != side.Last() {
			v := side.First()
			if v.MoveBefore(branch); v.Op == ir.OpStore {
				stores = append(stores, v)
			}
		}
	}
	for _, write := range p.writes {
		address, value := write.address.build(), write.value.build()
		ir.Before(branch).Store(address, value, write.flags)
	}
	results := make([]*ir.Value, len(p.results))
	for i, result := range p.results {
		results[i] = result.build()
	}
	for _, store := range stores {
		store.Remove()
	}
	p.bypassSides()
	for i, outcome := range p.outcomes {
		outcome.Result.SetArg(p.join.PredIndex(p.head), results[i])
	}
	for _, r := range p.repeats {
		if r.value != nil {
			r.instruction.ReplaceWith(r.value)
		} else {
			r.instruction.SetArg(0, r.address)
		}
	}
}

// bypassSides makes the head jump to the join, and leaves the sides unreachable.
func (k fork) bypassSides() {
	if k.sides[0] != nil && k.sides[1] != nil {
		k.head.ReplaceSucc(k.sides[0], k.join)
	}
	k.head.FoldBranch(slices.Index(k.head.Succs, k.join))
	for _, side := range k.sides {
		if side != nil {
			side.ClearTerminator()
			ir.AtEnd(side).Emit(ir.OpUnreachable, ir.Void)
		}
	}
}
