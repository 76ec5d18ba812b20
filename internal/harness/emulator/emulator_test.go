package emulator

import (
	"context"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/harness/process"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// link returns a program that runs the instructions and exits with 0.
func link(t *testing.T, instructions string) string {
	source := tooltest.Temp(t, "x.s", []byte(".globl _start\n_start: nop\nwork: "+instructions+"\nli a0, 0\nli a7, 93\necall\n"))
	return tooltest.Temp(t, "x", tooltest.Build(t, tooltest.GNU+"gcc", "-march=rv64gcv_zba_zbb_zbc_zbs", "-nostdlib", "-static", source))
}

func run(t *testing.T, e Emulator, program string) process.Result {
	args, env, err := e.Command(program)
	if err != nil {
		t.Fatal(err)
	}
	result, err := process.Run(context.Background(), process.Command{Args: args, Env: env, OutputLimit: 1 << 20})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestOnlyTheInstructionSetRuns(t *testing.T) {
	const base = "mul a0,a0,a0; fadd.d fa0,fa0,fa0; frcsr a0; rdcycle a0; fence.i; c.nop"
	for instructions, marches := range map[string]string{
		base:                 "rv64gc rv64gc_zba rv64gc_zba_zbb",
		"sh1add a0, a0, a0":  "rv64gc_zba rv64gc_zba_zbb",
		"clz a0, a0":         "rv64gc_zba_zbb",
		"bset a0, a0, a0":    "",
		"clmul a0, a0, a0":   "",
		".insn 0xf01f8553":   "", // Zfa
		".insn 0x0ea55533":   "", // Zicond
		"vsetvli a0, a0, e8": "",
	} {
		program := link(t, instructions)
		for _, march := range []string{"rv64gc", "rv64gc_zba", "rv64gc_zba_zbb"} {
			want := syscall.SIGILL
			if strings.Contains(marches+" ", march+" ") {
				want = 0
			}
			result := run(t, OnThisMachine(march), program)
			if result.Signal != want || result.ExitCode > 0 {
				t.Errorf("%s on %s: signal %d, want %d\n%s", instructions, march, result.Signal, want, result.Stderr)
			}
		}
	}
}

func TestEveryInstructionIsNamedByItsExtension(t *testing.T) {
	registers := func(mnemonics, operands string) (list []string) {
		for mnemonic := range strings.FieldsSeq(mnemonics) {
			list = append(list, mnemonic+" "+operands)
		}
		return list
	}
	const three, two, shift = "t1, t2, t3", "t1, t2", "t1, t2, 31"
	for extension, groups := range map[string][][]string{
		"Zba": {registers("sh1add sh2add sh3add sh1add.uw sh2add.uw sh3add.uw add.uw", three), {"slli.uw t1, t2, 33"}},
		"Zbb": {
			registers("andn orn xnor min minu max maxu rol ror rolw rorw", three), registers("rori roriw", shift),
			registers("clz ctz cpop clzw ctzw cpopw sext.b sext.h zext.h orc.b rev8", two),
		},
		"Zbc":    {registers("clmul clmulh clmulr", three)},
		"Zbs":    {registers("bclr bext binv bset", three), registers("bclri bexti binvi bseti", shift)},
		"Zicond": {{".insn 0x0ea55533", ".insn 0x0ea57533"}},
		"V":      {{"vsetvli a0, a0, e8"}},
	} {
		for _, group := range groups {
			for _, instruction := range group {
				got := Emulator{March: "rv64gc"}.ExplainIllegalInstruction(link(t, instruction), "-march")
				if !strings.HasPrefix(got, "it has a "+extension+" instruction at work+0x0,") || strings.Count(got, "\n") != 1 {
					t.Errorf("%s: %q", instruction, got)
				}
			}
		}
	}
}

func TestNothingInTheInstructionSetIsBlamed(t *testing.T) {
	source := tooltest.Temp(t, "x.c", []byte("#include <stdio.h>\nint main(int n) { printf(\"%f\", n / 3.0); }"))
	withLibc := tooltest.Temp(t, "x", tooltest.Build(t, tooltest.GNU+"gcc", "-w", "-static", source))
	for _, program := range []string{withLibc, link(t, "sh1add a0, a0, a0; clz a0, a0")} {
		if got := (Emulator{March: "rv64gc_zba_zbb"}).ExplainIllegalInstruction(program, "-march"); got != "" {
			t.Error(got)
		}
	}
}

func TestMarkedInputIsDecoded(t *testing.T) {
	for content, want := range map[string]string{
		"\xef\xbb\xbf12\n": "12\n", "\xff\xfe1\x002\x00": "12", "\xfe\xff\x001\x002": "12", "\xff1\r\n\x00": "\xff1\r\n\x00", "": "",
	} {
		file, err := os.Open(tooltest.Temp(t, "x.in", []byte(content)))
		if err != nil {
			t.Fatal(err)
		}
		input, err := Input(file)
		if err != nil {
			t.Fatal(err)
		}
		got := make([]byte, 100)
		count, _ := input.Read(got)
		if string(got[:count]) != want {
			t.Errorf("%q reads as %q", content, got[:count])
		}
	}
}

func TestOtherTargetsRunTheirTracksProcessor(t *testing.T) {
	for _, c := range []struct{ march, qemu, flags, has, lacks, exit string }{
		{"armv8-a", "qemu-aarch64", "--target=aarch64-linux-gnu -march=armv8.1-a", "add v0.4s, v0.4s, v0.4s", "ldadd w0, w0, [sp]", "mov x0, 0; mov x8, 93; svc 0"},
		{"armv7ve", "qemu-arm", "--target=arm-linux-gnueabihf -march=armv8-a", "sdiv r0, r0, r0; vmaxnm.f32 s0, s0, s0", "udf 0", "mov r0, 0; mov r7, 1; svc 0"},
		{"rv32im", "qemu-riscv32", "--target=riscv32-unknown-linux-elf -march=rv32im_zba", "mul a0, a0, a0", "sh1add a0, a0, a0", "li a0, 0; li a7, 93; ecall"},
	} {
		for instructions, want := range map[string]syscall.Signal{c.has: 0, c.lacks: syscall.SIGILL} {
			source := tooltest.Temp(t, "x.s", []byte(".globl _start\n_start: "+instructions+"\n"+c.exit+"\n"))
			program := tooltest.Temp(t, "x", tooltest.Build(t, "clang-19", append(strings.Fields(c.flags), "-fuse-ld=lld", "-nostdlib", "-static", source)...))
			if got := run(t, Emulator{Tool: tooltest.Need(t, c.qemu), March: c.march}, program); got.Signal != want || got.ExitCode > 0 {
				t.Errorf("%s on %s: signal %d, want %d\n%s", instructions, c.march, got.Signal, want, got.Stderr)
			}
		}
	}
}
