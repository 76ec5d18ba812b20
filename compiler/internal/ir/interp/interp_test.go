package interp_test

import (
	"errors"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
)

const prelude = `
@table = constant [3 x i32] [i32 10, i32 20, i32 30]
@counter = global i32 0
@format = constant [22 x i8] c"%d %c %.2f %% %5d %s\0A\00"
@word = constant [3 x i8] c"ok\00"
declare i32 @getint()
declare i32 @getch()
declare float @getfloat()
declare i32 @getarray(ptr)
declare i32 @getfarray(ptr)
declare void @putint(i32)
declare void @putch(i32)
declare void @putfloat(float)
declare void @putarray(i32, ptr)
declare void @putfarray(i32, ptr)
declare void @putf(ptr, ...)
declare ptr @malloc(i64)
declare void @free(ptr)
declare void @elsewhere()

define i32 @fib(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %base, label %step
base:
  ret i32 %n
step:
  %a = sub i32 %n, 1
  %b = sub i32 %n, 2
  %x = call i32 @fib(i32 %a)
  %y = call i32 @fib(i32 %b)
  %sum = add i32 %x, %y
  ret i32 %sum
}
define i32 @lookup(i32 %i) {
  %p = getelementptr i32, ptr @table, i32 %i
  %v = load i32, ptr %p
  ret i32 %v
}
define i32 @count() {
  %v = load i32, ptr @counter
  ret i32 %v
}
define void @print(i32 %x) {
  call void @putint(i32 %x)
  ret void
}
define void @digit(i32 "extent"="10" %d) {
  ret void
}
define ptr @escape() {
  %slot = alloca i32
  ret ptr %slot
}
define weak i32 @replaceable() {
  ret i32 1
}
`

