// Package isel selects RISC-V instructions for a legalized function.
//
// An integer narrower than a register is kept sign-extended, except that an i1 is
// 0 or 1. Every value is computed where it is defined, and constants where they
// are used; users that fold an operand leave its instructions dead.
package isel

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Target is all that selection knows beyond a function's body.
type Target struct {
	Arch            isa.Arch
	Tuning          core.Tuning
	Optimize, Debug bool

	// These describe the function itself; see mir.Callee and mir.Func.
	Private      bool
	Preserved    mir.RegSet
	Recursive    bool
	CallersAdapt bool

	// Program, if not nil, tells where the function's parameters may point.
	Program *analysis.Program

	Callee func(name string) mir.Callee
	// Near reports whether a global is placed where linkers reach it from gp.
	Near func(name string) bool
	// Routine returns the function that does a block operation on memory aligned to unit bytes.
	Routine func(op ir.Op, unit int64) string
}

type selector struct {
	Target
	f      *mir.Func
	facts  *analysis.Cache
	blocks []*mir.Block // by block id
	// By value id: the register of an instruction or parameter, the place that a
	// pointer names, and the stack offset of a parameter passed there.
	regs     []mir.Reg
	pointers []pointer
	stacked  map[int32]int64

	block    *mir.Block
	insts    []mir.Inst // of the current block
	pos      *ir.Pos
	asmCount int
	products map[productKey][]step
	err      error
}

// Select translates source, whose analyses are facts. It fails only on inline assembly that is wrong.
func Select(source *ir.Func, facts *analysis.Cache, target Target) (*mir.Func, error) {
	s := &selector{
		Target: target,
		facts:  facts,
		f: &mir.Func{Name: source.Name, Arch: target.Arch, Tuning: target.Tuning, Preserved: target.Preserved,
			Recursive: target.Recursive, CallersAdapt: target.CallersAdapt},
		regs:     make([]mir.Reg, source.NumValues()),
		pointers: make([]pointer, source.NumValues()),
		stacked:  map[int32]int64{},
		products: map[productKey][]step{},
	}
	s.f.Overlaps = analysis.NewOverlaps(source, target.Program)
	order := s.buildGraph(source, facts)
	s.placeLocals(source)
	for _, b := range order {
		s.selectBlock(b)
	}
	s.pos = nil
	for _, b := range order {
		s.fillPhis(b)
	}
	return s.f, s.err
}

func (s *selector) selectBlock(b *ir.Block) {
	s.block, s.insts = s.blocks[b.ID], slices.Grow(s.insts[:0], 2*b.Len())
	if len(b.Preds) == 0 {
		s.receiveParams(b.Func)
	}
	for v := range b.Values() {
		if s.Debug {
			s.pos = &v.Pos
		}
		if v.Op == ir.OpCall && s.tailCall(v) {
			break
		}
		s.selectValue(v)
		if s.Optimize && (v.Op == ir.OpLoad || v.Op == ir.OpStore) {
			s.f.Accesses = append(s.f.Accesses, v)
			s.insts[len(s.insts)-1].Access = int32(len(s.f.Accesses))
		}
	}
	// The spare room takes the copies that replace phis.
	room := 0
	for _, succ := range b.Succs {
		for range succ.Phis() {
			room++
		}
	}
	s.block.Insts = append(make([]mir.Inst, 0, len(s.insts)+room), s.insts...)
}

func (s *selector) fillPhis(b *ir.Block) {
	phis := s.blocks[b.ID].Phis
	for i := 0; len(phis) > 0 && i < len(b.Preds); i++ {
		s.insts = s.insts[:0]
		next := 0
		for phi := range b.Phis() {
			phis[next].Args[i] = s.reg(phi.Args[i])
			next++
		}
		s.blocks[b.Preds[i].ID].Append(s.insts...)
	}
}

