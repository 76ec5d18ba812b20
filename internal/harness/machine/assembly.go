package machine

import (
	"bytes"
	"regexp"
	"slices"
	"sync"
)

// pattern compiles an expression on first use, for most runs of the runner need none.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// signs are the starts of statements that only one family's assembler takes, in the form that statements gives them.
var signs = map[Machine]func() *regexp.Regexp{
	RISCV:   pattern(`^((li|la|lla|lui|mv|addiw?|[ls][wd]) (zero|ra|sp|fp|[astx]\d+),|jr ra$)`),
	AArch64: pattern(`^((stp|ldp|adrp|movz|movk|ldr|str) [wx](\d+|zr),|(stp|ldp) fp,|mov [wx]\d+,)`),
	ARMv7:   pattern(`^((push|pop|vpush|vpop) ?\{|(stm|ldm)\w* sp!|bx lr$|(mov[wts]?|ldr|str) (r\d|r1[0-2]|pc),([#=:]|lr$|\[sp|\[fp))`), // AArch64 has an lr too.
	MIPS:    pattern(`^(li|la|lui|lw|sw|move|addi?u?|jr) \$\w`),
	X86:     pattern(`^((mov|push|pop|xor|lea|sub)[lq]? (\S*,)?%[re]\w\w$|(mov|push|pop|xor) [re]([abcd]x|bp)(,|$))`),
}

// The signs of RISC-V's width.
var (
	statedWidth = pattern(`^\.attribute (arch|5),"rv(32|64)`)
	savesRA     = pattern(`^(c\.)?s([wd])(sp)? (ra|x1),`)
	only64      = pattern(`^(c\.)?(ld|sd|ldsp|sdsp|lwu|sext\.w|(addi?|sub|neg|mul|divu?|remu?|s[lr]li?|srai?)w) `)
)

// Only this many statements count, so that a huge program takes no longer. Each function shows its machine.
const statementLimit = 20000

// ofAssembly returns the one family that the text has signs of.
func ofAssembly(text []byte) Machine {
	found, count := Unknown, 0
	var width riscvWidth
	var blocks blocks
	for statement := range statements(text) {
		// Either can give any name a meaning.
		if bytes.HasPrefix(statement, []byte(".include")) || bytes.Contains(statement, []byte(" .req")) {
			return Unknown
		}
		if blocks.hides(statement) {
			continue
		}
		if statement[0] != '.' {
			count++
		} else if !bytes.HasPrefix(statement, []byte(".attribute")) {
			continue
		}
		width.note(statement)
		if count > statementLimit {
			continue
		}
		for family, sign := range signs {
			if family != found && sign().Match(statement) {
				if found != Unknown {
					return Unknown
				}
				found = family
			}
		}
	}
	if found == RISCV && !blocks.isUsed { // What is hidden may save ra.
		return width.machine()
	}
	return found
}

// blocks follows macros and conditions, whose statements may never be assembled.
type blocks struct {
	isUsed bool
	depth  int
	macros [][]byte // Each name, run together with its parameters.
}

// hides reports whether a statement is within a block, or may be the call of a macro.
func (b *blocks) hides(statement []byte) bool {
	mnemonic, operands, _ := bytes.Cut(statement, []byte(" "))
	switch {
	case string(mnemonic) == ".macro":
		b.macros = append(b.macros, bytes.Clone(operands))
		fallthrough
	case bytes.HasPrefix(mnemonic, []byte(".if")):
		b.isUsed = true
		b.depth++
	case string(mnemonic) == ".endm" || string(mnemonic) == ".endif":
		b.depth--
	}
	return b.depth > 0 || slices.ContainsFunc(b.macros, func(macro []byte) bool { return bytes.HasPrefix(macro, mnemonic) })
}

// riscvWidth gathers what tells RV32 from RV64. RV32 seldom says what it is, but it saves ra with sw.
type riscvWidth struct {
	states32, states64, saves32, saves64, uses64 bool
}

func (w *riscvWidth) note(statement []byte) {
	if w.saves64 {
		return
	}
	if match := statedWidth().FindSubmatch(statement); match != nil {
		w.states32, w.states64 = match[2][0] == '3', match[2][0] == '6'
	}
	if match := savesRA().FindSubmatch(statement); match != nil {
		w.saves32, w.saves64 = w.saves32 || match[2][0] == 'w', match[2][0] == 'd'
	}
	w.uses64 = w.uses64 || only64().Match(statement)
}

func (w *riscvWidth) machine() Machine {
	is32, is64 := w.states32 || w.saves32, w.states64 || w.uses64
	switch {
	case w.saves64 || is64 && !is32: // RV64 may keep an int in ra, once it has saved it.
		return RISCV64
	case is32 && !is64:
		return RISCV32
	}
	return RISCV
}
