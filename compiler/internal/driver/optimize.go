package driver

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/cli"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

const everyPass = "all"

func passesByName() map[string]*pass.Pass {
	passes := map[string]*pass.Pass{}
	for p := range pass.Passes(opt.Pipeline) {
		passes[p.Name] = p
	}
	return passes
}

func checkPassNames(o *cli.Options) error {
	dumped := slices.DeleteFunc(slices.Clone(o.DumpAfter), func(name string) bool { return name == everyPass })
	for _, name := range slices.Concat(o.Passes, o.SkipPasses, dumped) {
		if passes := passesByName(); passes[name] == nil {
			return cli.Unknown("pass", name, slices.Sorted(maps.Keys(passes)))
		}
	}
	if len(o.Passes) == 0 {
		return nil
	}
	return pass.CheckOrder(chosenPasses(o.Passes), opt.CorrectOrder)
}

func chosenPasses(names []string) *pass.Group {
	chosen, passes := pass.Once("chosen"), passesByName()
	for _, name := range names {
		chosen.Steps = append(chosen.Steps, passes[name])
	}
	return chosen
}

func listPasses() string {
	var text strings.Builder
	text.WriteString("Pipeline:\n" + pass.Outline(opt.Pipeline) + "\nPasses:\n")
	for p := range pass.Passes(opt.Pipeline) {
		fmt.Fprintf(&text, "  %-24s %s\n", p.Name, p.Doc)
	}
	return text.String()
}

func (j *job) optimize(m *ir.Module) error {
	pipeline := opt.Pipeline
	if j.Passes != nil {
		pipeline = chosenPasses(j.Passes)
	} else if !j.Optimize {
		return nil
	}
	options := pass.Options{
		Target:    pass.Target{Zba: j.Arch.Zba(), Zbb: j.Arch.Zbb(), Tuning: j.Tuning, SignedNaNs: j.writesLLVM()},
		Cache:     j.cache,
		Positions: j.Debug,
		Skip:      j.SkipPasses,
		Verify:    j.Verify,
	}
	if j.Log != nil {
		options.Log = slog.New(slog.NewTextHandler(&j.stderr, &slog.HandlerOptions{Level: j.Log, ReplaceAttr: dropTime}))
	}
	if j.PassLimit >= 0 {
		options.Allow = j.limitPasses()
	}
	if j.TimePasses || j.DumpAfter != nil {
		options.Observe = j.observe
	}
	return j.stage("optimizer", func() error { return pass.Run(j.ctx, m, pipeline, options) })
}

func dropTime(_ []string, attr slog.Attr) slog.Attr {
	if attr.Key == slog.TimeKey {
		return slog.Attr{}
	}
	return attr
}

func (j *job) limitPasses() func(*pass.Pass, string) bool {
	runs := 0
	return func(p *pass.Pass, function string) bool {
		if runs++; runs == j.PassLimit {
			fmt.Fprintf(&j.stderr, "pass %d is %s on %s\n", runs, p.Name, cmp.Or(function, "the module"))
		}
		return runs <= j.PassLimit
	}
}

func (j *job) observe(event pass.Event) {
	if j.TimePasses {
		j.times.add("pass "+event.Pass.Name, event.Elapsed)
	}
	if !event.Changed || !event.Pass.IsAmong(j.DumpAfter) && !slices.Contains(j.DumpAfter, everyPass) {
		return
	}
	f := event.Func
	if f == nil && j.DumpFunc == "" {
		fmt.Fprintf(&j.stderr, "; after %s\n%s\n", event.Pass.Name, llvm.Print(event.Module))
		return
	}
	if f == nil {
		f = event.Module.Func(j.DumpFunc)
	}
	if f != nil && (j.DumpFunc == "" || j.DumpFunc == f.Name) {
		fmt.Fprintf(&j.stderr, "; after %s\n%s\n", event.Pass.Name, llvm.PrintFunc(f))
	}
}
