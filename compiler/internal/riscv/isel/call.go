package isel

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// receiveParams copies the parameters out of their registers. Those on the stack are loaded where they are used.
func (s *selector) receiveParams(source *ir.Func) {
	passing := mir.Passing{Private: s.Private}
	for _, param := range source.Params {
		switch place, offset := passing.Next(classOf(param.Type), false); {
		case param.NumUses() == 0:
		case place == mir.Zero:
			s.stacked[param.ID] = offset
		default:
			s.regs[param.ID] = s.take(place)
		}
	}
	for _, param := range source.Params {
		if r := s.regs[param.ID]; r != mir.Zero {
			s.regs[param.ID] = s.adopt(param.Type, r)
		}
	}
}

// take copies a physical register to a virtual one.
func (s *selector) take(place mir.Reg) mir.Reg {
	return s.define(s.f.ClassOf(place), mir.Copy(mir.Zero, place))
}

// adopt gives the usual form to a t that other code has put in r. That code may
// have zero-extended a narrow integer, or held a float in an integer register.
func (s *selector) adopt(t ir.Type, r mir.Reg) mir.Reg {
	if t.IsFloat() && s.f.ClassOf(r) == mir.Int {
		return s.floatFromBits(t, r)
	}
	return s.narrow(t, r)
}

// pass copies value to the physical register place, for the instruction that has these effects.
func (s *selector) pass(place, value mir.Reg, effects *mir.Effects) {
	s.emit(mir.Copy(place, value))
	effects.Reads |= place.Set()
}

// argumentPlaces returns the register of each argument of a call, or Zero for the
// stack, and the bytes of stack that they take.
func argumentPlaces(call *ir.Value, callee mir.Callee) ([]mir.Reg, int64) {
	passing := mir.Passing{Private: callee.Private}
	places := make([]mir.Reg, len(call.Args))
	for i, arg := range call.Args {
		places[i], _ = passing.Next(classOf(arg.Type), call.Flags&ir.Variadic != 0 && int64(i) >= call.Aux)
	}
	return places, passing.StackBytes
}

// passArguments puts the arguments in their places. The copies to registers come
// last, so that those registers are tied up as briefly as can be.
func (s *selector) passArguments(call *ir.Value, places []mir.Reg, effects *mir.Effects) {
	values := make([]mir.Reg, len(places))
	stack := pointer{base: mir.SP}
	for i, arg := range call.Args {
		switch {
		case places[i] == mir.Zero && arg.Type.IsFloat():
			s.storeValue(arg, stack, 0)
			stack.offset += 8
		case places[i] == mir.Zero:
			s.store(ir.I64, s.reg(arg), stack, 0)
			stack.offset += 8
		case s.f.ClassOf(places[i]) == mir.Int:
			values[i] = s.bits(arg)
		default:
			values[i] = s.reg(arg)
		}
	}
	for i, place := range places {
		if place != mir.Zero {
			s.pass(place, values[i], effects)
		}
	}
}

func (s *selector) call(v *ir.Value) mir.Reg {
	callee := s.Callee(v.Sym)
	places, stackBytes := argumentPlaces(v, callee)
	s.f.Frame.Outgoing = max(s.f.Frame.Outgoing, stackBytes)
	effects := &mir.Effects{Clobbers: callee.Clobbers | mir.RA.Set()}
	s.passArguments(v, places, effects)
	s.emit(mir.Inst{Op: isa.CALL, Sym: v.Sym, Effects: effects})
	if v.NumUses() == 0 {
		return mir.Zero
	}
	result := mir.ResultReg(classOf(v.Type))
	effects.Results = result.Set()
	effects.Clobbers |= effects.Results
	return s.adopt(v.Type, s.take(result))
}

// tailCall selects the call v and the return after it as one jump, if it can: the
// callee must need nothing of this frame, and keep what this function's callers expect kept.
func (s *selector) tailCall(v *ir.Value) bool {
	ret := v.Next()
	if !s.Optimize || ret.Op != ir.OpReturn || len(ret.Args) > 0 && ret.Args[0] != v || s.f.Frame.Locals > 0 {
		return false
	}
	callee := s.Callee(v.Sym)
	clobbers := callee.Clobbers&^mir.RA.Set() | mir.Reg(isa.T1).Set()
	places, stackBytes := argumentPlaces(v, callee)
	if stackBytes > 0 || clobbers&s.Preserved != 0 {
		return false
	}
	effects := &mir.Effects{Clobbers: clobbers}
	s.passArguments(v, places, effects)
	s.emit(mir.Inst{Op: isa.TAIL, Sym: v.Sym, Effects: effects})
	return true
}

func (s *selector) ret(v *ir.Value) {
	effects := &mir.Effects{}
	for _, result := range v.Args {
		s.pass(mir.ResultReg(classOf(result.Type)), s.reg(result), effects)
	}
	s.emit(mir.Inst{Op: isa.RET, Effects: effects})
}
