// Command simulator runs a RISC-V executable, and writes where a core's cycles would go.
// It is an input of a benchmark's measuring actions only, so a change to a model reruns no test.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/sim"
)

// exitUsage is the exit code when there is no run to report.
const exitUsage = 2

func main() {
	exitCode, err := run()
	if err != nil {
		fmt.Fprintf(os.Stderr, "simulator: error: %v\n", err)
		exitCode = exitUsage
	}
	os.Exit(exitCode)
}

// run writes the profile however the program ends, and returns the program's exit code.
func run() (exitCode int, err error) {
	options := sim.Options{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	flag.Func("core", "the core to time the run on", func(name string) (err error) {
		options.Core, err = core.Find(name)
		return err
	})
	flag.Uint64Var(&options.Budget, "budget", sim.DefaultBudget, "the most instructions that the program may execute")
	output := flag.String("profile-json", "", "the file to write")
	if flag.Parse(); flag.NArg() != 1 || options.Core == nil || *output == "" {
		return 0, errors.New("usage: simulator -core=CORE [-budget=INSTRUCTIONS] -profile-json=FILE PROGRAM")
	}
	content, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		return 0, err
	}
	profile, err := sim.Run(context.Background(), content, options)
	if err != nil {
		return 0, fmt.Errorf("%s: %w", flag.Arg(0), err)
	}
	return profile.ExitCode, profile.Write(*output)
}
