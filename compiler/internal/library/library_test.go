package library_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/library"
	"github.com/rules-sysy/rules_sysy/internal/cache"
)

// The files testdata/version1.* were written from version1.sy by the first
// compiler. Never write them again: they stand for users' old libraries.
const libraryName = "//old:shapes"

func golden(t testing.TB, extension string) []byte {
	data, err := os.ReadFile("testdata/version1" + extension)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func compile(t *testing.T, coverage bool) *library.Module {
	request := frontend.Request{Sources: []string{"testdata/version1.sy"}, ReadFile: os.ReadFile, Library: libraryName, Coverage: coverage}
	unit, diagnostics := frontend.Compile(t.Context(), request)
	if unit == nil {
		t.Fatal(diagnostics)
	}
	return &library.Module{Interface: unit.Interface, IR: unit.Module, Coverage: unit.Coverage}
}

func TestRoundTrip(t *testing.T) {
	written := compile(t, true)
	written.Quotes = []library.Quote{{File: "a b.sy", Line: 3, Text: "\tasm(\"nop\\n\"); // \xD6 中"}, {File: "c.h", Line: 9, Text: "; quote "}}
	read, err := library.ReadModule("l.sym", written.Encode(), nil)
	if err != nil {
		t.Fatal(err)
	}
	print := func(m *library.Module) string { return string(llvm.PrintWith(m.IR, llvm.Options{Positions: true})) }
	if diff := cmp.Diff(written.Interface, read.Interface) + cmp.Diff(written.Coverage, read.Coverage) + cmp.Diff(written.Quotes, read.Quotes) + cmp.Diff(print(written), print(read)); diff != "" {
		t.Error(diff)
	}
}

func TestVersion1StillWorks(t *testing.T) {
	fresh := compile(t, false)
	iface, err := library.ReadInterface("old.syi", golden(t, ".syi"), nil)
	if err != nil {
		t.Fatal(err)
	}
	module, err := library.ReadModule("old.sym", golden(t, ".sym"), nil)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(fresh.Interface, iface) + cmp.Diff(fresh.Interface, module.Interface); diff != "" {
		t.Error(diff)
	}
	// Today's dependents must ask for the symbols that the old module defines.
	for _, f := range fresh.IR.Funcs {
		if !module.IR.Has(f.Name) {
			t.Errorf("the old module has no %s", f.Name)
		}
	}
	result, err := interp.Run(module.IR, nil, interp.Limits{})
	if err != nil || string(result.Stdout) != "18 1.500000\n" {
		t.Errorf("the old module prints %q, %v", result.Stdout, err)
	}
}

func TestDecodedOnce(t *testing.T) {
	store := cache.NewStore(1 << 20)
	first, err := library.ReadModule("a.sym", golden(t, ".sym"), store.View())
	second, _ := library.ReadModule("b.sym", golden(t, ".sym"), store.View())
	if err != nil || first != second {
		t.Errorf("got %p and %p, %v", first, second, err)
	}
}

func sealed(kind, body string) []byte {
	data := []byte("sysy " + kind + " 1\n" + body)
	return fmt.Appendf(data, "end %08x\n", crc32.ChecksumIEEE(data))
}

func TestRefusals(t *testing.T) {
	expect := func(data []byte, want string) {
		t.Helper()
		if _, err := library.ReadModule("x.sym", data, nil); err == nil || !strings.HasPrefix(err.Error(), "x.sym: error: ") || !strings.Contains(err.Error(), want) {
			t.Fatalf("%.60q: got %v, want %q", data, err, want)
		}
	}
	whole := golden(t, ".sym")
	for length := range whole {
		expect(whole[:length], "truncated")
	}
	expect(bytes.Replace(whole, []byte("mul"), []byte("add"), 1), "damaged")
	expect(bytes.ReplaceAll(whole, []byte("\n"), []byte("\r\n")), "damaged")
	expect(bytes.Replace(whole, []byte("module 1"), []byte("module 2"), 1), "has version 2")
	expect(golden(t, ".syi"), "not a SysY library module")
	expect(sealed("module", "library \"l\"\n"), "no IR")
	expect(sealed("module", "library \"l\"\nir\nnonsense\n"), "malformed")
	for _, lines := range []string{
		"variable v void", "variable v int[]", "variable v int[-1]", "variable v int 0=1", "variable v int[65536][65536]",
		"constant c int 1=1", "constant c int[2] 1=1 0=1", "function f int[2]", "function f int int[2]", "function f\"x int",
		"variable a int\nvariable a int", "variable f int\nfunction f.0 int", "struct s int",
	} {
		expect(sealed("module", "library \"l\"\n"+lines+"\nir\n"), "bad line")
	}
}

// FuzzReadModule gives its input a valid checksum, and compiles against what is accepted.
func FuzzReadModule(f *testing.F) {
	_, body, _ := bytes.Cut(golden(f, ".sym"), []byte("\n"))
	f.Add(string(body[:bytes.LastIndex(body, []byte("end "))]))
	f.Add("library \"l\"\nconstant c int[2] 1=5\nfunction f void int float[][2]\nvariable v float\ncoverage\n{\"version\":1,\"units\":[{\"key\":\"k\",\"counters\":1,\"functions\":[{}]}]}\nir\n")
	f.Fuzz(func(t *testing.T, body string) {
		_, _ = library.ReadModule("raw.sym", []byte(body), nil) // it must not panic
		module, err := library.ReadModule("x.sym", sealed("module", body), nil)
		if err != nil {
			return
		}
		again, err := library.ReadInterface("x.syi", module.Interface.Encode(), nil)
		if err != nil || !cmp.Equal(again, module.Interface) {
			t.Fatalf("the interface does not survive being written: %v", err)
		}
		text := []byte("int main() { float a[1][2]; f(c[1], a); return v; }")
		request := frontend.Request{Sources: []string{"main.sy"}, ReadFile: func(string) ([]byte, error) { return text, nil }, Imports: []*library.Interface{again}}
		if unit, _ := frontend.Compile(t.Context(), request); unit != nil {
			if err := unit.Module.Verify(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
