package codegen

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

var update = flag.Bool("update", false, "rewrite the expected machine IR in testdata")

// TestPasses has an archive, testdata/PASS.txtar, for each step of code generation.
// Each CASE.ll in it is followed by CASE.mir: the function @f after that step.
// The step must change nothing in a case whose name starts with "keep", and something
// in any other. A name that ends in "_zb" asks for Zba and Zbb.
func TestPasses(t *testing.T) {
	names := []string{"select"}
	for _, step := range (&program{Options: Options{Optimize: true}}).listSteps() {
		names = append(names, step.name)
	}
	for _, name := range names {
		t.Run(name, func(t *testing.T) { checkArchive(t, name) })
	}
}

func checkArchive(t *testing.T, pass string) {
	path := filepath.Join("testdata", pass+".txtar")
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	got := &txtar.Archive{Comment: archive.Comment}
	for _, file := range archive.Files {
		name, isInput := strings.CutSuffix(file.Name, ".ll")
		if !isInput {
			continue
		}
		before, after := runUntil(t, pass, string(file.Data), strings.HasSuffix(name, "_zb"))
		if changed := before != after; changed == strings.HasPrefix(name, "keep") {
			t.Errorf("%s: changed is %v; the result:\n%s", name, changed, after)
		}
		got.Files = append(got.Files, file, txtar.File{Name: name + ".mir", Data: []byte(after)})
	}
	if *update {
		if err := os.WriteFile(path, txtar.Format(got), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(string(txtar.Format(archive)), string(txtar.Format(got))); diff != "" {
		t.Errorf("%s differs (-want +got); -update rewrites it:\n%s", path, diff)
	}
}

// runUntil returns the function @f of text before and after a step.
func runUntil(t *testing.T, pass, text string, bitManipulation bool) (before, after string) {
	options := Options{Arch: isa.RV64GC, Optimize: true, Verify: true}
	if bitManipulation {
		options.Arch = withBitManipulation
	}
	p := newProgram(parse(t, text), options)
	subject := p.functions["f"]
	for _, wave := range p.waves[:subject.wave] {
		for _, fn := range wave {
			if err := p.generate(t.Context(), fn); err != nil {
				t.Fatal(err)
			}
		}
	}
	f, err := p.selectInstructions(subject)
	for steps, done := p.steps, "select"; err == nil && done != pass; steps = steps[1:] {
		before, done = f.String(), steps[0].name
		err = steps[0].run(f)
	}
	if err != nil {
		t.Fatal(err)
	}
	return before, f.String()
}

func TestAFaultNamesThePassAndTheFunction(t *testing.T) {
	m := ir.NewModule()
	f := ir.NewFunc("victim", ir.External, ir.Void)
	ir.AtEnd(f.NewBlock()).Return()
	m.AddFunc(f)
	p := newProgram(m, Options{})
	p.steps = []step{{"broken", func(*mir.Func) error { panic("oh") }}}
	if _, err := p.compile(t.Context(), p.order[0]); err == nil || err.Error() != "internal error in broken on function victim: oh" {
		t.Errorf("got %v", err)
	}
}
