package machine

import (
	"bytes"
	"regexp"
	"sync"
)

// pattern compiles an expression on first use, for most runs of the runner need none.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// signs are the starts of statements that only one family's assembler takes, in the form that statements gives them.
var signs = map[Machine]func() *regexp.Regexp{
	RISCV:   pattern(`^((li|la|lla|lui|mv|addiw?|[ls][wd]) (zero|ra|sp|fp|[astx]\d+),|jr ra$)`),
	AArch64: pattern(`^((stp|ldp|adrp|movz|movk|ldr|str) [wx](\d+|zr),|mov w\d+,)`),
	ARMv7:   pattern(`^((push|pop|vpush|vpop) ?\{|bx lr$|(mov[wts]?|ldr|str) (r\d|r1[0-2]|lr|pc),([#=:]|lr$|\[sp|\[fp))`),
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
	for statement := range statements(text) {
		// A macro can give any name a meaning, and a condition can hide any line.
		if bytes.HasPrefix(statement, []byte(".macro")) || bytes.HasPrefix(statement, []byte(".if")) || bytes.HasPrefix(statement, []byte(".include")) {
			return Unknown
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
	if found == RISCV {
		return width.machine()
	}
	return found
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
