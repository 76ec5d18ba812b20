package scalar

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// PRE is partial redundancy elimination. An instruction after a join becomes a
// phi if, on all ways in but one, it is computed already or is a constant.
var PRE = &pass.Pass{
	Name:    "pre",
	Doc:     "compute after a join only on the path that has not computed it yet",
	Family:  pass.Scalar,
	Exposes: pass.Everything,
	OnFunc:  removePartialRedundancy,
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
			if isWorthAPhi(v) && (!mayNotReturn || v.CanSpeculate()) && moveIntoPredecessors(v, dom) {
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
	translate := func(arg *ir.Value, edge int) *ir.Value {
		if arg.Block == b {
			return arg.Args[edge]
		}
		return arg
	}
	var args [2]*ir.Value
	probe := ir.Value{Op: v.Op, Type: v.Type, Aux: v.Aux, Args: args[:len(v.Args)]}
	for edge, pred := range b.Preds {
		for i, arg := range v.Args {
			probe.Args[i] = translate(arg, edge)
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
	// A constant takes an instruction too, so it pays only in place of the phi's own.
	if constants > 0 && !v.Op.IsDivision() && !isLastUseOfPhis(v) {
		return false
	}
	if missing >= 0 {
		if pred := b.Preds[missing]; len(pred.Succs) > 1 {
			pred.SplitEdge(b)
		}
		inputs[missing] = f.CopyValue(v, func(arg *ir.Value) *ir.Value { return translate(arg, missing) })
		inputs[missing].MoveBefore(b.Preds[missing].Last())
	}
	v.ReplaceWith(b.PrependPhi(v.Type, inputs...))
	return true
}

func isCheap(v *ir.Value) bool {
	if v.Op == ir.OpMul {
		return v.Args[1].IsConst() && multiplyCost(v.Args[1].Aux) < 2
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
