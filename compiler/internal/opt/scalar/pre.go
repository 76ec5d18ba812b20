package scalar

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// PRE is partial redundancy elimination. An instruction after a join becomes a
// phi if, on all incoming edges but one, it is computed already or is a constant.
// An instruction that uses a phi of constants is also moved into the predecessors, where it folds.
var PRE = &pass.Pass{
	Name:   "pre",
	Doc:    "compute after a join only on the path that has not computed it yet",
	OnFunc: removePartialRedundancy,
}

// joinLimit bounds the predecessors of a block that PRE looks at.
const joinLimit = 8

func removePartialRedundancy(f *pass.Func) (changed bool) {
	dom, loops := f.Facts.Dominators(), f.Facts.Loops()
	for _, b := range f.Facts.Order() {
		// A new phi in a header would hide the loop's induction variables.
		if loop := loops.Of(b); len(b.Preds) < 2 || len(b.Preds) > joinLimit || loop != nil && loop.Header == b {
			continue
		}
		mayNotReturn := false
		for v := range b.Values() {
			mayNotReturn = mayNotReturn || v.Op == ir.OpCall || v.Op == ir.OpAsm
			if isWorthAPhi(v) && (!mayNotReturn || v.CanSpeculate()) && (moveIntoPredecessors(v, dom) || foldIntoPredecessors(v)) {
				changed = true
			}
		}
	}
	return changed
}

// isWorthAPhi leaves out what costs nothing where it is: comparisons merge with branches, and offsets with loads.
func isWorthAPhi(v *ir.Value) bool {
	if !v.Op.IsPure() || v.Type == ir.I1 || len(v.Args) > 2 || v.NumUses() == 0 {
		return false
	}
	if _, _, isOffset := constantOffset(v); isOffset {
		return false
	}
	for _, arg := range v.Args {
		if arg.Block == v.Block && arg.Op != ir.OpPhi {
			return false
		}
	}
	return true
}

func moveIntoPredecessors(v *ir.Value, dom *analysis.DomTree) bool {
	b, f := v.Block, v.Block.Func
	var space [joinLimit]*ir.Value
	inputs, missing, constants := space[:len(b.Preds)], -1, 0
	var args [2]*ir.Value
	// The probe has only the fields that sameValue reads.
	probe := ir.Value{Op: v.Op, Type: v.Type, Aux: v.Aux, Args: args[:len(v.Args)]}
	for edge, pred := range b.Preds {
		for i, arg := range v.Args {
			probe.Args[i] = incoming(arg, b, edge)
		}
		above := pred
		if !dom.Reachable(pred) { // it was put on the edge just now
			above = pred.Preds[0]
		}
		if inputs[edge] = findEqual(&probe, v.Extent, above, dom); inputs[edge] != nil {
			continue
		}
		if probe.Args[0].IsConst() && probe.Args[len(v.Args)-1].IsConst() {
			if inputs[edge] = foldConstants(f, &probe); inputs[edge] != nil {
				constants++
				continue
			}
		}
		// A block on the edge may cost a jump, which one cheap instruction on one other path does not repay.
		if missing >= 0 || len(pred.Succs) > 1 && len(b.Preds) == 2 && isCheap(v) {
			return false
		}
		missing = edge
	}
	// Loading a constant takes an instruction too, so this pays only if the phis that v uses go away.
	if constants > 0 && !v.Op.IsDivision() && !isLastUseOfPhis(v) {
		return false
	}
	if missing >= 0 {
		inputs[missing] = copyToEdge(v, missing)
	}
	v.ReplaceWith(b.PrependPhi(v.Type, inputs...))
	return true
}

// foldIntoPredecessors moves v above a phi of small constants that only it uses, as in count + (test ? 1 : 0).
func foldIntoPredecessors(v *ir.Value) bool {
	b := v.Block
	isChoice := func(phi *ir.Value) bool {
		return phi.Block == b && phi.NumUses() == 1 &&
			!slices.ContainsFunc(phi.Args, func(arg *ir.Value) bool { return !arg.IsConst() || !fitsOffset(arg.Aux) })
	}
	switch v.Op {
	case ir.OpAdd, ir.OpMul, ir.OpSub:
		if !isChoice(v.Args[1]) && (v.Op == ir.OpSub || !isChoice(v.Args[0])) {
			return false
		}
	default:
		return false
	}
	inputs := make([]*ir.Value, len(b.Preds))
	for edge := range inputs {
		inputs[edge] = copyToEdge(v, edge)
	}
	v.ReplaceWith(b.PrependPhi(v.Type, inputs...))
	return true
}

// incoming returns what v, a phi of b or a value from above b, is on the edge of that index.
func incoming(v *ir.Value, b *ir.Block, edge int) *ir.Value {
	if v.Block == b {
		return v.Args[edge]
	}
	return v
}

// copyToEdge computes v on the edge of that index into its block.
func copyToEdge(v *ir.Value, edge int) *ir.Value {
	b := v.Block
	if pred := b.Preds[edge]; len(pred.Succs) > 1 {
		pred.SplitEdge(b)
	}
	copied := b.Func.CopyValue(v, func(arg *ir.Value) *ir.Value { return incoming(arg, b, edge) })
	copied.MoveBefore(b.Preds[edge].Last())
	return copied
}

func isCheap(v *ir.Value) bool {
	if v.Op == ir.OpMul {
		return v.Args[1].IsConst() && (v.Args[1].Aux == -1 || v.Args[1].Aux > 0 && isPowerOfTwo(v.Type, v.Args[1].Aux))
	}
	return !v.Op.IsDivision() && !v.Type.IsFloat()
}

func isLastUseOfPhis(v *ir.Value) bool {
	for _, arg := range v.Args {
		if arg.Block == v.Block && arg.NumUses() > 1 {
			return false
		}
	}
	return true
}

// findEqual returns an instruction like probe, and of that extent, that is computed on every path to the end of b.
func findEqual(probe *ir.Value, extent int64, b *ir.Block, dom *analysis.DomTree) *ir.Value {
	rarer := probe.Args[0]
	if last := probe.Args[len(probe.Args)-1]; last.NumUses() < rarer.NumUses() {
		rarer = last
	}
	for _, use := range someUses(rarer) {
		if sameValue(use.User, probe) && use.User.Extent == extent && dom.Dominates(use.User.Block, b) {
			return use.User
		}
	}
	return nil
}
