package emulator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// RunAttached runs a program on this process's streams, with further variables, and interrupts it when ctx ends.
// Death by a signal is an error, with the exit code that a shell gives it. Any other error comes with 0.
func (e Emulator) RunAttached(ctx context.Context, program string, variables []string, marchFlag string) (exitCode int, err error) {
	args, settings, err := e.Command(program)
	if err != nil {
		return 0, err
	}
	input, err := Input(os.Stdin)
	if err != nil {
		return 0, err
	}
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.Stdin, command.Stdout, command.Stderr = input, os.Stdout, os.Stderr
	command.Env = slices.Concat(os.Environ(), settings, variables)
	if err := command.Run(); command.ProcessState == nil {
		return 0, fmt.Errorf("cannot start the emulator: %w", err)
	}
	status := command.ProcessState.Sys().(syscall.WaitStatus)
	if !status.Signaled() {
		return status.ExitStatus(), nil
	}
	message := fmt.Sprintf("the program was killed by signal %d (%[1]v)", status.Signal())
	switch status.Signal() {
	case syscall.SIGSEGV:
		message += "; look for an index out of bounds, or for recursion or local arrays that outgrow the 1 GiB stack"
	case syscall.SIGILL:
		message += "\n" + e.ExplainIllegalInstruction(program, marchFlag)
	}
	return 128 + int(status.Signal()), errors.New(strings.TrimSpace(message))
}
