package asm

import (
	"debug/elf"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A piece is a branch, a jump or padding: its size depends on the layout.
type piece struct {
	offset       int64 // among the section's fixed bytes
	size         int64
	align        int64 // nonzero for padding
	op           isa.Op
	rd, rs1, rs2 isa.Reg
	compressible bool
	target       expression
	origin       origin
}

func (p *piece) inst(distance int64) isa.Inst {
	return isa.Inst{Op: p.op, Rd: p.rd, Rs1: p.rs1, Rs2: p.rs2, Imm: distance}
}

// longest is the size of a jal, or of an inverted branch over one.
func (p *piece) longest() int64 {
	if targetOperand(p.op) == isa.JumpTarget {
		return 4
	}
	return 8
}

func (p *piece) sizeFor(distance int64) int64 {
	isJump := targetOperand(p.op) == isa.JumpTarget
	shortReach := int64(1 << 8)
	if isJump {
		shortReach = 1 << 11
	}
	switch {
	case p.compressible && -shortReach <= distance && distance < shortReach:
		return 2
	case isJump || isa.BranchTarget.Fits(distance):
		return 4
	case p.compressible:
		return 6
	}
	return 8
}

// maxRelaxRounds keeps relaxation linear. Only a chain of branches that
// each push the next just out of range needs more rounds than this.
const maxRelaxRounds = 16

// relax gives each piece its size. Branches start short and only grow.
func (s *section) relax() {
	s.growth = make([]int64, len(s.pieces)+1)
	for range maxRelaxRounds {
		s.measure(false)
		if !s.grow() {
			return
		}
	}
	s.measure(true) // a branch that reaches in the longest layout reaches in any
	s.grow()
	s.measure(false)
}

// measure lays out the pieces at their present sizes, or at their longest.
func (s *section) measure(longest bool) {
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.align != 0 {
			p.size = -(p.offset + s.growth[i]) & (p.align - 1)
		}
		size := p.size
		if longest {
			size = max(p.align, p.longest())
		}
		s.growth[i+1] = s.growth[i] + size
	}
}

// distance returns how far piece i is from its target, if that is known before linking.
func (s *section) distance(i int) (int64, bool) {
	p := &s.pieces[i]
	target := p.target.symbol
	if target == nil || target.section != s || target.Bind == elf.STB_WEAK {
		return 0, false
	}
	return target.offset() + p.target.offset - s.offsetOf(place{p.offset, i}), true
}

func (s *section) grow() (grew bool) {
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.align != 0 {
			continue
		}
		size := p.longest()
		if distance, known := s.distance(i); known {
			size = p.sizeFor(distance)
		}
		if size > p.size {
			p.size, grew = size, true
		}
	}
	return grew
}

// emit merges the pieces into the section's bytes, and the fixups into its relocations.
func (a *assembler) emit(s *section) {
	s.fillGaps()
	fixed, fixups := s.Data, s.fixups
	s.Relocs = make([]object.Reloc, 0, len(s.pieces)+len(fixups))
	if len(s.pieces) == 0 {
		a.applyFixups(s, fixups)
		return
	}
	out := make([]byte, 0, s.offsetOf(s.here()))
	copied := int64(0)
	for i := 0; i <= len(s.pieces); i++ {
		end := int64(len(fixed))
		if i < len(s.pieces) {
			end = s.pieces[i].offset
		}
		out, copied = append(out, fixed[copied:end]...), end
		count := 0
		for count < len(fixups) && fixups[count].pieces == i {
			count++
		}
		s.Data, s.Size = out, uint64(len(out))
		a.applyFixups(s, fixups[:count])
		fixups = fixups[count:]
		if i < len(s.pieces) {
			out = a.appendPiece(out, s, i)
		}
	}
}

func (a *assembler) appendPiece(out []byte, s *section, i int) []byte {
	p := &s.pieces[i]
	if p.align != 0 {
		return isa.AppendNops(out, int(p.size))
	}
	distance, known := s.distance(i)
	in, size := p.inst(distance), p.size
	if size > 4 {
		skip := p.inst(size)
		skip.Op = skip.Op.Inverse()
		out = appendBranch(out, skip, size-4)
		in, size = isa.Inst{Op: isa.J, Imm: distance - (size - 4)}, 4
	}
	operand := targetOperand(in.Op)
	if known && distance%2 != 0 {
		a.errorAt(p.origin, "the target of this %s is at an odd distance", p.op)
	}
	if !known || !operand.Fits(in.Imm) { // the linker decides, once it has shortened the code
		in.Imm = 0
	}
	kind := elf.R_RISCV_BRANCH
	switch {
	case size == 2 && operand == isa.JumpTarget:
		kind = elf.R_RISCV_RVC_JUMP
	case size == 2:
		kind = elf.R_RISCV_RVC_BRANCH
	case operand == isa.JumpTarget:
		kind = elf.R_RISCV_JAL
	}
	a.addReloc(s, int64(len(out)), kind, p.target, p.origin)
	return appendBranch(out, in, size)
}

// appendBranch encodes a branch that is known to fit in size bytes.
func appendBranch(out []byte, in isa.Inst, size int64) []byte {
	if size == 2 {
		half, _ := in.Compress()
		return le.AppendUint16(out, half)
	}
	word, _ := in.Encode()
	return le.AppendUint32(out, word)
}
