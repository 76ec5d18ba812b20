package main

import (
	"errors"
	"fmt"

	"github.com/spf13/pflag"
)

func newFlags() *pflag.FlagSet {
	flags := pflag.NewFlagSet("sysy", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.Usage = func() {} // parseFlags prints the help
	return flags
}

// parseFlags reports whether the subcommand should go on, and if not, its exit code.
// The list of flags takes the place of the %s in help.
func parseFlags(flags *pflag.FlagSet, args []string, help string) (exitCode int, ok bool) {
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Printf(help, flags.FlagUsages())
		return 0, false
	case err != nil:
		return fail(exitUsage, err), false
	}
	return 0, true
}
