package call

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// TailRecursion turns a function's last call of itself into a jump. What is left
// to do with the result may be an associative operation: an accumulator takes that over.
var TailRecursion = &pass.Pass{
	Name:   "tail-recursion",
	Doc:    "turn tail recursion into loops, with an accumulator if need be",
	OnFunc: removeTailRecursion,
}

// tailCall is a call of the function itself, and the way from it to a return.
type tailCall struct {
	call *ir.Value
	// steps are the operations that make the returned value of the call's result, in order.
	steps []*ir.Value
	op    ir.Op // that of all the steps, with OpAdd for a subtraction; OpInvalid if there are none
}

// maxTailBlocks bounds the blocks that only pass a result on, between a call and its return.
const maxTailBlocks = 8

func removeTailRecursion(f *pass.Func) bool {
	if !f.Facts.Program.Summary(f.Name).Iterates() {
		return false
	}
	calls := selfCalls(f.Func)
	// Leave a memoizable function alone: Memoize needs all its recursive calls.
	return len(calls) > 0 && hasKnownBody(f.Func) && !isMemoizable(f.Facts, calls, pass.Remarks{}) && loopTailCalls(f.Facts, calls)
}

func loopTailCalls(facts *analysis.Cache, calls []*ir.Value) bool {
	f, memory := facts.Func, facts.Memory()
	for v := range f.Entry().Values() {
		if v.Op == ir.OpAlloca && memory.ObjectAccess(v)&analysis.Capture != 0 {
			return false
		}
	}
	var tails []tailCall
	accumulate := ir.OpInvalid
	for _, call := range calls {
		tail, ok := findTail(call, facts)
		if !ok || tail.op != ir.OpInvalid && accumulate != ir.OpInvalid && tail.op != accumulate {
			continue
		}
		tails, accumulate = append(tails, tail), max(accumulate, tail.op)
	}
	if len(tails) == 0 {
		return false
	}
	loopBack(f, tails, accumulate)
	return true
}

func findTail(call *ir.Value, facts *analysis.Cache) (tail tailCall, ok bool) {
	for _, arg := range call.Args {
		// The next round reuses this frame's arrays.
		if arg.Type == ir.Ptr {
			if root := facts.Memory().Root(arg); root == nil || root.Op == ir.OpAlloca {
				return tail, false
			}
		}
	}
	tail.call = call
	result := call
	for v := call.Next(); !v.Op.IsTerminator(); v = v.Next() {
		if !slices.Contains(v.Args, result) {
			if !canPrecede(v, call, facts) {
				return tail, false
			}
			continue
		}
		op := v.Op
		if op == ir.OpSub && v.Args[0] == result {
			op = ir.OpAdd
		}
		if !op.IsAssociative() || result.NumUses() != 1 || tail.op != ir.OpInvalid && tail.op != op {
			return tail, false
		}
		tail.steps, tail.op, result = append(tail.steps, v), op, v
	}
	return tail, returnsAtOnce(call.Block, result)
}

// canPrecede reports whether v, which follows call, may run before it.
func canPrecede(v, call *ir.Value, facts *analysis.Cache) bool {
	if v.Op != ir.OpLoad || v.HasEffect() {
		return v.CanSpeculate()
	}
	memory := facts.Memory()
	l := memory.Location(v)
	return !memory.MayWrite(call, &l) && (memory.SafeToLoad(v.Args[0], l.Size) || !facts.Program.Summary(call.Sym).Interacts())
}

// returnsAtOnce reports whether b leads straight to a return of result, or of nothing.
func returnsAtOnce(b *ir.Block, result *ir.Value) bool {
	for range maxTailBlocks {
		end := b.Last()
		if end.Op != ir.OpJump {
			return end.Op == ir.OpReturn && (len(end.Args) == 0 || end.Args[0] == result || end.Args[0].Op == ir.OpUndef)
		}
		next := b.Succs[0]
		if next.FirstNonPhi() != next.Last() {
			return false
		}
		for phi := range next.Phis() {
			if phi.PhiArg(b) == result {
				result = phi
				break
			}
		}
		b = next
	}
	return false
}

// identity returns the x for which x op y is y.
func identity(op ir.Op, t ir.Type) int64 {
	switch op {
	case ir.OpMul:
		return 1
	case ir.OpAnd, ir.OpUMin:
		return -1
	case ir.OpSMin:
		return t.Max()
	case ir.OpSMax:
		return t.Min()
	}
	return 0
}

// paramPhis gives header, which only the entry leads to, a phi in place of each parameter.
func paramPhis(f *ir.Func, header *ir.Block) []*ir.Value {
	phis := make([]*ir.Value, len(f.Params))
	for i, param := range slices.Backward(f.Params) {
		phis[i] = header.PrependPhi(param.Type)
		param.ReplaceUses(phis[i])
		phis[i].AddArg(param)
	}
	return phis
}

func loopBack(f *ir.Func, tails []tailCall, accumulate ir.Op) {
	header := splitEntry(f)
	phis := paramPhis(f, header)
	var accumulator *ir.Value
	if accumulate != ir.OpInvalid {
		accumulator = header.NewPhi(f.Result, f.Const(f.Result, identity(accumulate, f.Result)))
	}
	for _, tail := range tails {
		call, b := tail.call, tail.call.Block
		b.ClearTerminator()
		ir.AtEnd(b).At(call.Pos).Jump(header)
		edge := len(header.Preds) - 1
		for i, arg := range call.Args {
			phis[i].SetArg(edge, arg)
		}
		if accumulator != nil {
			// The steps take the accumulator in place of the call's result, and so compute its next value.
			next := accumulator
			if len(tail.steps) > 0 {
				next = tail.steps[len(tail.steps)-1]
			}
			accumulator.SetArg(edge, next)
			call.ReplaceUses(accumulator)
		} else if call.Type != ir.Void {
			call.ReplaceUses(f.Undef(call.Type))
		}
		call.Remove()
	}
	if accumulator != nil {
		for _, ret := range returns(f) {
			ret.SetArg(0, ir.Before(ret).Binary(accumulate, accumulator, ret.Args[0]))
		}
	}
}
