package llvm_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func stdoutOf(t *testing.T, m *ir.Module) string {
	t.Helper()
	result, err := interp.Run(m, nil, interp.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return string(result.Stdout)
}

func TestRoundTrip(t *testing.T) {
	text := tooltest.Read(t, "testdata/everything.ll")
	m := parse(t, text)
	if diff := cmp.Diff(text, string(llvm.PrintWith(m, llvm.Options{Bare: true, Positions: true}))); diff != "" {
		t.Error(diff)
	}
	used := map[ir.Op]bool{}
	for _, f := range m.Funcs {
		for v := range f.Values() {
			used[v.Op] = true
		}
	}
	for op := ir.OpAdd; op < ir.NumOps; op++ {
		if !used[op] {
			t.Errorf("everything.ll lacks %v", op)
		}
	}

	full := llvm.PrintWith(m, llvm.Options{Positions: true})
	text = strings.ReplaceAll(text, "undef", "0")
	if diff := cmp.Diff(text, string(llvm.PrintWith(parse(t, string(full)), llvm.Options{Bare: true, Positions: true}))); diff != "" {
		t.Error(diff)
	}
	folder := t.TempDir()
	tooltest.Run(t, "llvm-as-19", tooltest.Write(t, folder, "full.ll", string(full)), "-o", filepath.Join(folder, "full.bc"))
}

func TestTextDoesNotDependOnIDs(t *testing.T) {
	const blocks = `
		entry: br i1 %c, label %left, label %right
		left: %a = add i32 1, 2 br label %join
		right: %b = add i32 3, 4 br label %join
		join: %r = phi i32 [ %a, %left ], [ %b, %right ] ret i32 %r`
	lines := strings.Split(blocks, "\n")
	shuffled := strings.Join([]string{lines[1], lines[4], lines[3], lines[2]}, "\n")
	text := func(body string) string {
		return string(llvm.PrintFunc(parse(t, "define i32 @f(i1 %c) {"+body+"}").Func("f")))
	}
	if diff := cmp.Diff(text(blocks), text(shuffled)); diff != "" {
		t.Error(diff)
	}
}

func TestScaleThatNoTypeHas(t *testing.T) {
	m := parse(t, `
		@a = global [3 x i32] [i32 1, i32 2, i32 3]
		declare void @putint(i32)
		define i32 @main() {
			%p = getelementptr i32, ptr getelementptr (i32, ptr @a, i64 2), i32 1
			%v = load i32, ptr %p
			call void @putint(i32 %v)
			ret i32 0
		}`)
	m.Func("main").Entry().First().Next().Aux = -4
	if got := stdoutOf(t, parse(t, string(llvm.Print(m)))); got != "2" {
		t.Errorf("got %s, want 2", got)
	}
}

// Each file gives its output in a comment. It is checked as read, and as written again and compiled by LLVM.
func TestForeignText(t *testing.T) {
	for _, name := range []string{"course.ll", "optimized.ll"} {
		t.Run(name, func(t *testing.T) {
			text := tooltest.Read(t, filepath.Join("testdata", name))
			_, want, _ := strings.Cut(text, "; output: ")
			want = want[:strings.IndexByte(want, '\n')] + " "
			m := parse(t, text)
			if got := stdoutOf(t, m); got != want {
				t.Errorf("interpreted:\n got %s\nwant %s", got, want)
			}
			folder := t.TempDir()
			assembly, executable := filepath.Join(folder, "out.s"), filepath.Join(folder, "out")
			tooltest.Run(t, "llc-19", tooltest.Write(t, folder, "out.ll", string(llvm.Print(m))), "-o", assembly)
			tooltest.Run(t, tooltest.Sysy(t), assembly, "-o", executable)
			if got := tooltest.Run(t, "qemu-riscv64", executable); got != want {
				t.Errorf("compiled by llc:\n got %s\nwant %s", got, want)
			}
		})
	}
}

func TestPositionsOfTheText(t *testing.T) {
	f := parse(t, "\uFEFF\r\ndefine void @f() {\r\n\f\r\n   ret void\r\n}").Func("f")
	if pos := f.Entry().Last().Pos; f.Pos.Line != 2 || pos.File.Name != "test.ll" || pos.Line != 4 || pos.Column != 4 {
		t.Errorf("got %+v and %+v", f.Pos, pos)
	}
}

func TestErrors(t *testing.T) {
	// The fault is always on line 2.
	body := func(text string) string { return "define i32 @f(i32 %x, ptr %p) { entry:\n" + text + "\nret i32 0 }" }
	manyPhis := "br label %b b: " + strings.Repeat("phi i32 [ 1, %entry ] ", 1e4) + strings.Repeat("br label %b ", 1e4)
	for text, want := range map[string]string{
		body(manyPhis): "need a value for each edge",
		body("%y = atomicrmw add ptr %p, i32 1 seq_cst"):                     "unsupported instruction 'atomicrmw'",
		body("%y = load atomic i32, ptr %p"):                                 "'atomic'",
		body("%y = load <4 x i1>, ptr %p"):                                   "unsupported vector of i1 in memory",
		body("%y = add <2000 x i32> undef, undef"):                           "more than 1024 elements",
		body("%y = add [2 x i32] undef, undef"):                              "expected a number or a pointer",
		body("%y = load [2 x i32], ptr %p store [3 x i32] %y, ptr %p"):       "%y has type an array",
		body("%y = load [2 x i32], ptr %p load i32, ptr %y"):                 "%y has type an array, not ptr",
		body("%y = extractvalue { i32 } undef, 1"):                           "does not select a member",
		body("%y = alloca i32, align 2097152"):                               "aligned to more than",
		body("%y = call float @llvm.sin.f32(float 1.0)"):                     "unsupported intrinsic '@llvm.sin.f32'",
		body("%y = call i32 @f(float 1.0, ptr %p)"):                          "does not match the signature",
		body("%y = va_arg ptr %p, i32"):                                      "target triple",
		body("%y = load i32, ptr addrspace(1) %p"):                           "addrspace",
		"define void @f() { call void @f()\nstor i32 1, ptr null ret void }": "unsupported instruction 'stor'",
		"\n@g = global i32 ptrtoint (ptr @g to i32)":                         "its value is no number",
		"\n@g = global <2000000 x i32> splat (i32 1)":                        "more than 1048576 elements",
		body("ret i32 bitcast (<2 x i16> undef to i32)"):                     "constant expression on a vector",
		"\n@g = common global i32 1":                                         "all zeros",
		"declare void @f({ i32 })\n@g = global ptr @f":                       "can only be called",
		body("%y = zext i32 %x to i129"):                                     "unsupported type 'i129'",
		body("%y = alloca i32, i128 1"):                                      "unsupported use of i128",
		body("%y = udiv i128 1, 2"):                                          "unsupported 'udiv' of i128",
		body("%y = sitofp i65 1 to float"):                                   "unsupported 'sitofp' of i65 to float",
		body("%y = alloca [4294967296 x i32], i32 1073741824"):               "more than 2^56",
		body("call void %p()"):                                               "indirect",
		body("call ghccc i32 @f(i32 1, ptr %p)"):                             "'ghccc'",
		body("%y = call i32 @llvm.smin.i32(i32 1)"):                          "wrong arguments",
		body("call void asm \"\", \"r\"()"):                                  "constraints do not match",
		body("%y = add i32 %z, 1"):                                           "%z is not defined",
		body("%x = add i32 1, 1"):                                            "%x is defined twice",
		body("%y = add i64 %x, 1"):                                           "%x has type i32, not i64",
		body("%y = add i32 %y, 1"):                                           "does not dominate",
		body("%y = fadd i32 %x, 1"):                                          "invalid 'fadd'",
		body("%y = fadd float 0x3FB999999999999A, 1.0"):                      "holds exactly",
		body("%y = store i32 1, ptr %p"):                                     "has no value",
		body("%y = getelementptr { i32 }, ptr %p, i32 0, i32 %x"):            "does not select",
		body("%y = call i32 @g()"):                                           "@g is not declared",
		body("br label %nowhere"):                                            "%nowhere is not defined",
		body("next:"):                                                        "no terminator",
		body("ret void"):                                                     "returns i32, not void",
		body("br label %b b: %y = phi i32 [ 1, %b ]"):                        "lacks a value",
		body("br label %b b: %y = phi i32 [ 1, %b ], [ 1, %entry ]"):         "no predecessor",
		"\ndefine void @f() { entry: br label %entry }":                      "entry block has a predecessor",
		"\n@g = alias i32, ptr @h":                                           "'alias'",
		"\n@llvm.global_ctors = appending global [0 x i32] []":               "llvm.global_ctors",
		"\nmodule asm \"nop\"":                                               "module asm",
		"\ntarget datalayout = \"E-m:e\"":                                    "big-endian",
		"target datalayout = \"e-p:32:32\"\n@g = global [1 x ptr] undef":     "not 64 bits wide",
		"@g = global i32 0\n@g = global i32 0":                               "defined twice",
		"\n@g = global [2 x i32] [i32 1]":                                    "has 1 members",
		"\n@g = global [1 x i32] [i64 1]":                                    "does not have the type",
		"\n@g = global [2 x i8] c\"abc\"":                                    "has 3 bytes",
		"\n@g = global [2 x i8] c\"ab":                                       "no closing quote",
		"\n@g = global [4294967296 x [4294967296 x i32]] undef":              "too large",
		"%t = type { %t }\n@g = global %t undef":                             "contains itself",
		"\n@g = global " + strings.Repeat("[1 x ", 1e6):                      "nested more than",
		"\n@g = global ptr " + strings.Repeat("bitcast (ptr ", 1e6):          "nested more than",
		"\n!0 = " + strings.Repeat("!{", 1e6):                                "never closed",
		"\n@g\u00A0= global i32 0":                                           `found "\u00a0"`,
		"\nint main() {}":                                                    "expected a definition",
	} {
		_, err := llvm.Parse("test.ll", []byte(text))
		list, ok := errors.AsType[source.Diagnostics](err)
		if !ok || list[0].File != "test.ll" || list[0].Line != 2 || !strings.Contains(list[0].Message, want) {
			t.Errorf("%.100q:\ngot %.300v\nwant %q on line 2", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`define i32 @f(i64 %x) { %a = sext i64 %x to i65 %b = mul i65 %a, -3 %c = ashr i65 %b, 64 %d = icmp slt i65 %c, %a %e = trunc i65 %c to i32 ret i32 %e }`)
	paths, _ := filepath.Glob("testdata/*.ll") // the pattern is valid
	emitted, _ := filepath.Glob("../../../../tests/toolchain/testdata/emitted/*.ll")
	for _, path := range append(paths, emitted...) {
		text := tooltest.Read(f, path)
		f.Add(text)
		for part := range strings.SplitSeq(text, "\n\n") {
			f.Add(part)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := llvm.Parse("test.ll", []byte(text))
		if err != nil {
			return
		}
		printed := string(llvm.Print(m))
		if diff := cmp.Diff(printed, string(llvm.Print(parse(t, printed)))); diff != "" {
			t.Error(diff)
		}
	})
}

// longFunction returns a function of so many blocks, each of which may leave through one phi.
func longFunction(blocks int) string {
	var text, incoming strings.Builder
	text.WriteString("define i32 @f(i32 %v0, ptr %p) {\n")
	for i := range blocks {
		fmt.Fprintf(&text, `b%[1]d:
  %%p%[1]d = getelementptr inbounds [100 x i32], ptr %%p, i64 0, i32 %%v%[1]d
  %%v%[2]d = load i32, ptr %%p%[1]d, align 4
  %%c%[1]d = icmp slt i32 %%v%[2]d, %[1]d
  br i1 %%c%[1]d, label %%done, label %%b%[2]d
`, i, i+1)
		fmt.Fprintf(&incoming, ", [ %%v%[1]d, %%b%[1]d ]", i)
	}
	fmt.Fprintf(&text, "b%[1]d:\n br label %%done\ndone:\n %%r = phi i32 [ 0, %%b%[1]d ]%s\n ret i32 %%r\n}", blocks, &incoming)
	return text.String()
}

func TestLongFunction(t *testing.T) {
	const blocks = 50_000
	m := parse(t, string(llvm.Print(parse(t, longFunction(blocks)))))
	if got := len(m.Func("f").Blocks); got != blocks+2 {
		t.Errorf("got %d blocks", got)
	}
}

func BenchmarkParse(b *testing.B) {
	text := longFunction(5000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		parse(b, text)
	}
}

func BenchmarkPrint(b *testing.B) {
	m := parse(b, longFunction(5000))
	for b.Loop() {
		b.SetBytes(int64(len(llvm.Print(m))))
	}
}

func TestOnlyUsedMemoryTakesRoomInTheFrame(t *testing.T) {
	f := parse(t, `declare i32 @getarray(ptr)
		define void @f(ptr %p) { br label %loop
		loop: %unused = load [100000000 x i32], ptr %p %a = alloca i32 call i32 @getarray(ptr %a) br label %loop }`).Func("f")
	if got := string(llvm.PrintFunc(f)); strings.Count(got, "alloca") != 1 || !strings.Contains(got, "alloca i32") || strings.Contains(got, "memcpy") {
		t.Errorf("want one slot for all runs of the loop, and no copy:\n%s", got)
	}
}
