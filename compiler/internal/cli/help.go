package cli

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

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
	{"version", Version, `Usage: sysy version

Shows the version.

Example:
  sysy version
`},
	{"help", Help, ""},
}

func findCommand(name string) (command, bool) {
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == name })
	if i < 0 {
		return command{}, false
	}
	return commands[i], true
}

const overview = `sysy compiles, assembles and links SysY programs for RISC-V64.

Usage:
  sysy [flags] INPUT...       inputs: SysY source, .ll, .s, .o, .sym and .syi; flags go anywhere
  sysy run FILE.sy            build and run under qemu
  sysy opt | as | objdump     optimize LLVM text | assemble | disassemble
  sysy init | gen             make a folder of cases a Bazel module | update its BUILD files
  sysy version
  sysy @FLAGFILE              read the arguments from a file, one to a line
  sysy --persistent_worker [--cache-bytes=N]

Each subcommand takes --help.

Examples:
  sysy fft.sy -o fft
  sysy -S -o fft.s fft.sy -O1
  sysy -emit-module -library=math math.sy -o math.sym && sysy main.sy math.sym -o main
`

// HelpText describes a subcommand, or for any other name the whole command line.
func HelpText(name string) string {
	if c, _ := findCommand(name); c.help != "" {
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
