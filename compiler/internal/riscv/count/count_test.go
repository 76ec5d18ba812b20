package count

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/runtime"
	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// A run is what a program did with counters in it.
type run struct {
	tooltest.Result
	*profile.Report
	counters []byte
}

func runCounted(t *testing.T, assembly, stdin string) run {
	t.Helper()
	executable, mapJSON, err := Link([]*asm.Unit{must(asm.Parse("x.s", assembly, asm.Options{}))(t)})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "counts")
	t.Setenv(counters.Variable, path)
	r := run{Result: tooltest.Emulate(t, executable, stdin), counters: []byte(tooltest.Read(t, path))}
	r.Report = must(profile.Measure(must(counters.ReadMap(mapJSON))(t), must(counters.Read(r.counters))(t), profile.DefaultWeights()))(t)
	return r
}

func buildPlugin(t *testing.T) string {
	return tooltest.Temp(t, "plugin.so", tooltest.Build(t, "gcc", "-shared", "-fPIC", "testdata/plugin.c"))
}

// runPlain runs the program without counters, and has the plugin measure it.
func runPlain(t *testing.T, plugin, assembly, stdin string) (result tooltest.Result, cost profile.Cost) {
	t.Helper()
	file := must(asm.Assemble(must(asm.Parse("x.s", assembly, asm.Options{}))(t)))(t)
	path := tooltest.Temp(t, "plain", must(runtime.Link([]*object.File{file}))(t))
	result = tooltest.Try(t, stdin, tooltest.Qemu, "-plugin", plugin, path)
	_, figures, _ := strings.Cut(result.Stderr, "measured ")
	must(fmt.Sscan(figures, &cost.Instructions, &cost.Cost))(t)
	return result, cost
}

// crowded keeps a value in every register across a loop.
const crowded = `
	.option norelax
	.macro each operation
	.irp n, 1,3,4,5,6,7,8,9,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
	\operation \n
	.endr
	.endm
	.macro save n;    sd x\n, 8*\n(sp); addi x\n, zero, \n; .endm
	.macro restore n; add a0, a0, x\n; ld x\n, 8*\n(sp); .endm
main:	addi sp, sp, -256
	each save
	li a0, 100
	sd a0, -8(sp)
1:	addi a0, a0, -1
	bnez a0, 1b
	ld a0, -8(sp)
	each restore
	addi sp, sp, 256
	ret`

func TestCountsMatchTheEmulator(t *testing.T) {
	plugin := buildPlugin(t)
	compiled := tooltest.Build(t, tooltest.GNU+"gcc", "-O2", "-g", "-w", "-S", tooltest.Temp(t, "x.c", []byte(`
		float getfloat(); int total;
		int step(int n) { switch (n % 7) { case 0: return n / 3; case 1: return step(n - 1) * 5; case 2: total++;
			case 3: return total; case 4: putch('x'); return 1; case 5: return n * n; } return 0; }
		int main() { int n = getint(); float x = getfloat();
			_sysy_starttime(1); for (int i = 0; i < n; i++) total += step(i), x = x / 3 + i; _sysy_stoptime(2);
			putf("%d %f\n", total, x); return 3; }`)))
	for name, assembly := range map[string]string{
		"gcc":                 string(compiled),
		"every register":      crowded,
		"long branches":       "main: li a0, 50; 1: andi a1, a0, 3; bnez a1, 2f; .rept 3000; addi a2, a2, 1; .endr; 2: addi a0, a0, -1; bnez a0, 1b; ret",
		"offsets":             "main: li a0, 50; addi a0, a0, -1; mul a1, a1, a1; bnez a0, .-6; j .+4; ebreak; ret",
		"padding":             "main: li a0, 50; 1: addi a0, a0, -1; .p2align 6; 2: beqz a0, 3f; .p2align 5; j 1b; 3: ret",
		"labelled auipc":      "main: li a0, 9; 1: auipc a1, %pcrel_hi(x); lw a2, %pcrel_lo(1b)(a1); add a0, a0, a2; bgtz a0, 1b; ret; .data; x: .word -2",
		"table of jumps":      "main: lla a1, 1f; jr 4(a1); .option norvc; 1: j 2f; j 3f; 2: ebreak; 3: li a0, 4; ret",
		"relative table":      "main: lla a1, 1f; lw a2, 3f; add a1, a1, a2; jr a1; 1: ebreak; 2: li a0, 4; ret; .data; 3: .word 2b - 1b",
		"own system call":     "main: li a0, 20; 1: addi a0, a0, -1; bnez a0, 1b; li a0, 5; li a7, 93; ecall",
		"near the reach of j": "main: li a0, 0; j 2f; .rept 2000; 1: beq a0, a1, 1b; .zero 520; .endr; 2: ret",
	} {
		t.Run(name, func(t *testing.T) {
			const stdin = "500 2.5"
			assembly := ".globl main\n" + assembly
			want, cost := runPlain(t, plugin, assembly, stdin)
			got := runCounted(t, assembly, stdin)
			if got.Stdout != want.Stdout || got.ExitCode != want.ExitCode || got.ExitCode < 0 || !got.Comparable {
				t.Errorf("with counters %+v, without %+v", got.Result, want)
			}
			// The last few instructions run after the counters are written.
			if missed := cost.Instructions - got.Whole.Instructions; missed > 8 || cost.Cost-got.Whole.Cost != missed {
				t.Errorf("counted %+v, but the emulator saw %+v", got.Whole, cost)
			}
			if name == "gcc" && !bytes.Equal(runCounted(t, assembly, stdin).counters, got.counters) {
				t.Error("two runs wrote different counters")
			}
		})
	}
}

