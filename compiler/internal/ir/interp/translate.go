package interp

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

type opcode uint8

// The common operations have opcodes of their own, for speed.
const (
	opMove opcode = iota
	opAdd32
	opSub32
	opMul32
	opIndex
	opLess
	opEqual
	opLoad32
	opStore32
	opSelect
	opJump
	opBranch
	opCall
	opReturn
	opCheckBelow
	opArithmetic
	opOther
)

// instruction computes register result from registers x, y and z. The targets
// of a jump or branch are y and z.
type instruction struct {
	code            opcode
	op              ir.Op
	typ, from       ir.Type
	result, x, y, z int32
	aux             int64
}

// function is a translated function. Its registers start with the parameters.
type function struct {
	source    *ir.Func
	code      []instruction // nil until the first call
	registers []int64       // as they are on entry, with the constants in place
	calls     []callSite
}

type callSite struct {
	callee *function
	args   []int32
}

// maxExtentDepth bounds how many indices of one address are checked against their Extent.
const maxExtentDepth = 8

func (m *machine) function(name string) *function {
	if m.functions[name] == nil {
		m.functions[name] = &function{source: m.module.Func(name)}
	}
	return m.functions[name]
}

type translator struct {
	*function
	machine  *machine
	assigned []int32 // by value id: the register, plus one
}

func (m *machine) translate(fn *function) {
	f := fn.source
	if m.console == nil && f.Linkage == ir.Weak {
		fail(ErrUnsupported, "another object may replace %s", f.Name)
	}
	t := translator{function: fn, machine: m, assigned: make([]int32, f.NumValues())}
	for _, param := range f.Params {
		t.register(param)
	}
	for _, param := range f.Params {
		t.checkBelow(param, param.ValueBound)
	}
	// An edge to phis leads to a stub that sets them, kept after the blocks.
	starts := make([]int32, f.NumBlocks())
	ends := make([]int, f.NumBlocks())
	for _, b := range f.Blocks {
		starts[b.ID] = int32(len(t.code))
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			t.value(v)
		}
		ends[b.ID] = len(t.code) - 1
	}
	for _, b := range f.Blocks {
		for i, pred := range b.Preds {
			target := starts[b.ID]
			if b.HasPhis() {
				target = int32(len(t.code))
				t.phiMoves(b, i)
				t.code = append(t.code, instruction{code: opJump, y: starts[b.ID]})
			}
			if terminator := &t.code[ends[pred.ID]]; pred.Succs[0] == b {
				terminator.y = target
			} else {
				terminator.z = target
			}
		}
	}
}

func (t *translator) register(v *ir.Value) int32 {
	if t.assigned[v.ID] == 0 {
		bits := v.Type.Wrap(garbage)
		switch v.Op {
		case ir.OpConst:
			bits = v.Aux
		case ir.OpGlobal:
			bits = t.machine.addressOf(v.Sym)
		}
		t.registers = append(t.registers, bits)
		t.assigned[v.ID] = int32(len(t.registers))
	}
	return t.assigned[v.ID] - 1
}

// phiMoves sets b's phis for the edge from Preds[edge], all at once.
func (t *translator) phiMoves(b *ir.Block, edge int) {
	var moves []instruction
	for phi := range b.Phis() {
		arg := phi.Args[edge]
		from := t.register(arg)
		if arg.Op == ir.OpPhi && arg.Block == b {
			saved := int32(len(t.registers))
			t.registers = append(t.registers, 0)
			t.code = append(t.code, instruction{code: opMove, result: saved, x: from})
			from = saved
		}
		moves = append(moves, instruction{code: opMove, result: t.register(phi), x: from})
	}
	t.code = append(t.code, moves...)
}

func (t *translator) value(v *ir.Value) {
	in := instruction{code: opcodeOf(v), op: v.Op, typ: v.Type, aux: v.Aux, result: t.register(v)}
	operands := [...]*int32{&in.x, &in.y, &in.z}
	for i, arg := range v.Args[:min(len(v.Args), len(operands))] {
		*operands[i] = t.register(arg)
	}
	if len(v.Args) > 0 {
		in.from = v.Args[0].Type
	}
	switch {
	case v.Op == ir.OpCall:
		site := callSite{callee: t.machine.function(v.Sym)}
		for _, arg := range v.Args {
			site.args = append(site.args, t.register(arg))
		}
		in.aux = int64(len(t.calls))
		t.calls = append(t.calls, site)
	case v.Op == ir.OpLoad:
		t.checkIndices(v.Args[0])
	case v.Op == ir.OpStore:
		in.typ = v.Args[1].Type
		t.checkIndices(v.Args[0])
	case v.Op == ir.OpReturn && len(v.Args) == 0:
		in.x = in.result
	case in.code == opLess || in.code == opEqual: // aux says whether to negate
		if pred := v.Pred(); pred == ir.SGT || pred == ir.SLE {
			in.x, in.y = in.y, in.x
		}
		in.aux &= 1
	}
	if t.machine.console == nil && (v.Flags&ir.Volatile != 0 || v.Op == ir.OpPtrToInt) {
		in.code, in.op = opOther, ir.OpInvalid
	}
	t.code = append(t.code, in)
	t.checkBelow(v, v.ValueBound)
}

func (t *translator) checkBelow(v *ir.Value, bound int64) {
	if bound != 0 {
		t.code = append(t.code, instruction{code: opCheckBelow, x: t.register(v), aux: bound})
	}
}

func (t *translator) checkIndices(address *ir.Value) {
	for depth := 0; address.Op == ir.OpIndex && depth < maxExtentDepth; depth++ {
		t.checkBelow(address.Args[1], address.Extent)
		address = address.Args[0]
	}
}

func opcodeOf(v *ir.Value) opcode {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		if v.Type == ir.I32 {
			return opAdd32 + opcode(v.Op-ir.OpAdd)
		}
	case ir.OpIndex:
		return opIndex
	case ir.OpICmp:
		if v.Pred() == ir.EQ || v.Pred() == ir.NE {
			return opEqual
		} else if v.Pred().IsSigned() && v.Args[0].Type != ir.I1 {
			return opLess
		}
	case ir.OpLoad:
		if v.Type.Size() == 4 {
			return opLoad32
		}
	case ir.OpStore:
		if v.Args[1].Type.Size() == 4 {
			return opStore32
		}
	case ir.OpSelect:
		return opSelect
	case ir.OpJump:
		return opJump
	case ir.OpBranch:
		return opBranch
	case ir.OpCall:
		return opCall
	case ir.OpReturn:
		return opReturn
	}
	if ir.OpAdd <= v.Op && v.Op <= ir.OpFAbs {
		return opArithmetic
	}
	return opOther
}
