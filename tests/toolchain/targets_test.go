package toolchain

import (
	"regexp"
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

// A compiler without floats may keep sp a multiple of only 4, which the contest's timers do not mind.
func TestTimersOnAnOddARMStack(t *testing.T) {
	source := tooltest.Write(t, t.TempDir(), "x.s", `.global main
main:
	push {lr}
	mov r0, #1
	bl _sysy_starttime
	mov r0, #2
	bl _sysy_stoptime
	pop {pc}
`)
	got := tooltest.Try(t, "", "qemu-arm", step(t, "x", "arm-linux-gnueabihf-gcc", "-O2", "-static", "-Wl,-z,noexecstack", source, hostRuntime))
	if !regexp.MustCompile(`^Timer@0001-0002: 0H-0M-\d+S-\d{1,6}us\n`).MatchString(got.Stderr) {
		t.Error(got.Stderr)
	}
}

// Debian's cross gcc only recommends its libc, so containers often lack that.
func TestTheRuntimeNamesThePackageOfAMissingLibc(t *testing.T) {
	got := tooltest.Try(t, "", "aarch64-linux-gnu-gcc", "-nostdinc", "-I"+t.TempDir(), "-fsyntax-only", hostRuntime)
	if !strings.Contains(got.Stderr, "install libc6-dev-arm64-cross") {
		t.Error(got.Stderr)
	}
}

func TestTheRuntimeCallsNoFunctionOfTheProgram(t *testing.T) {
	source := tooltest.Write(t, t.TempDir(), "x.s", `.global main, getc, putc, getchar, putchar
getc: getchar: b getch
putc: putchar: b putch
main:
	stp x29, x30, [sp, #-16]!
	bl getc
	bl putc
	ldp x29, x30, [sp], #16
	ret
`)
	program := step(t, "x", "aarch64-linux-gnu-gcc", "-O2", "-static", source, hostRuntime)
	if got := tooltest.Try(t, "x", "timeout", "10", "qemu-aarch64", program); got.Stdout != "x" {
		t.Errorf("%+v", got)
	}
}
