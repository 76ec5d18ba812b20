package machine

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

const (
	longestBlock = 256
	// mostDecoded bounds the blocks and their instructions together, so that a profile takes under 1 GiB.
	mostDecoded = 1_100_000
)

// Inst is a decoded instruction. Its Op is no alias, and its Rd is Discard where it writes no register.
type Inst struct {
	Op                isa.Op
	Offset            uint16 // from the start of its block
	Rd, Rs1, Rs2, Rs3 isa.Reg
	Imm               int32  // of lui and auipc, already shifted
	Word              uint32 // its encoding
}

// Size returns the instruction's size in bytes.
func (in *Inst) Size() uint64 { return uint64(isa.Size(in.Word)) }

// IsCall reports whether the instruction jumps and keeps the address to return to.
func (in *Inst) IsCall() bool { return in.Op.Class() == isa.ClassJump && in.Rd != Discard }

// IsReturn reports whether the instruction jumps to the address in ra.
func (in *Inst) IsReturn() bool { return in.Op == isa.JALR && in.Rd == Discard && in.Rs1 == isa.RA }

// HasTarget reports whether the instruction may jump by the distance in Imm.
func (in *Inst) HasTarget() bool { return in.Op == isa.JAL || in.Op.Class() == isa.ClassBranch }

// AccessesMemory reports whether the instruction leaves an address in the trace.
func (in *Inst) AccessesMemory() bool {
	class := in.Op.Class()
	return class == isa.ClassLoad || class == isa.ClassStore || class == isa.ClassAtomic
}

// Block is a run of instructions that control leaves only at its end. Blocks may overlap.
type Block struct {
	Code       []Inst
	Start, End uint64
	ID         int32
	// From is the block from which control first came here, or nil.
	From *Block

	taken, following link
}

// Last returns the block's last instruction.
func (b *Block) Last() *Inst { return &b.Code[len(b.Code)-1] }

// Address returns the address of one of the block's instructions.
func (b *Block) Address(in *Inst) uint64 { return b.Start + uint64(in.Offset) }

// A link leads to the block at an address. Its block is nil until it is first followed.
type link struct {
	address uint64
	block   *Block
}

// code holds the decoded program.
type code struct {
	// Blocks lists every block that has run, by ID.
	Blocks []*Block

	byAddress map[uint64]*Block
	recent    [1024]link // targets of jalr, by address
	watched   map[uint64]bool
	previous  *Block
	decoded   int
	writable  bool // some block lies in memory that the program can write
}

// Watch makes Run return before the instruction at address, whenever a call or a return leads there.
func (c *code) Watch(address uint64) {
	c.watched[address] = true
	*c.recentLink(address) = link{}
}

func (c *code) recentLink(address uint64) *link { return &c.recent[address/2%uint64(len(c.recent))] }

// forgetCode makes each address be decoded again.
func (c *code) forgetCode() {
	c.byAddress, c.writable = map[uint64]*Block{}, false
	clear(c.recent[:])
}

// Fetch decodes the instruction at address. Its Op is zero if it is unknown, and ok is false if no code is there.
func (m *Machine) Fetch(address uint64) (in Inst, ok bool) {
	word, ok := m.memory.load(address, 2, mayRun)
	if ok && isa.Size(uint32(word)) == 4 {
		word, ok = m.memory.load(address, 4, mayRun)
	}
	decoded := isa.DecodeToRun(uint32(word))
	in = Inst{Op: decoded.Op, Rd: decoded.Rd, Rs1: decoded.Rs1, Rs2: decoded.Rs2, Rs3: decoded.Rs3, Imm: int32(decoded.Imm), Word: uint32(word)}
	if in.Op == isa.LUI || in.Op == isa.AUIPC {
		in.Imm <<= 12
	}
	if in.Rd == isa.Zero {
		in.Rd = Discard
	}
	return in, ok
}

// blockAtPC returns the block that starts at m.pc, or nil if the run has ended or ends there.
func (m *Machine) blockAtPC() *Block {
	if m.End != nil {
		return nil
	}
	if b := m.byAddress[m.pc]; b != nil {
		return b
	}
	b := &Block{Start: m.pc, End: m.pc, ID: int32(len(m.Blocks)), From: m.previous}
	for ended := false; !ended && len(b.Code) < longestBlock; {
		in, ok := m.Fetch(b.End)
		if !ok || in.Op == 0 {
			if len(b.Code) > 0 {
				break // The instructions before it still run.
			}
			m.badInstruction(in, ok)
			return nil
		}
		in.Offset = uint16(b.End - b.Start)
		b.Code, b.End = append(b.Code, in), b.End+in.Size()
		class := in.Op.Class()
		ended = class == isa.ClassBranch || class == isa.ClassJump || in.Op == isa.ECALL || in.Op == isa.FENCEI
	}
	if m.decoded += 1 + len(b.Code); m.decoded > mostDecoded {
		m.refuse("it runs more than %d different instructions and blocks", mostDecoded)
		return nil
	}
	_, protections := m.memory.mappedIn(b.Start, b.End)
	m.writable = m.writable || protections&mayWrite != 0
	b.Code = slices.Clone(b.Code)
	b.following.address, b.taken.address = b.End, b.Address(b.Last())+uint64(b.Last().Imm)
	m.byAddress[b.Start], m.Blocks = b, append(m.Blocks, b)
	return b
}

func (m *Machine) badInstruction(in Inst, fetched bool) {
	switch {
	case !fetched:
		address := m.pc
		if m.previous != nil { // That is where to look.
			m.pc = m.previous.Address(m.previous.Last())
		}
		m.badAccess("jump to", address)
	case in.Word == 0: // Illegal on every core.
		m.kill(sigIll, "it ran into zeros")
	default:
		m.refuse("the instruction %#0*x is not in RV64GC, Zba or Zbb", 2*in.Size(), in.Word)
	}
}
