package ir

import (
	"errors"
	"fmt"
	"slices"
)

// Verify checks the structure and types of every function, and that each symbol
// is used as it is declared. Package analysis adds the check of dominance.
func (m *Module) Verify() error {
	for _, g := range m.Globals {
		if err := m.verifyGlobal(g); err != nil {
			return fmt.Errorf("global %s: %w", g.Name, err)
		}
	}
	for _, f := range m.Funcs {
		if err := f.Verify(); err != nil {
			return err
		}
		for v := range f.Values() {
			if err := m.verifySymbols(v); err != nil {
				return &VerifyError{f, v, err}
			}
		}
	}
	return nil
}

// VerifyError says what is wrong with a function.
type VerifyError struct {
	Func  *Func
	Value *Value // nil if no one instruction is at fault
	Cause error
}

func (e *VerifyError) Error() string {
	if e.Value == nil {
		return fmt.Sprintf("function %s: %v", e.Func.Name, e.Cause)
	}
	v := e.Value
	return fmt.Sprintf("function %s: %v: %v = %v %v %v: %v", e.Func.Name, v.Block, v, v.Op, v.Type, v.Args, e.Cause)
}

func (m *Module) verifyGlobal(g *Global) error {
	end := int64(0)
	for _, d := range g.Data {
		if d.Offset < end {
			return errors.New("its data overlap or are out of order")
		}
		if d.Sym != "" && !m.Has(d.Sym) {
			return fmt.Errorf("@%s is not declared", d.Sym)
		}
		end = d.Offset + d.Type.Size()
	}
	if end > g.Size {
		return errors.New("its data exceed its size")
	}
	return nil
}

func (m *Module) verifySymbols(v *Value) error {
	for _, arg := range v.Args {
		if arg.Op == OpGlobal && !m.Has(arg.Sym) {
			return fmt.Errorf("@%s is not declared", arg.Sym)
		}
	}
	if v.Op != OpCall {
		return nil
	}
	callee := m.Func(v.Sym)
	if callee == nil {
		return fmt.Errorf("@%s is not a declared function", v.Sym)
	}
	fixed := v.Args
	if v.Flags&Variadic != 0 {
		fixed = fixed[:min(int(v.Aux), len(fixed))]
	}
	if v.Type != callee.Result || callee.Variadic != (v.Flags&Variadic != 0) ||
		!slices.EqualFunc(fixed, callee.Params, func(a, b *Value) bool { return a.Type == b.Type }) {
		return fmt.Errorf("the call does not match the signature of @%s", v.Sym)
	}
	return nil
}

// Verify checks f's blocks, edges, use lists and types.
func (f *Func) Verify() error {
	if f.HasBody() && len(f.Entry().Preds) > 0 {
		return &VerifyError{f, nil, errors.New("the entry block has a predecessor")}
	}
	if err := f.verifyEdges(); err != nil {
		return &VerifyError{f, nil, err}
	}
	for _, param := range f.Params {
		if err := verifyUses(param); err != nil {
			return &VerifyError{f, param, err}
		}
	}
	for leaf := range f.leaves.all() {
		if err := verifyUses(leaf); err != nil {
			return &VerifyError{f, nil, fmt.Errorf("a constant or global: %w", err)}
		}
	}
	for v := range f.Values() {
		for _, check := range [...]func(*Value) error{verifyPlace, verifyOperands, verifyUses, verifyTypes} {
			if err := check(v); err != nil {
				return &VerifyError{f, v, err}
			}
		}
	}
	return nil
}

func (f *Func) verifyEdges() error {
	incoming := make([]int, f.NumBlocks())
	for _, b := range f.Blocks {
		switch {
		case b.Func != f:
			return fmt.Errorf("%v is removed but still listed", b)
		case !b.Terminated():
			return fmt.Errorf("%v has no terminator", b)
		case len(b.Succs) != targetCount(b.last.Op):
			return fmt.Errorf("%v ends in %v but has %d successors", b, b.last.Op, len(b.Succs))
		case len(b.Succs) == 2 && b.Succs[0] == b.Succs[1]:
			return fmt.Errorf("%v has two edges to %v", b, b.Succs[0])
		}
		for _, succ := range b.Succs {
			if succ.Func != f {
				return fmt.Errorf("%v leads to a removed block", b)
			}
			incoming[succ.ID]++
		}
	}
	listedIn := make([]*Block, f.NumBlocks())
	for _, b := range f.Blocks {
		for _, pred := range b.Preds {
			if pred.Func != f || !slices.Contains(pred.Succs, b) || listedIn[pred.ID] == b {
				return fmt.Errorf("%v wrongly lists %v as a predecessor", b, pred)
			}
			listedIn[pred.ID] = b
		}
		if len(b.Preds) != incoming[b.ID] {
			return fmt.Errorf("%v lacks a predecessor", b)
		}
	}
	return nil
}

func targetCount(terminator Op) int {
	switch terminator {
	case OpJump:
		return 1
	case OpBranch:
		return 2
	}
	return 0
}