func (s *selector) selectValue(v *ir.Value) {
	switch v.Op {
	case ir.OpAlloca, ir.OpAsmResult:
	case ir.OpPhi:
		s.regs[v.ID] = s.f.NewReg(classOf(v.Type))
		s.block.Phis = append(s.block.Phis, mir.Phi{Dst: s.regs[v.ID], Args: make([]mir.Reg, len(v.Args)), Word: v.Type.Bits() <= 32})
	case ir.OpStore:
		s.storeValue(v.Args[1], s.pointer(v.Args[0]), accessFlags(v))
	case ir.OpMemset, ir.OpMemcpy, ir.OpMemmove:
		s.blockOperation(v)
	case ir.OpAsm:
		s.inlineAsm(v)
	case ir.OpJump:
		s.emit(mir.Inst{Op: isa.J})
	case ir.OpBranch:
		s.branch(v.Args[0])
	case ir.OpReturn:
		s.ret(v)
	case ir.OpUnreachable:
		s.emit(mir.Inst{Op: isa.UNIMP})
	default:
		s.regs[v.ID] = s.compute(v)
	}
}

// compute emits an instruction that has a result, and returns the register that holds it.
func (s *selector) compute(v *ir.Value) mir.Reg {
	switch {
	case v.Op == ir.OpCall:
		return s.call(v)
	case isUnsignedLoad(v):
		return s.define(mir.Int, s.access(unsignedLoads[v.Type], s.pointer(v.Args[0]), accessFlags(v)))
	case v.Op == ir.OpLoad:
		return s.load(v.Type, s.pointer(v.Args[0]), accessFlags(v))
	case v.Op == ir.OpIndex:
		return s.index(v)
	case v.Op == ir.OpICmp || v.Op == ir.OpFCmp:
		return s.compare(v)
	case v.Op.IsCast():
		return s.cast(v)
	case v.Type.IsFloat():
		return s.floatArithmetic(v)
	}
	return s.integerArithmetic(v)
}

// reg returns a register that holds v.
func (s *selector) reg(v *ir.Value) mir.Reg {
	switch v.Op {
	case ir.OpConst:
		if v.Type.IsFloat() {
			return s.floatFromBits(v.Type, s.constant(v.Aux))
		}
		return s.constant(v.Aux)
	case ir.OpUndef:
		if v.Type == ir.I1 { // true | x must be true, whatever x is
			return mir.Zero
		}
		return s.define(classOf(v.Type), mir.Inst{Op: mir.Undefined, Imm: int64(classOf(v.Type))})
	case ir.OpGlobal, ir.OpAlloca:
		return s.materialize(s.pointer(v))
	case ir.OpParam:
		if offset, ok := s.stacked[v.ID]; ok {
			return s.load(v.Type, pointer{slot: mir.Arguments, offset: offset}, 0)
		}
	}
	return s.regs[v.ID]
}

func classOf(t ir.Type) mir.Class {
	if t.IsFloat() {
		return mir.Float
	}
	return mir.Int
}

func (s *selector) emit(in mir.Inst) {
	in.Pos = s.pos
	s.insts = append(s.insts, in)
}

// define emits in with a fresh destination.
func (s *selector) define(class mir.Class, in mir.Inst) mir.Reg {
	in.Dst = s.f.NewReg(class)
	s.emit(in)
	return in.Dst
}

// binary emits an operation on registers with an integer result.
func (s *selector) binary(op isa.Op, x, y mir.Reg) mir.Reg {
	return s.define(mir.Int, mir.Inst{Op: op, Src: [2]mir.Reg{x, y}})
}

func (s *selector) immediate(op isa.Op, x mir.Reg, imm int64) mir.Reg {
	return s.define(mir.Int, mir.Inst{Op: op, Src: [2]mir.Reg{x}, Imm: imm})
}

func (s *selector) constant(x int64) mir.Reg {
	if x == 0 {
		return mir.Zero
	}
	return s.define(mir.Int, mir.Inst{Op: isa.LI, Imm: x})
}
