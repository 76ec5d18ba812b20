package cli

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// A flag's usage is also its syntax: "-x" takes no value, "-x=V" a joined one,
// and "-x V" one that is joined or in the next argument.
type flag struct {
	usage, doc string
	set        func(o *Options, value string) error
}

type flagGroup struct {
	title string
	flags []flag
}

func flagGroups() []flagGroup {
	return []flagGroup{
		{"Output", []flag{
			{"-o FILE", "write FILE (- is standard output); a static executable unless a flag below says otherwise", text(func(o *Options) *string { return &o.Output })},
			{"-S", "write assembly", mode(Assembly)},
			{"-c", "write an ELF object", mode(Object)},
			{"-E", "write the preprocessed text", mode(Preprocessed)},
			{"-emit-llvm", "write LLVM text IR", mode(LLVM)},
			{"-emit-module", "write a library's interface and IR", mode(Module)},
		}},
		{"Code", []flag{
			{"-O LEVEL", "0 is off; 1, 2, 3 and no flag are the full optimizer", oneOf(func(o *Options) *bool { return &o.Optimize }, map[string]bool{"0": false, "1": true, "2": true, "3": true})},
			{"-march=ARCH", "rv64gc (the default) or rv64gc_zba_zbb", setArch},
			{"-mtune=CORE", "favour boom or u74; the default, generic, is good on both", oneOf(func(o *Options) *core.Tuning { return &o.Tuning }, core.Tunings())},
			{"-g", "write DWARF line tables and frame information", on(func(o *Options) *bool { return &o.Debug })},
			{"-count=FILE", "count executed blocks, and describe the counters in FILE", text(func(o *Options) *string { return &o.Count })},
			{"-coverage=FILE", "count lines, functions and branches, and describe the counters in FILE", text(func(o *Options) *string { return &o.Coverage })},
		}},
		{"Language", []flag{
			{"-I DIR", "look for headers in DIR", list(func(o *Options) *[]string { return &o.IncludeDirs })},
			{"-D NAME[=VALUE]", "define a macro", list(func(o *Options) *[]string { return &o.Defines })},
			{"-std=DIALECT", "sysy2022 (no extension), sysy2026 (only tensors) or buaa (for, char, printf)", oneOf(func(o *Options) *lang.Dialect { return &o.Dialect }, lang.Dialects())},
		}},
		{"Diagnostics", []flag{
			{"-w", "show no warnings", on(func(o *Options) *bool { return &o.NoWarnings })},
			{"-fdiagnostics-format=FORMAT", "text (the default) or json", oneOf(func(o *Options) *bool { return &o.JSON }, map[string]bool{"text": false, "json": true})},
			{"-fdiagnostics-color=WHEN", "always or never; by default on a terminal only", oneOf(func(o *Options) *bool { return &o.Colour }, map[string]bool{"always": true, "never": false})},
		}},
		{"Libraries and build systems", []flag{
			{"-library=NAME", "with -emit-module: the name that qualifies the library's symbols", text(func(o *Options) *string { return &o.Library })},
			{"-interface=FILE", "with -emit-module: also write the interface alone", text(func(o *Options) *string { return &o.Interface })},
			{"-indirect=FILE", "link a library module without importing its names", addIndirect},
			{"-target=LABEL", "allow only the headers named by -header; errors say to add others to LABEL", text(func(o *Options) *string { return &o.Target })},
			{"-header=FILE", "declare a header", list(func(o *Options) *[]string { return &o.Headers })},
			{"-status=FILE", "write ok, error or crash and the diagnostics to FILE, and exit with 0", text(func(o *Options) *string { return &o.Status })},
		}},
		{"Looking into the optimizer", []flag{
			{"-list-passes", "show the pipeline and its passes", mode(PassList)},
			{"-passes=A,B", "run these passes in place of the pipeline", names(func(o *Options) *[]string { return &o.Passes })},
			{"-skip-passes=A,B", "leave these passes out", names(func(o *Options) *[]string { return &o.SkipPasses })},
			{"-pass-limit=N", "stop optimizing after N runs of a pass, and name the last", setPassLimit},
			{"-dump-after=A,B", "show the IR whenever one of these passes, or with \"all\" any, changes it", names(func(o *Options) *[]string { return &o.DumpAfter })},
			{"-dump-func=NAME", "dump only this function", text(func(o *Options) *string { return &o.DumpFunc })},
			{"-time-passes", "show the time of each stage and pass", on(func(o *Options) *bool { return &o.TimePasses })},
			{"-verify", "check the IR after every pass, and the register allocation", on(func(o *Options) *bool { return &o.Verify })},
			{"-log=LEVEL", "info: each pass that changes something; debug: its decisions too", oneOf(func(o *Options) *slog.Leveler { return &o.Log }, map[string]slog.Leveler{"info": slog.LevelInfo, "debug": slog.LevelDebug})},
		}},
	}
}

// checkFlags are those that only sysy check takes. Its help describes them.
func checkFlags() flagGroup {
	return flagGroup{flags: []flag{
		{usage: "-portable", set: on(func(o *Options) *bool { return &o.Portable })},
		{usage: "-budget=N", set: setBudget},
		{usage: "-stdin=FILE", set: text(func(o *Options) *string { return &o.Stdin })},
	}}
}

type setter = func(*Options, string) error

func on(field func(*Options) *bool) setter {
	return func(o *Options, _ string) error {
		*field(o) = true
		return nil
	}
}

func text(field func(*Options) *string) setter {
	return func(o *Options, value string) error {
		*field(o) = value
		return nil
	}
}

func list(field func(*Options) *[]string) setter {
	return func(o *Options, value string) error {
		*field(o) = append(*field(o), value)
		return nil
	}
}

func names(field func(*Options) *[]string) setter {
	return func(o *Options, value string) error {
		*field(o) = append(*field(o), strings.Split(value, ",")...)
		return nil
	}
}

func oneOf[T any](field func(*Options) *T, choices map[string]T) setter {
	return func(o *Options, value string) error {
		chosen, ok := choices[value]
		if !ok {
			return fmt.Errorf("expected %s", strings.Join(slices.Sorted(maps.Keys(choices)), " or "))
		}
		*field(o) = chosen
		return nil
	}
}

func mode(m Mode) setter {
	return func(o *Options, _ string) error {
		switch {
		case o.Mode == Executable, m == PassList, o.Mode == Assembly && m == LLVM:
			o.Mode = m
		case o.Mode == m, m == Assembly && (o.Mode == LLVM || o.Mode == Optimized):
			// LLVM's own tools need -S to write text.
		default:
			return errors.New("another kind of output is asked for already")
		}
		return nil
	}
}

func setArch(o *Options, value string) (err error) {
	o.Arch, err = isa.ParseArch(value)
	return err
}

func addIndirect(o *Options, path string) error {
	o.Inputs = append(o.Inputs, Input{path, IndirectModule})
	return nil
}

func setBudget(o *Options, value string) (err error) {
	if o.Budget, err = strconv.ParseInt(value, 10, 64); err != nil || o.Budget < 1 {
		return errors.New("expected a whole number from 1 up")
	}
	return nil
}

func setPassLimit(o *Options, value string) error {
	limit, err := strconv.ParseUint(value, 10, 31)
	if err != nil {
		return errors.New("expected a whole number")
	}
	o.PassLimit = int(limit)
	return nil
}
