package asm

import (
	"debug/elf"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

func missingExtension(op isa.Op, needed, arch isa.Arch) string {
	return "'" + op.String() + "' needs the " + strings.Join((needed&^arch).Names(), " and ") + " extension, which " + arch.String() + " lacks"
}

func (a *assembler) instruction(in isa.Inst) {
	if !a.arch.Has(in.Op.Extension()) {
		a.errorf("%s", missingExtension(in.Op, in.Op.Extension(), a.arch))
		return
	}
	a.usedArch |= in.Op.Extension()
	a.section.Align = max(a.section.Align, uint64(a.instructionAlign()))
	switch {
	case in.IsMacro():
		a.macro(in)
	case targetOperand(in.Op) != 0:
		a.branch(in)
	case in.Sym != "":
		a.symbolic(in, expression{symbol: a.symbol(in.Sym), offset: in.Imm})
	default:
		a.encode(in, a.arch.Has(isa.ExtC))
	}
}

// targetOperand returns isa.BranchTarget or isa.JumpTarget if op has one, and otherwise zero.
func targetOperand(op isa.Op) isa.Operand {
	switch {
	case op.Class() == isa.ClassBranch:
		return isa.BranchTarget
	case op == isa.J || op == isa.JAL:
		return isa.JumpTarget
	}
	return 0
}

func (a *assembler) encode(in isa.Inst, compress bool) {
	s := a.section
	word, err := in.Encode()
	if err != nil {
		a.errorf("%v", err)
	}
	if compress {
		if half, ok := in.Compress(); ok {
			s.extend(le.AppendUint16(s.Data, half))
			return
		}
	}
	s.extend(le.AppendUint32(s.Data, word))
}

// relocationFor returns the relocation that fills the immediate of op with part of an address.
func relocationFor(op isa.Op, part isa.Part) (elf.R_RISCV, bool) {
	operands := op.Operands()
	if len(operands) == 0 {
		return 0, false
	}
	last := operands[len(operands)-1]
	isLower := last == isa.Signed12 || last == isa.LoadAddress
	switch {
	case part == isa.Hi:
		return elf.R_RISCV_HI20, last == isa.Upper20
	case part == isa.PCRelHi:
		return elf.R_RISCV_PCREL_HI20, last == isa.Upper20
	case part == isa.GOTPCRelHi:
		return elf.R_RISCV_GOT_HI20, last == isa.Upper20
	case part == isa.Lo && isLower:
		return elf.R_RISCV_LO12_I, true
	case part == isa.Lo:
		return elf.R_RISCV_LO12_S, last == isa.StoreAddress
	case part == isa.PCRelLo && isLower:
		return elf.R_RISCV_PCREL_LO12_I, true
	}
	return elf.R_RISCV_PCREL_LO12_S, part == isa.PCRelLo && last == isa.StoreAddress
}

// symbolic emits an instruction whose immediate is in.Part of target.
func (a *assembler) symbolic(in isa.Inst, target expression) {
	kind, ok := relocationFor(in.Op, in.Part)
	if !ok {
		a.errorf("'%s' cannot take that part of an address", in.Op)
	}
	a.relocateRelaxably(kind, target)
	in.Imm = 0
	a.encode(in, false)
}

func (a *assembler) relocateRelaxably(kind elf.R_RISCV, target expression) {
	a.relocate(kind, target)
	if !a.noRelax && kind != elf.R_RISCV_GOT_HI20 {
		a.relocate(elf.R_RISCV_RELAX, expression{})
		a.section.shrinks = true
	}
}

func (a *assembler) macro(in isa.Inst) {
	if in.Op == isa.LI || in.Sym == "" && (in.Op == isa.LA || in.Op == isa.LLA) {
		var buffer [8]isa.Inst
		for _, step := range isa.ExpandLI(buffer[:0], in.Rd, in.Imm) {
			a.encode(step, a.arch.Has(isa.ExtC))
		}
		return
	}
	target := expression{symbol: a.symbol(in.Sym), offset: in.Imm}
	switch in.Op {
	case isa.CALL:
		a.call(isa.RA, isa.RA, target)
	case isa.CALLRD:
		a.call(in.Rd, isa.T1, target)
	case isa.TAIL:
		a.call(isa.Zero, isa.T1, target)
	case isa.JUMP:
		a.call(isa.Zero, in.Rs1, target)
	case isa.LA, isa.LLA:
		a.pcRelative(isa.Inst{Op: isa.ADDI, Rd: in.Rd, Rs1: in.Rd}, target)
	default:
		if in.Op.Operands()[0] == isa.Xd {
			in.Rs1 = in.Rd
		}
		a.pcRelative(in, target)
	}
}

func (a *assembler) call(link, scratch isa.Reg, target expression) {
	a.relocateRelaxably(elf.R_RISCV_CALL_PLT, target)
	a.encode(isa.Inst{Op: isa.AUIPC, Rd: scratch}, false)
	a.encode(isa.Inst{Op: isa.JALR, Rd: link, Rs1: scratch}, false)
}

// pcRelative emits an auipc that sets in.Rs1, and then in, so that together they reach target.
func (a *assembler) pcRelative(in isa.Inst, target expression) {
	label := a.symbol(here)
	a.symbolic(isa.Inst{Op: isa.AUIPC, Rd: in.Rs1, Part: isa.PCRelHi}, target)
	in.Part = isa.PCRelLo
	a.symbolic(in, expression{symbol: label})
}

func (a *assembler) branch(in isa.Inst) {
	s := a.section
	p := piece{offset: int64(s.Size), op: in.Op, rd: in.Rd, rs1: in.Rs1, rs2: in.Rs2, origin: a.origin, size: 4}
	if in.Sym == "" {
		in.Sym = here
	}
	p.target = expression{symbol: a.symbol(in.Sym), offset: in.Imm}
	if _, err := p.inst(0).Encode(); err != nil {
		a.errorf("%v", err)
	}
	if _, ok := p.inst(0).Compress(); ok && a.arch.Has(isa.ExtC) {
		p.compressible, p.size = true, 2
	}
	s.pieces = append(s.pieces, p)
}