func TestTimedRegionAndLines(t *testing.T) {
	got := runCounted(t, `
	.file 1 "a.sy"
	.globl main
main:	.loc 1 1
	mv s0, ra
	.rept 2
	call work
	call _sysy_starttime
	call work
	call _sysy_stoptime
	.endr
	call _sysy_starttime
	call work
	jr s0
work:	.loc 1 5
	li a0, 100
1:	.loc 1 6
	div a1, a1, a0
	.loc 1 7
	addi a0, a0, -1
	bnez a0, 1b
	ret`, "")
	const once = 1 + 100*22 + 1
	if work := got.Functions[0]; work.Name != "work" || work.Whole.Cost != 5*once || work.Timed.Cost != 2*once || work.Size != 14 {
		t.Errorf("the costliest function is %+v", work)
	}
	if block := got.Blocks[0]; block.Executions != 500 || block.Assembly[0] != "div a1, a1, a0" {
		t.Errorf("the costliest block is %+v", block)
	}
	if line := got.Lines[0]; line.File != "a.sy" || line.Line != 6 || line.Whole.Cost != 500*20 {
		t.Errorf("the costliest line is %+v", line)
	}
}

func TestCostGoesToTheRightFunctionAndLine(t *testing.T) {
	got := runCounted(t, `
	.file 1 "a.sy"
	.globl main, variable
main:	.loc 1 1
	mv s0, ra
	call .Lentry
	call .Lroutine
	.data
variable: .word 0
	.text
	li a0, 0
	jr s0
	.size main, . - main
	.type work, @function
work:	.loc 1 2
	nop
.Lentry: div a0, a0, a0
	ret
	.size work, . - work
.Lroutine: mul a0, a0, a0
	ret`, "")
	costs := map[string]uint64{}
	for _, function := range got.Functions {
		if !function.Runtime {
			costs[function.Name] = function.Whole.Cost
		}
	}
	for _, line := range got.Lines {
		costs[fmt.Sprint("line ", line.Line)] = line.Whole.Cost
	}
	if want := map[string]uint64{"main": 5, "line 1": 5, "work": 21, "line 2": 21, ".Lroutine": 4}; !maps.Equal(costs, want) {
		t.Errorf("got %v, want %v", costs, want)
	}
}

// The program's clock reads 0 and then the given time, so the runtime prints digits of every kind.
func TestCountsDoNotDependOnTheTime(t *testing.T) {
	const program = `
	.globl main, __sysy_system_call
main:	mv s0, ra
	call _sysy_starttime
	call _sysy_stoptime
	jr s0
__sysy_system_call:
	mv a7, a4
	li t0, 113 # clock_gettime
	beq a7, t0, 1f
	ecall
	ret
1:	ld t0, next
	ld t1, 0(t0); sd t1, 0(a1)
	ld t1, 8(t0); sd t1, 8(a1)
	addi t0, t0, 16
	sd t0, next, t1
	ret
	.data
next:	.quad . + 8, 0, 0, `
	first := runCounted(t, program+"0, 0", "")
	for time, want := range map[string]string{"0, 7000": "0H-0M-0S-7us", "1, 0": "0H-0M-1S-0us", "45296, 789012000": "12H-34M-56S-789012us"} {
		got := runCounted(t, program+time, "")
		if !strings.HasSuffix(got.Stderr, "TOTAL: "+want+"\n") || !bytes.Equal(got.counters, first.counters) {
			t.Errorf("%q took %+v, but no time took %+v", got.Stderr, got.Whole, first.Whole)
		}
	}
}

func TestAForkIsNotComparable(t *testing.T) {
	got := runCounted(t, `
	.globl main
main:	li a0, 17; li a1, 0; li a7, 220; ecall # fork
	beqz a0, 1f
	li a2, 0; li a3, 0; li a7, 260; ecall # wait
	li a0, 0
1:	ret`, "")
	if got.Comparable || got.ExitCode != 0 {
		t.Errorf("comparable is %v after %+v", got.Comparable, got.Result)
	}
}
