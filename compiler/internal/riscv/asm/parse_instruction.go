package asm

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// instruction tries each spelling of the mnemonic. If none fits, it reports the error of the one that read furthest.
func (p *parser) instruction(mnemonic string) {
	spellings := isa.Spellings(strings.ToLower(mnemonic))
	if len(spellings) == 0 {
		p.unknown("instruction", mnemonic, slices.Collect(isa.Mnemonics()))
		return
	}
	start := p.cursor
	var best cursor
	for i := range spellings {
		p.cursor = start
		in := p.operands(&spellings[i])
		if p.failure == "" {
			p.addInstruction(in, spellings[i].Compressed)
			return
		}
		// On a tie, a value out of range says more than an operand of the wrong kind.
		if i == 0 || p.failedAt > best.failedAt || p.failedAt == best.failedAt && strings.HasPrefix(p.failure, "expected a value") {
			best = p.cursor
		}
	}
	p.cursor = best
}

func (p *parser) addInstruction(in isa.Inst, compressed bool) {
	if in.Sym == addressZero {
		p.addValue(KindSet, addressZero, value{})
	}
	needed := in.Op.Extension()
	if compressed {
		needed |= isa.ExtC
		probe := in
		if targetOperand(in.Op) != 0 {
			probe.Imm = 0
		}
		if _, ok := probe.Compress(); !ok || in.Sym != "" && targetOperand(in.Op) == 0 {
			p.failAt(p.start, "these operands do not fit a compressed instruction")
		}
	}
	if !p.arch.Has(needed) {
		if right, amount := extensionByShifts(in.Op); amount != 0 {
			p.add(Instruction(isa.Inst{Op: isa.SLLI, Rd: in.Rd, Rs1: in.Rs1, Imm: amount}))
			p.add(Instruction(isa.Inst{Op: right, Rd: in.Rd, Rs1: in.Rd, Imm: amount}))
			return
		}
		p.failAt(p.start, "%s", missingExtension(in.Op, needed, p.arch))
	}
	p.add(Instruction(in))
}

// extensionByShifts says how GNU as spells a sign or zero extension without Zba or Zbb:
// a shift left and then right by amount, which is 0 for any other instruction.
func extensionByShifts(op isa.Op) (right isa.Op, amount int64) {
	switch op {
	case isa.SEXTB:
		return isa.SRAI, 56
	case isa.SEXTH:
		return isa.SRAI, 48
	case isa.ZEXTH:
		return isa.SRLI, 48
	case isa.ZEXTW:
		return isa.SRLI, 32
	}
	return op, 0
}

func (p *parser) operands(spelling *isa.Spelling) isa.Inst {
	in := spelling.Template
	for i, operand := range spelling.Operands {
		if operand == isa.Rounding && p.atEnd() {
			break
		}
		if i > 0 {
			p.expect(',')
		}
		p.operand(&in, operand)
	}
	if !p.atEnd() {
		p.expected("the end of the line")
	}
	if spelling.Tied {
		in.Rs1 = in.Rd
	}
	return in
}

func (p *parser) operand(in *isa.Inst, operand isa.Operand) {
	if operand.IsRegister() {
		*in.Register(operand) = p.register(operand.IsFloat())
		return
	}
	switch start := p.mark(); operand {
	case isa.Signed12, isa.Upper20:
		p.immediate(in, operand)
	case isa.LoadAddress, isa.StoreAddress:
		p.address(in, operand)
	case isa.AtomicAddress:
		if !p.atBaseRegister() {
			p.constant(0, 0)
		}
		in.Rs1 = p.baseRegister()
	case isa.BranchTarget, isa.JumpTarget, isa.Symbol:
		p.target(in)
	case isa.Rounding:
		in.Mode = p.rounding()
	case isa.FenceBefore:
		in.Imm = p.fenceSet() << 4
	case isa.FenceAfter:
		in.Imm |= p.fenceSet()
	case isa.CSRImmediate:
		in.Rs1 = isa.Reg(p.constant(operand.Range()))
	case isa.CSR:
		var named bool
		if in.Imm, named = isa.ParseCSR(p.word()); !named {
			p.position = start
			in.Imm = p.constant(operand.Range())
		}
	default:
		in.Imm = p.constant(operand.Range())
	}
}

