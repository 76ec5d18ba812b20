package control

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// IfConvert replaces a branch between two values by arithmetic. The target has no
// conditional move, so only choices that have a cheap formula are converted.
var IfConvert = &pass.Pass{
	Name:   "if-convert",
	Doc:    "turn branches into minimum, maximum, absolute value and bit arithmetic",
	OnFunc: convertBranches,
}

const (
	armSize      = 2  // instructions in one side of the branch
	compareDepth = 2  // phis followed to show that a float is only compared
	compareUses  = 64 // of each that are looked at
)

// diamond is a branch whose sides meet at once. A side that is only an edge has head as its end.
type diamond struct {
	head, join *ir.Block
	ends       [2]*ir.Block // the predecessors of join when the condition is true and false
}

// choice is what a phi after a diamond selects.
type choice struct {
	ir.Builder
	phi, condition  *ir.Value
	ifTrue, ifFalse *ir.Value
}

// formula builds the value of a choice.
type formula func() *ir.Value

func convertBranches(f *pass.Func) (changed bool) {
	for _, b := range slices.Backward(f.Facts.Order()) {
		if d, ok := findDiamond(b); ok && d.convert() {
			changed = true
		}
	}
	return changed
}

func findDiamond(head *ir.Block) (diamond, bool) {
	if len(head.Succs) != 2 {
		return diamond{}, false
	}
	d := diamond{head: head}
	var joins [2]*ir.Block
	for i, side := range head.Succs {
		d.ends[i], joins[i] = head, side
		if len(side.Preds) == 1 && len(side.Succs) == 1 && isSpeculatable(side, armSize) {
			d.ends[i], joins[i] = side, side.Succs[0]
		}
	}
	d.join = joins[0]
	return d, joins[0] == joins[1] && d.join != head && len(d.join.Preds) <= joinLimit
}

// isSpeculatable reports whether b has at most limit instructions before its terminator, all harmless.
func isSpeculatable(b *ir.Block, limit int) bool {
	for v := b.First(); v != b.Last(); v = v.Next() {
		if limit--; limit < 0 || !v.CanSpeculate() {
			return false
		}
	}
	return true
}

func (d diamond) convert() bool {
	var chosen *ir.Value
	var build formula
	for phi := range d.join.Phis() {
		c := choice{ir.Before(d.head.Last()), phi, d.head.Last().Args[0], phi.PhiArg(d.ends[0]), phi.PhiArg(d.ends[1])}
		if c.ifTrue == c.ifFalse {
			continue
		}
		// Two formulas cost more than the one branch.
		if build = c.formula(); build == nil || chosen != nil {
			return false
		}
		chosen = phi
	}
	if chosen == nil {
		return false
	}
	for _, end := range d.ends {
		for end != d.head && end.First() != end.Last() {
			end.First().MoveBefore(d.head.Last())
		}
	}
	result := build()
	for _, end := range d.ends {
		chosen.SetArg(d.join.PredIndex(end), result)
	}
	d.head.FoldBranch(0)
	return true
}

func (c choice) formula() formula {
	switch {
	case c.condition.Op == ir.OpFCmp && c.phi.Type.IsFloat():
		return c.floatAbsolute()
	case !c.phi.Type.IsInt():
		return nil
	}
	for _, find := range [...]func() formula{c.truthValue, c.extreme, c.absolute, c.bitValue} {
		if found := find(); found != nil {
			return found
		}
	}
	return nil
}

// truthValue finds c ? 1 : 0 and c ? 0 : 1.
func (c choice) truthValue() formula {
	if !(c.ifTrue.IsInt(1) && c.ifFalse.IsInt(0) || c.ifTrue.IsInt(0) && c.ifFalse.IsInt(1)) || len(c.phi.Block.Preds) > 2 {
		return nil
	}
	return func() *ir.Value { return c.Select(c.condition, c.ifTrue, c.ifFalse) }
}

// ordered reads a signed comparison as low < high or low <= high.
func (c choice) ordered() (low, high *ir.Value, ok bool) {
	if c.condition.Op != ir.OpICmp || !c.condition.Pred().IsSigned() || c.condition.Args[0].Type != c.phi.Type || c.phi.Type == ir.I1 {
		return nil, nil, false
	}
	low, high = c.condition.Args[0], c.condition.Args[1]
	if pred := c.condition.Pred(); pred == ir.SGT || pred == ir.SGE {
		low, high = high, low
	}
	return low, high, true
}

