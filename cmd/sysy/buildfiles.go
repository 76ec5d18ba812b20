package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/buildgen"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

const initHelp = `Usage: sysy init [--rules=PATH|URL] [--compiler PATH] [FLAGS] [FOLDER] [-- ARGUMENT...]

Turns a folder of cases into a Bazel workspace, where bazel test //... runs them all.
It tries a compiler on a small program, to learn how it is called and what it
writes. ARGUMENTs are the compiler's: with {src} or {out} for its files they are
its whole command line, and otherwise they are added to it.

%s
Examples:
  sysy init --rules=../rules_sysy --must-fail=invalid
  sysy init --compiler ../compiler/build/compiler
  sysy init --compiler ../compiler/build/compiler -- -S {src} -o {out} -O0
`

const genHelp = `Usage: sysy gen [--check] [FOLDER]

Updates the BUILD files of the workspace around FOLDER for its cases and libraries,
and infers their deps. Comments stay, and so does anything marked "# keep".

%s
Examples:
  sysy gen
  sysy gen --check
`

func initModule(args []string) int {
	var setup buildgen.Setup
	flags := newFlags()
	flags.StringVar(&setup.Rules, "rules", "", "the `PATH` or URL of a release's .tar.gz, a checkout of rules_sysy, or its git URL with an\n"+
		"optional #REVISION; by default the source that this sysy was built from, if that is still there")
	flags.StringVar(&setup.Compiler.Path, "compiler", "", "test the executable, jar or script at `PATH` in place of the built-in compiler")
	flags.StringArrayVar(&setup.MustFail, "must-fail", nil, "the cases at `PATH`, a folder, file or glob pattern within FOLDER, must not compile")
	flags.StringVar(&setup.Compiler.Target, "target", "", "the compiler writes for `MACHINE`: riscv64, aarch64, armv7, riscv32, or a sysy_target's label")
	flags.StringVar(&setup.Compiler.Emits, "emits", "", "the compiler writes `KIND`: assembly or llvm")
	flags.StringVar(&setup.Compiler.Input, "input", "", "the compiler reads the fixed `FILE`, such as testfile.txt")
	flags.StringVar(&setup.Compiler.Output, "output", "", "the compiler writes the fixed `FILE`, such as llvm_ir.txt")
	if exitCode, ok := parseFlags(flags, args, initHelp); !ok {
		return exitCode
	}
	folders := flags.Args()
	if dash := flags.ArgsLenAtDash(); dash >= 0 && setup.Compiler.Path != "" {
		folders, setup.Compiler.Args = folders[:dash], folders[dash:]
	}
	if err := setup.Compiler.Check(); err != nil {
		return fail(exitUsage, err)
	}
	setup.Rules = cmp.Or(setup.Rules, ownSource())
	return planAndApply(folders, false, func(folder string) (*buildgen.Plan, error) {
		root, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		// An interrupt must also end the compiler that is being tried.
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		plan, err := buildgen.Init(ctx, root, setup)
		return plan, cmp.Or(err, context.Cause(ctx))
	})
}

// ownSource returns the checkout that this program was built from, or nothing.
func ownSource() string {
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return ""
	}
	return filepath.Join(file, "..", "..", "..")
}

func generateBuildFiles(args []string) int {
	flags := newFlags()
	checkOnly := flags.Bool("check", false, "write nothing, and exit with 1 if a file is out of date")
	if exitCode, ok := parseFlags(flags, args, genHelp); !ok {
		return exitCode
	}
	return planAndApply(flags.Args(), *checkOnly, func(folder string) (*buildgen.Plan, error) {
		root, err := buildgen.FindRoot(folder)
		if err != nil {
			return nil, err
		}
		return buildgen.Generate(root)
	})
}

func planAndApply(folders []string, checkOnly bool, makePlan func(folder string) (*buildgen.Plan, error)) int {
	if len(folders) > 1 {
		return fail(exitUsage, errors.New("give at most one folder"))
	}
	folder := "."
	if len(folders) == 1 {
		folder = cmp.Or(folders[0], folder)
	}
	plan, err := makePlan(folder)
	if err == nil && !checkOnly {
		err = plan.Apply()
	}
	if err != nil {
		return fail(1, err)
	}
	for _, warning := range plan.Warnings {
		fmt.Fprintf(os.Stderr, "sysy: warning: %s\n", warning)
	}
	exitCode := 0
	for _, change := range plan.Changes {
		if checkOnly {
			exitCode = fail(1, fmt.Errorf("%s is out of date; run sysy gen", change.Name))
		} else {
			fmt.Println("wrote", change.Name)
		}
	}
	for _, line := range plan.Summary {
		fmt.Println(line)
	}
	if len(plan.Next) > 0 {
		fmt.Println("Next, run:")
		if filepath.Clean(folder) != "." {
			printCommand([]string{"cd", folder})
		}
		for _, command := range plan.Next {
			printCommand(command)
		}
	}
	return exitCode
}

// printCommand prints words as a shell takes them.
func printCommand(words []string) {
	line := " "
	for _, word := range words {
		line += " " + text.ShellWord(word)
	}
	fmt.Println(line)
}
