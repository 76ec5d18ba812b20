package trial

import (
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
)

// Verdict says in a word or two how a case went.
type Verdict string

// The verdicts, in the order of the steps that give them.
const (
	BrokenCase      Verdict = "broken case" // Its files or tools are at fault, not its program.
	MissingCompiler Verdict = "missing compiler"
	CompileTimeout  Verdict = "compile timeout"
	CompileError    Verdict = "compile error"
	CompilerCrash   Verdict = "compiler crash"
	WrongMachine    Verdict = "wrong machine" // Its sysy_compiler names the wrong target, so nothing is known of the program.
	LinkError       Verdict = "link error"
	Timeout         Verdict = "timeout"
	OverBudget      Verdict = "over budget" // of instructions, in the simulator
	Unsupported     Verdict = "unsupported" // by the simulator, so that nothing is known of its output
	Signal          Verdict = "signal"
	WrongOutput     Verdict = "wrong output"
	Passed          Verdict = "passed"
)

// Outcomes that say nothing about the case.
const (
	MachineFault Verdict = "machine fault"
	Interrupted  Verdict = "interrupted"
)

// IsCacheable reports whether the case's files and program alone gave the verdict.
func (v Verdict) IsCacheable() bool { return v != MachineFault && v != Interrupted }

// Result is a verdict with its evidence.
type Result struct {
	Verdict Verdict
	Detail  string // Lines that explain a failure.

	// Actual is what the program printed. If it exited, this is in the form of its .out file.
	Actual []byte
	Stderr []byte
	// Profile is that of a program that exited in the simulator.
	Profile *cycles.Profile
}

func broken(format string, arguments ...any) Result {
	return Result{Verdict: BrokenCase, Detail: fmt.Sprintf(format+"\n", arguments...)}
}

func machineFault(err error) Result {
	return Result{Verdict: MachineFault, Detail: err.Error() + "\n"}
}
