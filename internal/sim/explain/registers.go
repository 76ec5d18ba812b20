package explain

import (
	"math/bits"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// A registerSet has a bit for each register, and none for machine.Discard.
type registerSet uint64

func bit(r isa.Reg) registerSet { return 1 << r }

// The roles of the registers under LP64D. The float registers have them at the same numbers.
const (
	calleeSaved   = registerSet(1<<isa.S0|1<<isa.S1|(1<<(isa.S11+1)-1<<isa.S2)) * (1 + 1<<isa.FT0)
	arguments     = registerSet(1<<(isa.A7+1)-1<<isa.A0) * (1 + 1<<isa.FT0)
	secondResults = registerSet(1<<isa.A1 | 1<<isa.FA1)
)

// An origin says where a register's value came from.
type origin struct {
	writer uint64
	// If writer loaded the register's saved copy after a store had overwritten it, these are the two stores.
	saver, overwriter uint64
}

// A loss is a call's change to a register. That is no fault until the caller's side uses the register.
type loss struct {
	register      isa.Reg
	doubtful      bool // the change may be meant, as a result or a global variable in a private convention
	site, callee  uint64
	before, after uint64
	origin        origin
	copiedAt      uint64 // the first move or spill of the changed value, or 0
}

// An earlierState is that of a register before a frame first wrote it.
type earlierState struct {
	register     isa.Reg
	readByCallee bool
	wasStale     bool
	value        uint64
	origin       origin
	loss         loss
}

// registers follows the values in the registers.
type registers struct {
	origins [machine.Discard + 1]origin
	// read holds those that were read since they were written, and since the top frame began.
	read registerSet
	// loaded holds those that were last written by a load from the stack.
	loaded registerSet
	// Each stale register has an entry in losses.
	stale  registerSet
	losses [machine.Discard + 1]loss
	log    []earlierState
}

func (r *registers) set(register isa.Reg, pc uint64) {
	r.origins[register] = origin{writer: pc}
	r.read &^= bit(register)
	r.loaded &^= bit(register)
	r.stale &^= bit(register)
}

func (r *registers) makeStale(register isa.Reg, l *loss) {
	r.stale |= bit(register)
	r.losses[register] = *l
}

func (r *registers) copyLoss(from isa.Reg, pc uint64) *loss {
	l := r.losses[from]
	if l.copiedAt == 0 {
		l.copiedAt = pc
	}
	return &l
}

// remember logs a register that the top frame is about to write for the first time.
func (r *replay) remember(register isa.Reg, top *frame) {
	top.written |= bit(register)
	r.log = append(r.log, earlierState{
		register: register, readByCallee: r.read&bit(register) != 0, wasStale: r.stale&bit(register) != 0,
		value: r.Register(register), origin: r.origins[register], loss: r.losses[register],
	})
}

// judge makes a register stale if a call that returns has changed it, and reports whether it is as the call found it.
func (r *replay) judge(earlier *earlierState, callee, caller *frame) (restored bool) {
	register, it := earlier.register, bit(earlier.register)
	switch value := r.Register(register); {
	case callee.results&it != 0:
	case value == earlier.value:
		r.set(register, 0)
		if r.origins[register] = earlier.origin; earlier.wasStale {
			r.makeStale(register, &earlier.loss)
		}
		return true
	case caller.inRuntime || register == isa.RA:
		r.stale &^= it
	default:
		// A scratch register is written to be read. One that is written last and left unread may be a result,
		// unless the caller had not yet read its own value. One that is read first may be a global variable.
		isResult := (r.read|r.loaded)&it == 0 && (earlier.readByCallee || (callee.readBefore|secondResults)&it != 0)
		isGlobal := earlier.readByCallee && arguments&it == 0
		r.makeStale(register, &loss{
			register: register, doubtful: (isResult || isGlobal) && !callee.inRuntime && r.origins[register].overwriter == 0,
			site: callee.site, callee: callee.entry, before: earlier.value, after: value, origin: r.origins[register],
		})
	}
	return false
}

// useStale blames an instruction that computes with stale registers.
func (r *replay) useStale(used registerSet, pc uint64) {
	for r.stale &^= used; used != 0; used &= used - 1 {
		l := r.copyLoss(isa.Reg(bits.TrailingZeros64(uint64(used))), pc)
		r.blame(cause{
			kind: staleRegister, register: l.register, at: l.copiedAt, frame: frame{site: l.site, entry: l.callee},
			before: l.before, after: l.after, origin: l.origin, doubtful: l.doubtful,
		})
	}
}
