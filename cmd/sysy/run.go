package main

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

const runHelp = `Usage: sysy run [-profile] [-core=CORE] [flags] FILE...

Builds a program, or takes an executable, and runs it with this terminal's standard
input and output. It exits with the program's exit code, and takes the compiler's flags.
Without -core it runs under qemu-riscv64, which emulates exactly the -march.
Set SYSY_QEMU to use another emulator.

  -core=CORE          run on the simulator of boom or u74, which needs no qemu
  -profile            afterwards, show on standard error where the cycles went,
                      or without -core, the cost by function and by line
  -profile-json=FILE  with -core: write the profile as JSON
  -budget=N           with -core: stop the program after N instructions
  -weights=FILE       without -core: the cost of each class of instruction, as JSON

Examples:
  sysy run fft.sy < fft.in
  sysy run -profile -core=boom fft.sy < fft.in
`

// buildAndRun is the run subcommand.
func buildAndRun(args []string) int {
	if asksForHelp(args) {
		fmt.Print(runHelp)
		return 0
	}
	o, err := parseRunFlags(args)
	if err != nil {
		return fail(exitUsage, err)
	}
	if o.core != nil {
		return simulate(o)
	}
	profiler, err := newProfiler(o)
	if err != nil {
		return fail(exitUsage, err)
	}
	return withProgram(o.compile, profiler.compilerFlags, func(program, folder string) int {
		// Outlive an interrupt, to remove the program's folder.
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		exitCode, err := emulator.OnThisMachine(cmp.Or(lastMarch(o.compile), "rv64gc")).RunAttached(ctx, program, profiler.environment(folder), "-march")
		if err == nil {
			err = profiler.report(folder, os.Stderr)
		}
		if err != nil {
			return fail(cmp.Or(exitCode, exitUsage), err)
		}
		return exitCode
	})
}

// withProgram calls use with the executable that args name or build, and with a temporary folder.
// It returns the exit code of the build, or else of use.
func withProgram(args []string, moreFlags func(folder string) []string, use func(program, folder string) int) int {
	folder, err := os.MkdirTemp("", "sysy-run-")
	if err != nil {
		return fail(exitUsage, err)
	}
	defer func() { _ = os.RemoveAll(folder) }() // the program's exit code matters more

	if i := slices.IndexFunc(args, isExecutable); i >= 0 {
		for j, arg := range args {
			if j != i && !strings.HasPrefix(arg, "-march=") {
				return fail(exitUsage, fmt.Errorf("%s is an executable, so it runs alone and as it is, without %s", args[i], arg))
			}
		}
		return use(args[i], folder)
	}
	program := filepath.Join(folder, "program")
	if exitCode := compileOnce(slices.Concat([]string{"-o", program}, args, moreFlags(folder))); exitCode != 0 {
		if i := slices.IndexFunc(args, func(arg string) bool {
			return !strings.HasPrefix(arg, "-") && strings.EqualFold(filepath.Ext(arg), ".in")
		}); i >= 0 {
			fmt.Fprintf(os.Stderr, "sysy: note: every argument is compiled; to feed the program, write < %s\n", args[i])
		}
		return exitCode
	}
	if info, err := os.Stat(program); err != nil || info.Size() == 0 { // as after -list-passes, or a failure under -status
		return fail(1, errors.New("no program was built, so there is none to run"))
	}
	return use(program, folder)
}

// isExecutable reports whether path names a linked ELF file, even a damaged one.
func isExecutable(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() { // A pipe can be read only once.
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false // The compiler reports what is wrong.
	}
	defer func() { _ = file.Close() }() // it was only read
	const typeField = 16
	var header [typeField + 1]byte
	_, err = io.ReadFull(file, header[:])
	return err == nil && string(header[:4]) == elf.ELFMAG && elf.Type(header[typeField]) != elf.ET_REL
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
