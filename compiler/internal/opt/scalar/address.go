package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// SplitAddresses orders the parts of each address: loop invariants first, to be
// hoisted, and the constant last, to become the offset of a load or store. So
// a[i], a[i+1] and a[i+2], as unrolling leaves them, share one computation.
var SplitAddresses = &pass.Pass{
	Name:         "split-addresses",
	Doc:          "take constants and loop invariants out of subscripts",
	PreservesCFG: true,
	OnFunc:       splitAddresses,
}

// splitSteps bounds the rewrites of one address.
const splitSteps = 8

type addressSplitter struct {
	ranges *analysis.Ranges
	levels *levels
}

func splitAddresses(f *pass.Func) (changed bool) {
	var s addressSplitter
	for _, b := range f.Facts.Order() {
		for v := range b.Values() {
			if v.Op != ir.OpIndex || v.Args[1].IsConst() {
				continue
			}
			if s.ranges == nil {
				s = addressSplitter{f.Facts.Ranges(), newLevels(f.Facts)}
			}
			changed = s.split(v) || changed
		}
	}
	return changed
}

func (s *addressSplitter) split(v *ir.Value) bool {
	b := ir.Before(v)
	base, index, scale := v.Args[0], v.Args[1], v.Aux
	var offset int64
	accessed := analysis.IsSmallExtent(v.Extent) || scale >= 4 && (v.Extent != 0 || isOnlyAccessed(v) && !mayLeaveObject(base))
	for range splitSteps {
		if root, bytes, ok := constantOffset(base); ok && fitsOffset(offset+bytes) {
			base, offset = root, offset+bytes
		} else if bytes, ok := s.constantPart(v, index, scale, accessed); ok && fitsOffset(offset+bytes) {
			index, offset = index.Args[0], offset+bytes
		} else if index.Op == ir.OpMul && index.Args[1].IsConst() && index.NumUses() == 1 && s.isExact(index, v.Block) {
			index, scale, accessed = index.Args[0], scale*index.Args[1].Aux, false
		} else {
			break
		}
	}
	lifted, rest, restScale := s.liftInvariant(v, base, index, scale, accessed && offset == 0)
	if lifted == v.Args[0] && rest == v.Args[1] {
		return false
	}
	address := b.Index(lifted, rest, restScale)
	if offset != 0 {
		address = b.Offset(address, offset)
	}
	v.ReplaceUses(address)
	removeDead(v)
	return true
}

// isOnlyAccessed reports whether the address v, give or take a small constant, is only loaded from and stored to.
func isOnlyAccessed(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Uses(), func(use ir.Use) bool {
		if _, bytes, ok := constantOffset(use.User); ok && fitsOffset(bytes) {
			return slices.ContainsFunc(use.User.Uses(), isNoAccess)
		}
		return isNoAccess(use)
	})
}

// isAccess reports whether the use is the address of a load or store.
func isAccess(use ir.Use) bool {
	return use.Index == 0 && (use.User.Op == ir.OpLoad || use.User.Op == ir.OpStore)
}

func isNoAccess(use ir.Use) bool { return !isAccess(use) }

// mayLeaveObject reports whether v is a computed address that may lie far outside its object.
func mayLeaveObject(v *ir.Value) bool {
	base, _, _ := constantOffset(v)
	return base.Op == ir.OpIndex && base.Extent == 0 && base.Args[1].Type == ir.I64
}

// isExact reports whether extending the result of v to 64 bits is the same as extending its operands.
func (s *addressSplitter) isExact(v *ir.Value, b *ir.Block) bool {
	return v.Type == ir.I64 || s.ranges.NeverWraps(v, b)
}

// constantPart returns the bytes that the c of an index i + c adds. In the address of an
// access the sum cannot wrap: it would be near 2^31 in size, and reach 8 GiB past any object.
func (s *addressSplitter) constantPart(v, index *ir.Value, scale int64, accessed bool) (int64, bool) {
	if index.Op != ir.OpAdd || !index.Args[1].IsConst() || !fitsOffset(index.Args[1].Aux) {
		return 0, false
	}
	// If the sum has other uses it is computed anyway, so splitting pays only where it lets addresses be shared.
	pays := index.NumUses() <= useScanLimit && isOnlySubscript(index) || index.NumUses() == 1 || isSubscriptToo(index.Args[0], v)
	return index.Args[1].Aux * scale, pays && (accessed || s.isExact(index, v.Block))
}

// isSubscriptToo reports whether index is already a subscript of the array that address indexes.
func isSubscriptToo(index, address *ir.Value) bool {
	return slices.ContainsFunc(someUses(index), func(use ir.Use) bool {
		return use.User.Op == ir.OpIndex && use.User.Args[0] == address.Args[0] && use.User.Block == address.Block
	})
}

// liftInvariant returns base + index * scale in another form, whose base changes less often if it can.
func (s *addressSplitter) liftInvariant(v, base, index *ir.Value, scale int64, accessed bool) (newBase, newIndex *ir.Value, newScale int64) {
	level := func(x *ir.Value) int { return s.levels.in(x, v.Block) }
	b := ir.Before(v)
	if base.Op == ir.OpIndex && base.NumUses() == 1 && level(base.Args[1]) > max(level(base.Args[0]), level(index)) {
		return b.Index(base.Args[0], index, scale), base.Args[1], base.Aux
	}
	if index.Op != ir.OpAdd || index.NumUses() > useScanLimit || !isOnlySubscript(index) {
		return base, index, scale
	}
	fixed, varying := index.Args[0], index.Args[1]
	if level(fixed) > level(varying) {
		fixed, varying = varying, fixed
	}
	if level(varying) <= max(level(fixed), level(base)) {
		return base, index, scale
	}
	// With an operand that is not negative, a sum can only wrap to a negative subscript, before the object.
	startsObject := base.Op == ir.OpGlobal || base.Op == ir.OpAlloca
	if s.isExact(index, v.Block) || accessed && startsObject && !slices.ContainsFunc(v.Uses(), isNoAccess) &&
		(s.ranges.At(fixed, v.Block).NonNegative() || s.ranges.At(varying, v.Block).NonNegative()) {
		return b.Index(base, fixed, scale), varying, scale
	}
	return base, index, scale
}
