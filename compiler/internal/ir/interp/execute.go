package interp

import (
	"encoding/binary"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// frame is one active call. Frames are on the heap, so recursion is bounded by Limits alone.
type frame struct {
	function  *function
	base      int // of its registers
	slotCount int // the slots that were live before it
	resume    int // where it goes on when its callee returns
}

const frameOverhead = 32

func (fn *function) frameSize() int64 { return frameOverhead + 8*int64(len(fn.registers)) }

// push starts a call, and returns its registers. Those of other frames may move.
func (m *machine) push(fn *function) []int64 {
	if fn.code == nil {
		m.translate(fn)
	}
	m.reserve(fn.frameSize())
	m.spend(8 * int64(len(fn.registers)) / bytesPerStep / 4)
	base := 0
	if len(m.frames) > 0 {
		caller := &m.frames[len(m.frames)-1]
		base = caller.base + len(caller.function.registers)
	}
	m.frames = append(m.frames, frame{function: fn, base: base, slotCount: len(m.slots)})
	m.registers = append(m.registers[:base], fn.registers...)
	return m.registers[base:]
}

// pop ends a call.
func (m *machine) pop() {
	top := &m.frames[len(m.frames)-1]
	m.freeSlots(top.slotCount)
	m.bytesLeft += top.function.frameSize()
	m.frames = m.frames[:len(m.frames)-1]
}

func bit(holds bool) int64 {
	if holds {
		return 1
	}
	return 0
}

// execute runs the one frame that there is, and returns its result.
func (m *machine) execute() int64 {
	top := &m.frames[0]
	code, r := top.function.code, m.registers
	// Steps are counted at the end of each straight run, which began at start.
	for pc, start := 0, 0; ; {
		in := &code[pc]
		pc++
		switch in.code {
		case opMove:
			r[in.result] = r[in.x]
		case opAdd32:
			r[in.result] = int64(int32(r[in.x] + r[in.y]))
		case opSub32:
			r[in.result] = int64(int32(r[in.x] - r[in.y]))
		case opMul32:
			r[in.result] = int64(int32(r[in.x] * r[in.y]))
		case opIndex:
			r[in.result] = r[in.x] + r[in.y]*in.aux
		case opLess:
			r[in.result] = bit(r[in.x] < r[in.y]) ^ in.aux
		case opEqual:
			r[in.result] = bit(r[in.x] == r[in.y]) ^ in.aux
		case opLoad32:
			r[in.result] = int64(int32(binary.LittleEndian.Uint32(m.access(r[in.x], 4, 4, false))))
		case opStore32:
			binary.LittleEndian.PutUint32(m.access(r[in.x], 4, 4, true), uint32(r[in.y]))
		case opSelect:
			if r[in.x] != 0 {
				r[in.result] = r[in.y]
			} else {
				r[in.result] = r[in.z]
			}
		case opJump, opBranch:
			m.spend(int64(pc - start))
			if pc = int(in.y); in.code == opBranch && r[in.x] == 0 {
				pc = int(in.z)
			}
			start = pc
		case opCall:
			site := &top.function.calls[in.aux]
			if !site.callee.source.HasBody() {
				r[in.result] = in.typ.Wrap(m.library(site, r))
				continue
			}
			m.spend(int64(pc - start))
			top.resume = pc
			calleeRegisters := m.push(site.callee)
			for i, arg := range site.args {
				calleeRegisters[i] = r[arg]
			}
			top = &m.frames[len(m.frames)-1]
			code, r, pc, start = site.callee.code, calleeRegisters, 0, 0
		case opReturn:
			m.spend(int64(pc - start))
			result := r[in.x]
			if m.pop(); len(m.frames) == 0 {
				return result
			}
			top = &m.frames[len(m.frames)-1]
			code, r, pc, start = top.function.code, m.registers[top.base:], top.resume, top.resume
			r[code[pc-1].result] = result
		case opCheckBelow:
			if uint64(r[in.x]) >= uint64(in.aux) {
				fail(ErrUndefined, "%d is outside its extent of %d", r[in.x], in.aux)
			}
		case opArithmetic:
			result, ok := ir.EvalArithmetic(in.op, in.typ, r[in.x], r[in.y])
			if !ok {
				fail(ErrUndefined, "division by zero")
			}
			r[in.result] = result
		default:
			r[in.result] = m.other(in, r[in.x], r[in.y], r[in.z])
		}
	}
}

func (m *machine) other(in *instruction, x, y, z int64) int64 {
	switch op := in.op; {
	case op.IsCast():
		return ir.EvalCast(op, in.from, in.typ, x)
	case op == ir.OpICmp:
		return bit(ir.Pred(in.aux).Holds(in.from, x, y))
	case op == ir.OpFCmp:
		return bit(ir.FloatPred(in.aux).Holds(ir.FloatFromBits(in.from, x), ir.FloatFromBits(in.from, y)))
	case op == ir.OpAlloca:
		return m.newSlot(in.aux)
	case op == ir.OpLoad:
		return m.load(in.typ, x)
	case op == ir.OpStore:
		m.store(in.typ, x, y)
	case slices.Contains([]ir.Op{ir.OpMemset, ir.OpMemcpy, ir.OpMemmove}, op):
		m.transfer(op, x, y, z, max(in.aux, 1))
	case op == ir.OpUnreachable:
		fail(ErrUndefined, "unreachable code is reached")
	default:
		fail(ErrUnsupported, "inline assembly, or an operation that only the target can do")
	}
	return 0
}
