package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// The arguments by which the commands in a log start a test.
const explainMode, explainHangMode, gdbMode = "-explain", "-explain-hang", "-gdb"

// endlessBudget is for a program that is known to end.
const endlessBudget = "-budget=1000000000000"

// debug hands a case to sysy explain or to gdb. In a batch the first argument names the case. The others are the tool's.
func (t test) debug(ctx context.Context, mode string, args []string) error {
	cases, err := t.cases()
	if err != nil {
		return err
	}
	chosen := 0
	if t.Batch != "" {
		if chosen = slices.IndexFunc(cases, func(d declaration) bool { return len(args) > 0 && d.name() == args[0] }); chosen < 0 {
			return fmt.Errorf("%s must be followed by the name of a case of %s, such as %s", mode, t.Label, text.ShellWord(cases[0].name()))
		}
		args = args[1:]
	}
	return cases[chosen].withFiles(func(d declaration, folder string) error {
		if d.Program == "" {
			return errors.New(d.Problem)
		}
		if built := d.Check(); built.Verdict != trial.Passed {
			return fmt.Errorf("there is no program: %s\n%s", built.Verdict, strings.TrimSuffix(built.Detail, "\n"))
		}
		stdin, err := d.OpenInput()
		if err != nil {
			return err
		}
		defer stdin.Close()
		switch mode {
		case gdbMode:
			return d.Emulator.Debug(ctx, d.Program, stdin, folder, os.Getenv("BUILD_WORKSPACE_DIRECTORY"), args)
		case explainMode:
			args = append([]string{endlessBudget}, args...)
		}
		return d.explain(stdin, args)
	})
}

func (d declaration) explain(stdin *os.File, flags []string) error {
	runfiles, err := syscall.Getwd() // without symbolic links
	if err != nil {
		return err
	}
	executionRoot, _, _ := strings.Cut(runfiles, "/bazel-out/")
	sysy := filepath.Join(executionRoot, d.Sysy)
	if _, err := os.Stat(sysy); err != nil {
		return fmt.Errorf("sysy is not built; add --output_groups=+%s: %w", debugGroup, err)
	}
	program, err := filepath.Abs(d.Program)
	if err != nil {
		return err
	}
	args := []string{"explain", program}
	if d.Expected != "" {
		args = append(args, "-expected="+d.Expected)
		if d.StdoutOnly {
			args = append(args, "-stdout-only")
		}
		if d.Comparator != "" {
			fmt.Println("note: the replay compares bytes, and the case's comparator may accept the first difference")
		}
	}
	// An interrupt reaches sysy too, which then shows where the program is.
	command := exec.Command(sysy, append(args, flags...)...)
	command.Stdin, command.Stdout, command.Stderr = stdin, os.Stdout, os.Stderr
	if err = command.Run(); command.ProcessState != nil && err != nil {
		return errReported
	}
	return err
}
