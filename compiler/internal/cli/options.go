// Package cli reads the compiler's command line, and describes it.
package cli

import (
	"log/slog"
	"path/filepath"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// Mode is what a command line asks for.
type Mode uint8

// The modes.
const (
	Executable Mode = iota
	Assembly
	Object
	Preprocessed
	LLVM
	Module
	Optimized // sysy opt
	Disassembly
	Check
	Help
	Version
	PassList
)

// InputKind is how an input is read, which its extension decides, in any case.
type InputKind uint8

// The kinds of input.
const (
	SysYSource InputKind = iota // any extension but those below: the contest has used several
	LLVMText
	AssemblyText
	ObjectFile
	LibraryInterface // names to import
	LibraryModule    // names to import and code to link
	IndirectModule   // code to link
)

// Input is a file to read.
type Input struct {
	Path string
	Kind InputKind
}

// Stdout is the output path that stands for standard output.
const Stdout = "-"

// Options is a valid command line.
type Options struct {
	// Batch, if set, takes the place of all the rest.
	Batch *Batch

	Command string // the subcommand, or empty
	Mode    Mode
	Inputs  []Input
	Output  string

	Optimize bool
	Debug    bool
	Arch     isa.Arch
	Tuning   core.Tuning

	IncludeDirs []string
	Defines     []string
	Dialect     lang.Dialect

	Library   string
	Interface string
	Target    string
	Headers   []string
	Status    string
	Count     string
	Coverage  string

	// For sysy check.
	Portable bool
	Budget   int64
	Stdin    string

	NoWarnings bool
	JSON       bool
	Colour     bool

	Passes     []string // nil for the whole pipeline
	SkipPasses []string
	DumpAfter  []string
	DumpFunc   string
	PassLimit  int // negative for none
	TimePasses bool
	Verify     bool
	Log        slog.Leveler // nil for no log
}

// Paths returns the inputs of one kind, in order.
func (o *Options) Paths(kind InputKind) []string {
	var paths []string
	for _, input := range o.Inputs {
		if input.Kind == kind {
			paths = append(paths, input.Path)
		}
	}
	return paths
}

// Outputs returns the files that a successful run writes.
func (o *Options) Outputs() []string {
	var paths []string
	for _, path := range []string{o.Output, o.Interface, o.Count, o.Coverage, o.Status} {
		if path != "" && path != Stdout {
			paths = append(paths, path)
		}
	}
	return paths
}

func inputKind(path string) InputKind {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".ll":
		return LLVMText
	case ".s":
		return AssemblyText
	case ".o":
		return ObjectFile
	case ".syi":
		return LibraryInterface
	case ".sym":
		return LibraryModule
	}
	return SysYSource
}

// defaultOutput follows gcc: the first input's name, in the current folder.
func (o *Options) defaultOutput() string {
	name := filepath.Base(o.Inputs[0].Path)
	name = strings.TrimSuffix(name, filepath.Ext(name))
	switch o.Mode {
	case Executable:
		return "a.out"
	case Assembly:
		return name + ".s"
	case Object:
		return name + ".o"
	case LLVM:
		return name + ".ll"
	case Module:
		return name + ".sym"
	}
	return Stdout
}
