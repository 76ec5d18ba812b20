package sema

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// asmTemplate translates GCC's notation into LLVM's.
func (c *checker) asmTemplate(s *syntax.Asm, operands []syntax.AsmOperand) string {
	rest := strings.ReplaceAll(s.Template.Value, "$", "$$")
	if s.Basic {
		return rest
	}
	var out strings.Builder
	for {
		plain, escape, found := strings.Cut(rest, "%")
		if out.WriteString(plain); !found {
			return out.String()
		}
		switch {
		case escape != "" && strings.Contains("%{|}", escape[:1]):
			out.WriteByte(escape[0])
			rest = escape[1:]
		case strings.HasPrefix(escape, "="):
			out.WriteString("${:uid}")
			rest = escape[1:]
		default:
			reference, length := operandReference(escape, operands)
			if length == 0 {
				c.log.Errorf(s.Template.Pos(), "%q names no operand (there are %d); write %%0, %%[name], %%z0 or %%i0, and %%%% for a percent sign", "%"+escape[:min(len(escape), 8)], len(operands))
				return ""
			}
			out.WriteString(reference)
			rest = escape[length:]
		}
	}
}

// operandReference translates what follows a '%', and returns how much it read: 0 if it is no operand.
func operandReference(text string, operands []syntax.AsmOperand) (string, int) {
	rest, modifier := text, ""
	if strings.HasPrefix(rest, "z") || strings.HasPrefix(rest, "i") {
		rest, modifier = rest[1:], ":"+rest[:1]
	}
	number := -1
	if after, named := strings.CutPrefix(rest, "["); named {
		if name, after, closed := strings.Cut(after, "]"); closed && name != "" {
			number, rest = operandNamed(operands, name), after
		}
	} else {
		after := strings.TrimLeft(rest, "0123456789")
		if n, err := strconv.Atoi(rest[:len(rest)-len(after)]); err == nil {
			number, rest = n, after
		}
	}
	switch length := len(text) - len(rest); {
	case number < 0 || number >= len(operands):
		return "", 0
	case modifier == "" && (rest == "" || !isSymbolByte(rest[0])):
		return "$" + strconv.Itoa(number), length
	default:
		return "${" + strconv.Itoa(number) + modifier + "}", length
	}
}

func isSymbolByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '.' || c == '$'
}

// SymbolsInAsm yields the bounds of each word of an Asm's template that may name
// a symbol: not a label, mnemonic, register, modifier, string or comment.
func SymbolsInAsm(template string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		inOperands := false
		skipTo := func(i int, closer string) int {
			before, _, _ := strings.Cut(template[i+1:], closer)
			return i + 1 + len(before)
		}
		for i := 0; i < len(template); {
			start := i
			for i < len(template) && isSymbolByte(template[i]) {
				i++
			}
			if i == start {
				switch template[i] {
				case '\n', ';':
					inOperands = false
				case '#':
					i = skipTo(i, "\n") - 1
				case '"':
					i = skipTo(i, `"`)
				case '{':
					i = skipTo(i, "}")
				}
				i++
				continue
			}
			if inOperands && template[start-1] != '%' && registerNumber(template[start:i]) == "" && !yield(start, i) {
				return
			}
			inOperands = inOperands || !strings.HasPrefix(template[i:], ":")
		}
	}
}

var (
	integerRegisters = [...]string{
		"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
		"a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
	}
	floatRegisters = [...]string{
		"ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
		"fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
	}
)

// registerNumber returns a register's name as LLVM writes it, such as "x10" for "a0", or "".
func registerNumber(name string) string {
	if name == "fp" {
		name = "s0"
	}
	if i := slices.Index(integerRegisters[:], name); i >= 0 {
		return "x" + strconv.Itoa(i)
	}
	if i := slices.Index(floatRegisters[:], name); i >= 0 {
		return "f" + strconv.Itoa(i)
	}
	if strings.HasPrefix(name, "x") || strings.HasPrefix(name, "f") {
		if i, err := strconv.ParseUint(name[1:], 10, 5); err == nil && strconv.Itoa(int(i)) == name[1:] {
			return name
		}
	}
	return ""
}
