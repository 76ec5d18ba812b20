package codegen

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

func TestCacheNeverShows(t *testing.T) {
	const program = `
int small[%d];
int leaf(int x) { return %s; }
int other() { return 1; }
int main() { int kept = getint(); small[1] = kept; return kept + leaf(kept) + other(); }`
	store := cache.NewStore(1 << 24)
	for _, c := range []struct {
		why, leaf    string
		size, misses int
		debug        bool
	}{
		{"cold", "x", 2, 3, false},
		{"warm", "x", 2, 0, false},
		{"the callee overwrites more registers", "x / (x + 1) + x % (x + 2) * (x + 3) / (x - 1)", 2, 2, false},
		{"the global is no longer near", "x", 5000, 1, false},
		{"other options", "x", 2, 3, true},
	} {
		m := translate(t, fmt.Sprintf(program, c.size, c.leaf))
		options := Options{Arch: isa.RV64GC, Optimize: true, Debug: c.debug}
		want := asm.Print(generate(t, m, options))
		options.Cache = store.View()
		if got := asm.Print(generate(t, m, options)); !bytes.Equal(got, want) {
			t.Errorf("%s: with the cache\n%s\nwithout it\n%s", c.why, got, want)
		}
		if misses := options.Cache.Counts()[cacheKind].Misses; misses != c.misses {
			t.Errorf("%s: %d functions were compiled, want %d", c.why, misses, c.misses)
		}
	}
}

func TestCacheKnowsTheTuningAndWhatParametersPointTo(t *testing.T) {
	const program = `
		@x = internal global [8 x i32] zeroinitializer
		@y = internal global [8 x i32] zeroinitializer
		define internal void @f(ptr %%to, ptr %%from) {
			%%a = load i32, ptr %%from
			%%b = mul i32 %%a, %%a
			store i32 %%b, ptr %%to
			%%from1 = getelementptr i32, ptr %%from, i32 1
			%%c = load i32, ptr %%from1
			%%d = mul i32 %%c, %%c
			%%to1 = getelementptr i32, ptr %%to, i32 1
			store i32 %%d, ptr %%to1
			ret void
		}
		define i32 @main() {
			%%to = getelementptr i32, ptr @x, i32 1
			call void @f(ptr %%to, ptr @%s)
			ret i32 0
		}`
	store := cache.NewStore(1 << 24)
	for _, c := range []struct{ from, tuning string }{{"y", "generic"}, {"x", "generic"}, {"x", "boom"}} {
		options := Options{Arch: isa.RV64GC, Tuning: core.Tunings()[c.tuning], Optimize: true, Cache: store.View()}
		generate(t, parse(t, fmt.Sprintf(program, c.from)), options)
		if misses := options.Cache.Counts()[cacheKind].Misses; misses != 2 {
			t.Errorf("%v: %d functions were compiled, want 2", c, misses)
		}
	}
}

