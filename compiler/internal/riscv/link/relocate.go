package link

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

var le = binary.LittleEndian

// Relocation types that debug/elf does not name.
const (
	relocPLT32 elf.R_RISCV = 59 + iota
	relocSetULEB
	relocSubULEB
)

// relocate fills the outputs with the pieces' bytes, and patches them.
func (l *linker) relocate() {
	for _, out := range l.outputs {
		if out.Type == elf.SHT_NOBITS {
			continue
		}
		out.Data = make([]byte, out.Size)
		for _, p := range out.pieces {
			contents := out.Data[p.address-out.Address : p.addressOf(p.Size)-out.Address]
			var from, to uint64
			for _, c := range p.cuts {
				to += uint64(copy(contents[to:], p.Data[from:c.start]))
				from = c.end
			}
			copy(contents[to:], p.Data[from:])
			for _, reloc := range p.relocs {
				l.apply(p, reloc, contents[p.addressOf(reloc.Offset)-p.address:])
			}
		}
	}
}

// upperPart finds the relocation of the auipc that a %pcrel_lo names.
func (l *linker) upperPart(p *piece, lower object.Reloc) (object.Reloc, bool) {
	if label := p.target(lower); label != nil && label.piece == p {
		i, _ := slices.BinarySearchFunc(p.relocs, label.Value, func(r object.Reloc, offset uint64) int { return cmp.Compare(r.Offset, offset) })
		for ; i < len(p.relocs) && p.relocs[i].Offset == label.Value; i++ {
			switch p.relocs[i].Type {
			case elf.R_RISCV_PCREL_HI20, elf.R_RISCV_GOT_HI20, elf.R_RISCV_NONE: // the last was relaxed
				return p.relocs[i], true
			}
		}
	}
	l.errorAt(p, lower, "%%pcrel_lo does not name an instruction with a %%pcrel_hi")
	return object.Reloc{}, false
}

// value returns the address that reloc refers to. An undefined weak symbol is zero.
func (p *piece) value(reloc object.Reloc) int64 {
	if target := p.target(reloc); target != nil {
		return int64(target.address(reloc.Addend))
	}
	return reloc.Addend
}

func (p *piece) distance(reloc object.Reloc) int64 {
	return p.value(reloc) - int64(p.addressOf(reloc.Offset))
}

// A site is the bytes from a relocation's place to the end of its piece.
type site struct {
	bytes             []byte
	overrun, overflow bool
}

func (l *linker) apply(p *piece, reloc object.Reloc, bytes []byte) {
	if reloc.Type == elf.R_RISCV_NONE || reloc.Type == elf.R_RISCV_RELAX {
		return
	}
	s := site{bytes: bytes}
	if !l.applyToCode(p, reloc, &s) && !applyToData(p, reloc, &s) {
		l.errorAt(p, reloc, "unsupported relocation %v", reloc.Type)
	}
	if s.overrun {
		l.errorAt(p, reloc, "a relocation overruns section '%s'", p.Name)
	} else if s.overflow {
		name := "a constant"
		if reloc.Symbol != object.NoSymbol {
			name = "'" + p.input.Symbols[reloc.Symbol].Name + "'"
		}
		if reloc.Type == elf.R_RISCV_PCREL_HI20 {
			l.errorAt(p, reloc, "%s is out of reach: code and globals together may take at most 2 GiB", name)
		} else {
			l.errorAt(p, reloc, "%s is out of reach of %v", name, reloc.Type)
		}
	}
}

func (l *linker) applyToCode(p *piece, reloc object.Reloc, s *site) bool {
	switch reloc.Type {
	case elf.R_RISCV_BRANCH:
		s.setOffset(isa.BranchTarget, p.distance(reloc))
	case elf.R_RISCV_JAL:
		s.setOffset(isa.JumpTarget, p.distance(reloc))
	case callToJAL:
		word, _ := isa.Inst{Op: isa.JAL, Rd: linkRegister(p.Data[reloc.Offset:])}.Encode()
		s.store(4, uint64(word))
		s.setOffset(isa.JumpTarget, p.distance(reloc))
	case elf.R_RISCV_RVC_BRANCH:
		branch, _ := isa.Decode(s.bytes)
		s.setCompressed(branch, p.distance(reloc))
	case elf.R_RISCV_RVC_JUMP, callToCompressedJump:
		s.setCompressed(isa.Inst{Op: isa.J}, p.distance(reloc))
	case elf.R_RISCV_CALL, elf.R_RISCV_CALL_PLT:
		s.setUpper(p.distance(reloc))
		s.bytes = s.bytes[min(4, len(s.bytes)):]
		s.set(isa.Signed12, p.distance(reloc))
	case elf.R_RISCV_PCREL_HI20, elf.R_RISCV_GOT_HI20:
		s.setUpper(p.distance(reloc))
	case elf.R_RISCV_HI20:
		s.setUpper(p.value(reloc))
	case elf.R_RISCV_LO12_I, elf.R_RISCV_LO12_S:
		s.set(lowerField(reloc.Type), p.value(reloc))
	case elf.R_RISCV_PCREL_LO12_I, elf.R_RISCV_PCREL_LO12_S:
		l.applyPCRelLower(p, reloc, s)
	case gpLoad, gpStore:
		const baseField = 31 << 15
		s.store(4, s.load(4)&^baseField|uint64(isa.GP)<<15)
		s.set(lowerField(reloc.Type), p.value(reloc)-int64(l.globals[gpSymbol].Value))
	case padding:
		copy(s.bytes, isa.AppendNops(nil, int(reloc.Addend)))
	default:
		return false
	}
	return true
}

