package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/memory"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// ConditionalUpdates turns x = min(x, y), and other choices between the old value and
// a new one, into a branch around the update. Where the choice takes a branch anyway, that
// saves a move. For x in memory it also lets LateRedundantLoads hoist what the store may overwrite.
var ConditionalUpdates = &pass.Pass{
	Name:      "conditional-updates",
	Doc:       "skip a store or a move in the iterations that would keep what is there",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc:    func(f *pass.Func) bool { return form.Each(f, 1, guardUpdates) },
}

// maxUpdateLength bounds the instructions from a load to the store that may write it back.
const maxUpdateLength = 32

func guardUpdates(l *form.Loop) (changed bool) {
	if !l.IsInnermost() {
		return false
	}
	// With Zbb a minimum or maximum is one instruction, and cannot be mispredicted.
	hasExtrema := l.Func.Target.Zbb
	var updates, fixedLoads []*ir.Value
	extrema := map[*ir.Value]*ir.Value{}
	for v := range l.Values() {
		if extremum := extremumOf(l, v); extremum != nil && !hasExtrema {
			updates, extrema[v] = append(updates, v), extremum
		} else if v.Op == ir.OpStore && form.IsPlainAccess(v) {
			updates = append(updates, v)
		} else if form.IsPlainAccess(v) && !l.Defines(v.Args[0]) && len(fixedLoads) < memory.MaxReloadedPerLoop {
			fixedLoads = append(fixedLoads, v)
		}
	}
	pays := func(store *ir.Value) bool {
		return !hasExtrema || store.Args[1].Op == ir.OpSelect ||
			slices.ContainsFunc(fixedLoads, func(load *ir.Value) bool { return l.MayWriteInto(store, load) })
	}
	// Going backward, splitting a block moves each instruction once.
	for _, v := range slices.Backward(updates) {
		if v.Op != ir.OpStore {
			guardExtremum(v, extrema[v])
			changed = true
		} else if old := writtenBack(l, v); old != nil && pays(v) {
			guardStore(v, old)
			changed = true
		}
	}
	return changed
}

// extremumOf returns the phi that holds the least or greatest value so far, if v is what updates it.
func extremumOf(l *form.Loop, v *ir.Value) *ir.Value {
	if v.Op != ir.OpSMin && v.Op != ir.OpSMax {
		return nil
	}
	for _, phi := range v.Args {
		if phi.Op == ir.OpPhi && phi.Block == l.Header {
			if next := l.Next(phi); next == v || next.Op == ir.OpPhi && slices.Contains(next.Args, v) {
				return phi
			}
		}
	}
	return nil
}

// writtenBack returns the load of store's own address that its value may choose, if nothing is written in between.
func writtenBack(l *form.Loop, store *ir.Value) *ir.Value {
	choice := store.Args[1]
	if choice.Op != ir.OpSelect && choice.Op != ir.OpSMin && choice.Op != ir.OpSMax || choice.NumUses() > 1 {
		return nil
	}
	options := choice.Args[len(choice.Args)-2:]
	for v, seen := store.Prev(), 0; v != nil && seen < maxUpdateLength && !l.Memory.Writes(v); v, seen = v.Prev(), seen+1 {
		if form.IsPlainAccess(v) && v.Args[0] == store.Args[0] && slices.Contains(options, v) {
			return v
		}
	}
	return nil
}

// splitChoice returns the option of a choice that is not old, and emits the condition on which old is kept.
func splitChoice(choice, old *ir.Value) (other, keeps *ir.Value) {
	b, options := ir.Before(choice), choice.Args[len(choice.Args)-2:]
	other = options[1-slices.Index(options, old)]
	switch {
	case choice.Op == ir.OpSMin:
		return other, b.ICmp(ir.SLE, old, other)
	case choice.Op == ir.OpSMax:
		return other, b.ICmp(ir.SGE, old, other)
	case options[0] == old:
		return other, choice.Args[0]
	}
	return other, b.Not(choice.Args[0])
}

func guardStore(store, old *ir.Value) {
	choice, head := store.Args[1], store.Block
	other, keeps := splitChoice(choice, old)
	store.SetArg(1, other)
	choice.Remove()
	store.SplitBefore()
	head.AddBranch(keeps, store.Next().SplitBefore())
}

// guardExtremum hints that the update is rare: of n values in random order, about log n are a new extremum.
func guardExtremum(choice, extremum *ir.Value) {
	other, keeps := splitChoice(choice, extremum)
	head := choice.Block
	join := choice.SplitBefore()
	head.SplitEdge(join)
	head.AddBranch(keeps, join)
	head.Last().Aux = ir.HintLikely
	choice.ReplaceWith(join.NewPhi(choice.Type, other, extremum))
}
