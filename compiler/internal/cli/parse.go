package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// maxFlagFileDepth stops a flag file that names itself.
const maxFlagFileDepth = 8

// Parse reads a command line, after expanding its flag files through readFile.
func Parse(args []string, readFile func(path string) ([]byte, error)) (*Options, error) {
	args, err := expand(args, readFile, maxFlagFileDepth)
	if err != nil {
		return nil, err
	}
	if batch := parseBatch(args); batch != nil {
		return &Options{Batch: batch}, nil
	}
	o := &Options{Optimize: true, Arch: isa.RV64GC, PassLimit: -1}
	if len(args) > 0 {
		if c, ok := findCommand(args[0]); ok {
			o.Command, o.Mode, args = c.name, c.mode, args[1:]
		}
	}
	if slices.Contains(args, "--help") || slices.Contains(args, "-h") {
		return &Options{Command: o.Command, Mode: Help}, nil
	}
	if o.Mode == Version || slices.Contains(args, "--version") {
		return &Options{Mode: Version}, nil
	}
	groups := flagGroups()
	if o.Mode == Check {
		groups = append(groups, checkFlags())
	}
	for len(args) > 0 {
		if !strings.HasPrefix(args[0], "-") {
			o.Inputs, args = append(o.Inputs, Input{args[0], o.kindOf(args[0])}), args[1:]
		} else if args, err = o.parseFlag(groups, args); err != nil {
			return nil, err
		}
	}
	if o.Mode == PassList {
		return o, nil
	}
	return o, o.finish()
}

// expand replaces @FILE and --flagfile=FILE with the file's lines, as Bazel writes them.
func expand(args []string, readFile func(string) ([]byte, error), depth int) ([]string, error) {
	var expanded []string
	for _, arg := range args {
		path, isFile := flagFile(arg)
		if !isFile {
			if arg != "" {
				expanded = append(expanded, arg)
			}
			continue
		}
		if depth == 0 {
			return nil, fmt.Errorf("%s: flag files nest more than %d deep", path, maxFlagFileDepth)
		}
		content, err := readFile(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the flag file: %w", err)
		}
		text, err := source.DecodeKeepingCR(content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		lines, err := expand(strings.Split(text, "\n"), readFile, depth-1)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, lines...)
	}
	return expanded, nil
}

func flagFile(arg string) (string, bool) {
	for _, prefix := range []string{"@", "--flagfile=", "-flagfile="} {
		if path, ok := strings.CutPrefix(arg, prefix); ok {
			return path, true
		}
	}
	return "", false
}

func (o *Options) kindOf(path string) InputKind {
	switch o.Command {
	case "opt":
		return LLVMText
	case "as":
		return AssemblyText
	}
	return inputKind(path)
}

// parseFlag applies the flag that starts args, and returns the arguments after it.
func (o *Options) parseFlag(groups []flagGroup, args []string) ([]string, error) {
	arg, rest := args[0], args[1:]
	var known []string
	for _, group := range groups {
		for _, f := range group.flags {
			name, separator := f.usage, ""
			if i := strings.IndexAny(f.usage, " ="); i >= 0 {
				name, separator = f.usage[:i], f.usage[i:i+1]
			}
			known = append(known, name)
			value, matches := strings.CutPrefix(arg, name+strings.TrimSpace(separator))
			if arg == name {
				value = ""
			} else if !matches || separator == "" {
				continue
			}
			if value == "" && separator == " " && len(rest) > 0 {
				value, rest = rest[0], rest[1:]
			}
			if value == "" && separator != "" {
				return nil, fmt.Errorf("%s needs a value, as in %s", name, f.usage)
			}
			if err := f.set(o, value); err != nil {
				return nil, fmt.Errorf("%s: %w", arg, err)
			}
			return rest, nil
		}
	}
	name, _, _ := strings.Cut(arg, "=")
	if len(name) <= len("-x") { // any one-letter flag would count as a misspelling of any other
		known = slices.DeleteFunc(known, func(other string) bool { return !strings.EqualFold(other, name) })
	}
	return nil, Unknown("flag", name, known)
}

// Unknown returns the error for a name that is none of the known ones.
func Unknown(what, name string, known []string) error {
	if nearest := source.Nearest(name, slices.Values(known)); nearest != "" {
		return fmt.Errorf("unknown %s %s; did you mean %s?", what, name, nearest)
	}
	return fmt.Errorf("unknown %s %s", what, name)
}

// finish fills in the defaults, and checks that the flags and inputs fit together.
func (o *Options) finish() error {
	switch {
	case len(o.Inputs) == 0:
		return errors.New("no input files")
	case o.Mode == Module && o.Library == "":
		return errors.New("-emit-module needs -library=NAME")
	case o.Mode != Module && (o.Library != "" || o.Interface != ""):
		return errors.New("-library and -interface go with -emit-module")
	case o.Mode != Executable && o.Count != "":
		return errors.New("-count goes with linking an executable")
	case o.Command != "" && o.Mode != Disassembly && o.Mode != Check && len(o.Inputs) > 1:
		return fmt.Errorf("%s takes one input", o.Command)
	}
	if o.Output == "" {
		o.Output = o.defaultOutput()
	}
	for _, input := range o.Inputs {
		if err := o.checkKind(input); err != nil {
			return err
		}
	}
	return nil
}

func (o *Options) checkKind(input Input) error {
	var fits bool
	switch input.Kind {
	case LLVMText:
		fits = o.Mode != Preprocessed && o.Mode != Module && o.Mode != Check
	case AssemblyText:
		fits = o.Mode == Executable || o.Mode == Object && len(o.Inputs) == 1
	case ObjectFile:
		fits = o.Mode == Executable && o.Count == ""
	default:
		fits = true
	}
	if fits || o.Mode == Disassembly {
		return nil
	}
	if o.Mode == Check {
		return fmt.Errorf("%s: check runs only SysY sources", input.Path)
	}
	if o.Count != "" {
		return fmt.Errorf("%s: -count needs assembly, not an object", input.Path)
	}
	return fmt.Errorf("%s cannot go into this kind of output; link it into an executable", input.Path)
}
