package sim

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
)

// perIteration gives the cycles of each cause in one iteration of a loop.
type perIteration map[cycles.Cause]float64

// loopOf repeats body. s1 points to 16 MiB of zeros, and f1 holds 3.
func loopOf(setup, body string, iterations int) string {
	return fmt.Sprintf(".lcomm room, 1 << 24\nlla s1, room + 4096\nandi s1, s1, -64\nli s0, 3\nfcvt.s.w f1, s0\n%s\nli s0, %d\nloop: %s\naddi s0, s0, -1\nbnez s0, loop", setup, iterations, body)
}

func repeated(count int, text string) string { return strings.Repeat(text+"\n", count) }

// rows loads from count addresses that lie stride bytes apart.
func rows(count, stride int) (setup, body string) {
	return fmt.Sprint("li s2, ", stride), "mv a0, s1\n" + repeated(count, "lw zero, (a0)\nadd a0, a0, s2")
}

func TestEachCauseHasTheCoresPrice(t *testing.T) {
	const issue, operand, divide, guess, cache, tlb, fault = cycles.Issue, cycles.Operand, cycles.Divide, cycles.WrongGuess, cycles.CacheMiss, cycles.TLBMiss, cycles.PageFault
	// The top bit of a linear congruential generator.
	const seed, coin = "li a1, 6364136223846793005\nli a0, 1", "mul a0, a0, a1\naddi a0, a0, 1\n" + "nop\nnop\nnop\nnop\nnop\nnop\nnop\nnop\nbltz a0, 1f\n"
	fourRows, fitting := rows(4, 8192)
	fiveRows, conflicting := rows(5, 8192)
	manyPages, beyondTLB := rows(41, 4096+64)
	for name, c := range map[string]struct {
		setup, body string
		u74, boom   perIteration // The causes that are left out are not checked.
	}{
		"independent sums":  {"", repeated(5, "addi a0, a0, 1\naddi a1, a1, 1"), perIteration{issue: 7, operand: 0}, perIteration{issue: 6, operand: 0}},
		"one memory port":   {"", repeated(8, "lw a0, (s1)"), perIteration{issue: 9, cache: 0}, perIteration{issue: 8, cache: 0}},
		"chain of floats":   {"", repeated(4, "fadd.s f0, f0, f1"), perIteration{issue: 5, operand: 15}, perIteration{issue: 5, operand: 11}},
		"chain of pointers": {"sd s1, (s1)", repeated(4, "ld s1, (s1)"), perIteration{issue: 5, operand: 7}, perIteration{issue: 5, operand: 11}},
		"late operand":      {"", repeated(4, "lw a0, (s1)\nadd a1, a1, a0"), perIteration{operand: 0}, perIteration{operand: 0}},
		"short quotient":    {"li a1, 1000\nli a2, 300", "div a0, a1, a2\nnop\nnop", perIteration{issue: 3, divide: 3}, perIteration{issue: 3, divide: 3}},
		"long quotient":     {"li a1, -1 << 40\nli a2, 3", "div a0, a1, a2\nnop\nnop", perIteration{issue: 3, divide: 41}, perIteration{issue: 3, divide: 41}},
		"short dividend":    {"li a1, 300\nli a2, 1000", "remw a0, a1, a2\nnop\nnop", perIteration{issue: 3, divide: 65}, perIteration{issue: 3, divide: 65}},
		"float division":    {"", "fdiv.s f0, f1, f1", perIteration{issue: 2, divide: 25}, perIteration{issue: 2, divide: 18}},
		"zero divided":      {"", "fdiv.s f0, f2, f1", perIteration{issue: 2, divide: 7}, perIteration{issue: 2, divide: 7}},
		"coin over one":     {seed, coin + "addi a2, a2, 1\n1:", perIteration{guess: 0}, perIteration{guess: 5}},
		"coin over two":     {seed, coin + "addi a2, a2, 1\nnop\n1:", perIteration{guess: 2}, perIteration{guess: 5}},
		"pattern":           {"", "andi a0, s0, 3\nbeqz a0, 1f\nnop\nnop\n1:", perIteration{guess: 0}, perIteration{guess: 0}},
		"four rows":         {fourRows, fitting, perIteration{cache: 0}, perIteration{cache: 0}},
		"five rows":         {fiveRows, conflicting, perIteration{cache: 5 * 18}, perIteration{cache: 5*58/2 - 8}},
		"many pages":        {manyPages, beyondTLB, perIteration{tlb: 41 * 3}, perIteration{tlb: 0}},
		"stream":            {"", "sw zero, (s1)\naddi s1, s1, 64", perIteration{cache: 18 + 10, fault: 4000.0 / 64}, perIteration{fault: 0}},
		"20 KiB of code":    {".option norvc", repeated(5120, "nop"), perIteration{issue: 5120 / 2}, perIteration{cache: 320 * 58}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			iterations := min(20_000, 20_000_000/len(c.body))
			executable := assemble(t, loopOf(c.setup, c.body, iterations))
			for coreName, want := range map[string]perIteration{"u74": c.u74, "boom": c.boom} {
				p, _ := simulate(t, coreName, executable, nil)
				checkSums(t, p)
				for cause, expected := range want {
					if got := float64(p.Whole.Causes[cause]) / float64(iterations); math.Abs(got-expected) > 0.3+expected/20 {
						t.Errorf("%s: %v takes %.2f cycles, want %v", coreName, cause, got, expected)
					}
				}
			}
		})
	}
}

