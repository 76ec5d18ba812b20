package emulator

import (
	"slices"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestQemuReservesALargeStackOnlyForAProgramThatMapsNone(t *testing.T) {
	const useStack = "li t0, 500 << 20\nsub t0, sp, t0\nsd zero, 0(t0)\nli a0, 0\n"
	for source, wantLarge := range map[string]bool{
		".globl main\nmain:\n" + useStack + "ret\n":           false,
		".globl _start\n_start:\n" + useStack + "tail exit\n": true,
	} {
		path := tooltest.Temp(t, "x.s", []byte(source))
		if result := new(compiler.Session).Run(t.Context(), []string{path, "-o", path + ".elf"}, compiler.Dir("")); result.ExitCode != 0 {
			t.Fatal(result.Stderr)
		}
		qemu := OnThisMachine("rv64gc")
		_, env, _ := qemu.Command(path + ".elf")
		if result := run(t, qemu, path+".elf"); result.ExitCode != 0 || slices.Contains(env, largeStack) != wantLarge {
			t.Errorf("%s ended with %d and signal %d, under %q", source, result.ExitCode, result.Signal, env)
		}
	}
}
