package miropt

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// combine merges an instruction with those that compute its operands.
func combine(f *mir.Func) {
	c := combiner{definitions: findDefinitions(f), arch: f.Arch}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			c.combine(&b.Insts[i])
		}
	}
	c.sweepUnused(f)
}

type combiner struct {
	*definitions
	arch isa.Arch
}

// wordForms gives, for an instruction, the one that also sign-extends the low word of its result.
var wordForms = [...]isa.Op{isa.ADD: isa.ADDW, isa.ADDI: isa.ADDIW, isa.SUB: isa.SUBW, isa.MUL: isa.MULW}

var complementForms = [...]isa.Op{isa.AND: isa.ANDN, isa.OR: isa.ORN, isa.XOR: isa.XNOR}

func (c combiner) combine(in *mir.Inst) {
	switch in.Op {
	case isa.ADDIW:
		c.fuseExtension(in)
	case isa.ADD:
		if c.arch.Zba() {
			fuseShiftAdd(c.definitions, in, isa.SLLI)
			c.fuseZeroExtension(in)
		}
	case isa.SH1ADD, isa.SH2ADD, isa.SH3ADD, isa.SLLI:
		c.fuseZeroExtension(in)
	case isa.AND, isa.OR, isa.XOR:
		if c.arch.Zbb() {
			c.fuseRotation(in)
			c.fuseComplement(in)
		}
	case isa.BEQ, isa.BNE:
		c.fuseTest(in)
		c.shiftMask(in)
	}
}

// only returns the definition of r if it is an op in the block of user, and nothing else reads it.
// In another block it may be outside a loop that user is in.
func (d *definitions) only(r mir.Reg, op isa.Op, user *mir.Inst) *mir.Inst {
	in := d.insts[r]
	if in == nil || in.Op != op || d.uses[r] != 1 || in.Slot != mir.NoSlot || user.Dst.IsVirtual() && d.blocks[r] != d.blocks[user.Dst] {
		return nil
	}
	return in
}

func (c combiner) fuseExtension(in *mir.Inst) {
	def := c.insts[in.Src[0]]
	if in.Imm != 0 || def == nil || c.only(in.Src[0], def.Op, in) == nil {
		return
	}
	if def.Op == isa.SLLI && def.Imm < 32 {
		in.Op = isa.SLLIW
	} else if int(def.Op) < len(wordForms) && wordForms[def.Op] != 0 {
		in.Op = wordForms[def.Op]
	} else {
		return
	}
	in.Imm = def.Imm
	c.setSources(in, def.Src[0], def.Src[1])
}

// fuseShiftAdd turns the addition in, if one operand is a small shift of one of the given kinds, into one instruction.
func fuseShiftAdd(d *definitions, in *mir.Inst, shiftOps ...isa.Op) {
	for _, op := range shiftOps {
		for i, r := range in.Src {
			if shift := d.only(r, op, in); shift != nil && 1 <= shift.Imm && shift.Imm <= 3 {
				in.Op = [...]isa.Op{1: isa.SH1ADD, 2: isa.SH2ADD, 3: isa.SH3ADD}[shift.Imm]
				d.setSources(in, shift.Src[0], in.Src[1-i])
				return
			}
		}
	}
}

var unsignedForms = [...]isa.Op{isa.ADD: isa.ADDUW, isa.SLLI: isa.SLLIUW, isa.SH1ADD: isa.SH1ADDUW, isa.SH2ADD: isa.SH2ADDUW, isa.SH3ADD: isa.SH3ADDUW}

func (c combiner) fuseZeroExtension(in *mir.Inst) {
	for i, r := range in.Src {
		if extension := c.only(r, isa.ADDUW, in); extension != nil && extension.Src[1] == mir.Zero && (i == 0 || in.Op == isa.ADD) {
			in.Op = unsignedForms[in.Op]
			c.setSources(in, extension.Src[0], in.Src[1-i])
			return
		}
	}
}

func (c combiner) fuseComplement(in *mir.Inst) {
	for i, r := range in.Src {
		if not := c.only(r, isa.XORI, in); not != nil && not.Imm == -1 {
			in.Op = complementForms[in.Op]
			c.setSources(in, in.Src[1-i], not.Src[0])
			return
		}
	}
}

var rotations = [...]struct {
	left, right, rotate isa.Op
	width               int64
}{{isa.SLLI, isa.SRLI, isa.RORI, 64}, {isa.SLLIW, isa.SRLIW, isa.RORIW, 32}}

func (c combiner) fuseRotation(in *mir.Inst) {
	for _, kind := range rotations {
		for i := range in.Src {
			left, right := c.only(in.Src[i], kind.left, in), c.only(in.Src[1-i], kind.right, in)
			if in.Op != isa.AND && left != nil && right != nil && left.Src == right.Src && left.Imm+right.Imm == kind.width {
				in.Op, in.Imm = kind.rotate, right.Imm
				c.setSources(in, left.Src[0], mir.Zero)
				return
			}
		}
	}
}

// fuseTest makes a test of x^y or x-y against zero compare x and y.
func (c combiner) fuseTest(in *mir.Inst) {
	for _, op := range [...]isa.Op{isa.XOR, isa.SUB} {
		if difference := c.only(in.Src[0], op, in); difference != nil && in.Src[1] == mir.Zero {
			c.setSources(in, difference.Src[0], difference.Src[1])
		}
	}
}

// shiftMask makes a test of one bit, or of all the low or high bits, shift them into place. That needs no mask.
func (c combiner) shiftMask(branch *mir.Inst) {
	and := c.only(branch.Src[0], isa.AND, branch)
	if and == nil || branch.Src[1] != mir.Zero || c.insts[and.Src[1]] == nil || c.insts[and.Src[1]].Op != isa.LI {
		return
	}
	switch mask := uint64(c.insts[and.Src[1]].Imm); {
	case mask == 0:
		return
	case mask&(mask-1) == 0:
		and.Op, and.Imm = isa.SLLI, int64(bits.LeadingZeros64(mask))
		branch.Op = [...]isa.Op{isa.BEQ: isa.BGE, isa.BNE: isa.BLT}[branch.Op]
	case mask&(mask+1) == 0:
		and.Op, and.Imm = isa.SLLI, int64(bits.LeadingZeros64(mask))
	case -mask&(-mask-1) == 0:
		and.Op, and.Imm = isa.SRLI, int64(bits.TrailingZeros64(mask))
	default:
		return
	}
	c.setSources(and, and.Src[0], mir.Zero)
}

// foldSymbols makes an integer load name its symbol directly, where the address was built for it alone.
func foldSymbols(f *mir.Func) {
	defs := findDefinitions(f)
	for _, b := range f.Blocks {
		for i := range b.Insts {
			in := &b.Insts[i]
			if !in.IsLoad() || f.ClassOf(in.Dst) != mir.Int {
				continue
			}
			if address := defs.only(in.Src[0], isa.LLA, in); address != nil {
				in.Sym, in.Imm = address.Sym, in.Imm+address.Imm
				defs.setSources(in, mir.Zero, mir.Zero)
			}
		}
	}
	defs.sweepUnused(f)
}
