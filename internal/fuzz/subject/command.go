package subject

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/harness/emulator"
	"github.com/rules-sysy/rules_sysy/internal/harness/foreign"
	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
	"github.com/rules-sysy/rules_sysy/internal/harness/probe"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

const (
	targetNames = "riscv64, aarch64, armv7 or riscv32"
	// These are the defaults of sysy_compiler and of its steps.
	compileSeconds, memoryMiB, linkSeconds = 60, 4096, 300
	probeSeconds                           = 10
)

// Command is a compiler as flags describe it. They mean what the attributes of sysy_compiler do. A trial tells what they leave out.
type Command struct {
	Line                string // for a shell
	Input, Output       string
	Emits, Target, Link string
	March               string
	LinkSources         []string
	LinkFlags           []string
}

// Check reports what is wrong with the flags.
func (c Command) Check() error {
	switch {
	case strings.TrimSpace(c.Line) == "":
		return errors.New("name the compiler, as in --compiler './compiler -S -o {out} {src}'")
	case !slices.Contains([]string{"", "assembly", "llvm"}, c.Emits):
		return fmt.Errorf("--emits must be assembly or llvm, not %q", c.Emits)
	case c.Target != "" && machine.Machine(c.Target).Label() == "":
		return fmt.Errorf("--target must be %s, not %q", targetNames, c.Target)
	case !slices.Contains([]string{"", "builtin", "gcc"}, c.Link):
		return fmt.Errorf("--link must be builtin or gcc, not %q", c.Link)
	case !slices.Contains([]string{"", "rv64gc", "rv64gc_zba_zbb"}, c.March):
		return fmt.Errorf("--march must be rv64gc or rv64gc_zba_zbb, not %q", c.March)
	case c.Output != "" && strings.Contains(c.Line, "{out}"):
		return errors.New("--output is for a compiler that cannot be told where to write, and this one is given {out}")
	case c.Input != "" && !filepath.IsLocal(c.Input), c.Output != "" && !filepath.IsLocal(c.Output):
		return errors.New("--input and --output name files within the folder that the compiler runs in")
	}
	return nil
}

// usages returns the ways to call the compiler through the shell, the likeliest first.
func (c Command) usages() (usages []probe.Usage) {
	line := anchored(c.Line, c.Input, c.Output)
	if strings.Contains(line, "{src}") || strings.Contains(line, "{out}") || c.Input+c.Output != "" {
		return []probe.Usage{{Args: []string{"-c", line}, Input: c.Input, Output: c.Output}}
	}
	for _, usage := range probe.Usages() {
		if strings.Contains(c.Line, " -O") {
			usage.Args = slices.DeleteFunc(usage.Args, func(arg string) bool { return arg == "-O1" })
		}
		usage.Args = []string{"-c", strings.Join(append([]string{line}, usage.Args...), " ")}
		usages = append(usages, usage)
	}
	return usages
}

// Compiler tries the command, and returns it with its target. Scratch is a folder for the target's runtime.
func (c Command) Compiler(ctx context.Context, dialect lang.Dialect, scratch string) (Compiler, error) {
	const shell = "/bin/sh"
	root, err := os.Getwd()
	if err = errors.Join(err, os.Setenv(folderVariable, root)); err != nil {
		return Compiler{}, err
	}
	usages := c.usages()
	found, err := probe.Compiler{Path: shell, TimeLimitSeconds: probeSeconds}.Try(ctx, usages)
	if err != nil { // The first job says what is wrong with it.
		found.Usage = usages[0]
	}
	target := cmp.Or(machine.Machine(c.Target), machine.RISCV64)
	if c.Target == "" && !found.IsLLVM && found.Machine.Label() != "" {
		target = found.Machine
	}
	compile := Step{Extension: ".s", Tool: foreign.Tool{
		Command: append([]string{shell}, found.Args...), Reads: found.Input, Writes: found.Output,
		TimeLimitSeconds: compileSeconds, MemoryLimitMiB: memoryMiB, Machine: target,
	}}
	if found.Mentions("{out}") {
		compile.Writes = "{out}"
	}
	if c.Emits == "llvm" || c.Emits == "" && found.IsLLVM {
		compile.Extension = ".ll"
	}
	if c.March != "" && target != machine.RISCV64 {
		return Compiler{}, fmt.Errorf("--march is for riscv64, and the target is %s", target)
	}
	c.March = cmp.Or(c.March, emulator.MarchOf(string(target)))
	later, err := c.laterSteps(ctx, target, dialect, compile.Extension == ".ll", scratch)
	compiler := Compiler{Steps: append([]Step{compile}, later...), Emulator: emulator.OnThisMachine(c.March), Target: string(target), Root: root, HasFlags: true}
	return compiler, cmp.Or(ctx.Err(), err)
}