func (p *parser) register(float bool) isa.Reg {
	start := p.mark()
	reg, ok := isa.ParseReg(p.word())
	if !ok || reg.IsFloat() != float {
		p.position = start
		if float {
			p.expected("a float register")
		}
		p.expected("an integer register")
	}
	return reg
}

func (p *parser) atBaseRegister() bool {
	ahead := p.cursor
	if !ahead.accept('(') {
		return false
	}
	_, isRegister := isa.ParseReg(ahead.word())
	return isRegister && ahead.accept(')')
}

func (p *parser) baseRegister() isa.Reg {
	p.expect('(')
	reg := p.register(false)
	p.expect(')')
	return reg
}

// atAddressPart reports whether %lo or its like comes next, perhaps in parentheses.
func (p *parser) atAddressPart() bool {
	ahead := p.cursor
	ahead.accept('(')
	return ahead.accept('%')
}

// immediate reads a constant, or a part of an address such as %lo(x).
func (p *parser) immediate(in *isa.Inst, operand isa.Operand) {
	start := p.mark()
	if !p.atAddressPart() {
		in.Imm = p.constant(operand.Range())
		return
	}
	if p.accept('(') {
		defer p.expect(')')
	}
	p.expect('%')
	name := strings.ToLower(p.word())
	for in.Part = isa.Hi; in.Part < isa.GOTPCRelHi && in.Part.String() != name; in.Part++ {
	}
	if in.Part.String() != name {
		p.failAt(start, "'%%%s' is not supported", name)
	} else if _, ok := relocationFor(in.Op, in.Part); !ok {
		p.failAt(start, "'%s' cannot take %%%s", in.Op, name)
	}
	p.symbolValue(in)
	if in.Sym != "" {
		return
	}
	switch upper, lower := isa.SplitImmediate(in.Imm); in.Part {
	case isa.Hi:
		in.Imm = upper >> 12 & 0xfffff
	case isa.Lo:
		in.Imm = lower
	default:
		p.failAt(start, "%%%s needs a symbol", name)
	}
	in.Part = isa.Whole
}

func (p *parser) symbolValue(in *isa.Inst) {
	start := p.mark()
	v := p.expression()
	if v.minus != "" {
		p.failAt(start, "this difference of symbols is not a constant yet")
	}
	in.Sym, in.Imm = v.symbol, v.number
}

func (p *parser) target(in *isa.Inst) {
	start := p.mark()
	p.symbolValue(in)
	if p.accept('@') && !strings.EqualFold(p.word(), "plt") {
		p.failAt(start, "expected @plt after this symbol")
	}
	if in.Sym == "" && in.Op != isa.LA && in.Op != isa.LLA {
		in.Sym = addressZero
	}
}

// addressZero is the symbol from which a number that is the target of a branch or call counts.
// As in GNU as, such a number is an address and no distance.
const addressZero = ".Laddress.0"

// address reads offset(base), or the symbol of a load or store macro and its scratch register.
func (p *parser) address(in *isa.Inst, operand isa.Operand) {
	start := p.mark()
	switch {
	case p.atBaseRegister():
	case p.atAddressPart() || in.Op == isa.JALR:
		p.immediate(in, operand)
	default:
		p.symbolValue(in)
		if in.Sym != "" && p.peek() != '(' {
			if in.Op.Operands()[0] != isa.Xd {
				p.expect(',')
				in.Rs1 = p.register(false)
			}
			return
		}
		low, high := operand.Range()
		p.inRange(value{symbol: in.Sym, number: in.Imm}, start, low, high)
	}
	in.Rs1 = p.baseRegister()
}

func (p *parser) rounding() isa.Mode {
	start := p.mark()
	word := p.word()
	for mode := isa.DefaultMode; mode <= isa.RMM; mode++ {
		if mode.String() == word {
			return mode
		}
	}
	p.position = start
	p.expected("a rounding mode (rne, rtz, rdn, rup, rmm or dyn)")
	return isa.DefaultMode
}

func (p *parser) fenceSet() (set int64) {
	start := p.mark()
	word := p.word()
	for i := range len(isa.FenceLetters) {
		if word != "" && word[0] == isa.FenceLetters[i] {
			set, word = set|8>>i, word[1:]
		}
	}
	if set == 0 || word != "" {
		p.position = start
		p.expected("some of the letters iorw")
	}
	return set
}
