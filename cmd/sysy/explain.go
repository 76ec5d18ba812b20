package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/sim/explain"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

const explainHelp = `Usage: sysy explain [-expected=FILE] [flags] FILE... < INPUT

Builds a program, or takes a riscv64 executable, and replays it on the simulator. It shows
where the program crashes, spins or prints its first wrong byte, and names any misuse of a
register, a return address or sp. It takes the compiler's flags.
It exits with 1 if it found something wrong, and with 0 if not.

  -expected=FILE  the case's .out file: the output, then the exit code
  -stdout-only    that file has no exit code
  -budget=N       report a hang after N instructions, or at Ctrl-C; by default 1000000000

Examples:
  sysy explain fft.sy < fft.in
  sysy explain -budget=50000000 fft.sy < fft.in
`

type explainOptions struct {
	expected   string
	stdoutOnly bool
	budget     uint64
	compile    []string // the other arguments
}

func parseExplainFlags(args []string) (o explainOptions, err error) {
	o.budget = explain.DefaultBudget
	for _, arg := range args {
		switch name, value, _ := strings.Cut(arg, "="); {
		case arg == "-stdout-only":
			o.stdoutOnly = true
		case asksForFile(arg):
			err = fmt.Errorf("explain writes no file, so it takes no %s", arg)
		case name != "-expected" && name != "-budget":
			o.compile = append(o.compile, arg)
		case value == "":
			err = needsValue(name)
		case name == "-expected":
			o.expected = value
		default:
			o.budget, err = parseBudget(value)
		}
		if err != nil {
			return o, err
		}
	}
	if o.stdoutOnly && o.expected == "" {
		return o, errors.New("-stdout-only describes the file of -expected, so add that")
	}
	return o, nil
}

// explainProgram is the explain subcommand.
func explainProgram(args []string) int {
	if asksForHelp(args) {
		fmt.Print(explainHelp)
		return 0
	}
	o, err := parseExplainFlags(args)
	if err != nil {
		return fail(exitUsage, err)
	}
	options := explain.Options{Budget: o.budget}
	if o.expected != "" {
		expected, err := os.ReadFile(o.expected)
		if err != nil {
			return fail(exitUsage, err)
		}
		options.Compare = comparisonWith(expected, o.stdoutOnly)
	}
	s, exitCode := prepareSimulation(o.compile)
	if exitCode != 0 {
		return exitCode
	}
	options.Stdin, options.Interactive = s.input, s.isInteractive
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // A second interrupt ends a replay that waits for input.
	explanation, err := explain.Run(ctx, s.program, options)
	if err != nil {
		return fail(exitUsage, fmt.Errorf("%s: %w", s.name, err))
	}
	if _, err := os.Stdout.WriteString(explanation.Text); err != nil {
		return fail(exitUsage, err)
	}
	if explanation.Faulty {
		return 1
	}
	return 0
}

// comparisonWith judges a run as a test does.
func comparisonWith(expected []byte, stdoutOnly bool) func([]byte, bool, int) (string, int) {
	return func(stdout []byte, exited bool, exitCode int) (string, int) {
		difference, actual := output.StdoutDifference, stdout
		if exited && !stdoutOnly {
			difference, actual = output.Difference, output.Transcript(stdout, exitCode)
		}
		if difference(expected, actual) == "" { // A program may print the bytes of a mark.
			return "", len(stdout)
		}
		decoded := text.Decode(expected)
		return strings.Replace(difference(decoded, actual), "set exit_code = False", "add -stdout-only", 1), output.FirstWrongByte(decoded, actual)
	}
}