// splitsAt reports whether the comparison of x with a constant sends all that is below point one way and all above it the other.
func (c choice) splitsAt(point int64) bool {
	bound, ok := c.condition.Args[1].Int()
	pred := c.condition.Pred()
	if pred == ir.SLT || pred == ir.SGE {
		return ok && (point == bound || point < bound && point == bound-1)
	}
	return ok && (point == bound || point > bound && point == bound+1)
}

func (c choice) extreme() formula {
	low, high, ok := c.ordered()
	is := func(v, compared *ir.Value) bool {
		return v == compared || v.IsConst() && compared == c.condition.Args[1] && c.splitsAt(v.Aux)
	}
	op := ir.OpSMin
	switch {
	case ok && is(c.ifTrue, low) && is(c.ifFalse, high):
	case ok && is(c.ifTrue, high) && is(c.ifFalse, low):
		op = ir.OpSMax
	default:
		return nil
	}
	return func() *ir.Value { return c.Binary(op, c.ifTrue, c.ifFalse) }
}

func (c choice) absolute() formula {
	low, _, ok := c.ordered()
	if !ok || !c.splitsAt(0) {
		return nil
	}
	x, negative, positive := c.condition.Args[0], c.ifTrue, c.ifFalse
	if x != low {
		negative, positive = positive, negative
	}
	if positive != x || negative.Op != ir.OpSub || !negative.Args[0].IsInt(0) || negative.Args[1] != x {
		return nil
	}
	return func() *ir.Value { return c.Emit(ir.OpAbs, x.Type, x) }
}

// floatAbsolute finds x < 0 ? -x : x and x < y ? y - x : x - y. They differ from
// the absolute value in the sign of a zero or a NaN, which no comparison sees.
func (c choice) floatAbsolute() formula {
	x, y := c.condition.Args[0], c.condition.Args[1]
	less, greater := c.ifTrue, c.ifFalse
	switch c.condition.FloatPred() & ir.ONE {
	case ir.OLT:
	case ir.OGT:
		less, greater = greater, less
	default:
		return nil
	}
	isZero := func(v *ir.Value) bool { return v.IsConst() && v.Aux == 0 }
	isDifference := func(v, a, b *ir.Value) bool {
		return v.Op == ir.OpFSub && v.Args[0] == a && v.Args[1] == b || isZero(b) && v == a || isZero(a) && v.Op == ir.OpFNeg && v.Args[0] == b
	}
	if !isDifference(less, y, x) || !isDifference(greater, x, y) || !isOnlyCompared(c.phi, compareDepth) {
		return nil
	}
	return func() *ir.Value { return c.Emit(ir.OpFAbs, greater.Type, greater) }
}

func isOnlyCompared(v *ir.Value, depth int) bool {
	return v.NumUses() <= compareUses && !slices.ContainsFunc(v.Uses(), func(use ir.Use) bool {
		return use.User.Op != ir.OpFCmp && (use.User.Op != ir.OpPhi || depth == 0 || !isOnlyCompared(use.User, depth-1))
	})
}

// bitValue finds a test of one bit that adds that very bit to a sum, or takes it away.
func (c choice) bitValue() formula {
	bit, ok := testedBit(c.condition)
	if !ok || bit.Type != c.phi.Type {
		return nil
	}
	set, unset := c.ifTrue, c.ifFalse
	if c.condition.Pred() == ir.EQ {
		set, unset = unset, set
	}
	setBase, setConstant := splitConstant(set)
	unsetBase, unsetConstant := splitConstant(unset)
	if setBase != unsetBase {
		return nil
	}
	switch mask := bit.Args[1].Aux; bit.Type.Wrap(setConstant - unsetConstant) {
	case mask:
		return func() *ir.Value { return c.Binary(ir.OpAdd, unset, bit) }
	case -mask:
		return func() *ir.Value { return c.Binary(ir.OpSub, unset, bit) }
	}
	return nil
}

// testedBit returns the x & mask of a test of one bit against zero.
func testedBit(test *ir.Value) (*ir.Value, bool) {
	if test.Op != ir.OpICmp || !test.Pred().IsEquality() || !test.Args[1].IsInt(0) {
		return nil, false
	}
	bit := test.Args[0]
	if bit.Op != ir.OpAnd || !bit.Args[1].IsConst() || bit.Type == ir.I1 {
		return nil, false
	}
	mask := bit.Type.Unsigned(bit.Args[1].Aux)
	return bit, mask != 0 && mask&(mask-1) == 0
}

// splitConstant reads v as base + constant. The base of a constant is nil.
func splitConstant(v *ir.Value) (base *ir.Value, constant int64) {
	switch {
	case v.IsConst():
		return nil, v.Aux
	case v.Op == ir.OpAdd && v.Args[1].IsConst():
		return v.Args[0], v.Args[1].Aux
	}
	return v, 0
}
