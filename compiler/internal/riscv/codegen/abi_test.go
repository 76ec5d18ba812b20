package codegen

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const gcc = "riscv64-linux-gnu-gcc"

// linkWithC builds unit's text with GNU tools, together with C code that gcc optimizes.
func linkWithC(t *testing.T, unit *asm.Unit, c string) []byte {
	t.Helper()
	folder := t.TempDir()
	return tooltest.Build(t, gcc, "-static", "-O2", "-w", "-march="+unit.Arch.String(),
		tooltest.Write(t, folder, "ours.s", string(asm.Print(unit))), tooltest.Write(t, folder, "theirs.c", c))
}

var cTypes = map[ir.Type]string{ir.I8: "signed char", ir.I16: "short", ir.I32: "int", ir.I64: "long", ir.F32: "float", ir.F64: "double"}

// Each of our functions takes its arguments from C and hands them back in reverse, so both directions are checked.
func TestCallsToAndFromC(t *testing.T) {
	patterns := [][]ir.Type{{ir.I32}, {ir.F32}, {ir.F64, ir.F32, ir.F32, ir.I64}, {ir.I8, ir.F32, ir.I64, ir.I16, ir.F64, ir.I32}}
	m := ir.NewModule()
	var c, calls, want strings.Builder
	c.WriteString("#include <stdio.h>\n")
	for n, pattern := range patterns {
		const count = 300
		var types, reversed []ir.Type
		var declared, received, arguments, prints []string
		for i := range count {
			typ, back := pattern[i%len(pattern)], pattern[(count-1-i)%len(pattern)]
			types, reversed = append(types, typ), append(reversed, back)
			declared, received = append(declared, cTypes[typ]), append(received, fmt.Sprintf("%s p%d", cTypes[back], i))
			arguments, prints = append(arguments, fmt.Sprint(-i%100)), append(prints, fmt.Sprintf("show(p%d);", i))
			fmt.Fprintln(&want, -(count-1-i)%100)
		}
		result := cTypes[pattern[0]]
		fmt.Fprintf(&c, "void show(double); %s ours%d(%s);\n", result, n, strings.Join(declared, ","))
		fmt.Fprintf(&c, "%s theirs%d(%s) { %s return -7; }\n", result, n, strings.Join(received, ","), strings.Join(prints, ""))
		fmt.Fprintf(&calls, "show(ours%d(%s));\n", n, strings.Join(arguments, ","))
		fmt.Fprintln(&want, -7)

		m.AddFunc(ir.NewFunc(fmt.Sprint("theirs", n), ir.External, pattern[0], reversed...))
		at := define(m, fmt.Sprint("ours", n), ir.External, pattern[0], types...)
		args := slices.Clone(at.Func().Params)
		slices.Reverse(args)
		at.Return(at.Call(fmt.Sprint("theirs", n), pattern[0], args...))
	}
	fmt.Fprintf(&c, "__attribute__((noinline)) void show(double x) { printf(\"%%g\\n\", x); }\nint main() { %s }\n", calls.String())
	options := configurations()[1]
	expectOutput(t, describe(options), linkWithC(t, generate(t, m, options), c.String()), want.String())
}

func TestVariadicCallsAndOddNames(t *testing.T) {
	m := parse(t, `
@sp = internal global [32 x i8] c"%d %g %ld %g %g %d %g %d %g %g\0A\00"
@zero = internal global i32 3
declare i32 @printf(ptr, ...)
define internal double @a0(double %x) {
  ret double %x
}
define i32 @main() {
  %n = load i32, ptr @zero
  %x = call double @a0(double 2.5)
  call i32 (ptr, ...) @printf(ptr @sp, i32 %n, double %x, i64 -5000000000, double 0.0, double 1.5, i32 -1, double %x, i32 8, double %x, double 9.0)
  ret i32 0
}`)
	for _, options := range configurations()[:2] {
		expectOutput(t, describe(options), linkWithC(t, generate(t, m, options), ""), "3 2.5 -5000000000 0 1.5 -1 2.5 8 2.5 9\n")
	}
}

// A private function overwrites saved registers freely, so the exported one above it has to keep them.
func TestSavedRegistersSurvive(t *testing.T) {
	m := newTestModule()
	m.AddGlobal(&ir.Global{Name: "cell", Size: 8, Align: 8})
	at := define(m, "crowded", ir.Internal, ir.Void)
	var values []*ir.Value
	for i := range 80 {
		values = append(values, at.Load([]ir.Type{ir.I64, ir.F64}[i%2], at.Func().Global("cell"), ir.Volatile))
	}
	for _, v := range values {
		at.Store(at.Func().Global("cell"), v, ir.Volatile)
	}
	at.Return()
	at = define(m, "exported", ir.External, ir.Void)
	at.Call("crowded", ir.Void)
	at.Return()
	var declare, check strings.Builder
	for i := range 12 {
		fmt.Fprintf(&declare, "register long s%d asm(\"s%d\") = %d; register double f%d asm(\"fs%d\") = %d;\n", i, i, i+1, i, i, i+1)
		fmt.Fprintf(&check, "asm volatile(\"\" : \"+r\"(s%d), \"+f\"(f%d)); sum += s%d + f%d;\n", i, i, i, i)
	}
	c := fmt.Sprintf("int main() { volatile long sum = 0; %s %s exported(); %[2]s printf(\"%%ld\", sum); }", &declare, &check)
	expectOutput(t, "sum", linkWithC(t, generate(t, m, configurations()[1]), c), "312")
}
