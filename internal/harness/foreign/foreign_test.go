package foreign

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
)

func TestAProgramMayHaveTheNamesOfLibc(t *testing.T) {
	const program = `	.global memcpy // Begin function memcpy
	.globl free, shared ,strlen
	.globl main
memcpy: free: strlen: shared:
	mov w0, #3
	ret
main:
	stp x29, x30, [sp, #-16]!
	bl helper
	ldp x29, x30, [sp], #16
	b memcpy
`
	t.Chdir(t.TempDir())
	if err := os.WriteFile("helper.s", []byte(".globl helper\nhelper: b shared\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	linker := Tool{Role: "linker", Writes: "{out}", Command: []string{"aarch64-linux-gnu-gcc", "-static", "-o", "{out}", "{src}", "{root}/helper.s"}}
	product, outcome, err := linker.Run(t.Context(), Source{Path: "a.s", Text: []byte(program)}, ".elf")
	if err != nil || outcome.Outcome != status.OK {
		t.Fatalf("%v\n%s", err, outcome.Diagnostics)
	}
	path := filepath.Join(t.TempDir(), "a.elf")
	if err := os.WriteFile(path, product, 0o777); err != nil {
		t.Fatal(err)
	}
	run := exec.Command("qemu-aarch64", path)
	if said, err := run.CombinedOutput(); run.ProcessState.ExitCode() != 3 {
		t.Errorf("want exit code 3: %v\n%s", err, said)
	}
}

func TestACompilerShowsItsWidthOnAnotherProgram(t *testing.T) {
	const leaf, saves32, saves64 = "main: li a0, 3\n", "main: sw ra, 0(sp)\n", "main: sd ra, 0(sp)\n"
	for name, c := range map[string]struct {
		target           machine.Machine
		product, calling string
		want             status.Outcome
	}{
		"RV32 as RV64":          {machine.RISCV64, leaf, saves32, status.WrongMachine},
		"RV64 as RV32":          {machine.RISCV32, leaf, saves64, status.WrongMachine},
		"RV32":                  {machine.RISCV32, leaf, saves32, status.OK},
		"RV64":                  {machine.RISCV64, leaf, saves64, status.OK},
		"no calls yet":          {machine.RISCV64, leaf, "", status.OK},
		"RV32 that calls":       {machine.RISCV64, saves32, saves32, status.WrongMachine},
		"RV64 with a narrow ra": {machine.RISCV64, saves32, saves32 + "mulw a0, a0, a0\n", status.OK},
	} {
		script := `if grep -q getint; then printf %s "$2"; else printf %s "$1"; fi`
		compiler := Tool{Machine: c.target, Command: []string{"sh", "-c", script, "sh", c.product, c.calling}}
		product, outcome, err := compiler.Run(t.Context(), Source{Path: "a.sy", Text: []byte("int main() { return 3; }")}, ".s")
		if err != nil || outcome.Outcome != c.want || c.want == status.OK && string(product) != c.product {
			t.Errorf("%s: got %q, %+v and %v, want %s", name, product, outcome, err, c.want)
		}
	}
}
