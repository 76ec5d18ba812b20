package link

import (
	"cmp"
	"debug/elf"
	"math/bits"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A cut removes bytes from a piece.
type cut struct {
	start, end uint64
	removed    uint64 // by this cut and those before it
}

// Relaxation replaces the types of relocations with these, which no file may use.
const (
	callToJAL elf.R_RISCV = -1 - iota
	callToCompressedJump
	gpLoad
	gpStore
	padding // the addend is its length
)

// addressOf returns the address that an offset in the input section ends up at.
func (p *piece) addressOf(offset uint64) uint64 {
	next, _ := slices.BinarySearchFunc(p.cuts, offset, func(c cut, offset uint64) int { return cmp.Compare(c.start, offset) })
	if next == 0 {
		return p.address + offset
	}
	last := p.cuts[next-1]
	return p.address + max(offset, last.end) - last.removed
}

// relax shortens calls, reaches small data through gp, and trims alignment padding. One round is
// enough: distances in code only shrink, but for alignment, and those from gp do not change.
func (l *linker) relax() {
	var pieces []*piece
	var cuts [][]cut
	l.SpareGP = l.SpareGP || slices.ContainsFunc(l.inputs, (*input).overwritesGP)
	for _, in := range l.inputs {
		blocked := l.blockedFromGP(in)
		for i := range in.pieces {
			if p := &in.pieces[i]; p.live && p.IsCode() {
				pieces, cuts = append(pieces, p), append(cuts, l.relaxPiece(p, blocked))
			}
		}
	}
	for i, p := range pieces {
		p.cuts = cuts[i]
	}
}

// overwritesGP reports whether in uses gp as an ordinary register, as some compilers' code does.
func (in *input) overwritesGP() bool {
	if slices.ContainsFunc(in.Symbols, func(s object.Symbol) bool { return s.Name == gpSymbol }) {
		return false
	}
	for i := range in.pieces {
		p := &in.pieces[i]
		for code := p.Data; p.live && p.IsCode() && len(code) >= 2; {
			// Every form that can write gp names it in bits 7 to 11.
			if isa.Reg(code[0]>>7|code[1]&15<<1) == isa.GP {
				if decoded, _ := isa.Decode(code); decoded.Rd == isa.GP {
					return true
				}
			}
			size := 2
			if code[0]&3 == 3 {
				size = 4
			}
			code = code[min(size, len(code)):]
		}
	}
	return false
}

// relaxable reports whether the assembler allows p.relocs[i] to be relaxed.
func (p *piece) relaxable(i int) bool {
	return i+1 < len(p.relocs) && p.relocs[i+1].Type == elf.R_RISCV_RELAX && p.relocs[i+1].Offset == p.relocs[i].Offset
}

func (p *piece) target(reloc object.Reloc) *symbol {
	if reloc.Symbol == object.NoSymbol {
		return nil
	}
	return p.input.symbols[reloc.Symbol]
}

// A gpGroup is the instructions that must switch to gp together: an auipc with
// those that name its label, or all that take %hi or %lo of one symbol.
type gpGroup struct {
	symbol *symbol
	piece  *piece
	offset uint64
}

// groupOf returns the group of a relocation, and whether it is of a kind that has one.
func (p *piece) groupOf(reloc object.Reloc) (gpGroup, bool) {
	switch target := p.target(reloc); reloc.Type {
	case elf.R_RISCV_HI20, elf.R_RISCV_LO12_I, elf.R_RISCV_LO12_S:
		return gpGroup{symbol: target}, true
	case elf.R_RISCV_PCREL_HI20, elf.R_RISCV_GOT_HI20:
		return gpGroup{piece: p, offset: reloc.Offset}, true
	case elf.R_RISCV_PCREL_LO12_I, elf.R_RISCV_PCREL_LO12_S:
		if target != nil {
			return gpGroup{piece: target.piece, offset: target.Value}, true
		}
	}
	return gpGroup{}, false
}

// blockedFromGP tells, for each group of in that is completed by a low part, whether it must keep
// its long form. An upper part without a low part stays too, since its register may be used as it is.
func (l *linker) blockedFromGP(in *input) map[gpGroup]bool {
	if !l.usesGP || l.SpareGP {
		return nil
	}
	blocked := map[gpGroup]bool{}
	for i := range in.pieces {
		p := &in.pieces[i]
		for j, reloc := range p.relocs {
			group, ok := p.groupOf(reloc)
			if !ok {
				continue
			}
			namesLabel := reloc.Type == elf.R_RISCV_PCREL_LO12_I || reloc.Type == elf.R_RISCV_PCREL_LO12_S
			if !p.relaxable(j) || !p.IsCode() || reloc.Type == elf.R_RISCV_GOT_HI20 ||
				namesLabel && reloc.Addend != 0 || !namesLabel && !l.nearGP(p.target(reloc), reloc.Addend) {
				blocked[group] = true
			} else if _, known := blocked[group]; !known && reloc.Type != elf.R_RISCV_HI20 && reloc.Type != elf.R_RISCV_PCREL_HI20 {
				blocked[group] = false
			}
		}
	}
	return blocked
}

func (l *linker) nearGP(target *symbol, addend int64) bool {
	if target == nil || target.piece == nil || !target.piece.live {
		return false
	}
	fixed := target.piece.output.Flags&(elf.SHF_WRITE|elf.SHF_EXECINSTR) == elf.SHF_WRITE && l.outputs[data].Flags&elf.SHF_EXECINSTR == 0
	return fixed && isa.Signed12.Fits(int64(target.address(addend)-l.globals[gpSymbol].Value))
}

func (l *linker) relaxPiece(p *piece, blocked map[gpGroup]bool) []cut {
	var cuts []cut
	var last cut
	remove := func(reloc object.Reloc, keep, length uint64) {
		if reloc.Offset < last.end || length > p.Size-reloc.Offset {
			l.errorAt(p, reloc, "relocations overlap or overrun the section")
		} else if keep < length {
			last = cut{reloc.Offset + keep, reloc.Offset + length, last.removed + length - keep}
			cuts = append(cuts, last)
		}
	}
	for i, original := range p.relocs {
		reloc := &p.relocs[i]
		group, grouped := p.groupOf(original)
		if isBlocked, known := blocked[group]; grouped && known && !isBlocked {
			if l.switchToGP(p, reloc) {
				remove(original, 0, 4)
			}
			continue
		}
		switch reloc.Type {
		case elf.R_RISCV_CALL, elf.R_RISCV_CALL_PLT:
			if p.relaxable(i) {
				remove(original, l.shortenCall(p, reloc), 8)
			}
		case elf.R_RISCV_ALIGN:
			length, position := uint64(reloc.Addend), reloc.Offset-last.removed
			align := uint64(1) << bits.Len64(length)
			keep := object.AlignUp(position, align) - position
			if keep > length || keep%2 != 0 || align > max(p.Align, 1) {
				l.errorAt(p, original, "cannot align code to %d bytes", align)
				continue
			}
			reloc.Type, reloc.Addend = padding, int64(keep)
			remove(original, keep, length)
		}
	}
	return cuts
}

// switchToGP makes a low part relative to gp, or reports that reloc is an upper part, which can go.
func (l *linker) switchToGP(p *piece, reloc *object.Reloc) (isUpper bool) {
	kind := gpLoad
	switch reloc.Type {
	case elf.R_RISCV_HI20, elf.R_RISCV_PCREL_HI20:
		reloc.Type = elf.R_RISCV_NONE
		return true
	case elf.R_RISCV_LO12_S, elf.R_RISCV_PCREL_LO12_S:
		kind = gpStore
	}
	if reloc.Type == elf.R_RISCV_PCREL_LO12_I || reloc.Type == elf.R_RISCV_PCREL_LO12_S {
		upper, ok := l.upperPart(p, *reloc)
		if !ok {
			return false
		}
		reloc.Symbol, reloc.Addend = upper.Symbol, upper.Addend
	}
	reloc.Type = kind
	return false
}

// shortenCall picks the form of an auipc and jalr pair, and returns its size.
func (l *linker) shortenCall(p *piece, reloc *object.Reloc) uint64 {
	target := p.target(*reloc)
	if target == nil || target.piece == nil || target.piece.output != p.output || reloc.Offset+8 > uint64(len(p.Data)) {
		return 8
	}
	distance := int64(target.address(reloc.Addend) - p.addressOf(reloc.Offset))
	distance = max(distance, -distance) + int64(p.output.Align)
	_, short := isa.Inst{Op: isa.J, Imm: distance &^ 1}.Compress()
	switch {
	case short && linkRegister(p.Data[reloc.Offset:]) == isa.Zero && p.input.Flags&object.FlagCompressed != 0:
		reloc.Type = callToCompressedJump
		return 2
	case isa.JumpTarget.Fits(distance):
		reloc.Type = callToJAL
		return 4
	}
	return 8
}

// linkRegister returns the destination of the jalr in an auipc and jalr pair.
func linkRegister(pair []byte) isa.Reg { return isa.Reg(le.Uint32(pair[4:]) >> 7 & 31) }
