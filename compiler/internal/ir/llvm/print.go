// Package llvm writes IR as LLVM text and reads it back, along with the text
// that clang and course front ends emit.
//
// What LLVM cannot say travels as inline metadata: !typed, !extent, !likely,
// !unlikely and !pos. The text does not depend on the ids of values or blocks.
package llvm

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Options choose what PrintWith writes.
type Options struct {
	// Positions adds each function's and instruction's source position.
	Positions bool
	// Bare leaves out what LLVM needs and Parse does not: the target, attributes
	// and the declarations of intrinsics.
	Bare bool
	// Verbatim writes each operation as LLVM's of the same name, though LLVM leaves more
	// results undefined. Such text is only for Parse. Bare implies it.
	Verbatim bool
}

const header = `target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
target triple = "riscv64-unknown-linux-gnu"
`

// Without no-builtins LLVM would take a program's own exp or memmove for the C library's.
// Without riscv-isa, llc's assembly would name RV64I, and GNU as would refuse its ABI.
const footer = `
attributes #0 = { nounwind "no-builtins" "target-features"="+m,+a,+f,+d,+c" }

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"target-abi", !"lp64d"}
!1 = !{i32 6, !"riscv-isa", !{!"rv64i2p1_m2p0_a2p1_f2p2_d2p2_c2p0_zicsr2p0"}}
`

// Print returns m as a module that LLVM compiles for riscv64.
func Print(m *ir.Module) []byte { return PrintWith(m, Options{}) }

// PrintWith is Print with options.
func PrintWith(m *ir.Module, options Options) []byte {
	p := newPrinter(options)
	p.initializedGlobals = !p.Verbatim && globalsAreInitialized(m)
	if !p.Bare {
		p.write(header)
	}
	if len(m.Globals) > 0 {
		p.paragraph()
	}
	for _, g := range m.Globals {
		if g.Linkage < ir.Constructor {
			p.global(g)
		}
	}
	p.callList(m, ir.Constructor, "llvm.global_ctors")
	p.callList(m, ir.Destructor, "llvm.global_dtors")
	for i, f := range m.Funcs {
		if i == 0 || f.HasBody() || m.Funcs[i-1].HasBody() {
			p.paragraph()
		}
		p.function(f)
	}
	if !p.Bare {
		for _, text := range slices.Sorted(maps.Keys(p.support)) {
			p.write("\n", text, "\n")
		}
		p.write(footer)
	}
	return p.out
}

// PrintFunc returns the bare text of one function.
func PrintFunc(f *ir.Func) []byte {
	p := newPrinter(Options{Bare: true})
	p.function(f)
	return p.out
}

type printer struct {
	Options
	out     []byte
	support map[string]bool // declarations and helpers that the text so far relies on

	initializedGlobals bool

	// Of the function being printed.
	uninitialized []bool // by id: the loads that need a freeze
	file          string
	valueNumbers  []int32
	blockNumbers  []int32
}

func newPrinter(options Options) *printer {
	options.Verbatim = options.Verbatim || options.Bare
	return &printer{Options: options, support: map[string]bool{}}
}

func (p *printer) write(parts ...string) {
	for _, part := range parts {
		p.out = append(p.out, part...)
	}
}

func (p *printer) printf(format string, args ...any) { p.out = fmt.Appendf(p.out, format, args...) }

func (p *printer) integer(x int64) { p.out = strconv.AppendInt(p.out, x, 10) }

// separate writes the comma before item i of a list.
func (p *printer) separate(i int) {
	if i > 0 {
		p.write(", ")
	}
}

func (p *printer) paragraph() {
	if len(p.out) > 0 {
		p.write("\n")
	}
}

func (p *printer) symbol(name string) {
	p.write("@")
	if name != "" && !isDigit(name[0]) && nameEnd(name, 0) == len(name) {
		p.write(name)
	} else {
		p.quoted(name)
	}
}

func (p *printer) quoted(text string) {
	p.write(`"`)
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			p.printf(`\%02X`, c)
		} else {
			p.out = append(p.out, c)
		}
	}
	p.write(`"`)
}

// storage writes a type of the given size in bytes.
func (p *printer) storage(size int64) {
	switch {
	case size == 1 || size == 2 || size == 4 || size == 8:
		p.write("i")
		p.integer(size * 8)
	case size%4 == 0:
		p.arrayType(size/4, ir.I32)
	default:
		p.arrayType(size, ir.I8)
	}
}

func (p *printer) arrayType(length int64, element ir.Type) {
	p.write("[")
	p.integer(length)
	p.write(" x ", element.String(), "]")
}

func (p *printer) linkage(linkage ir.Linkage) {
	p.write([...]string{ir.Internal: "internal ", ir.External: "", ir.Weak: "weak "}[linkage])
}
