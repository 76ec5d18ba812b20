package codegen

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func optimized(t testing.TB, m *ir.Module) *ir.Module {
	t.Helper()
	if err := pass.Run(t.Context(), m, opt.Pipeline, pass.Options{}); err != nil {
		t.Fatal(err)
	}
	return m
}

func TestInlineAssemblyMatchesGCC(t *testing.T) {
	const prelude = "#include <stdio.h>\n#define putint(x) printf(\"%d\", x)\n#define putch putchar\n"
	for _, crowd := range []int{0, 36} {
		var press, release strings.Builder
		for i := range crowd {
			fmt.Fprintf(&press, `int i%d; float f%[1]d; asm volatile("addiw %%0, %%2, %[1]d\n fcvt.s.w %%1, %%0" : "=r"(i%[1]d), "=f"(f%[1]d) : "r"(a));`, i)
			fmt.Fprintf(&release, `asm volatile("" : "+r"(i%d), "+f"(f%[1]d)); total = total %% 9973 * 3 + i%[1]d + f%[1]d;`, i)
		}
		text := strings.NewReplacer("  PRESS", press.String(), "  RELEASE", release.String()).Replace(tooltest.Read(t, "testdata/inline_asm.sy"))
		theirs := tooltest.Build(t, gcc, "-static", "-O2", "-ffp-contract=off", tooltest.Write(t, t.TempDir(), "a.c", prelude+text))
		want := tooltest.Emulate(t, theirs, "").Stdout
		for _, options := range configurations() {
			m := translate(t, text)
			if options.Optimize {
				optimized(t, m)
			}
			expectOutput(t, fmt.Sprint(describe(options), ", pressure ", crowd), link(t, generate(t, m, options)), want)
		}
	}
}

func TestInlineAssemblyInNamedRegisters(t *testing.T) {
	m := parse(t, `
@text = internal constant [3 x i8] c"ok\0A"
define i32 @main() {
  %n = call i64 asm sideeffect "ecall", "={x10},0,{x11},{x12},{x17},~{memory}"(i64 1, ptr @text, i64 3, i64 64)
  %low = trunc i64 %n to i32
  %status = sub i32 %low, 3
  ret i32 %status
}`)
	for _, options := range configurations() {
		expectOutput(t, describe(options), link(t, generate(t, m, options)), "ok\n")
	}
}

func TestInlineAssemblyErrorsNameTheirLine(t *testing.T) {
	var everyRegister string
	for number := range 32 {
		everyRegister += fmt.Sprintf(",~{x%d}", number)
	}
	for _, c := range []struct{ template, constraints, want string }{
		{"", "I", "needs an integer constant from -2048 to 2047"},
		{"", "q", `unknown constraint "q"`},
		{"", "r,~{x32}", `unknown register "x32"`},
		{"", "{x2}", "the register sp cannot hold an operand"},
		{"", "0", "matches no output"},
		{"$1", "r", `names operand "1"`},
		{"${0:q}", "r", `unknown operand modifier "q"`},
		{"", "r" + everyRegister, "more registers than are free"},
	} {
		m := parse(t, fmt.Sprintf("define void @f(i32 %%x) {\n call void asm sideeffect %q, %q(i32 %%x)\n ret void\n}", c.template, c.constraints))
		_, err := Generate(t.Context(), m, configurations()[1])
		var list source.Diagnostics
		if !errors.As(err, &list) || list[0].File != "test.ll" || list[0].Line != 2 || !strings.Contains(list[0].Message, c.want) {
			t.Errorf("constraints %q: got %v, want %q at test.ll:2", c.constraints, err, c.want)
		}
	}
}
