package scalar

import (
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// GVN is global value numbering over the dominator tree.
var GVN = &pass.Pass{
	Name:         "gvn",
	Doc:          "reuse equal values, and the outcomes of branches already taken",
	PreservesCFG: true,
	OnFunc:       numberValues,
}

// valueTable finds an earlier instruction that computes the same as another.
type valueTable struct {
	// Under mask, a slot holds an index into values, or 0 if it is free. Its other
	// bits are those of the hash, so that a search seldom has to look at a value.
	slots  []uint32
	mask   uint32
	values []*ir.Value
}

// reset empties t, and gives it room for the instructions of f.
func (t *valueTable) reset(f *ir.Func) {
	count := 1
	for v := range f.Values() {
		if isNumbered(v) {
			count++
		}
	}
	size := 1 << bits.Len(uint(count+count/4))
	*t = valueTable{scratch.Zeroed(t.slots, size), uint32(size - 1), scratch.Zeroed(t.values, count)[:1]}
}

func isNumbered(v *ir.Value) bool { return v.Op.IsPure() || v.Op == ir.OpPhi }

// entry returns the slot of the instruction that equals v. If there is none, it adds v.
func (t *valueTable) entry(v *ir.Value) **ir.Value {
	hash := uint32(hashValue(v))
	for i := hash; ; i++ {
		slot := &t.slots[i&t.mask]
		if *slot == 0 {
			*slot = hash&^t.mask | uint32(len(t.values))
			t.values = append(t.values, v)
			return &t.values[*slot&t.mask]
		}
		if entry := &t.values[*slot&t.mask]; (*slot^hash)&^t.mask == 0 && sameValue(*entry, v) {
			return entry
		}
	}
}

func hashValue(v *ir.Value) uint64 {
	const mix = 0x9e3779b97f4a7c15
	hash := uint64(v.Op)
	switch {
	case v.Op == ir.OpPhi:
		hash += uint64(v.Block.ID) << 8
	case v.Op == ir.OpIndex:
		hash += uint64(v.Aux) << 8
	}
	if len(v.Args) == 2 && v.Op != ir.OpPhi {
		x, y := uint64(v.Args[0].ID), uint64(v.Args[1].ID)
		return ((hash*mix+min(x, y))*mix + max(x, y)) * mix >> 32
	}
	for _, arg := range v.Args {
		hash = hash*mix + uint64(arg.ID)
	}
	return hash * mix >> 32
}

func sameValue(a, b *ir.Value) bool {
	if a.Op != b.Op || a.Type != b.Type || a.Op == ir.OpPhi && a.Block != b.Block {
		return false
	}
	if a.Aux == b.Aux && slices.Equal(a.Args, b.Args) {
		return true
	}
	if len(a.Args) != 2 || a.Args[0] != b.Args[1] || a.Args[1] != b.Args[0] {
		return false
	}
	return a.Op.IsCommutative() ||
		a.Op == ir.OpICmp && a.Pred() == b.Pred().Swap() ||
		a.Op == ir.OpFCmp && a.FloatPred() == b.FloatPred().Swap()
}

// mergeInto replaces v by an equal instruction, which keeps an extent or a bound only if both have it.
func mergeInto(equal, v *ir.Value) {
	if equal.Extent != v.Extent {
		equal.Extent = 0
	}
	if equal.ValueBound != v.ValueBound {
		equal.ValueBound = 0
	}
	v.ReplaceWith(equal)
}

func numberValues(f *pass.Func) bool {
	dom := f.Facts.Dominators()
	table := analysis.Spare[valueTable](f.Facts)
	table.reset(f.Func)
	changed := false
	for _, b := range dom.Preorder() {
		changed = mergeCongruentPhis(b) || changed
		for v := range b.Values() {
			changed = useOutcome(v, dom) || changed
			if !isNumbered(v) {
				continue
			}
			// In preorder, an equal instruction that does not dominate v dominates nothing later either.
			if equal := table.entry(v); *equal != v && dom.Dominates((*equal).Block, b) {
				mergeInto(*equal, v)
				changed = true
			} else {
				*equal = v
			}
		}
	}
	return changed
}

// useOutcome makes a constant of v's condition if a branch above has tested it.
func useOutcome(v *ir.Value, dom *analysis.DomTree) bool {
	if v.Op != ir.OpBranch && v.Op != ir.OpSelect && v.Op != ir.OpZExt || v.Args[0].IsConst() {
		return false
	}
	for _, use := range someUses(v.Args[0]) {
		if use.User.Op != ir.OpBranch || use.User == v {
			continue
		}
		for i, side := range use.User.Block.Succs {
			if len(side.Preds) == 1 && dom.Dominates(side, v.Block) {
				v.SetArg(0, v.Block.Func.Bool(i == 0))
				return true
			}
		}
	}
	return false
}

// congruenceLimit bounds the phis of a block that are compared in pairs.
const congruenceLimit = 16

// mergeCongruentPhis merges phis that start alike and step alike, which hashing cannot see.
func mergeCongruentPhis(b *ir.Block) (changed bool) {
	if len(b.Preds) != 2 {
		return false
	}
	earlier := make([]*ir.Value, 0, congruenceLimit)
	for phi := range b.Phis() {
		if i := slices.IndexFunc(earlier, func(other *ir.Value) bool { return areCongruentPhis(other, phi) }); i >= 0 {
			phi.ReplaceWith(earlier[i])
			changed = true
		} else if len(earlier) < congruenceLimit {
			earlier = append(earlier, phi)
		}
	}
	return changed
}

func areCongruentPhis(a, b *ir.Value) bool {
	return slices.EqualFunc(a.Args, b.Args, func(x, y *ir.Value) bool {
		return x == y || x.Op == y.Op && x.Op.IsPure() && x.Type == y.Type && x.Aux == y.Aux && x.Extent == y.Extent &&
			slices.EqualFunc(x.Args, y.Args, func(p, q *ir.Value) bool { return p == q && p != a && p != b || p == a && q == b })
	})
}
