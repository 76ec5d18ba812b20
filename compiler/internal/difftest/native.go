package difftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/link/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/codegen"
	"github.com/rules-sysy/rules_sysy/compiler/internal/runtime"
)

// checkBackEnd makes an executable of m, and runs it under qemu.
func (c *Checker) checkBackEnd(ctx context.Context, s *subject, m *ir.Module, build Build) error {
	unit, err := codegen.Generate(ctx, m, codegen.Options{Arch: build.Arch, Optimize: build.Optimize, Verify: true})
	if err != nil {
		return err
	}
	file, err := asm.Assemble(unit)
	if err != nil {
		return err
	}
	executable, err := runtime.Link([]*object.File{file})
	if err != nil {
		return err
	}
	got, err := c.emulate(ctx, executable, s)
	if err != nil {
		return err
	}
	return s.want.compare(got)
}

func (c *Checker) emulate(ctx context.Context, executable []byte, s *subject) (outcome, error) {
	file, err := os.CreateTemp(c.Scratch, "*.elf")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(executable)
	if err := errors.Join(err, file.Chmod(0o700), file.Close()); err != nil {
		return "", err
	}
	// The emulator is far faster than the interpreter; the rest is for a busy machine.
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second+time.Duration(s.steps)*20*time.Nanosecond)
	defer cancel()
	command := exec.CommandContext(ctx, "qemu-riscv64", file.Name())
	command.Stdin, command.Dir = strings.NewReader(s.Input), c.Scratch
	stdout := boundedBuffer{room: len(s.want) + 100}
	command.Stdout = &stdout
	if err := command.Run(); command.ProcessState == nil {
		return "", err
	}
	if ctx.Err() != nil {
		return "", errHang
	}
	if status := command.ProcessState.Sys().(syscall.WaitStatus); status.Signaled() {
		return "", fmt.Errorf("the program died: %v", status.Signal())
	}
	return newOutcome(stdout.bytes, command.ProcessState.ExitCode()), nil
}

// boundedBuffer drops what a runaway program prints.
type boundedBuffer struct {
	bytes []byte
	room  int
}

func (b *boundedBuffer) Write(data []byte) (int, error) {
	b.bytes = append(b.bytes, data[:min(len(data), b.room-len(b.bytes))]...)
	return len(data), nil
}
