package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// inlineCalls replaces each of a function's calls, given in order, by the body that choose returns, if any.
// Going backward, splitting a block moves each instruction once.
func inlineCalls(calls []*ir.Value, choose func(call *ir.Value) *ir.Func) {
	for _, call := range slices.Backward(calls) {
		if callee := choose(call); callee != nil {
			inlineCall(call, callee)
		}
	}
}

// inlineCall replaces call by a copy of the body of callee, which is not the calling function itself.
func inlineCall(call *ir.Value, callee *ir.Func) {
	caller := call.Block.Func
	copier := ir.NewCopier(callee, caller)
	for i, param := range callee.Params {
		copier.Bind(param, call.Args[i])
	}
	for v := range callee.Entry().Values() {
		if v.Op == ir.OpAlloca {
			copier.Bind(v, caller.NewAlloca(v.Aux))
		}
	}
	if exit := callee.Entry().Last(); exit.Op == ir.OpReturn {
		for v := callee.Entry().First(); v != exit; v = v.Next() {
			if v.Op != ir.OpAlloca {
				copied := caller.CopyValue(v, copier.Value)
				copied.MoveBefore(call)
				copier.Bind(v, copied)
			}
		}
		if len(exit.Args) > 0 {
			call.ReplaceUses(copier.Value(exit.Args[0]))
		}
		call.Remove()
		return
	}
	head := call.Block
	tail := call.SplitBefore()
	copier.Copy(callee.Blocks)
	head.ReplaceSucc(tail, copier.Block(callee.Entry()))
	var results []*ir.Value
	for _, original := range callee.Blocks {
		if b := copier.Block(original); b.Last().Op == ir.OpReturn {
			pos := b.Last().Pos
			results = append(results, b.Last().Args...)
			b.ClearTerminator()
			ir.AtEnd(b).At(pos).Jump(tail)
		}
	}
	switch {
	case len(results) == 1:
		call.ReplaceUses(results[0])
	case len(results) > 1:
		call.ReplaceUses(tail.PrependPhi(call.Type, results...))
	case call.Type != ir.Void:
		call.ReplaceUses(caller.Undef(call.Type))
	}
	call.Remove()
}

// separateReturns gives each path into a block that only returns a return of its own, where wanted says so.
func separateReturns(f *ir.Func, wanted func(pred *ir.Block) bool) {
	var exits []*ir.Block
	for _, ret := range returns(f) {
		exits = append(exits, ret.Block)
	}
	for i := 0; i < len(exits); i++ {
		exit := exits[i]
		ret := exit.Last()
		if exit.FirstNonPhi() != ret {
			continue
		}
		for j := len(exit.Preds) - 1; j >= 0; j-- {
			pred := exit.Preds[j]
			if !wanted(pred) {
				continue
			}
			var result []*ir.Value
			for _, value := range ret.Args {
				if value.Block == exit {
					value = value.Args[j]
				}
				result = append(result, value)
			}
			if len(pred.Succs) > 1 {
				pred = pred.SplitEdge(exit)
			} else {
				exits = append(exits, pred)
			}
			pred.ClearTerminator()
			ir.AtEnd(pred).At(ret.Pos).Return(result...)
		}
	}
	f.RemoveUnreachable()
}

// returnCall ends a block with a tail call of callee on the function's own parameters.
func returnCall(build ir.Builder, callee string) {
	f := build.Func()
	if call := build.Call(callee, f.Result, f.Params...); f.Result == ir.Void {
		build.Return()
	} else {
		build.Return(call)
	}
}

// addClone adds a private copy of f to m, named after f and what sets the copy apart.
func addClone(m *ir.Module, f *ir.Func, suffix string) *ir.Func {
	clone := f.Clone()
	clone.Name, clone.Linkage = m.FreshName(f.Name+"."+suffix), ir.Internal
	m.AddFunc(clone)
	return clone
}

// retarget makes the calls of from in f call to.
func retarget(f *ir.Func, from, to string) {
	for v := range f.Values() {
		if v.Op == ir.OpCall && v.Sym == from {
			v.Sym = to
		}
	}
}

// splitEntry moves all of the entry block but its allocas to a new block, which it returns.
func splitEntry(f *ir.Func) *ir.Block {
	entry := f.Entry()
	body := entry.First().SplitBefore()
	for v := range body.Values() {
		if v.Op == ir.OpAlloca {
			v.MoveBefore(entry.Last())
		}
	}
	return body
}
