package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// command is a word that may start a command line, and sets its mode.
type command struct {
	name string
	mode Mode
	help string
}

var commands = []command{
	{"opt", Optimized, `Usage: sysy opt [-passes=A,B] IN.ll [-o OUT.ll]

Optimizes LLVM text IR, with the whole pipeline or the given passes.

Examples:
  sysy opt in.ll -o out.ll
  sysy opt -passes=mem2reg,gvn in.ll
  sysy opt -list-passes
`},
	{"as", Object, `Usage: sysy as [-march=ARCH] [-I DIR] IN.s [-o OUT.o]

Assembles RISC-V64 assembly, in the syntax of GNU as, into an ELF object.

Examples:
  sysy as helper.s -o helper.o
  sysy as -march=rv64gc_zba_zbb fast.s
`},
	{"objdump", Disassembly, `Usage: sysy objdump FILE...

Disassembles objects and executables, with their symbols and relocations.

Example:
  sysy objdump a.out
`},
	{"check", Check, `Usage: sysy check [-portable] [-budget=N] [flags] FILE.sy < FILE.in

Runs a program and stops at its first undefined behavior. It then shows the line and
the calls that led there, and exits with 134. Otherwise it exits with the program's code,
or with 125 if it cannot follow the program to its end. It takes the compiler's flags.

  -portable    also catch what compilers may differ on: signed overflow,
               the order of evaluation, and the sign of a printed NaN
  -budget=N    stop after N steps, which are calls and loop iterations
  -stdin=FILE  read the program's input from FILE

Examples:
  sysy check fft.sy < fft.in
  sysy check -portable fft.sy < fft.in
`},
	{"version", Version, `Usage: sysy version

Shows the version.

Example:
  sysy version
`},
}

func findCommand(name string) (command, bool) {
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		return command{}, false
	}
	return commands[i], true
}

const overview = `Usage: sysy [flags] INPUT...

Compiles, assembles and links SysY programs for RISC-V64. An input is SysY source, or a .ll, .s,
.o, .sym or .syi file. Flags go anywhere. @FILE stands for the arguments in FILE, one to a line.

Examples:
  sysy fft.sy -o fft
  sysy -S -o fft.s fft.sy -O1
  sysy -emit-module -library=math math.sy -o math.sym && sysy main.sy math.sym -o main
`

// HelpText describes one of the commands, or for any other name the flags.
func HelpText(name string) string {
	if c, ok := findCommand(name); ok {
		return c.help
	}
	var text strings.Builder
	text.WriteString(overview)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, group := range flagGroups() {
		_, _ = fmt.Fprintf(table, "\n%s:\n", group.title)
		for _, f := range group.flags {
			_, _ = fmt.Fprintf(table, "  %s\t%s\n", f.usage, f.doc)
		}
	}
	_ = table.Flush() // a strings.Builder takes all
	return text.String()
}