func TestOutputIsRepeatable(t *testing.T) {
	m := tangledModule(1)
	options := Options{Arch: isa.RV64GC, Optimize: true}
	first := asm.Print(generate(t, m, options))
	options.Verify = true
	if !bytes.Equal(first, asm.Print(generate(t, m, options))) {
		t.Error("a second run, with the checker, wrote other text")
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Generate(ctx, tangledModule(1), Options{Arch: isa.RV64GC}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}

func TestPanicNamesItsFunction(t *testing.T) {
	m := tangledModule(1)
	define(m, "unterminated", ir.Internal, ir.Void)
	_, err := Generate(t.Context(), m, Options{Arch: isa.RV64GC, Optimize: true})
	if bug := new(fault.Error); !errors.As(err, &bug) || bug.Func != "unterminated" {
		t.Errorf("got %v, want an internal error in the function", err)
	}
}

func TestJumpsBeyondAMebibyte(t *testing.T) {
	m := newTestModule()
	at := define(m, "main", ir.External, ir.I32)
	at, hash := repeat(at, 3, at.Const(ir.I64, 1), func(at ir.Builder, i, hash *ir.Value) (ir.Builder, *ir.Value) {
		padding, after := at.Func().NewBlock(), at.Func().NewBlock()
		at.Branch(at.ICmp(ir.EQ, i, at.Const(ir.I32, 1)), padding, after)
		for range 3 {
			ir.AtEnd(padding).Emit(ir.OpAsm, ir.Void).Asm = &ir.Asm{Template: strings.Repeat("lui zero, 1\n", 100_000), Constraints: "~{memory}"}
		}
		ir.AtEnd(padding).Jump(after)
		return ir.AtEnd(after), ir.AtEnd(after).BinaryConst(ir.OpMul, hash, 3)
	})
	printLine(at, hash)
	at.Return(at.Const(ir.I32, 0))
	expectOutput(t, "three trips", link(t, generate(t, m, configurations()[1])), "27\n")
}

func TestHugeGlobalsAndFrames(t *testing.T) {
	m := translate(t, `
int zeros[100000000];
int sparse[1000000] = {1, 0, 2};
int deep(int n) {
  int local[3000000];
  local[0] = n; local[2999999] = n + 1;
  if (n > 0) return deep(n - 1) + local[0] * local[2999999];
  return sparse[2] + sparse[999999];
}
int main() { zeros[99999999] = deep(3); putint(zeros[99999999] + zeros[0]); return 0; }`)
	for _, options := range configurations() {
		unit := generate(t, m, options)
		if len(unit.Stmts) > 300 {
			t.Errorf("%s: %d statements", describe(options), len(unit.Stmts))
		}
		expectOutput(t, describe(options), link(t, unit), "22")
	}
}

func TestJumpTables(t *testing.T) {
	var chain strings.Builder
	for _, value := range []int{3, -2, 0, 1, 4, 5, 7, 8, 9, 12, 13, 14, 20, 1000} {
		fmt.Fprintf(&chain, "if (x == %d) { putint(sum); sum = sum * 3 + %[1]d; } else ", value)
	}
	m := optimized(t, translate(t, "int main() { int x = -5, sum = 1; while (x < 1002) { "+chain.String()+"sum = sum + 1; x = x + 1; } putint(sum); return 0; }"))
	if !bytes.Contains(asm.Print(generate(t, m, configurations()[1])), []byte(".table")) {
		t.Error("no jump table")
	}
	matchInterpreter(t, m)
}

func TestDebugInformation(t *testing.T) {
	m := optimized(t, translate(t, `int walk(int n) {
  if (n < getch()) return n;
  putint(walk(n - 1));
  return walk(n - 2) / 3;
}
int main() { return walk(getint()); }`))
	options := Options{Arch: isa.RV64GC, Optimize: true}
	plain := generate(t, m, options)
	options.Debug = true
	unit := generate(t, m, options)
	text := string(asm.Print(unit))
	for _, want := range []string{".loc 1 3 ", ".loc 1 4 ", ".cfi_startproc", ".cfi_offset", ".cfi_restore", ".cfi_endproc"} {
		if !strings.Contains(strings.ReplaceAll(text, "\t", " "), want) {
			t.Errorf("no %q in\n%s", want, text)
		}
	}
	stripped := slices.DeleteFunc(unit.Stmts, func(s asm.Stmt) bool { return s.Kind == asm.KindLocation || s.Kind == asm.KindFrame })
	if !slices.Equal(stripped, plain.Stmts) {
		t.Errorf("debugging information changed the code:\n%s\nfrom\n%s", text, asm.Print(plain))
	}
}

func TestLocalAfterSelectAndWideCounter(t *testing.T) {
	matchInterpreter(t, parse(t, `
declare void @putint(i32)
define i64 @last(i64 %start, i1 %flag) {
entry:
  %limit = select i1 %flag, i32 0, i32 9
  %cell = alloca i64
  br label %loop
loop:
  %i = phi i64 [ %start, %entry ], [ %wide, %loop ]
  %low = trunc i64 %i to i32
  %next = add i32 %low, 1
  %wide = sext i32 %next to i64
  %more = icmp slt i32 %next, %limit
  br i1 %more, label %loop, label %done
done:
  store i64 %i, ptr %cell
  %result = load i64, ptr %cell
  ret i64 %result
}
define i32 @main() {
  %x = call i64 @last(i64 21474836483, i1 true)
  %high = lshr i64 %x, 32
  %shown = trunc i64 %high to i32
  call void @putint(i32 %shown)
  ret i32 0
}`))
}

// Passes turn a choice between flags into logic, which reads the flag that was not chosen too.
func TestAnUndefinedFlagIsZeroOrOne(t *testing.T) {
	matchInterpreter(t, parse(t, `
		declare void @putint(i32)
		define i32 @f(i32 %n, i32 %m) {
		entry:
			%sets = icmp slt i32 %n, %m
			br i1 %sets, label %set, label %join
		set:
			%negative = icmp slt i32 %n, 0
			br label %join
		join:
			%flag = phi i1 [ %negative, %set ], [ undef, %entry ]
			%other = icmp sgt i32 %n, 0
			%either = or i1 %flag, %other
			%word = zext i1 %either to i32
			ret i32 %word
		}
		define i32 @dirty(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {
			ret i32 %a
		}
		define i32 @main() {
			%six = call i32 @dirty(i32 6, i32 6, i32 6, i32 6, i32 6, i32 6)
			%one = call i32 @f(i32 %six, i32 2)
			call void @putint(i32 %one)
			ret i32 0
		}`))
}
