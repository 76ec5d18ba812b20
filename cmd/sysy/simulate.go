package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/sim"
)

// simulate is sysy run with -core.
func simulate(o runOptions) int {
	s, exitCode := prepareSimulation(o.compile)
	if exitCode != 0 {
		return exitCode
	}
	run, err := sim.Run(context.Background(), s.program, sim.Options{
		Core: o.core, Budget: o.budget, Stdin: s.input, Stdout: os.Stdout, Stderr: os.Stderr, Interactive: s.isInteractive,
	})
	if err != nil {
		return fail(exitUsage, fmt.Errorf("%s: %w", s.name, err))
	}
	if len(run.Lacks) > 0 {
		fmt.Fprintf(os.Stderr, "sysy: warning: the program uses %s, which %s lacks: the real core would kill it\n", strings.Join(run.Lacks, " and "), run.Core)
	}
	if o.profile && run.Outcome == cycles.Exited {
		fmt.Fprint(os.Stderr, profile.CyclesText(run))
	}
	if o.profileJSON != "" {
		if err := run.Write(o.profileJSON); err != nil {
			return fail(cmp.Or(run.ExitCode, exitUsage), err)
		}
	}
	if run.Outcome != cycles.Exited {
		return fail(run.ExitCode, errors.New(run.Detail))
	}
	return run.ExitCode
}

// A simulation is an executable with its input.
type simulation struct {
	name          string
	program       []byte
	input         *os.File
	isInteractive bool
}

// prepareSimulation takes the executable that args name or build. It is read before it runs, so that an interrupt leaves no folder behind.
func prepareSimulation(args []string) (s simulation, exitCode int) {
	exitCode = withProgram(args, func(string) []string { return []string{"-g"} }, func(program, _ string) int {
		var err error
		s.name = program
		if s.program, err = os.ReadFile(program); err != nil {
			return fail(exitUsage, err)
		}
		return 0
	})
	if exitCode != 0 {
		return s, exitCode
	}
	input, err := emulator.Input(os.Stdin)
	if err != nil {
		return s, fail(exitUsage, err)
	}
	s.input, s.isInteractive = input, term.IsTerminal(int(input.Fd()))
	return s, 0
}
