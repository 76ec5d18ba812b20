package isa

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Spelling is one way to write an instruction: parsing Operands into a copy of Template gives it.
type Spelling struct {
	Template   Inst
	Operands   []Operand
	Compressed bool // a "c." mnemonic, which must take 16 bits
	Tied       bool // Rs1 is not written, and equals Rd
}

// Spellings returns the ways to read a mnemonic, in the order to try them. Callers must not change it.
func Spellings(mnemonic string) []Spelling { return spellingIndex()[mnemonic] }

// Mnemonics yields every mnemonic, in no order.
func Mnemonics() iter.Seq[string] { return maps.Keys(spellingIndex()) }

var spellingIndex = sync.OnceValue(func() map[string][]Spelling {
	index := make(spellings, 2*numOps)
	for op := range Ops() {
		index.add(op.String(), Inst{Op: op}, op.Operands()...)
		if op.Class() == ClassAtomic {
			for mode := Release; mode <= AcquireRelease; mode++ {
				index.add(op.String()+"."+mode.String(), Inst{Op: op, Mode: mode}, op.Operands()...)
			}
		}
	}
	index.addShorthands()
	index.addCSRShorthands()
	for _, f := range forms {
		if f.name == "" {
			continue
		}
		operands := slices.DeleteFunc(slices.Clone(f.op.Operands()), func(o Operand) bool {
			return o == Xs1 && (f.rs1 == tied || f.rs1 == absent)
		})
		index[f.name] = []Spelling{{Template: Inst{Op: f.op}, Operands: operands, Compressed: true, Tied: f.rs1 == tied}}
	}
	return index
})

type spellings map[string][]Spelling

func (s spellings) add(mnemonic string, template Inst, operands ...Operand) {
	s[mnemonic] = append(s[mnemonic], Spelling{Template: template, Operands: operands})
}

func (s spellings) addShorthands() {
	// A register operation also stands for its immediate twin.
	for _, op := range [...]Op{ADDI, ADDIW, ANDI, ORI, XORI, SLTI, SLTIU, SLLI, SRLI, SRAI,
		SLLIW, SRLIW, SRAIW, RORI, RORIW, CSRRWI, CSRRSI, CSRRCI} {
		s.add(strings.Replace(op.String(), "i", "", 1), Inst{Op: op}, op.Operands()...)
	}
	for mnemonic, op := range map[string]Op{"move": MV, "scall": ECALL, "sbreak": EBREAK, "fmv.x.s": FMVXW, "fmv.s.x": FMVWX} {
		s.add(mnemonic, Inst{Op: op}, op.Operands()...)
	}
	s.add("frsr", Inst{Op: CSRRS, Imm: 3}, Xd)
	s.add("fssr", Inst{Op: CSRRW, Imm: 3}, Xs1)
	s.add("fssr", Inst{Op: CSRRW, Imm: 3}, Xd, Xs1)
	s.add("li", Inst{Op: ADDI}, Xd, Signed12) // for %lo
	s.add("fence", Inst{Op: FENCE, Imm: 0xff})
	s.add("jal", Inst{Op: JAL, Rd: RA}, JumpTarget)
	s.add("jalr", Inst{Op: JALR}, Xd, Xs1)
	s.add("jalr", Inst{Op: JALR}, Xd, Xs1, Signed12)
	s.add("jalr", Inst{Op: JALR, Rd: RA}, LoadAddress)
	s.add("jalr", Inst{Op: JALR, Rd: RA}, Xs1, Signed12)
	s.add("jr", Inst{Op: JALR}, LoadAddress)
	s.add("jr", Inst{Op: JALR}, Xs1, Signed12)
}

func (s spellings) addCSRShorthands() {
	s.add("csrr", Inst{Op: CSRRS}, Xd, CSR)
	for mnemonic, ops := range map[string][2]Op{"csrw": {CSRRW, CSRRWI}, "csrs": {CSRRS, CSRRSI}, "csrc": {CSRRC, CSRRCI}} {
		s.add(mnemonic, Inst{Op: ops[0]}, CSR, Xs1)
		s.add(mnemonic, Inst{Op: ops[1]}, CSR, CSRImmediate)
		s.add(mnemonic+"i", Inst{Op: ops[1]}, CSR, CSRImmediate)
	}
	for _, csr := range csrs {
		name, isFloat := strings.CutPrefix(csr.name, "f")
		if !isFloat {
			s.add("rd"+name, Inst{Op: CSRRS, Imm: csr.number}, Xd)
			continue
		}
		s.add("fr"+name, Inst{Op: CSRRS, Imm: csr.number}, Xd)
		s.add("fs"+name, Inst{Op: CSRRW, Imm: csr.number}, Xs1)
		s.add("fs"+name, Inst{Op: CSRRW, Imm: csr.number}, Xd, Xs1)
		if name != "csr" {
			s.add("fs"+name+"i", Inst{Op: CSRRWI, Imm: csr.number}, CSRImmediate)
			s.add("fs"+name+"i", Inst{Op: CSRRWI, Imm: csr.number}, Xd, CSRImmediate)
		}
	}
}
