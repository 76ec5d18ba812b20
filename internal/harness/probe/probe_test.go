package probe

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const prelude = `
rv32() { printf 'main:\n addi sp, sp, -16\n'; grep -q fib "$1" && printf ' sw ra, 12(sp)\n'; printf ' ret\n'; }
arm() { printf 'main:\n mov w0, #3\n ret\n'; }
llvm() { printf 'define i32 @main() {\n ret i32 3\n}\n'; }
mips() { printf 'main:\n li $v0, 10\n syscall\n'; }
`

func try(t *testing.T, script string) (Finding, error) {
	return Compiler{Interpreter: []string{"sh"}, Path: tooltest.Temp(t, "compiler.sh", []byte(prelude+script)), TimeLimitSeconds: 1}.Try(t.Context(), Usages())
}

func TestTryFindsHowACompilerIsCalled(t *testing.T) {
	for script, want := range map[string]string{
		`[ $1 = -S ] && arm >$3`:                                        "{{[-S -o {out} {src} -O1]  } false aarch64}",
		`[ $1 = -riscv ] && rv32 $2 >$4`:                                "{{[-riscv {src} -o {out}]  } false riscv32}",
		`[ $1 = -riscv ] || sleep 100; rv32 $2 >$4`:                     "{{[-riscv {src} -o {out}]  } false riscv32}",
		`[ $1 = -riscv ] || { echo 'fun @main' >$3; exit; }; arm >$4`:   "{{[-riscv {src} -o {out}]  } false aarch64}",
		`! grep -q fib && rv32 $4 >$3`:                                  "{{[-S -o {out} {src} -O1]  } false RISC-V}",
		`[ $# = 1 ] && echo done && arm >${1%.sy}.s`:                    "{{[{src}]  {name}.s} false aarch64}",
		`[ $# = 0 ] && llvm`:                                            "{{[]  } true }",
		`cat testfile.txt && mips >a.txt && llvm >llvm_ir.txt`:          "{{[] testfile.txt llvm_ir.txt} true }",
		`cat testfile.txt >/dev/null && : >error.txt && mips >mips.txt`: "{{[] testfile.txt mips.txt} false MIPS}",
	} {
		if found, err := try(t, script); err != nil || fmt.Sprintf("{%v %v %s}", found.Usage, found.IsLLVM, found.Machine) != want || found.NeedsOwnPath {
			t.Errorf("%s: found %v, %v; want %s", script, found, err, want)
		}
	}
}

func TestTrySaysWhyACompilerIsOfNoUse(t *testing.T) {
	for script, want := range map[string]string{
		`echo usage >&2; exit 2`:         "usage\nthe compiler exited with code 2",
		`kill -SEGV $$`:                  "killed by SIGSEGV",
		`sleep 100`:                      "time limit of 1 s",
		`:`:                              "did not write {out}",
		`[ $1 = -S ] && echo tokens >$3`: "neither assembly nor LLVM text",
	} {
		if found, err := try(t, script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: found %v, %v; want an error with %q", script, found, err, want)
		}
	}
}
