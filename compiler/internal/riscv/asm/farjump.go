package asm

import (
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

const (
	jumpReach = 1 << 20
	// extendedJumpBytes bounds a branch after ExtendJumps, with its share of a landing pad.
	extendedJumpBytes = 36
)

// ExtendJumps is JumpExtender.Extend for a function that is alone in its unit.
func ExtendJumps(function []Stmt) []Stmt { return new(JumpExtender).Extend(function) }

// JumpExtender extends the jumps of a unit's functions. To measure inline assembly it has to
// expand macros and repeats, which share one limit across the unit, as they do in Assemble.
type JumpExtender struct {
	expanded expansion
	offsets  []int64 // scratch space
}

// Extend rewrites the branches and jumps of one function that may span more
// than the 1 MiB that jal reaches, which GNU as cannot relax. It needs no free
// register: ra is parked on the stack and recovered by a pad before the target.
// A function of ordinary size is returned as it is.
func (e *JumpExtender) Extend(function []Stmt) []Stmt {
	offsets := slices.Grow(e.offsets[:0], len(function)+1)[:len(function)+1]
	e.offsets = offsets
	for i := range function {
		offsets[i+1] = offsets[i] + e.sizeBound(&function[i])
	}
	if offsets[len(function)] < jumpReach {
		return function
	}
	labels := map[string]int64{}
	for i, stmt := range function {
		if stmt.Kind == KindLabel {
			labels[stmt.Name] = offsets[i]
		}
	}
	isFar, padded, far := make([]bool, len(function)), map[string]bool{}, 0
	for i := range function {
		if jump := &function[i]; isLocalJump(jump) && jump.Imm == 0 {
			if target, local := labels[jump.Sym]; local && max(target-offsets[i], offsets[i]-target) >= jumpReach-extendedJumpBytes {
				isFar[i], padded[jump.Sym] = true, true
				far++
			}
		}
	}
	if far == 0 {
		return function
	}
	out := make([]Stmt, 0, len(function)+4*far+4*len(padded))
	for i, stmt := range function {
		switch {
		case isFar[i]:
			out = appendFarJump(out, stmt.Inst, i)
		case stmt.Kind == KindLabel && padded[stmt.Name]:
			out = append(out, Instruction(isa.Inst{Op: isa.J, Sym: stmt.Name}), Label(padLabel(stmt.Name)),
				Instruction(isa.Inst{Op: isa.LD, Rd: isa.RA, Rs1: isa.SP}), adjustStack(16), stmt)
		default:
			out = append(out, stmt)
		}
	}
	return out
}

func padLabel(target string) string { return ".Lfar." + target }

func adjustStack(bytes int64) Stmt {
	return Instruction(isa.Inst{Op: isa.ADDI, Rd: isa.SP, Rs1: isa.SP, Imm: bytes})
}

func appendFarJump(out []Stmt, jump isa.Inst, index int) []Stmt {
	pad := padLabel(jump.Sym)
	skip := pad + ".skip" + strconv.Itoa(index)
	if jump.Op != isa.J {
		out = append(out, Instruction(isa.Inst{Op: jump.Op.Inverse(), Rs1: jump.Rs1, Rs2: jump.Rs2, Sym: skip}))
	}
	return append(out, adjustStack(-16), Instruction(isa.Inst{Op: isa.SD, Rs2: isa.RA, Rs1: isa.SP}),
		Instruction(isa.Inst{Op: isa.JUMP, Rs1: isa.RA, Sym: pad}), Label(skip))
}

func isLocalJump(stmt *Stmt) bool {
	return stmt.Kind == KindInstruction && (stmt.Op == isa.J || stmt.Op.Class() == isa.ClassBranch)
}

// sizeBound returns the most bytes that stmt can take.
func (e *JumpExtender) sizeBound(stmt *Stmt) int64 {
	switch stmt.Kind {
	case KindInstruction:
		switch {
		case isLocalJump(stmt):
			return extendedJumpBytes
		case stmt.Op == isa.LI:
			var buffer [8]isa.Inst
			return 4 * int64(len(isa.ExpandLI(buffer[:0], stmt.Rd, stmt.Imm)))
		case stmt.IsMacro():
			return 8
		}
		return 4
	case KindAlign:
		return stmt.Imm
	case KindInline:
		return e.inlineSizeBound(stmt)
	}
	return stmt.dataSize()
}

// inlineSizeBound parses the text alone. If it depends on other asm statements,
// or is wrong, which Assemble will report, its length serves as an estimate.
func (e *JumpExtender) inlineSizeBound(stmt *Stmt) (size int64) {
	unit, err := parseSharing(stmt.Name, stmt.Sym, Options{Arch: ^isa.Arch(0)}, &e.expanded)
	if err != nil {
		return extendedJumpBytes * int64(len(stmt.Sym))
	}
	for i := range unit.Stmts {
		size += e.sizeBound(&unit.Stmts[i])
	}
	return size
}
