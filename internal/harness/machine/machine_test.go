package machine

import (
	"strings"
	"testing"
)

const (
	rv32    = "main:\n addi sp, sp, -16\n sw ra, 12(sp)\n call getint\n lw ra, 12(sp)\n ret\n"
	rv64    = "main:\n addi sp, sp, -16\n sd ra, 8(sp)\n call getint\n ld ra, 8(sp)\n ret\n"
	leaf    = "main:\n li a0, 3\n ret\n"
	aarch64 = "main:\n stp x29, x30, [sp, #-16]!\n bl getint\n ldp x29, x30, [sp], #16\n ret\n"
	armv7   = "main:\n push {r4, lr}\n bl getint\n pop {r4, pc}\n"
	mips    = "main:\n li $v0, 10\n syscall\n"
	llvm    = "define i32 @main() {\n  ret i32 0\n}\n"
)

func TestOf(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want Machine
	}{
		"RV32":                {rv32, RISCV32},
		"RV64":                {rv64, RISCV64},
		"no width":            {leaf, RISCV},
		"AArch64":             {aarch64, AArch64},
		"ARMv7":               {armv7, ARMv7},
		"MIPS":                {mips, MIPS},
		"x86":                 {"main:\n pushq %rbp\n movl $3, %eax\n", X86},
		"AArch64 with lr":     {"main:\n str lr, [sp, #-16]!\n bl getint\n mov x0, #3\n ldr lr, [sp], #16\n ret\n", AArch64},
		"lr alone":            {"main:\n str lr, [sp, #-16]!\n bl getint\n ldr lr, [sp], #16\n ret\n", Unknown},
		"a pair with fp":      {"main:\n stp fp, lr, [sp, #-16]!\n", AArch64},
		"ARMv7's old names":   {"main:\n stmfd sp!, {fp, lr}\n", ARMv7},
		"renamed registers":   {"r0 .req w0\nmain: mov r0, #3\n ret\n", Unknown},
		"nothing":             {"", Unknown},
		"only ret":            {"main: ret", Unknown},
		"capitals and CRLF":   {strings.ReplaceAll(strings.ToUpper(armv7), "\n", "\r\n"), ARMv7},
		"one line":            {"main: addi sp,sp,-16; sw x1,12(sp)", RISCV32},
		"stated width":        {".attribute arch, \"rv32im\"\n" + leaf, RISCV32},
		"word arithmetic":     {leaf + " addiw a0, a0, 1\n", RISCV64},
		"an int kept in ra":   {rv64 + " sw ra, 0(a0)\n", RISCV64},
		"both widths":         {rv32 + " mulw a0, a0, a0\n", RISCV},
		"two machines":        {rv64 + armv7, Unknown},
		"comments":            {leaf + "# sw ra, 0(sp)\n // a; push {lr}\n/*\n bx lr\n*/\n", RISCV},
		"ARM's comments":      {armv7 + " @ li a0, 1; li a0, 1\n", ARMv7},
		"a string over lines": {leaf + ".ascii \"\\\"\n sw ra, 0(sp)\n\"\n", RISCV},
		"a quote as a number": {"li a0, '\"'\n" + rv32, RISCV32},
		"names like opcodes":  {leaf + "stp: push: bx:\n call ldr\n", RISCV},
		"macros":              {".macro push r\n.endm\nmain: push {ra}\n", Unknown},
		"a condition":         {".if 0\n sw ra, 0(sp)\n.endif\n" + leaf, RISCV},
		"ARM with a macro":    {".macro mov32, reg, value\n movw \\reg, #:lower16:\\value\n.endm\n" + armv7, ARMv7},
		"a macro like RISC-V": {".macro li reg value\n mov \\reg, #\\value\n.endm\n li a1, 3\n" + armv7, ARMv7},
		"ra saved by a macro": {".macro enter\n sd ra, 8(sp)\n.endm\n enter\n" + rv32, RISCV},
		"nested conditions":   {".if 0\n.ifdef x\n.endif\n bx lr\n.endif\n" + aarch64, AArch64},
		"an included file":    {".include \"x.s\"\n" + armv7, Unknown},
		"open comment":        {leaf + "/*", RISCV},
		"open string":         {leaf + ".ascii \"\\", RISCV},
		"LLVM":                {llvm, Unknown},
		"LLVM in a comment":   {"/*\n" + llvm + "*/\n.global main\n" + aarch64, AArch64},
		"LLVM for ARMv7":      {"target triple = \"armv7-unknown-linux-gnueabihf\"\n" + llvm, ARMv7},
		"LLVM for a Mac":      {"target triple = \"arm64-apple-macosx\"\n" + llvm, AArch64},
	} {
		if got := Of([]byte(c.text)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestMismatch(t *testing.T) {
	for _, c := range []struct {
		target     Machine
		text, want string
	}{
		{RISCV64, rv32, `set target = "@rules_sysy//toolchains/targets:riscv32"`},
		{RISCV32, rv64, `set target = "@rules_sysy//toolchains/targets:riscv64"`},
		{ARMv7, aarch64, `set target = "@rules_sysy//toolchains/targets:aarch64"`},
		{AArch64, leaf, `targets:riscv64" or "@rules_sysy//toolchains/targets:riscv32"`},
		{RISCV64, mips, "declare a sysy_target"},
		{RISCV64, leaf, ""},
		{RISCV32, leaf, ""},
		{ARMv7, armv7, ""},
		{Unknown, armv7, ""},
		{RISCV64, "target triple = \"aarch64\"\n" + llvm, ""},
	} {
		if got := c.target.Mismatch([]byte(c.text), func() []byte { return nil }); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%q on %s: got %q, want %q", c.text, c.target, got, c.want)
		}
	}
}

func TestRetargetKeepsTheMachinesOwnProcessor(t *testing.T) {
	text := []byte("target triple = \"aarch64\"\nattributes #0 = { \"target-features\"=\"+crc\" }\n")
	for target, isKept := range map[Machine]bool{AArch64: true, Unknown: true, ARMv7: false} {
		if got := string(target.Retarget(text)); strings.Contains(got, `"target-features"`) != isKept {
			t.Errorf("for %q:\n%s", target, got)
		}
	}
}
