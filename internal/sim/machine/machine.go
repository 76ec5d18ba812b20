// Package machine interprets a static RV64GC program, with Zba and Zbb, as Linux would run it.
// It knows nothing of time: it leaves a trace of what ran, from which a model can work that out.
// Nothing of the host reaches the program but its input, so each run is the same.
package machine

import (
	"fmt"
	"io"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/softfloat"
)

// World is all that a program sees outside itself.
type World struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Interactive lets a read return less than was asked for, as a terminal needs.
	// Otherwise the way that a pipe splits the input would change the run.
	Interactive bool
	// Clock returns the cycles and the nanoseconds since the start.
	Clock func() (cycles, nanoseconds uint64)
}

// Machine is one running program.
type Machine struct {
	// registers is indexed by isa.Reg, and is long enough to need no bounds check.
	registers [256]uint64
	pc        uint64
	flags     softfloat.Flags
	rounding  softfloat.Rounding
	reserved  uint64 // the address of the last lr, or 0

	memory memory
	code
	process
	world World

	// Instructions counts those of the blocks that ran to their end.
	Instructions uint64
	// End says how the run ended, once it has.
	End *End
}

// Discard takes the place of the register zero as a destination.
const Discard isa.Reg = isa.NumRegs

// End is the end of a run.
type End struct {
	Outcome  cycles.Outcome
	ExitCode int
	// Cause says what happened at PC, unless the program exited.
	Cause string
	PC    uint64
	// Refused is the address that the program could not read, write or jump to, or nil.
	Refused *uint64
}

// A signal is numbered as on the program's Linux, whatever the host.
type signal uint64

const (
	sigIll  signal = 4
	sigTrap signal = 5
	sigAbrt signal = 6
	sigBus  signal = 7
	sigKill signal = 9
	sigSegv signal = 11
	sigPipe signal = 13
)

func (s signal) String() string {
	names := map[signal]string{sigIll: "SIGILL", sigTrap: "SIGTRAP", sigAbrt: "SIGABRT", sigBus: "SIGBUS", sigKill: "SIGKILL", sigSegv: "SIGSEGV", sigPipe: "SIGPIPE"}
	if name, ok := names[s]; ok {
		return name
	}
	return fmt.Sprint("signal ", uint64(s))
}

// PC returns the address of the next instruction to run.
func (m *Machine) PC() uint64 { return m.pc }

// Register returns the content of a register.
func (m *Machine) Register(r isa.Reg) uint64 { return m.registers[r] }

// kill ends the run by a signal, at the instruction that m.pc names.
func (m *Machine) kill(s signal, format string, args ...any) {
	cause := fmt.Sprintf(format, args...)
	if m.handlers[s] != defaultAction {
		m.refuse("it handles %v, which came because %s", s, cause)
		return
	}
	m.End = &End{Outcome: cycles.Killed, ExitCode: 128 + int(s), Cause: fmt.Sprintf("killed by %v: %s", s, cause), PC: m.pc}
}

// refuse ends a run that the simulator cannot go on with.
func (m *Machine) refuse(format string, args ...any) {
	m.End = &End{Outcome: cycles.Unsupported, ExitCode: 1, Cause: "the simulator cannot run this program: " + fmt.Sprintf(format, args...), PC: m.pc}
}

// badAccess ends the run after an access that memory refused. verb says what it was.
func (m *Machine) badAccess(verb string, address uint64) {
	if m.memory.isFull() {
		m.kill(sigKill, "it used more than %d GiB of memory", memoryLimit>>30)
	} else {
		m.kill(sigSegv, "it may not %s the address %#x", verb, address)
		m.End.Refused = new(address)
	}
}
