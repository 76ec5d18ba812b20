package trial

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

// Simulator runs a program on the model of a core. It is started, not imported, so that a change to a model reruns no test.
type Simulator struct {
	Tool   string `json:"tool"`
	Core   string `json:"core"`
	Budget uint64 `json:"budget"` // Of instructions.
}

// simulate takes the verdict from the simulator's profile, never from its exit code, which a fault of its own could forge.
func (c Case) simulate(ctx context.Context, command process.Command) (result Result, exitCode int) {
	tool, err1 := filepath.Abs(c.Simulator.Tool)
	program, err2 := filepath.Abs(c.Program)
	path, err3 := filepath.Abs(filepath.Join(command.Dir, "sysy.cycles"))
	if err := errors.Join(err1, err2, err3); err != nil {
		return machineFault(err), 0
	}
	command.Args = []string{tool, "-core=" + c.Simulator.Core, fmt.Sprint("-budget=", c.Simulator.Budget), "-profile-json=" + path, program}
	run, result := launch(ctx, "simulator", command)
	if result.Verdict != Passed {
		return result, 0
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return withoutProfile(run, program), 0
	}
	profile, err := cycles.Read(content)
	if err != nil {
		return machineFault(fmt.Errorf("the simulator's profile cannot be read: %w", err)), 0
	}
	switch profile.Outcome {
	case cycles.Exited:
		result.Actual, result.Profile = c.transcript(run.Stdout, profile.ExitCode), profile
	case cycles.Killed:
		result.Verdict, result.Detail = Signal, profile.Detail+"\n"
	case cycles.OverBudget:
		result.Verdict, result.Detail = OverBudget, profile.Detail+"\nif it needs more, raise the benchmark's instruction_budget\n"
	case cycles.Unsupported:
		result.Verdict, result.Detail = Unsupported, profile.Detail+"\n"
	default:
		return machineFault(fmt.Errorf("the simulator reports the unknown outcome %q", profile.Outcome)), 0
	}
	return result, profile.ExitCode
}

// withoutProfile tells a program that the simulator refused from a failure of the simulator.
func withoutProfile(run process.Result, program string) Result {
	// The exit code is 2 as well when memory runs out or the disk is full, so only these words tell.
	reason, isRefusal := strings.CutPrefix(string(run.Stderr), "simulator: error: "+program+": ")
	switch {
	case run.Signal != 0:
		return machineFault(errors.New("the simulator was killed by " + process.SignalName(run.Signal)))
	case isRefusal && run.ExitCode == 2:
		return Result{Verdict: Unsupported, Detail: "the simulator cannot run the program: " + reason}
	}
	return machineFault(fmt.Errorf("%sthe simulator failed with code %d", output.Excerpt(run.Stderr), run.ExitCode))
}
