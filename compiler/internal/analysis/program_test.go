package analysis_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
)

func parseModule(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestCallGraphFindsCyclesCalleesFirst(t *testing.T) {
	var text strings.Builder
	for _, calls := range []string{"top odd self", "odd middle", "middle even", "even odd leaf", "self self leaf", "leaf"} {
		names := strings.Fields(calls)
		text.WriteString("define void @" + names[0] + "() {\n")
		for _, callee := range names[1:] {
			text.WriteString("call void @" + callee + "()\n")
		}
		text.WriteString("ret void\n}\n")
	}
	var got []string
	for _, component := range analysis.NewCallGraph(parseModule(t, text.String())).Components {
		for _, node := range component {
			got = append(got, node.Func.Name)
		}
		got = append(got, map[bool]string{true: "(cycle)", false: "(none)"}[component[0].Recursive])
	}
	if got, want := strings.Join(got, " "), "leaf (none) even middle odd (cycle) self (cycle) top (none)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestSummaries(t *testing.T) {
	counted := func(step, test string) string {
		return "br label %l\nl:\n%i = phi i32 [0, %entry], [%j, %l]\n%j = add i32 %i, " + step +
			"\n%c = icmp " + test + "\nbr i1 %c, label %l, label %done\ndone:"
	}
	for _, test := range []struct{ name, body, want string }{
		{"arithmetic", "%y = add i32 %x, 1", "pure removable"},
		{"division", "%y = sdiv i32 1, %x", "pure removable"},
		{"own array", "%a = alloca i32\nstore i32 1, ptr %a", "pure removable"},
		{"reads an argument", "%y = load i32, ptr %p", "read-only removable"},
		{"writes a global", "store i32 1, ptr @g", "writes"},
		{"returns through memory", "%a = alloca ptr\nstore ptr %p, ptr %a", "writes"},
		{"volatile", "%y = load volatile i32, ptr %p", "interacts"},
		{"runtime", "call void @putint(i32 1)", "interacts"},
		{"unknown callee", "call void @elsewhere()", "interacts"},
		{"recursion", "call void @f(i32 %x, ptr %p)", "pure"},
		{"counted loop", counted("1", "slt i32 %j, %x"), "pure removable"},
		{"counter that may skip its bound", counted("2", "ne i32 %j, %x"), "pure"},
		{"bound that may be the greatest int", counted("1", "sle i32 %j, %x"), "pure"},
	} {
		s := analysis.Summarize(parseModule(t, `@g = internal global i32 0
declare void @putint(i32)
declare void @elsewhere()
define void @caller(ptr %p) {
call void @f(i32 1, ptr %p)
ret void
}
define void @f(i32 %x, ptr %p) {
entry:
`+test.body+"\nret void\n}")).Summary("f")
		if got := describeSummary(s); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func describeSummary(s *analysis.Summary) string {
	suffix := map[bool]string{true: " removable"}[s.Removable()]
	switch {
	case s.Pure():
		return "pure" + suffix
	case s.ReadOnly():
		return "read-only" + suffix
	case s.Interacts():
		return "interacts"
	}
	return "writes"
}

const fingerprinted = `@other = internal global i32 0
@table = internal global [2 x i32] [i32 1, i32 2]
@x = internal global [8 x i32] zeroinitializer
@y = internal global [8 x i32] zeroinitializer
define internal void @callee() {
  store i32 11, ptr @x
  ret void
}
define internal i32 @f(ptr %a, ptr %b) {
  call void @callee()
  store i32 0, ptr %a
  store i32 0, ptr %b
  %v = load i32, ptr @table
  ret i32 %v
}
define i32 @main() {
  store i32 12, ptr @other
  %v = call i32 @f(ptr @x, ptr @y)
  ret i32 %v
}`

func TestFingerprintCoversWhatAFunctionCanRead(t *testing.T) {
	fingerprint := func(text string) []byte {
		m := parseModule(t, text)
		return analysis.Summarize(m).AppendFingerprint(nil, m.Func("f"))
	}
	for _, edit := range []struct {
		old, new string
		matters  bool
	}{
		{"i32 11", "i32 13", false},
		{"i32 12", "i32 13", false},
		{"@other =", "@first = global i32 5\n@other =", false},
		{"11, ptr @x", "11, ptr @y", true},
		{"i32 2]", "i32 3]", true},
		{"12, ptr @other", "12, ptr @table", true},
		{"@x, ptr @y)", "@x, ptr @x)", true},
		{"@y = internal global [8", "@y = internal global [4", true},
	} {
		edited := strings.Replace(fingerprinted, edit.old, edit.new, 1)
		if changed := !bytes.Equal(fingerprint(fingerprinted), fingerprint(edited)); changed != edit.matters || edited == fingerprinted {
			t.Errorf("%q for %q: changed is %v", edit.new, edit.old, changed)
		}
	}
}

func TestParametersKnowWhatTheirCallersPass(t *testing.T) {
	m := parseModule(t, strings.Replace(fingerprinted, "ptr @y)", "ptr getelementptr (i8, ptr @y, i64 12))", 1))
	f := m.Func("f")
	memory, a, b := analysis.NewCache(f, analysis.Summarize(m)).Memory(), f.Params[0], f.Params[1]
	if memory.MayShareObject(a, b) || !memory.MayShareObject(a, f.Global("x")) || memory.MayShareObject(b, f.Global("x")) {
		t.Error("the parameters should point into x and y alone")
	}
	if !memory.SafeToLoad(b, 20) || memory.SafeToLoad(b, 21) || memory.Alignment(b) != 4 || !memory.Writable(b) {
		t.Error("the second parameter should have 20 writable bytes, aligned to 4")
	}
}

func TestUnseenCodeMayCallBack(t *testing.T) {
	for _, c := range []struct {
		callee, linkage   string
		isEntry, recurses bool
	}{
		{"putint", "internal", true, false},
		{"putint", "", false, false},
		{"elsewhere", "internal", false, false},
		{"elsewhere", "", false, true},
	} {
		m := parseModule(t, `declare void @`+c.callee+`(i32)
define internal void @leaf() { ret void }
define internal void @inner() { call void @leaf() call void @`+c.callee+`(i32 1) ret void }
define `+c.linkage+` void @outer() { call void @inner() ret void }
define i32 @main() { call void @outer() ret i32 0 }`)
		p := analysis.Summarize(m)
		if got := p.IsEntry(m.Func("main")); got != c.isEntry {
			t.Errorf("%+v: main runs once: %v", c, got)
		}
		for name, want := range map[string]bool{"main": false, "outer": c.recurses, "inner": c.recurses, "leaf": false} {
			if got := p.Recurses(m.Func(name)); got != want {
				t.Errorf("%+v: %s recurses: %v", c, name, got)
			}
		}
	}
}
