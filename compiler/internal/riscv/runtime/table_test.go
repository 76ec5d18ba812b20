package runtime

import (
	"debug/elf"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestTableListsWhatTheRuntimeDefines(t *testing.T) {
	library, err := Object()
	if err != nil {
		t.Fatal(err)
	}
	var listed, defined []string
	for _, f := range lang.Runtime {
		listed = append(listed, f.Symbol)
	}
	for _, s := range library.Symbols {
		if s.Bind != elf.STB_LOCAL && s.Type == elf.STT_FUNC && !strings.HasPrefix(s.Name, "__") {
			defined = append(defined, s.Name)
		}
	}
	slices.Sort(listed)
	slices.Sort(defined)
	if diff := cmp.Diff(listed, defined); diff != "" {
		t.Errorf("-lang.Runtime +the runtime's symbols:\n%s", diff)
	}
}

// The functions of src/start.s have no types to compare.
func TestTableHasTheRuntimesTypes(t *testing.T) {
	text := tooltest.Read(t, "built/runtime.ll")
	module, err := llvm.Parse("runtime.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	types := map[lang.Type]ir.Type{
		lang.Void: ir.Void, lang.Int: ir.I32, lang.Long: ir.I64, lang.Float: ir.F32, lang.Double: ir.F64,
		lang.IntArray: ir.Ptr, lang.FloatArray: ir.Ptr, lang.String: ir.Ptr, lang.Pointer: ir.Ptr,
	}
	for _, listed := range lang.Runtime {
		f := module.Func(listed.Symbol)
		if f == nil {
			if !strings.Contains(tooltest.Read(t, "src/start.s"), listed.Symbol) {
				t.Errorf("%s has no source", listed.Symbol)
			}
			continue
		}
		if f.Result != types[listed.Result] || f.Variadic != listed.Variadic ||
			!slices.EqualFunc(f.Params, listed.Params, func(p *ir.Value, want lang.Type) bool { return p.Type == types[want] }) {
			t.Errorf("%s has other types than lang.Runtime gives it", f.Name)
		}
		// clang has worked out what each function does with its pointers.
		params := regexp.MustCompile(`define .*@` + f.Name + `\(.*`).FindString(text)
		writes := strings.Contains(params, "ptr") && !strings.Contains(params, "readonly")
		if listed.Builtin && writes != listed.WritesArray {
			t.Errorf("WritesArray is %t for %s", listed.WritesArray, params)
		}
	}
}

func TestHostHeaderDeclaresEveryBuiltin(t *testing.T) {
	header := tooltest.Read(t, "../../../../toolchains/host/sylib.h")
	for _, f := range lang.Runtime {
		if f.Builtin && !strings.Contains(header, " "+f.Symbol+"(") {
			t.Errorf("sylib.h does not declare %s", f.Symbol)
		}
		if f.LineMacro != "" && !strings.Contains(header, "#define "+f.LineMacro+"() "+f.Symbol+"(__LINE__)") {
			t.Errorf("sylib.h does not define %s", f.LineMacro)
		}
	}
}
