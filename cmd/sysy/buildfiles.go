package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"

	"github.com/rules-sysy/rules_sysy/internal/buildgen"
)

const initHelp = `Usage: sysy init [--rules=PATH|GIT_URL] [--compiler PATH] [--must-fail=PATH]... [FOLDER]

Makes a folder of cases a Bazel module, in which bazel test //... runs them all.

  --rules      a checkout of rules_sysy, or its git URL with an optional #REVISION;
               by default the source that this sysy was built from, if that is still there
  --compiler   test this compiler, an executable or a jar, in place of the built-in one
  --must-fail  a folder, file or glob pattern within FOLDER whose cases must not compile

Examples:
  sysy init --rules=../rules_sysy --must-fail=invalid
  sysy init --compiler ../compiler/build/compiler
`

const genHelp = `Usage: sysy gen [--check] [FOLDER]

Updates the BUILD files of the module around FOLDER for its cases and libraries,
and infers their deps. Comments stay, and so does anything marked "# keep".

  --check  write nothing, and exit with 1 if a file is out of date

Examples:
  sysy gen
  sysy gen --check
`

func initModule(args []string) int {
	var setup buildgen.Setup
	flags := flag.NewFlagSet("init", flag.ContinueOnError)
	flags.StringVar(&setup.Rules, "rules", ownSource(), "")
	flags.StringVar(&setup.Compiler, "compiler", "", "")
	flags.Func("must-fail", "", func(pattern string) error {
		setup.MustFail = append(setup.MustFail, pattern)
		return nil
	})
	return planAndApply(flags, args, initHelp, new(false), func(folder string) (*buildgen.Plan, error) {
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
	flags := flag.NewFlagSet("gen", flag.ContinueOnError)
	return planAndApply(flags, args, genHelp, flags.Bool("check", false, ""), func(folder string) (*buildgen.Plan, error) {
		root, err := buildgen.FindRoot(folder)
		if err != nil {
			return nil, err
		}
		return buildgen.Generate(root)
	})
}

func planAndApply(flags *flag.FlagSet, args []string, help string, checkOnly *bool, makePlan func(folder string) (*buildgen.Plan, error)) int {
	folder, err := parseWithFolder(flags, args)
	if errors.Is(err, flag.ErrHelp) {
		fmt.Print(help)
		return 0
	} else if err != nil {
		return fail(exitUsage, err)
	}
	plan, err := makePlan(folder)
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

// parseWithFolder parses flags on either side of an optional folder.
func parseWithFolder(flags *flag.FlagSet, args []string) (string, error) {
	flags.SetOutput(io.Discard)
	if err := flags.Parse(args); err != nil || flags.NArg() == 0 {
		return ".", err
	}
	folder := flags.Arg(0)
	err := flags.Parse(flags.Args()[1:])
	if flags.NArg() > 0 {
		err = cmp.Or(err, errors.New("give at most one folder"))
	}
	return folder, err
}
