package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

const runHelp = `Usage: sysy run [-profile [-weights=FILE]] [flags] FILE.sy [INPUT...]

Builds a program and runs it under qemu-riscv64, with this terminal's standard
input and output, and exits with its exit code. It takes the compiler's flags.
It emulates exactly the -march. Set SYSY_QEMU to use another emulator.

  -profile       afterwards, show the cost by function and by line on standard error
  -weights=FILE  the cost of each class of instruction, as JSON

Examples:
  sysy run fft.sy < fft.in
  sysy run -profile fft.sy < fft.in
`

// buildAndRun is the run subcommand.
func buildAndRun(args []string) int {
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		fmt.Print(runHelp)
		return 0
	}
	for _, arg := range args {
		if strings.HasPrefix(arg, "-o") || strings.HasPrefix(arg, "-emit-") || arg == "-S" || arg == "-c" || arg == "-E" {
			return fail(exitUsage, fmt.Errorf("run writes no file, so it takes no %s", arg))
		}
	}
	folder, err := os.MkdirTemp("", "sysy-run-")
	if err != nil {
		return fail(exitUsage, err)
	}
	defer func() { _ = os.RemoveAll(folder) }() // the program's exit code matters more

	profiler, args, err := newProfiler(folder, args)
	if err != nil {
		return fail(exitUsage, err)
	}
	program := filepath.Join(folder, "program")
	if exitCode := compileOnce(append([]string{"-o", program}, args...)); exitCode != 0 {
		if i := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(filepath.Ext(arg), ".in") }); i >= 0 {
			fmt.Fprintf(os.Stderr, "sysy: note: every argument is compiled; to feed the program, write < %s\n", args[i])
		}
		return exitCode
	}
	if info, err := os.Stat(program); err != nil || info.Size() == 0 { // as after -list-passes, or a failure under -status
		return fail(1, errors.New("no program was built, so there is none to run"))
	}
	// Outlive an interrupt, to remove the program's folder.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	exitCode, err := emulator.OnThisMachine(cmp.Or(lastMarch(args), "rv64gc")).RunAttached(ctx, program, profiler.environment(), "-march")
	if err == nil {
		err = profiler.report(os.Stderr)
	}
	if err != nil {
		return fail(cmp.Or(exitCode, exitUsage), err)
	}
	return exitCode
}

// lastMarch returns the -march of a command line that has compiled, or "".
func lastMarch(args []string) (march string) {
	for _, arg := range args {
		if value, ok := strings.CutPrefix(arg, "-march="); ok {
			march = value
		} else if path, ok := strings.CutPrefix(strings.Replace(arg, "--flagfile=", "@", 1), "@"); ok {
			content, _ := os.ReadFile(path) // The compiler has read it.
			march = cmp.Or(lastMarch(strings.Fields(string(text.Decode(content)))), march)
		}
	}
	return march
}
