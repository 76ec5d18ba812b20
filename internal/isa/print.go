package isa

import (
	"fmt"
	"strconv"
)

// String returns the instruction as GNU as reads it.
func (in Inst) String() string { return string(in.Append(nil)) }

// Append appends the text of the instruction, with a tab after the mnemonic.
// A target without a symbol is written relative to the instruction.
func (in Inst) Append(out []byte) []byte {
	out = append(out, in.Op.String()...)
	if in.Mode >= Release {
		out = append(append(out, '.'), in.Mode.String()...)
	}
	separator := "\t"
	for _, operand := range in.Op.Operands() {
		if operand == Rounding && in.Mode == DefaultMode {
			break
		}
		out = in.appendOperand(append(out, separator...), operand)
		separator = ", "
	}
	return out
}

func (in Inst) appendOperand(out []byte, operand Operand) []byte {
	if operand.IsRegister() {
		return append(out, in.Register(operand).String()...)
	}
	switch operand {
	case Rounding:
		return append(out, in.Mode.String()...)
	case CSRImmediate:
		return strconv.AppendInt(out, int64(in.Rs1), 10)
	case CSR:
		for _, csr := range csrs {
			if csr.number == in.Imm {
				return append(out, csr.name...)
			}
		}
	case FenceBefore:
		return appendFenceSet(out, in.Imm>>4)
	case FenceAfter:
		return appendFenceSet(out, in.Imm)
	case BranchTarget, JumpTarget:
		if in.Sym == "" {
			in.Sym = "."
		}
	case LoadAddress, StoreAddress, AtomicAddress:
		return in.appendAddress(out, operand)
	}
	return in.appendImmediate(out)
}

func (in Inst) appendAddress(out []byte, operand Operand) []byte {
	if operand != AtomicAddress {
		out = in.appendImmediate(out)
	}
	switch {
	case !in.accessesSymbol():
		return append(append(append(out, '('), in.Rs1.String()...), ')')
	case in.Op.Operands()[0] != Xd:
		return append(append(out, ", "...), in.Rs1.String()...)
	}
	return out
}

func (in Inst) appendImmediate(out []byte) []byte {
	if in.Part == Whole {
		return AppendValue(out, in.Sym, in.Imm)
	}
	out = append(append(append(out, '%'), in.Part.String()...), '(')
	return append(AppendValue(out, in.Sym, in.Imm), ')')
}

// FenceLetters names the bits of a fence's sets, from the highest.
const FenceLetters = "iorw"

func appendFenceSet(out []byte, set int64) []byte {
	for i := range len(FenceLetters) {
		if set&(8>>i) != 0 {
			out = append(out, FenceLetters[i])
		}
	}
	return out
}

// AppendValue appends symbol+offset; either may be absent.
func AppendValue(out []byte, symbol string, offset int64) []byte {
	if symbol != "" {
		out = AppendSymbol(out, symbol)
		if offset == 0 {
			return out
		}
		if offset > 0 {
			out = append(out, '+')
		}
	}
	return strconv.AppendInt(out, offset, 10)
}

// AppendSymbol appends a symbol's name, in quotes unless it is an identifier.
// The bytes that GNU as cannot take even in quotes become $ and their code.
func AppendSymbol(out []byte, name string) []byte {
	plain := name != "" && (name[0] < '0' || name[0] > '9')
	for i := 0; plain && i < len(name); i++ {
		plain = IsSymbolByte(name[i])
	}
	if plain {
		return append(out, name...)
	}
	out = append(out, '"')
	for i := range len(name) {
		if c := name[i]; c == '"' || c == '\\' || c < ' ' {
			out = fmt.Appendf(out, "$%02x", c)
		} else {
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// IsSymbolByte reports whether c may appear in an unquoted symbol.
func IsSymbolByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '$' || c >= 0x80
}

// csrs are the control and status registers that user programs can reach.
var csrs = [...]struct {
	name   string
	number int64
}{{"fflags", 1}, {"frm", 2}, {"fcsr", 3}, {"cycle", 0xc00}, {"time", 0xc01}, {"instret", 0xc02}}

// ParseCSR finds a control and status register by name.
func ParseCSR(name string) (int64, bool) {
	for _, csr := range csrs {
		if csr.name == name {
			return csr.number, true
		}
	}
	return 0, false
}
