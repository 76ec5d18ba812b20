package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/campaign"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
)

const fuzzHelp = `Usage: sysy fuzz --compiler 'COMMAND {src} {out}' [FLAGS]

Tries a compiler on random programs, which are strict SysY2022 and mean the same to every
correct compiler. It shrinks one of each kind of failure, and writes it as a case: a .sy,
a .in and a .out. The exit code is 1 if there is any, and 2 if it could not do its work.

%s
Features:
FEATURES
Examples:
  sysy fuzz --compiler 'sysy -S -o {out} {src}' --count 10
`

const defaultCount = 300

func fuzz(args []string) int {
	var search campaign.Search
	flags := newFlags()
	o := newCampaignFlags(flags)
	flags.IntVar(&search.Count, "count", 0, fmt.Sprintf("try `N` programs; %d unless --time is given", defaultCount))
	flags.DurationVar(&search.Time, "time", 0, "try no more programs after a `TIME` such as 90s or 10m")
	flags.Uint64Var(&search.Seed, "seed", 1, "start with the program of seed `N`")
	flags.Func("without", "leave out the `FEATURES` of a list such as floats,arrays", search.Without.Set)
	flags.IntVar(&search.PerGroup, "per-group", 1, "shrink `N` of each group of similar failures")
	flags.BoolVar(&search.KeepGoing, "keep-going", false, "go on however many programs fail")
	var features strings.Builder
	for _, f := range generate.AllFeatures {
		fmt.Fprintf(&features, "  %-17s %s\n", f.Name, strings.ReplaceAll(f.Description, "%", "%%"))
	}
	if exitCode, ok := parseFlags(flags, args, strings.Replace(fuzzHelp, "FEATURES\n", features.String()+"\n", 1)); !ok {
		return exitCode
	}
	switch {
	case flags.NArg() > 0:
		return fail(exitUsage, fmt.Errorf("fuzz takes no operand such as %s; put the compiler's whole command in quotes", flags.Arg(0)))
	case flags.Changed("count") && search.Count < 1, flags.Changed("time") && search.Time <= 0, search.PerGroup < 1:
		return fail(exitUsage, errors.New("--count, --time and --per-group must be above 0"))
	case search.Count == 0 && search.Time == 0:
		search.Count = defaultCount
	}
	return o.withCampaign(func(ctx context.Context, c *campaign.Campaign, target string) (int, error) {
		if target == string(machine.RISCV32) { // Its runtime has none.
			search.Without |= generate.Floats
		}
		findings, err := c.Fuzz(ctx, search)
		if findings > 0 && ctx.Err() != nil {
			err = nil
		}
		return min(findings, 1), err
	})
}