func verifyPlace(v *Value) error {
	switch {
	case v.Op == OpInvalid || v.Op.IsLeaf():
		return errors.New("it is no instruction")
	case v.Op.IsTerminator() && v.next != nil:
		return errors.New("a terminator must end its block")
	case v.Op == OpPhi && v.prev != nil && v.prev.Op != OpPhi:
		return errors.New("phis must start their block")
	case v.Op == OpPhi && len(v.Args) != len(v.Block.Preds):
		return errors.New("a phi needs one operand per predecessor")
	case v.Extent != 0 && v.Op != OpIndex:
		return errors.New("it cannot have an extent")
	case v.ValueBound != 0 && !v.Op.HasValueBound():
		return errors.New("it cannot have a bound on its value")
	case v.Op == OpAlloca && v.Block != v.Block.Func.Entry():
		return errors.New("an alloca belongs in the entry block")
	case ops[v.Op].arity != anyArity && len(v.Args) != ops[v.Op].arity:
		return fmt.Errorf("it needs %d operands", ops[v.Op].arity)
	}
	return nil
}

func verifyOperands(v *Value) error {
	f := v.Block.Func
	for i, arg := range v.Args {
		var belongs bool
		switch {
		case arg.Op == OpParam:
			belongs = int(arg.Aux) < len(f.Params) && f.Params[arg.Aux] == arg
		case arg.Op.IsLeaf():
			belongs = f.leaves.find(keyOf(arg)) == arg
		default:
			belongs = arg.Block != nil && arg.Block.Func == f
		}
		switch {
		case !belongs:
			return fmt.Errorf("operand %d is removed, unplaced or from another function", i)
		case int(*v.useSlot(i)) >= len(arg.uses) || arg.uses[*v.useSlot(i)] != Use{v, i}:
			return fmt.Errorf("operand %d is missing from its use list", i)
		case arg.Type == Void && v.Op != OpAsmResult:
			return fmt.Errorf("operand %d has no value", i)
		}
	}
	return nil
}

func verifyUses(v *Value) error {
	for _, use := range v.uses {
		if use.User.Block == nil || use.Index >= len(use.User.Args) || use.User.Args[use.Index] != v {
			return errors.New("its use list names an instruction that is unplaced or does not use it")
		}
	}
	return nil
}

func verifyTypes(v *Value) error {
	if !wellTyped(v) {
		return errors.New("its types do not fit the operation")
	}
	return nil
}

func wellTyped(v *Value) bool {
	t := v.Type
	takes := func(want ...Type) bool {
		return slices.EqualFunc(v.Args, want, func(arg *Value, t Type) bool { return arg.Type == t })
	}
	uniform := !slices.ContainsFunc(v.Args, func(arg *Value) bool { return arg.Type != t })
	if v.Op.IsCast() {
		return castFits(v.Op, v.Args[0].Type, t)
	}
	switch v.Op {
	case OpSMulHi, OpUMulHi:
		return t == I64 && uniform
	case OpFAdd, OpFSub, OpFMul, OpFDiv, OpFNeg, OpFAbs:
		return t.IsFloat() && uniform
	case OpICmp, OpFCmp:
		operand := v.Args[0].Type
		return t == I1 && takes(operand, operand) && operand.IsFloat() == (v.Op == OpFCmp)
	case OpSelect:
		return takes(I1, t, t)
	case OpPhi:
		return t != Void && uniform
	case OpIndex:
		return t == Ptr && (takes(Ptr, I32) || takes(Ptr, I64))
	case OpAlloca:
		return t == Ptr && v.Aux >= 0
	case OpLoad:
		return t != Void && takes(Ptr)
	case OpStore:
		return t == Void && v.Args[0].Type == Ptr
	case OpMemset:
		return t == Void && takes(Ptr, I8, I64)
	case OpMemcpy, OpMemmove:
		return t == Void && takes(Ptr, Ptr, I64)
	case OpCall:
		return v.Sym != ""
	case OpAsm:
		return t == Void && v.Asm != nil
	case OpAsmResult:
		asm := v.Args[0]
		return asm.Op == OpAsm && asm.Block == v.Block && int(v.Aux) < len(asm.Asm.Outputs) && asm.Asm.Outputs[v.Aux] == t
	case OpJump, OpUnreachable:
		return t == Void
	case OpBranch:
		return t == Void && takes(I1)
	case OpReturn:
		result := v.Block.Func.Result
		return t == Void && (takes(result) || result == Void && takes())
	}
	return t.IsInt() && uniform
}

func castFits(op Op, from, to Type) bool {
	switch op {
	case OpTrunc:
		return from.IsInt() && to.IsInt() && from > to
	case OpZExt, OpSExt:
		return from.IsInt() && to.IsInt() && from < to
	case OpFPToSI, OpFPToUI:
		return from.IsFloat() && to.IsInt()
	case OpSIToFP, OpUIToFP:
		return from.IsInt() && to.IsFloat()
	case OpFPExt:
		return from == F32 && to == F64
	case OpFPTrunc:
		return from == F64 && to == F32
	case OpPtrToInt:
		return from == Ptr && to == I64
	case OpIntToPtr:
		return from == I64 && to == Ptr
	}
	return from.Bits() == to.Bits() && from.IsFloat() != to.IsFloat() && from != Ptr && to != Ptr
}
