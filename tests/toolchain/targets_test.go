package toolchain

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// For size, and with no M extension, clang calls every helper that it can.
func TestFreestandingRuntimeAgreesWithLibc(t *testing.T) {
	const source = "testdata/freestanding.c"
	clang := func(flags string) string {
		return step(t, "x.o", "clang-19", strings.Fields("--target=riscv32-unknown-linux-elf -fno-pie -c "+flags)...)
	}
	runtime := clang("-march=rv32im -O2 -ffreestanding -Wall ../../toolchains/targets/riscv32_runtime.c")
	got := tooltest.Try(t, "", "qemu-riscv32", step(t, "x", "ld.lld-19", clang("-march=rv32i -Oz -fno-builtin "+source), runtime))
	want := tooltest.Try(t, "", tooltest.Qemu, step(t, "x", tooltest.GNU+"gcc", "-static", source, hostRuntime))
	if difference := cmp.Diff(want, got); difference != "" || want.Stdout == "" {
		t.Error(difference)
	}
}
