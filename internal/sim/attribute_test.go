package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
)

// checkSums checks that every cycle has one cause, one function and one loop.
func checkSums(t *testing.T, p *cycles.Profile) {
	t.Helper()
	var functions, loops cycles.Spent
	for _, f := range p.Functions {
		functions.Add(f.Spent)
	}
	for _, loop := range p.Loops {
		loops.Add(loop.Spent)
		var code cycles.Spent
		for _, in := range loop.Code {
			code.Add(in.Spent)
		}
		if loop.Code != nil && code != loop.Spent {
			t.Errorf("the loop at %#x took %v, and its instructions %v", loop.Address, loop.Spent, code)
		}
	}
	causes := uint64(0)
	for _, count := range p.Whole.Causes {
		causes += count
	}
	if functions != p.Spent || loops != p.Spent || causes != p.Whole.Cycles || p.Whole.Cycles*2 < p.Whole.Instructions {
		t.Errorf("the run took %v, its functions %v, and its loops %v", p.Spent, functions, loops)
	}
}

// As many compilers write it: no function is marked, and the blocks' labels are symbols.
const nestedLoops = `call main
j end
.globl main, _sysy_starttime, _sysy_stoptime
_sysy_starttime: ret
_sysy_stoptime: ret
helper: addi a2, a2, 1
  ret
main: mv s1, ra
  li s0, 1000
outer: andi a0, s0, 1
  beqz a0, untimed
  call _sysy_starttime
untimed: li a1, 10
inner: call helper
  addi a1, a1, -1
  bnez a1, inner
  call _sysy_stoptime
  lla a0, next
  jr a0
next: addi s0, s0, -1
  bnez s0, outer
  mv ra, s1
  ret
.globl end
end:`

func TestCyclesGoToFunctionsLoopsAndLines(t *testing.T) {
	executable := assemble(t, nestedLoops)
	for _, name := range []string{"boom", "u74"} {
		p, _ := simulate(t, name, executable, nil)
		checkSums(t, p)
		var got []string
		for _, loop := range p.Loops {
			got = append(got, fmt.Sprint(loop.Function, " ", loop.Runtime, loop.Depth, loop.Line, loop.Iterations, loop.Whole.Instructions, loop.Timed.Instructions))
		}
		slices.Sort(got)
		// A call is two instructions, since the linker may not relax it.
		want := []string{
			"_start true 0 4 1 3 0", "_sysy_starttime true 0 7 500 500 0", "_sysy_stoptime true 0 8 1000 1000 0", "end true 0 30 1 3 0",
			"helper false 0 9 10000 20000 10000", "main false 0 11 1 4 0", "main false 1 24 1000 11000 1500", "main false 2 19 10000 40000 20000",
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		hot := p.Loops[slices.IndexFunc(p.Loops, func(loop cycles.Loop) bool { return loop.Depth == 2 })]
		if text := hot.Code[3].Text; len(hot.Code) != 4 || text != fmt.Sprintf("bnez a1, %#x", hot.Address) {
			t.Errorf("%s: the hot loop is %+v", name, hot.Code)
		}
		line := p.Lines[slices.IndexFunc(p.Lines, func(line cycles.Line) bool { return line.Line == 17 })]
		if line.Whole.Instructions != 20000 || !strings.HasSuffix(line.File, "x.s") {
			t.Errorf("%s: the line of the call took %+v", name, line)
		}
	}
}

func TestALoopWithTwoEntriesIsOneLoop(t *testing.T) {
	p, _ := simulate(t, "u74", assemble(t, "li a0, 100\nbnez a0, 2f\n1: addi a1, a1, 1\n2: addi a0, a0, -1\nbnez a0, 1b"), nil)
	checkSums(t, p)
	if len(p.Loops) != 2 || p.Loops[0].Depth+p.Loops[1].Depth != 1 || max(p.Loops[0].Iterations, p.Loops[1].Iterations) != 100 {
		t.Errorf("got %+v", p.Loops)
	}
}

func TestASecondEntryBelongsToItsFunction(t *testing.T) {
	p, _ := simulate(t, "u74", assemble(t, "call f\ncall 1f\nj end\n.type f, @function\nf: nop\n1: ret\n.size f, . - f\n.globl end\nend:"), nil)
	if i := slices.IndexFunc(p.Functions, func(f cycles.Function) bool { return f.Name == "f" }); len(p.Functions) != 3 || p.Functions[i].Whole.Instructions != 3 {
		t.Errorf("got %+v", p.Functions)
	}
}

func TestAFunctionThatATailCallReachesFirstIsAFunction(t *testing.T) {
	p, _ := simulate(t, "u74", assemble(t, "call f\ncall g\nj end\nf: tail g\ng: nop\nret\n.globl end\nend:"), nil)
	if i := slices.IndexFunc(p.Functions, func(f cycles.Function) bool { return f.Name == "g" }); i < 0 || p.Functions[i].Whole.Instructions != 4 {
		t.Errorf("got %+v", p.Functions)
	}
}

func TestIndirectJumpsCloseALoop(t *testing.T) {
	p, _ := simulate(t, "u74", assemble(t, "lla a1, 1f\nlla a2, 2f\nli a0, 100\njr a1\n1: addi a0, a0, -1\nbeqz a0, 3f\njr a2\n2: nop\njr a1\n3:"), nil)
	if !slices.ContainsFunc(p.Loops, func(loop cycles.Loop) bool { return loop.Depth == 1 && loop.Iterations == 100 && len(loop.Code) == 5 }) {
		t.Errorf("got %+v", p.Loops)
	}
}

func TestOnlyAStartWithItsStopIsTimed(t *testing.T) {
	const start, stop, work = "call starttime\n", "call stoptime\n", "call work\n"
	// The work is 12 instructions with its call, and the call of stoptime 2.
	for calls, want := range map[string]uint64{
		start + work:                                     0,
		work + stop:                                      0,
		start + work + start + work + stop:               14,
		start + work + stop + start + work:               14,
		start + work + stop + work + start + work + stop: 28,
	} {
		p, _ := simulate(t, "boom", assemble(t, calls+"j end\nstarttime: ret\nstoptime: ret\nwork:"+repeated(9, "nop")+"ret\nend:"), nil)
		if checkSums(t, p); p.Timed.Instructions != want {
			t.Errorf("%q times %d instructions, want %d", calls, p.Timed.Instructions, want)
		}
	}
}

func TestEachOfManyEqualLoopsHasItsCode(t *testing.T) {
	p, _ := simulate(t, "u74", assemble(t, repeated(25, "li a0, 1000\n1: addi a0, a0, -1\nbnez a0, 1b")), nil)
	if slices.ContainsFunc(p.Loops, func(loop cycles.Loop) bool { return loop.Depth == 1 && loop.Code == nil }) {
		t.Errorf("got %+v", p.Loops)
	}
}
