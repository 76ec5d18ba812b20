package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/campaign"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

const reduceHelp = `Usage: sysy reduce FILE.sy --compiler 'COMMAND {src} {out}' [FLAGS]

Shrinks a case that a compiler fails on, with its input. The small case is as valid and as
defined as the original, and fails in the same way. The exit code is 1 if the case shows no
fault of the compiler, and 2 if it could not do its work.

%s
Example:
  sysy reduce x.sy --compiler 'tr "*" + < {src} > wrong.sy && sysy -S -o {out} wrong.sy'
`

func reduceCase(args []string) int {
	var given campaign.Case
	flags := newFlags()
	o := newCampaignFlags(flags)
	stdin := flags.String("stdin", "", "the case's input is in `FILE`; by default the .in beside it, if there is one")
	expected := flags.String("expected", "", "its expected output is in `FILE`, by default the .out beside it; this counts only\nwhere the checker cannot run the case to its end")
	flags.BoolVar(&o.campaign.StdoutOnly, "stdout-only", false, "the exit code does not count, and is not in that file")
	comparator := flags.String("comparator", "", "an output that differs is right if `PROGRAM` EXPECTED ACTUAL exits with 0")
	flags.Func("std", "the case is in `DIALECT`, as with the compiler's -std=, which is taken too", func(name string) error {
		var ok bool
		if o.dialect, ok = lang.Dialects()[name]; !ok {
			return fmt.Errorf("it must be one of %s", strings.Join(slices.Sorted(maps.Keys(lang.Dialects())), ", "))
		}
		return nil
	})
	flags.BoolVar(&given.MustFail, "must-fail", false, "the case has an error, and the compiler fails to reject it")
	flags.Int64Var(&given.Budget, "budget", 1_000_000_000, "let the checker take `N` steps, which are calls and loop iterations")
	if exitCode, ok := parseFlags(flags, withLongStd(flags, args), reduceHelp); !ok {
		return exitCode
	}
	if flags.NArg() != 1 {
		return fail(exitUsage, errors.New("give one case to shrink, and put the compiler's whole command in quotes"))
	}
	if given.Budget < 1 {
		return fail(exitUsage, errors.New("--budget must be above 0"))
	}
	return o.withCampaign(func(ctx context.Context, c *campaign.Campaign, _ string) (int, error) {
		given.Path, given.Dialect = flags.Arg(0), o.dialect
		source, err := compiler.Dir("").ReadFile(given.Path)
		if err != nil {
			return 0, err
		}
		stem := strings.TrimSuffix(given.Path, filepath.Ext(given.Path))
		input, err := readOrFind(trial.ReadInput, *stdin, stem+".in", stem+".in.gz")
		if err != nil {
			return 0, err
		}
		if given.Expected, err = readOrFind(compiler.Dir("").ReadFile, *expected, stem+".out"); err != nil {
			return 0, err
		}
		if c.Comparator, err = findComparator(*comparator); err != nil {
			return 0, fmt.Errorf("--comparator: %w", err)
		}
		given.Source, given.Input = string(source), string(input)
		err = c.Reduce(ctx, given)
		if _, ok := errors.AsType[campaign.Refusal](err); ok {
			c.Progress.Clear()
			return fail(1, err), nil
		}
		return 0, err
	})
}

// withLongStd respells the compiler's -std=, which pflag would take for three flags, unless it is another flag's value.
func withLongStd(flags *pflag.FlagSet, args []string) []string {
	args = slices.Clone(args)
	for i := 0; i < len(args); i++ {
		name, isLong := strings.CutPrefix(args[i], "--")
		if flag := flags.Lookup(name); isLong && flag != nil && flag.NoOptDefVal == "" {
			i++
		} else if args[i] == "-std" || strings.HasPrefix(args[i], "-std=") {
			args[i] = "-" + args[i]
		}
	}
	return args
}

// findComparator returns a path that holds in any folder.
func findComparator(path string) (string, error) {
	if path == "" {
		return "", nil
	}
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return exec.LookPath(path)
}

// readOrFind reads the file that a flag names, or else the first of the others that exists, or returns nil.
func readOrFind(read func(string) ([]byte, error), named string, others ...string) ([]byte, error) {
	if named != "" {
		return read(named)
	}
	for _, path := range others {
		if content, err := read(path); !errors.Is(err, fs.ErrNotExist) {
			return content, err
		}
	}
	return nil, nil
}
