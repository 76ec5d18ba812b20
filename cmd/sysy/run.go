package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

const runHelp = `Usage: sysy run [-profile [-weights=FILE]] [flags] FILE.sy [INPUT...]

Builds a program and runs it under qemu-riscv64, with this terminal's standard
input and output, and exits with its exit code. It takes the compiler's flags.
Set SYSY_QEMU to use another emulator than the one on PATH.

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
		if i := slices.IndexFunc(args, func(arg string) bool { return filepath.Ext(arg) == ".in" }); i >= 0 {
			fmt.Fprintf(os.Stderr, "sysy: note: every argument is compiled; to feed the program, write < %s\n", args[i])
		}
		return exitCode
	}
	if info, err := os.Stat(program); err != nil || info.Size() == 0 { // as after -list-passes, or a failure under -status
		return fail(1, errors.New("no program was built, so there is none to run"))
	}
	exitCode, err := execute(program, profiler.environment())
	if err == nil {
		err = profiler.report(os.Stderr)
	}
	if err != nil {
		return fail(cmp.Or(exitCode, exitUsage), err)
	}
	return exitCode
}

// execute runs a RISC-V program on this terminal. Death by a signal is an error, with the exit code that a shell gives it.
func execute(program string, environment []string) (int, error) {
	launcher, err := findEmulator()
	if err != nil {
		return exitUsage, err
	}
	// Outlive an interrupt, to remove the program's folder.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	line := append(launcher, program)
	command := exec.CommandContext(ctx, line[0], line[1:]...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	command.Env = append(os.Environ(), environment...)
	if err := command.Run(); command.ProcessState == nil {
		return exitUsage, err
	}
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		cause := ""
		if status.Signal() == syscall.SIGSEGV {
			cause = "; look for an index out of bounds, or for recursion or local arrays that outgrow the 1 GiB stack"
		}
		return 128 + int(status.Signal()), fmt.Errorf("the program was killed by signal %d (%[1]v)%s", status.Signal(), cause)
	}
	return command.ProcessState.ExitCode(), nil
}

// findEmulator returns the words to put before a RISC-V program: none on a RISC-V machine.
func findEmulator() ([]string, error) {
	if chosen := os.Getenv("SYSY_QEMU"); chosen != "" {
		return []string{chosen}, nil
	}
	if runtime.GOOS == "linux" && runtime.GOARCH == "riscv64" {
		return nil, nil
	}
	for _, name := range []string{"qemu-riscv64", "qemu-riscv64-static"} {
		if path, err := exec.LookPath(name); err == nil {
			return []string{path}, nil
		}
	}
	return nil, errors.New("qemu-riscv64 is not on PATH; install qemu-user-static (it exists for Linux only), or set SYSY_QEMU")
}
