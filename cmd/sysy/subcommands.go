package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

type subcommand struct {
	name, operands, summary string
	run                     func(args []string) int // args are those after the name
}

// subcommands lists them all, in the order of the help.
func subcommands() []subcommand {
	// These only read and write files, so the compiler runs them, and a worker can too.
	inCompiler := func(name, operands, summary string) subcommand {
		return subcommand{name, operands, summary, func(args []string) int { return compileOnce(append([]string{name}, args...)) }}
	}
	return []subcommand{
		{"run", "FILE.sy", "build and run, under qemu or the simulator", buildAndRun},
		{"check", "FILE.sy", "run a program and catch its undefined behavior", checkProgram},
		{"fuzz", "--compiler CMD", "find the bugs of a compiler with random programs", fuzz},
		{"reduce", "FILE.sy", "shrink a case that a compiler fails on", reduceCase},
		{"explain", "FILE", "replay a crash, a hang or a wrong output", explainProgram},
		inCompiler("opt", "IN.ll", "optimize LLVM text"),
		inCompiler("as", "IN.s", "assemble an object"),
		inCompiler("objdump", "FILE...", "disassemble objects and executables"),
		{"init", "[FOLDER]", "turn a folder of cases into a Bazel workspace", initModule},
		{"gen", "[FOLDER]", "update the workspace's BUILD files", generateBuildFiles},
		inCompiler("version", "", "show the version"),
		{"help", "[SUBCOMMAND]", "show this text, or a subcommand's, as its --help does", help},
		{workerFlag, "", "answer Bazel's work requests", serve},
	}
}

func checkProgram(args []string) int {
	return compileOnce(append([]string{"check", "-stdin=" + os.Stdin.Name()}, args...))
}

func findSubcommand(name string) (subcommand, bool) {
	for _, c := range subcommands() {
		if c.name == name {
			return c, true
		}
	}
	return subcommand{}, false
}

func help(args []string) int {
	if len(args) > 0 && args[0] != "help" {
		if c, ok := findSubcommand(args[0]); ok {
			return c.run([]string{"--help"})
		}
	}
	exitCode := compileOnce([]string{"--help"})
	fmt.Print("\nSubcommands:\n")
	for _, c := range subcommands() {
		fmt.Printf("  sysy %-21s %s\n", c.name+" "+c.operands, c.summary)
	}
	return exitCode
}

func asksForHelp(args []string) bool {
	return slices.Contains(args, "--help") || slices.Contains(args, "-h")
}

// checkSpelling refuses a first argument that is no file, and is nearly a subcommand.
func checkSpelling(arg string) error {
	if strings.ContainsAny(arg, "-./@") {
		return nil
	}
	var names []string
	for _, c := range subcommands() {
		names = append(names, c.name)
	}
	nearest := source.Nearest(arg, slices.Values(names))
	if _, err := os.Stat(arg); nearest != "" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("unknown subcommand %s; did you mean %s?", arg, nearest)
	}
	return nil
}
