// Command sysy compiles, assembles and links SysY programs for RISC-V64, once
// or as a Bazel worker.
package main

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	_ "github.com/rules-sysy/rules_sysy/cmd/sysy/internal/startup" // for its initializer
	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
)

// exitUsage is the exit code for a wrong command line, as the compiler's own is.
const exitUsage = 2

func main() { os.Exit(run(os.Args[1:])) }

func run(args []string) int {
	// Bazel puts the worker's flag after those of the user.
	if i := slices.Index(args, workerFlag); i > 0 {
		args = slices.Concat(args[i:], args[:i])
	}
	if len(args) > 0 {
		if args[0] == subject.HelperFlag {
			return serveAsHelper()
		}
		if c, ok := findSubcommand(args[0]); ok {
			return c.run(args[1:])
		}
		if err := checkSpelling(args[0]); err != nil {
			return fail(exitUsage, err)
		}
	}
	if asksForHelp(args) {
		return help(nil)
	}
	return compileOnce(args)
}

func compileOnce(args []string) int {
	deferCollection()
	if isColourTerminal(os.Stderr) {
		// After a subcommand, and before the user's own choice.
		first := slices.IndexFunc(args, func(arg string) bool { return strings.IndexAny(arg, "-@") == 0 })
		if first < 0 {
			first = len(args)
		}
		args = slices.Insert(slices.Clone(args), first, "-fdiagnostics-color=always")
	}
	result := new(compiler.Session).Run(context.Background(), args, compiler.Dir(""))
	if result.Stderr != "" {
		fmt.Fprint(os.Stderr, result.Stderr)
	}
	if result.Stdout != "" {
		if _, err := os.Stdout.WriteString(result.Stdout); err != nil {
			return fail(1, err)
		}
	}
	return result.ExitCode
}

func isColourTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// fail reports an error of the command itself, and returns exitCode.
func fail(exitCode int, err error) int {
	fmt.Fprintf(os.Stderr, "sysy: error: %v\n", err)
	return exitCode
}
