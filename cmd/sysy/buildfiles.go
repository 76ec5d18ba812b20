package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/pflag"

	"github.com/rules-sysy/rules_sysy/internal/buildgen"
)

const initHelp = `Usage: sysy init [--rules=PATH|URL] [--compiler PATH] [--must-fail=PATH]... [FOLDER]

Makes a folder of cases a Bazel module, in which bazel test //... runs them all.

%s
Examples:
  sysy init --rules=../rules_sysy --must-fail=invalid
  sysy init --compiler ../compiler/build/compiler
`

const genHelp = `Usage: sysy gen [--check] [FOLDER]

Updates the BUILD files of the module around FOLDER for its cases and libraries,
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
	flags.StringVar(&setup.Compiler, "compiler", "", "test the executable, jar or script at `PATH` in place of the built-in compiler")
	flags.StringArrayVar(&setup.MustFail, "must-fail", nil, "the cases at `PATH`, a folder, file or glob pattern within FOLDER, must not compile")
	return planAndApply(flags, args, initHelp, new(false), func(folder string) (*buildgen.Plan, error) {
		setup.Rules = cmp.Or(setup.Rules, ownSource())
		root, err := filepath.Abs(folder)
		if err != nil {
			return nil, err
		}
		return buildgen.Init(root, setup)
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
	return planAndApply(flags, args, genHelp, flags.Bool("check", false, "write nothing, and exit with 1 if a file is out of date"), func(folder string) (*buildgen.Plan, error) {
		root, err := buildgen.FindRoot(folder)
		if err != nil {
			return nil, err
		}
		return buildgen.Generate(root)
	})
}

func planAndApply(flags *pflag.FlagSet, args []string, help string, checkOnly *bool, makePlan func(folder string) (*buildgen.Plan, error)) int {
	if exitCode, ok := parseFlags(flags, args, help); !ok {
		return exitCode
	}
	if flags.NArg() > 1 {
		return fail(exitUsage, errors.New("give at most one folder"))
	}
	plan, err := makePlan(cmp.Or(flags.Arg(0), "."))
	if err == nil && !*checkOnly {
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
		if *checkOnly {
			exitCode = fail(1, fmt.Errorf("%s is out of date; run sysy gen", change.Name))
		} else {
			fmt.Println("wrote", change.Name)
		}
	}
	return exitCode
}