// longStart is 90 million instructions, after which the gaps between windows are long.
var longStart = loopOf("", repeated(98, "nop"), 899_000)

// The system call ends a trace, so the first trace of the burst has only a cold iteration.
func TestAShortBurstIsNotPricedByItsFirstIteration(t *testing.T) {
	t.Parallel()
	burst := "\ncall burst\nj end\nburst: li a7, 172\nli a3, 50\n1: " + repeated(100, "nop") + "ecall\naddi a3, a3, -1\nbnez a3, 1b\nret\n.globl end\nend:"
	var taken []uint64
	for _, start := range []string{"", longStart} {
		p, _ := simulate(t, "boom", assemble(t, start+burst), nil)
		taken = append(taken, p.Functions[slices.IndexFunc(p.Functions, func(f cycles.Function) bool { return f.Name == "burst" })].Whole.Cycles)
	}
	if ratio := float64(taken[1]) / float64(taken[0]); math.Abs(ratio-1) > 0.03 { // It may span one more line of code.
		t.Errorf("the burst takes %d cycles alone, and %d late in a run", taken[0], taken[1])
	}
}

func TestTheTimedPartIsExactAfterALongStart(t *testing.T) {
	t.Parallel()
	// The first half divides slowly, and the second quickly.
	const timed = "\ncall starttime\nli a3, 20000\nli a2, 3\n1: li a1, 10000\nsltu a1, a1, a3\nslli a1, a1, 60\nori a1, a1, 4\ndiv a0, a1, a2\naddi a3, a3, -1\nbnez a3, 1b\n" +
		"call stoptime\nj end\nstarttime: ret\nstoptime: ret\nend:"
	alone, _ := simulate(t, "u74", assemble(t, timed), nil)
	late, _ := simulate(t, "u74", assemble(t, longStart+timed), nil)
	if ratio := float64(late.Timed.Cycles) / float64(alone.Timed.Cycles); math.Abs(ratio-1) > 0.001 {
		t.Errorf("the timed part takes %d cycles alone, and %d late in a run", alone.Timed.Cycles, late.Timed.Cycles)
	}
}

// The first call is timed instruction by instruction, and the last one mostly from windows.
func TestWindowsGiveWhatTheWholeTraceDoes(t *testing.T) {
	const work = "li a0, 1\nli a3, 1 << 20\n1: mul a0, a0, a1\naddi a0, a0, 1\nsrli a4, a0, 48\nadd a4, a4, s1\nlb a4, (a4)\nbltz a0, 2f\ndivw a2, a0, a3\nnop\n2: addi a3, a3, -1\nbnez a3, 1b\nret\n"
	executable := assemble(t, loopOf("li a1, 6364136223846793005\ncall warm\ncall early", repeated(100, "nop"), 400_000)+"\ncall late\nj end\nwarm:"+work+"early:"+work+"late:"+work+".globl end\nend:")
	for _, name := range []string{"boom", "u74"} {
		p, _ := simulate(t, name, executable, nil)
		checkSums(t, p)
		cost := func(name string) cycles.Cost {
			return p.Functions[slices.IndexFunc(p.Functions, func(f cycles.Function) bool { return f.Name == name })].Whole
		}
		exact, sampled := cost("early"), cost("late")
		if ratio := float64(sampled.Cycles) / float64(exact.Cycles); exact.Instructions != sampled.Instructions || math.Abs(ratio-1) > 0.005 || ratio == 1 {
			t.Errorf("%s: exactly %+v, from windows %+v", name, exact, sampled)
		}
	}
}
