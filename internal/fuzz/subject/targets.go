package subject

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/foreign"
	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/toolchains"
)

// readyMade is the content of toolchains/private/commands.bzl.
type readyMade struct {
	Tools map[string]struct {
		Names   []string
		Package string
	} `json:"HOST_TOOLS"`
	Targets map[string]struct {
		Link, Lower, Runtime []string
		Source               string
	} `json:"TARGETS"`
}

// laterSteps returns those after the compiler's, as foreign_steps does in rules/private/steps.bzl.
func (c Command) laterSteps(ctx context.Context, target machine.Machine, dialect lang.Dialect, isLLVM bool, scratch string) ([]Step, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	var operands []string
	for _, name := range c.LinkSources {
		absolute, err := filepath.Abs(name)
		if _, missing := os.Stat(name); err != nil || missing != nil {
			return nil, fmt.Errorf("--link-src: %w", errors.Join(err, missing))
		}
		operands = append(operands, absolute)
	}
	builtin := []string{self, "-march=" + c.March, "-o", "{out}", "{src}"}
	if isLLVM {
		builtin = append(builtin, "-O0")
	}
	name := string(target)
	switch {
	case target == machine.RISCV64 && c.Link != "gcc":
		return []Step{builtinStep("linker", ".elf", slices.Concat(builtin, operands, c.LinkFlags))}, nil
	case target == machine.RISCV64:
		name += "_with_gcc"
	case c.Link == "builtin" || c.Link == "gcc" && target == machine.RISCV32:
		return nil, fmt.Errorf("--link=%s does not go with the target %s: leave it out", c.Link, target)
	}

	var table readyMade
	if err := readConstants(toolchains.Files, "private/commands.bzl", &table); err != nil {
		return nil, err
	}
	commands := table.Targets[name]
	if dialect.Has(lang.CourseRuntime) {
		commands.Runtime = append(commands.Runtime, "-DSYSY_BUAA")
	}
	runtime := filepath.Join(scratch, "runtime.o")
	if err := table.buildRuntime(ctx, commands.Runtime, commands.Source, runtime); err != nil {
		return nil, err
	}
	var steps []Step
	if isLLVM && target == machine.RISCV64 {
		steps = append(steps, builtinStep("LLVM back end", ".s", append(builtin, "-S")))
	} else if isLLVM {
		lower, err := table.expand(commands.Lower, c.March)
		if err != nil {
			return nil, err
		}
		steps = append(steps, toolStep("LLVM back end", ".s", lower))
		steps[0].LowersFor = target
	}
	link, err := table.expand(commands.Link, c.March)
	link = slices.Insert(link, slices.Index(link, "{src}")+1, slices.Concat(operands, []string{runtime}, c.LinkFlags)...)
	return append(steps, toolStep("linker", ".elf", link)), err
}

func toolStep(role, extension string, command []string) Step {
	return Step{Tool: foreign.Tool{Command: command, Role: role, Writes: "{out}", TimeLimitSeconds: linkSeconds}, Extension: extension}
}

func builtinStep(role, extension string, command []string) Step {
	step := toolStep(role, extension, command)
	step.IsBuiltin = true
	return step
}

// expand fills in the instruction set and this machine's tools.
func (r readyMade) expand(command []string, march string) (words []string, err error) {
	for _, word := range command {
		for key, tool := range r.Tools {
			if !strings.Contains(word, "{"+key+"}") {
				continue
			}
			found := ""
			for _, name := range slices.Backward(tool.Names) {
				if path, err := exec.LookPath(name); err == nil {
					found = path
				}
			}
			if found == "" {
				return nil, fmt.Errorf("%s is not on PATH: on Debian or Ubuntu, install %s", key, tool.Package)
			}
			word = strings.ReplaceAll(word, "{"+key+"}", found)
		}
		words = append(words, strings.ReplaceAll(word, "{march}", march))
	}
	return words, nil
}

func (r readyMade) buildRuntime(ctx context.Context, command []string, source, object string) error {
	command, err := r.expand(command, "")
	if err != nil {
		return err
	}
	text, err := toolchains.Files.ReadFile(strings.Replace(strings.TrimPrefix(source, "//toolchains/"), ":", "/", 1))
	if err != nil {
		return err
	}
	step := toolStep("runtime's compiler", ".o", append(command, "{src}", "-o", "{out}"))
	product, ended, err := step.Run(ctx, foreign.Source{Path: "runtime" + path.Ext(source), Text: text}, step.Extension)
	if err != nil {
		return errors.New(foreign.Cause(err))
	}
	if ended.Outcome != status.OK {
		return fmt.Errorf("cannot build the target's runtime:\n%s", strings.TrimSpace(ended.Diagnostics))
	}
	return os.WriteFile(object, product, 0o666)
}
