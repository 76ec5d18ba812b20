package machine

import (
	"math"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/softfloat"
)

// box fills the upper half of a register that holds a single. Without it the register reads as a NaN.
const box = 0xffffffff << 32

const dynamicRounding = 7

func unbox(register uint64) uint32 {
	if register < box {
		return 0x7fc00000
	}
	return uint32(register)
}

func single(register uint64) float32 { return math.Float32frombits(unbox(register)) }
func boxed(x float32) uint64         { return box | uint64(math.Float32bits(x)) }

func (in *Inst) roundingField() softfloat.Rounding { return softfloat.Rounding(in.Word >> 12 & 7) }

// hostRoundsAlike reports whether the host's result can stand for softfloat's. It can if the rounding is the
// host's, and the only flag that it could raise, Inexact, is up already. That takes a result well within the normal range.
func (m *Machine) hostRoundsAlike(in *Inst, result float32) bool {
	const exponentField = 0xff << 23
	return m.flags&softfloat.Inexact != 0 && m.rounding == softfloat.NearestEven && in.Word>>12&7 == dynamicRounding &&
		math.Float32bits(result)&exponentField-2<<23 < 253<<23
}

// float runs an instruction of F or D, but for loads and stores.
func (m *Machine) float(in *Inst, trace *Trace) {
	x := &m.registers
	op, u, a, b, c := in.Op, softfloat.Unit{Format: softfloat.Double}, x[in.Rs1], x[in.Rs2], x[in.Rs3]
	switch {
	case op == isa.FCVTSD:
		u.Format = softfloat.Single
	case op == isa.FCVTDS:
		a = uint64(unbox(a))
	case op >= isa.FLD: // The table lists the operations of D after those of F, in the same order.
		op -= isa.FLD - isa.FLW
	default:
		u.Format, a, b, c = softfloat.Single, uint64(unbox(a)), uint64(unbox(b)), uint64(unbox(c))
	}
	// An instruction without a rounding mode has a small number in that field.
	if u.Rounding = in.roundingField(); u.Rounding == dynamicRounding {
		u.Rounding = m.rounding
	}
	if u.Rounding > softfloat.NearestAway {
		m.kill(sigIll, "there is no rounding mode %d", u.Rounding)
		return
	}
	if op == isa.FDIVS || op == isa.FSQRTS {
		trace.Divisions = append(trace.Divisions, Division{Trivial: !u.IsRegular(a) || op == isa.FDIVS && !u.IsRegular(b)})
	}
	result := operate(&u, op, a, b, c, x[in.Rs1])
	if in.Rd >= isa.FT0 && in.Rd != Discard && u.Format == softfloat.Single {
		result |= box
	}
	x[in.Rd], m.flags = result, m.flags|u.Flags
}

// operate does in u's format what op does to singles. raw is the first source register as it is.
func operate(u *softfloat.Unit, op isa.Op, a, b, c, raw uint64) uint64 {
	sign := u.Sign()
	switch op {
	case isa.FMADDS:
		return u.MultiplyAdd(a, b, c)
	case isa.FMSUBS:
		return u.MultiplyAdd(a, b, c^sign)
	case isa.FNMSUBS:
		return u.MultiplyAdd(a^sign, b, c)
	case isa.FNMADDS:
		return u.MultiplyAdd(a^sign, b, c^sign)
	case isa.FADDS:
		return u.Add(a, b)
	case isa.FSUBS:
		return u.Add(a, b^sign)
	case isa.FMULS:
		return u.Multiply(a, b)
	case isa.FDIVS:
		return u.Divide(a, b)
	case isa.FSQRTS:
		return u.SquareRoot(a)
	case isa.FSGNJS:
		return a&^sign | b&sign
	case isa.FSGNJNS:
		return a&^sign | ^b&sign
	case isa.FSGNJXS:
		return a ^ b&sign
	case isa.FMINS, isa.FMAXS:
		return u.Extreme(a, b, op == isa.FMAXS)
	case isa.FLES:
		return fromBool(u.LessOrEqual(a, b))
	case isa.FLTS:
		return fromBool(u.Less(a, b))
	case isa.FEQS:
		return fromBool(u.Equal(a, b))
	case isa.FCLASSS:
		return u.Class(a)
	case isa.FCVTWS, isa.FCVTWUS:
		return signExtend(uint32(u.ToInteger(a, 32, op == isa.FCVTWS)))
	case isa.FCVTLS, isa.FCVTLUS:
		return u.ToInteger(a, 64, op == isa.FCVTLS)
	case isa.FCVTSW:
		return u.FromInteger(signExtend(uint32(raw)), true)
	case isa.FCVTSWU:
		return u.FromInteger(uint64(uint32(raw)), false)
	case isa.FCVTSL, isa.FCVTSLU:
		return u.FromInteger(raw, op == isa.FCVTSL)
	case isa.FCVTSD:
		return u.Convert(a, softfloat.Double)
	case isa.FCVTDS:
		return u.Convert(a, softfloat.Single)
	case isa.FMVXW:
		if u.Format == softfloat.Single {
			return signExtend(uint32(raw))
		}
		return raw
	case isa.FMVWX:
		return raw
	}
	panic("machine: the table has " + op.String() + ", and the interpreter does not")
}
