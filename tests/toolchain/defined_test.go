package toolchain

import (
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// throughLLVM returns what a program prints once LLVM has joined its texts and optimized them.
func throughLLVM(t *testing.T, level, stdin string, texts ...string) string {
	t.Helper()
	folder := t.TempDir()
	file := func(name string) string { return filepath.Join(folder, name) }
	tooltest.Run(t, "llvm-link-19", append(texts, "-o", file("linked.bc"))...)
	tooltest.Run(t, "opt-19", level, file("linked.bc"), "-o", file("optimized.bc"))
	tooltest.Run(t, "llc-19", "-filetype=obj", file("optimized.bc"), "-o", file("x.o"))
	return tooltest.Emulate(t, tooltest.Build(t, tooltest.Sysy(t), file("x.o")), stdin).Stdout
}

// The optimizer moves the conversion and the branch on it out of the loop, where the source never reaches them.
func TestSpeculatedConversionIsDefinedInLLVM(t *testing.T) {
	text := tooltest.Temp(t, "tally.ll", tooltest.Build(t, tooltest.Sysy(t), "-emit-llvm", "testdata/defined/tally.sy"))
	for _, level := range []string{"-O1", "-O2"} {
		if got := throughLLVM(t, level, "5", text, "testdata/defined/caller.ll"); got != "5" {
			t.Errorf("%s: got %q, want 5", level, got)
		}
	}
}

// LLVM lets arithmetic give a NaN of either sign. The test makes each difference a negative one.
func TestComparisonsIgnoreTheSignOfANaN(t *testing.T) {
	text := tooltest.Build(t, tooltest.Sysy(t), "-emit-llvm", "testdata/defined/nan.sy")
	difference := regexp.MustCompile(`fsub float [^,]+, [^,\n]+`)
	if !difference.Match(text) {
		t.Fatalf("no subtraction in:\n%s", text)
	}
	text = difference.ReplaceAll(text, []byte("bitcast i32 -4194304 to float"))
	if got := throughLLVM(t, "-O0", "1e30 3", tooltest.Temp(t, "nan.ll", text)); got != "000" {
		t.Errorf("got %q, want 000", got)
	}
}

func TestGNUAssemblesWhatLLCPrints(t *testing.T) {
	text := tooltest.Temp(t, "nan.ll", tooltest.Build(t, tooltest.Sysy(t), "-emit-llvm", "testdata/defined/nan.sy"))
	assembly := tooltest.Temp(t, "nan.s", tooltest.Build(t, "llc-19", text))
	if got := tooltest.Emulate(t, tooltest.Build(t, tooltest.GNU+"gcc", "-static", assembly, hostRuntime), "1e30 3").Stdout; got != "000" {
		t.Errorf("got %q, want 000", got)
	}
}

// sysy reads edges.ll with the IR's meaning, under which all of it is defined.
func TestWhatTheIRDefinesIsDefinedInLLVM(t *testing.T) {
	const source = "testdata/defined/edges.ll"
	want := tooltest.Emulate(t, tooltest.Build(t, tooltest.Sysy(t), "-O0", source), "").Stdout
	text := tooltest.Temp(t, "edges.ll", tooltest.Build(t, tooltest.Sysy(t), "opt", "-O0", source))
	for _, level := range []string{"-O0", "-O1", "-O2"} {
		if got := throughLLVM(t, level, "", text); got != want || want == "" {
			t.Errorf("%s:\n got %s\nwant %s", level, got, want)
		}
	}
}