func lowerField(kind elf.R_RISCV) isa.Operand {
	if kind == elf.R_RISCV_LO12_S || kind == elf.R_RISCV_PCREL_LO12_S || kind == gpStore {
		return isa.StoreAddress
	}
	return isa.Signed12
}

func (l *linker) applyPCRelLower(p *piece, reloc object.Reloc, s *site) {
	upper, ok := l.upperPart(p, reloc)
	if !ok {
		return
	}
	_, lower := isa.SplitImmediate(p.distance(upper))
	lower += reloc.Addend
	s.overflow = !isa.Signed12.Fits(lower)
	if upper.Type == elf.R_RISCV_GOT_HI20 {
		// There is no global offset table: the load from it becomes the address that it would hold.
		load, _ := isa.Decode(s.bytes)
		if load.Op != isa.LD {
			l.errorAt(p, reloc, "%%got_pcrel_hi must be completed by ld")
		}
		word, _ := isa.Inst{Op: isa.ADDI, Rd: load.Rd, Rs1: load.Rs1}.Encode()
		s.store(4, uint64(word))
	}
	s.set(lowerField(reloc.Type), lower)
}

func applyToData(p *piece, reloc object.Reloc, s *site) bool {
	value := uint64(p.value(reloc))
	switch kind := reloc.Type; kind {
	case elf.R_RISCV_64:
		s.store(8, value)
	case elf.R_RISCV_32:
		s.store(4, value)
		s.overflow = value>>32 != 0 && int64(value) != int64(int32(value))
	case elf.R_RISCV_32_PCREL, relocPLT32:
		distance := p.distance(reloc)
		s.store(4, uint64(distance))
		s.overflow = distance != int64(int32(distance))
	case elf.R_RISCV_ADD8, elf.R_RISCV_ADD16, elf.R_RISCV_ADD32, elf.R_RISCV_ADD64:
		width := 1 << (kind - elf.R_RISCV_ADD8)
		s.store(width, s.load(width)+value)
	case elf.R_RISCV_SUB8, elf.R_RISCV_SUB16, elf.R_RISCV_SUB32, elf.R_RISCV_SUB64:
		width := 1 << (kind - elf.R_RISCV_SUB8)
		s.store(width, s.load(width)-value)
	case elf.R_RISCV_SET8, elf.R_RISCV_SET16, elf.R_RISCV_SET32:
		s.store(1<<(kind-elf.R_RISCV_SET8), value)
	case elf.R_RISCV_SET6:
		s.store(1, s.load(1)&0xc0|value&0x3f)
	case elf.R_RISCV_SUB6:
		s.store(1, s.load(1)&0xc0|(s.load(1)-value)&0x3f)
	case relocSetULEB:
		s.storeULEB(value)
	case relocSubULEB:
		old, _ := binary.Uvarint(s.bytes)
		s.storeULEB(old - value)
	default:
		return false
	}
	return true
}

func (s *site) load(width int) uint64 {
	var word [8]byte
	copy(word[:width], s.bytes)
	return le.Uint64(word[:])
}

func (s *site) store(width int, value uint64) {
	var word [8]byte
	le.PutUint64(word[:], value)
	s.overrun = copy(s.bytes, word[:width]) < width || s.overrun
}

// storeULEB keeps the length of the number that is there, and drops the bits beyond it.
func (s *site) storeULEB(value uint64) {
	for i, old := range s.bytes[:min(len(s.bytes), binary.MaxVarintLen64)] {
		s.bytes[i] = old&0x80 | byte(value>>(7*i))&0x7f
		if old < 0x80 {
			return
		}
	}
	s.overrun = true
}

func (s *site) set(field isa.Operand, value int64) {
	s.store(4, uint64(isa.SetImmediate(uint32(s.load(4)), field, value)))
}

func (s *site) setOffset(field isa.Operand, offset int64) {
	s.overflow = !field.Fits(offset) || offset%2 != 0
	s.set(field, offset)
}

func (s *site) setUpper(value int64) {
	upper, _ := isa.SplitImmediate(value)
	s.overflow = upper != int64(int32(upper))
	s.set(isa.Upper20, upper>>12)
}

func (s *site) setCompressed(jump isa.Inst, offset int64) {
	jump.Imm = offset
	half, ok := jump.Compress()
	s.overflow = !ok
	s.store(2, uint64(half))
}