func program(t testing.TB, body string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse("test.ll", []byte(prelude+"define i32 @main() {\nentry:\n"+body+"\n}"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestRun(t *testing.T) {
	for _, test := range []struct {
		name, body, stdin, stdout string
		exitCode                  int
	}{
		{name: "recursion", body: "%r = call i32 @fib(i32 15)\n ret i32 %r", exitCode: 610 % 256},
		{name: "wrapping", stdout: "-2147483648-2147483648", body: `
			%a = add i32 2147483647, 1
			%b = sdiv i32 %a, -1
			call void @putint(i32 %a)
			call void @putint(i32 %b)
			ret i32 0`},
		{name: "phis swap at once", exitCode: 21, body: `
			br label %loop
		loop:
			%a = phi i32 [ 1, %entry ], [ %b, %loop ]
			%b = phi i32 [ 2, %entry ], [ %a, %loop ]
			%i = phi i32 [ 0, %entry ], [ %next, %loop ]
			%next = add i32 %i, 1
			%more = icmp sle i32 %next, 3
			br i1 %more, label %loop, label %done
		done:
			%tens = mul i32 %a, 10
			%r = add i32 %tens, %b
			ret i32 %r`},
		{name: "scalar input", stdin: " -12x0x1.8p1 2.5e-1", stdout: "-12x0x1.8p+10x1p-2", exitCode: 255, body: `
			%i = call i32 @getint()
			%c = call i32 @getch()
			%x = call float @getfloat()
			%y = call float @getfloat()
			%end = call i32 @getch()
			call void @putint(i32 %i)
			call void @putch(i32 %c)
			call void @putfloat(float %x)
			call void @putfloat(float %y)
			ret i32 %end`},
		{name: "arrays", stdin: "2 7 8\n3 0 -1e50 0x1p-149", stdout: "2: 7 8\n3: 0x0p+0 -inf 0x1p-149\n", body: `
			%a = alloca [3 x i32]
			%n = call i32 @getarray(ptr %a)
			call void @putarray(i32 %n, ptr %a)
			%m = call i32 @getfarray(ptr %a)
			call void @putfarray(i32 %m, ptr %a)
			ret i32 0`},
		{name: "putf", stdout: "-1 A 0.50 %    42 ok\n", body: `
			call void (ptr, ...) @putf(ptr @format, i32 -1, i32 65, double 0.5, i32 42, ptr @word)
			ret i32 0`},
		{name: "memory intrinsics", stdout: "3: 10 10 -1\n", body: `
			%a = alloca [3 x i32]
			%second = getelementptr i32, ptr %a, i32 1
			call void @llvm.memset.p0.i64(ptr %a, i8 -1, i64 12, i1 false)
			call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr @table, i64 4, i1 false)
			call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %a, i64 8, i1 false)
			call void @putarray(i32 3, ptr %a)
			ret i32 0`},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, err := interp.Run(program(t, test.body), []byte(test.stdin), interp.Limits{})
			if err != nil || string(result.Stdout) != test.stdout || result.ExitCode != test.exitCode {
				t.Errorf("got %q, %d, %v; want %q, %d", result.Stdout, result.ExitCode, err, test.stdout, test.exitCode)
			}
		})
	}
}

func TestRunFails(t *testing.T) {
	for name, test := range map[string]struct {
		body string
		want error
	}{
		"past the end":                 {"call i32 @lookup(i32 3)", interp.ErrUndefined},
		"before the start":             {"call i32 @lookup(i32 -1)", interp.ErrUndefined},
		"far out of bounds":            {"call i32 @lookup(i32 2147483647)", interp.ErrUndefined},
		"null":                         {"load i32, ptr null", interp.ErrUndefined},
		"dead slot":                    {"%p = call ptr @escape()\n load i32, ptr %p", interp.ErrUndefined},
		"freed block":                  {"%p = call ptr @malloc(i64 4)\n call void @free(ptr %p)\n load i32, ptr %p", interp.ErrUndefined},
		"second free":                  {"%p = call ptr @malloc(i64 4)\n call void @free(ptr %p)\n call void @free(ptr %p)", interp.ErrUndefined},
		"free of a global":             {"call void @free(ptr @counter)", interp.ErrUndefined},
		"huge block":                   {"call ptr @malloc(i64 1000000)", interp.ErrMemory},
		"misaligned":                   {"load i32, ptr getelementptr (i8, ptr @table, i64 2)", interp.ErrUndefined},
		"broken extent":                {"%p = getelementptr i32, ptr @table, i32 2, !extent !{i64 2}\n load i32, ptr %p", interp.ErrUndefined},
		"broken extent of a load":      {"load i32, ptr @table, !extent !{i64 10}", interp.ErrUndefined},
		"broken extent of a call":      {"call i32 @lookup(i32 0), !extent !{i64 10}", interp.ErrUndefined},
		"broken extent of a parameter": {"call void @digit(i32 10)", interp.ErrUndefined},
		"write to constant":            {"store i32 1, ptr @table", interp.ErrUndefined},
		"division by zero":             {"urem i64 1, 0", interp.ErrUndefined},
		"unreachable":                  {"unreachable", interp.ErrUndefined},
		"endless loop":                 {"br label %loop\n loop: br label %loop", interp.ErrSteps},
		"endless recursion":            {"call i32 @main()", interp.ErrMemory},
		"huge slot":                    {"alloca [1000000000000 x i32]", interp.ErrMemory},
		"unknown function":             {"call void @elsewhere()", interp.ErrUnsupported},
		"inline assembly":              {`call void asm sideeffect "nop", ""()`, interp.ErrUnsupported},
		"overlapping memcpy":           {"%a = alloca i64\n %b = getelementptr i8, ptr %a, i64 1\n call void @llvm.memcpy.p0.p0.i64(ptr %a, ptr %b, i64 4, i1 false)", interp.ErrUndefined},
	} {
		_, err := interp.Run(program(t, test.body+"\n ret i32 0"), nil, interp.Limits{Steps: 1e5, Memory: 1e5})
		if !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

func TestCountsUnfreedBlocks(t *testing.T) {
	result, err := interp.Run(program(t, `%p = call ptr @malloc(i64 4)
		%q = call ptr @malloc(i64 4)
		store i32 7, ptr %q
		call void @free(ptr %p)
		%x = load i32, ptr %q
		ret i32 %x`), nil, interp.Limits{})
	if err != nil || result.ExitCode != 7 || result.Unfreed != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestEvaluator(t *testing.T) {
	evaluator := interp.NewEvaluator(program(t, "ret i32 0"))
	for _, test := range []struct {
		name   string
		args   []int64
		result int64
		err    error
	}{
		{"fib", []int64{40}, 0, interp.ErrSteps},
		{"fib", []int64{10}, 55, nil},
		{"lookup", []int64{2}, 30, nil},
		{"lookup", []int64{3}, 0, interp.ErrUndefined},
		{"lookup", nil, 0, interp.ErrUnsupported},
		{"count", nil, 0, interp.ErrUnsupported},
		{"print", []int64{1}, 0, interp.ErrUnsupported},
		{"escape", nil, 0, interp.ErrUnsupported},
		{"replaceable", nil, 0, interp.ErrUnsupported},
		{"getint", nil, 0, interp.ErrUnsupported},
	} {
		before := evaluator.Steps()
		result, err := evaluator.Call(test.name, test.args, interp.Limits{Steps: 1e4})
		if result != test.result || !errors.Is(err, test.err) {
			t.Errorf("%s%v = %d, %v; want %d, %v", test.name, test.args, result, err, test.result, test.err)
		}
		if steps := evaluator.Steps() - before; steps > 1e4 || err == nil && steps == 0 {
			t.Errorf("%s%v took %d steps", test.name, test.args, steps)
		}
	}
}

func BenchmarkRun(b *testing.B) {
	m := program(b, "%r = call i32 @fib(i32 25)\n ret i32 %r")
	for b.Loop() {
		if _, err := interp.Run(m, nil, interp.Limits{}); err != nil {
			b.Fatal(err)
		}
	}
}
