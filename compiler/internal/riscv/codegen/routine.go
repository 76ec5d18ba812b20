package codegen

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// Block operations call local routines, never the C library: a program may have a
// memset of its own, and these overwrite few registers and are unrolled further.
// They take the destination, the source or a byte repeated eight times, and the length.
const (
	routinePrefix    = "__sysy."
	accessesPerChunk = 64
	maxRoutineStmts  = 15 * accessesPerChunk // three sweeps, each of two chunks of loads and stores

	destination = isa.A0
	origin      = isa.A1
	length      = isa.A2
	datum       = isa.A3
	limit       = isa.A4

	routineClobbers mir.RegSet = 1<<destination | 1<<origin | 1<<length | 1<<datum | 1<<limit
)

// routineName names the routine for addresses and lengths that are multiples of unit.
func routineName(op ir.Op, unit int64) string {
	return routinePrefix + op.String() + strconv.FormatInt(unit, 10)
}

func isRoutine(name string) bool { return strings.HasPrefix(name, routinePrefix+"mem") }

// routines returns the code of the routines that the functions call.
func (p *program) routines() (code [][]asm.Stmt) {
	var called []string
	for _, fn := range p.order {
		called = append(called, fn.code.routines...)
	}
	for _, op := range [...]ir.Op{ir.OpMemset, ir.OpMemcpy, ir.OpMemmove} {
		for _, unit := range [...]int64{1, 4} {
			if name := routineName(op, unit); slices.Contains(called, name) {
				r := routine{name: name, op: op, unit: unit, out: make([]asm.Stmt, 0, maxRoutineStmts)}
				code = append(code, r.build(p.Debug))
			}
		}
	}
	return code
}

type routine struct {
	name   string
	op     ir.Op
	unit   int64
	labels int
	out    []asm.Stmt
}

func (r *routine) add(insts ...isa.Inst) {
	for _, in := range insts {
		r.out = append(r.out, asm.Instruction(in))
	}
}

func (r *routine) newLabel() string {
	r.labels++
	return ".L" + r.name + "." + strconv.Itoa(r.labels)
}

func (r *routine) place(label string) { r.out = append(r.out, asm.Label(label)) }

func (r *routine) build(debug bool) []asm.Stmt {
	r.out = append(r.out, asm.Align(2), asm.Function(r.name), asm.Label(r.name))
	if debug {
		r.out = append(r.out, asm.FrameStart())
	}
	if r.op == ir.OpMemmove {
		r.backwardIfOverlapping()
	}
	narrow := r.newLabel()
	if r.op != ir.OpMemset {
		r.add(isa.Inst{Op: isa.XOR, Rd: datum, Rs1: destination, Rs2: origin}, isa.Inst{Op: isa.ANDI, Rd: datum, Rs1: datum, Imm: 7},
			isa.Inst{Op: isa.BNEZ, Rs1: datum, Sym: narrow})
	}
	r.alignDestination()
	r.sweep(8, 1)
	if r.op != ir.OpMemset {
		r.place(narrow)
		r.sweep(r.unit, 1)
	}
	if debug {
		r.out = append(r.out, asm.FrameEnd())
	}
	return append(r.out, asm.End(r.name))
}

// backwardIfOverlapping does the whole move from the end, if the destination starts inside the source.
func (r *routine) backwardIfOverlapping() {
	forward := r.newLabel()
	r.add(isa.Inst{Op: isa.SUB, Rd: datum, Rs1: destination, Rs2: origin}, isa.Inst{Op: isa.BGEU, Rs1: datum, Rs2: length, Sym: forward},
		isa.Inst{Op: isa.ADD, Rd: destination, Rs1: destination, Rs2: length}, isa.Inst{Op: isa.ADD, Rd: origin, Rs1: origin, Rs2: length})
	r.sweep(r.unit, -1)
	r.place(forward)
}

// alignDestination handles single units until the destination is a multiple of 8.
func (r *routine) alignDestination() {
	again, aligned := r.newLabel(), r.newLabel()
	r.place(again)
	r.add(isa.Inst{Op: isa.ANDI, Rd: datum, Rs1: destination, Imm: 7}, isa.Inst{Op: isa.BEQZ, Rs1: datum, Sym: aligned},
		isa.Inst{Op: isa.BEQZ, Rs1: length, Sym: aligned})
	r.transfer(r.unit, r.unit, 1)
	r.add(isa.Inst{Op: isa.ADDI, Rd: length, Rs1: length, Imm: -r.unit}, isa.Inst{Op: isa.J, Sym: again})
	r.place(aligned)
}

// sweep handles all that is left, with accesses of at most width bytes, and returns.
// A loop takes whole chunks, and then each bit of the length has its piece.
func (r *routine) sweep(width, direction int64) {
	chunk := width * accessesPerChunk
	again, rest := r.newLabel(), r.newLabel()
	advance := isa.ADD
	if direction < 0 {
		advance = isa.SUB
	}
	r.add(isa.Inst{Op: isa.ANDI, Rd: limit, Rs1: length, Imm: -chunk}, isa.Inst{Op: isa.BEQZ, Rs1: limit, Sym: rest},
		isa.Inst{Op: advance, Rd: limit, Rs1: destination, Rs2: limit})
	r.place(again)
	r.transfer(chunk, width, direction)
	r.add(isa.Inst{Op: isa.BNE, Rs1: destination, Rs2: limit, Sym: again})
	r.place(rest)
	for piece := chunk / 2; piece >= r.unit; piece /= 2 {
		skip := r.newLabel()
		r.add(isa.Inst{Op: isa.ANDI, Rd: limit, Rs1: length, Imm: piece}, isa.Inst{Op: isa.BEQZ, Rs1: limit, Sym: skip})
		r.transfer(piece, min(width, piece), direction)
		r.place(skip)
	}
	r.add(isa.Inst{Op: isa.RET})
}

// transfer handles the next bytes, and moves the pointers past them.
func (r *routine) transfer(bytes, width, direction int64) {
	size := bits.TrailingZeros64(uint64(width))
	load, store := [...]isa.Op{isa.LB, isa.LH, isa.LW, isa.LD}[size], [...]isa.Op{isa.SB, isa.SH, isa.SW, isa.SD}[size]
	for done := int64(0); done < bytes; done += width {
		offset, value := done, origin
		if direction < 0 {
			offset = -done - width
		}
		if r.op != ir.OpMemset {
			value = datum
			r.add(isa.Inst{Op: load, Rd: datum, Rs1: origin, Imm: offset})
		}
		r.add(isa.Inst{Op: store, Rs1: destination, Rs2: value, Imm: offset})
	}
	r.add(isa.Inst{Op: isa.ADDI, Rd: destination, Rs1: destination, Imm: bytes * direction})
	if r.op != ir.OpMemset {
		r.add(isa.Inst{Op: isa.ADDI, Rd: origin, Rs1: origin, Imm: bytes * direction})
	}
}
