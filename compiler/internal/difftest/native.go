package difftest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/codegen"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

func (c *compilation) generate(ctx context.Context, m *ir.Module) error {
	unit, err := codegen.Generate(ctx, m, codegen.Options{Arch: c.build.Arch, Tuning: c.build.Tuning, Optimize: c.build.Optimize, Verify: true})
	if err == nil {
		c.object, err = asm.Assemble(unit)
	}
	return err
}

// runAlone links and runs one program.
func (c *Checker) runAlone(ctx context.Context, program *compilation) *Failure {
	stdout, exitCode, err := c.emulate(ctx, program.build.Arch, []*object.File{program.object}, program.Input, len(program.want), program.steps)
	if err == nil {
		err = program.want.compare(newOutcome(stdout, exitCode))
	}
	if err != nil {
		return &Failure{BackEnd, program.build, err}
	}
	return nil
}

// screen runs the programs one after another in one process, since starting qemu
// takes longer than they do. It returns those that did not give their result.
func (c *Checker) screen(ctx context.Context, programs []*compilation) (suspects []*compilation) {
	driver, err := newDriver(ctx, len(programs))
	if err != nil {
		return programs
	}
	objects := []*object.File{driver}
	var input strings.Builder
	size, steps, arch := 0, int64(0), isa.RV64GC
	for i, program := range programs {
		renamed := *program.object
		renamed.Symbols = slices.Clone(renamed.Symbols)
		for j, symbol := range renamed.Symbols {
			if symbol.Name == "main" {
				renamed.Symbols[j].Name = fmt.Sprint("main.", i)
			}
		}
		objects = append(objects, &renamed)
		input.WriteString(program.Input)
		arch |= program.build.Arch
		size, steps = size+len(program.want)+1, steps+program.steps
	}
	stdout, _, _ := c.emulate(ctx, arch, objects, input.String(), 2*size, steps) // a failure shows as missing output
	outcomes := splitOutcomes(stdout)
	for i, program := range programs {
		if i >= len(outcomes) || outcomes[i] != program.want {
			suspects = append(suspects, program)
		}
	}
	return suspects
}

// newDriver returns a main that calls so many others, and prints what splitOutcomes reads.
func newDriver(ctx context.Context, count int) (*object.File, error) {
	var declarations, calls strings.Builder
	for i := range count {
		fmt.Fprintf(&declarations, "declare i32 @main.%d()\n", i)
		fmt.Fprintf(&calls, "%%%[1]d = call i32 @main.%[1]d()\n call void @report(i32 %%%[1]d)\n", i)
	}
	m, err := llvm.Parse("driver.ll", fmt.Appendf(nil, `%s
		declare void @putf(ptr, ...)
		@format = internal constant [11 x i8] c"\0Aexit %%d%%c\00"
		define internal void @report(i32 %%result) {
			%%code = and i32 %%result, 255
			call void (ptr, ...) @putf(ptr @format, i32 %%code, i32 0)
			ret void
		}
		define i32 @main() { entry: %s ret i32 0 }`, &declarations, &calls))
	if err != nil {
		return nil, err
	}
	driver := compilation{build: Build{Arch: isa.RV64GC}}
	err = driver.generate(ctx, m)
	return driver.object, err
}

// emulate links objects and runs them under qemu. size and steps are what is expected of the run.
func (c *Checker) emulate(ctx context.Context, arch isa.Arch, objects []*object.File, input string, size int, steps int64) (stdout []byte, exitCode int, err error) {
	executable, err := runtime.Link(objects)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.CreateTemp(c.Scratch, "*.elf")
	if err != nil {
		return nil, 0, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(executable)
	if err := errors.Join(err, file.Chmod(0o700), file.Close()); err != nil {
		return nil, 0, err
	}
	// The emulator is far faster than the interpreter; the rest is for a busy machine.
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second+time.Duration(steps)*20*time.Nanosecond)
	defer cancel()
	output := boundedBuffer{room: 2*size + 100}
	args, env, err := emulator.OnThisMachine(arch.String()).Command(file.Name())
	if err != nil {
		return nil, 0, err
	}
	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Env = append(os.Environ(), env...)
	command.Stdin, command.Stdout, command.Dir = strings.NewReader(input), &output, c.Scratch
	if err := command.Run(); command.ProcessState == nil {
		return nil, 0, err
	}
	if status := command.ProcessState.Sys().(syscall.WaitStatus); ctx.Err() != nil {
		err = errHang
	} else if status.Signaled() {
		err = fmt.Errorf("the program died: %v", status.Signal())
	}
	return output.bytes, command.ProcessState.ExitCode(), err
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
