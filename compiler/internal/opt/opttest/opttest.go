// Package opttest tests passes on LLVM text.
//
// Each file testdata/NAME.txtar holds cases for the pass NAME. A section is an
// input, and the section after it, with ".want" added to its name, is the
// expected output, which go test -update writes. These comment lines in an input
// are directives:
//
//	; must not fire     the (last) pass changes nothing, and there is no .want section
//	; passes: a,b       run these passes, not NAME
//	; target: zba zbb   allow these extensions; a core's name among them tunes for it
//	; stdin: 3 4        what main reads
//	; no run            do not compare behaviour, as when the input reads undef
//
// The verifier runs after every pass. The input and the output are also
// interpreted and must behave alike: main if there is one, or else each exported
// function on a range of arguments.
package opttest

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

var update = flag.Bool("update", false, "rewrite the expected outputs")

const wantSuffix = ".want"

// Run runs the cases in testdata. They may name any pass that the steps mention.
func Run(t *testing.T, steps ...pass.Step) {
	passes := map[string]*pass.Pass{}
	for p := range pass.Passes(pass.Once("all", steps...)) {
		passes[p.Name] = p
	}
	paths, _ := filepath.Glob("testdata/*.txtar") // the pattern is well formed
	if len(paths) == 0 {
		t.Fatal("there is no testdata/*.txtar")
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".txtar")
		t.Run(name, func(t *testing.T) { runFile(t, path, name, passes) })
	}
}

func runFile(t *testing.T, path, defaultPass string, passes map[string]*pass.Pass) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	wants := map[string][]byte{}
	inputs := slices.DeleteFunc(archive.Files, func(file txtar.File) bool {
		name, isWant := strings.CutSuffix(file.Name, wantSuffix)
		if isWant {
			wants[name] = file.Data
		}
		return isWant
	})
	archive.Files = nil
	for _, input := range inputs {
		t.Run(input.Name, func(t *testing.T) {
			got := runCase(t, input, defaultPass, passes)
			if *update {
				wants[input.Name] = got
			} else if diff := cmp.Diff(string(wants[input.Name]), string(got)); diff != "" {
				t.Errorf("the output differs (-want +got); go test -update accepts it:\n%s", diff)
			}
		})
		archive.Files = append(archive.Files, input)
		if want := wants[input.Name]; want != nil {
			archive.Files = append(archive.Files, txtar.File{Name: input.Name + wantSuffix, Data: want})
		}
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// runCase returns the output, or nil if the pass rightly did not fire.
func runCase(t *testing.T, input txtar.File, passList string, passes map[string]*pass.Pass) []byte {
	before, err := llvm.Parse(input.Name, input.Data)
	if err != nil {
		t.Fatal(err)
	}
	directives := readDirectives(input.Data)
	if chosen, ok := directives["passes"]; ok {
		passList = chosen
	}
	pipeline := pass.Once("case")
	for name := range strings.SplitSeq(passList, ",") {
		if passes[name] == nil {
			t.Fatalf("unknown pass %q", name)
		}
		pipeline.Steps = append(pipeline.Steps, passes[name])
	}
	// The forms that a pass requires may change the input without the pass firing.
	fired := false
	last := pipeline.Steps[len(pipeline.Steps)-1]
	target := directives["target"]
	after := before.Clone()
	err = pass.Run(t.Context(), after, pipeline, pass.Options{
		Target:  pass.Target{Zba: strings.Contains(target, "zba"), Zbb: strings.Contains(target, "zbb"), Tuning: tuningOf(target)},
		Verify:  true,
		Observe: func(event pass.Event) { fired = fired || event.Changed && event.Pass == last },
	})
	if err != nil {
		t.Fatal(err)
	}
	output := show(after)
	_, forbidden := directives["must not fire"]
	if _, noRun := directives["no run"]; !noRun {
		// Where nothing is to change, an input that never ends may be the very point.
		if err := compareBehaviour(before, after, directives["stdin"]); err != nil && (!forbidden || !errors.Is(err, errInputFails)) {
			t.Fatalf("%v\n%s", err, output)
		}
	}
	switch {
	case fired && forbidden:
		t.Fatalf("%v must not fire, but gave:\n%s", last, output)
	case forbidden:
		return nil
	case !fired:
		t.Fatalf("%v did not fire; if that is the point, say \"; must not fire\"", last)
	}
	return output
}

func show(m *ir.Module) []byte { return llvm.PrintWith(m, llvm.Options{Bare: true}) }

func readDirectives(text []byte) map[string]string {
	directives := map[string]string{}
	for line := range strings.Lines(string(text)) {
		if comment, ok := strings.CutPrefix(line, "; "); ok {
			name, value, _ := strings.Cut(comment, ":")
			directives[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
	return directives
}

func tuningOf(target string) core.Tuning {
	for _, c := range core.All() {
		if strings.Contains(target, c.Name) {
			return c.Tuning()
		}
	}
	return 0
}
