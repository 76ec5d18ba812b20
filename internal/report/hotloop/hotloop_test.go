package hotloop

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"pgregory.net/rapid"
)

func loopOf(function string, executions uint64, code ...string) Loop {
	loop := Loop{Function: function}
	for _, text := range code {
		loop.Code = append(loop.Code, Instruction{Text: text, Executions: executions})
	}
	return loop
}

func TestHottestKeepsTheTimedLoopsWithLabels(t *testing.T) {
	timed := func(count uint64) cycles.Spent {
		return cycles.Spent{Timed: cycles.Cost{Cycles: count, Causes: cycles.Causes{cycles.CacheMiss: count}}}
	}
	got := Hottest(&cycles.Profile{Spent: timed(1000), Loops: []cycles.Loop{
		{Function: "input", Spent: cycles.Spent{Whole: cycles.Cost{Cycles: 9000}}},
		{Function: "main", Place: cycles.Place{File: "bazel-out/k8/x.sy", Line: 3}, Spent: timed(1000), Code: []cycles.Instruction{
			{Address: 0x10, Text: "lui\ta0, 0x10", Spent: timed(1000)}, {Address: 0x14, Text: "beqz a0, 0x40"}, {Address: 0x18, Text: "j 0x10"},
		}},
	}}, func(spent cycles.Spent) cycles.Cost { return spent.Timed })
	want := []Loop{{Function: "main", File: "x.sy", Line: 3, Cycles: 1000, Causes: cycles.Causes{cycles.CacheMiss: 1000}, Code: []Instruction{
		{Text: "lui a0, 0x10", Label: "L1", Cycles: 1000, Cause: "cache_miss"}, {Text: "beqz a0, out"}, {Text: "j L1"},
	}}}
	if difference := cmp.Diff(want, got); difference != "" {
		t.Error(difference)
	}
}

func TestMatchSeesThroughInliningAndUnrolling(t *testing.T) {
	ours := []Loop{
		loopOf("main", 500, "flw", "fmul.s", "fadd.s", "flw", "fmul.s", "fadd.s", "addi", "bne"),
		loopOf("main", 300, "lw", "remw", "sw", "addi", "blt"),
		loopOf("main", 9, "sd", "addi", "bne"),
	}
	theirs := []Loop{
		loopOf("reduce", 300, "lw", "addiw", "remw", "sw", "addi", "bne"),
		loopOf("dot", 1000, "flw", "addi", "fmul.s", "fadd.s", "bne"),
		loopOf("main", 700, "xor", "mulw", "bne"),
	}
	want := [][]*Loop{{&ours[0], &theirs[1]}, {&ours[1], &theirs[0]}, {&ours[2], nil}, {nil, &theirs[2]}}
	if difference := cmp.Diff(want, Match([][]Loop{ours, theirs})); difference != "" {
		t.Error(difference)
	}
}

func TestAlignFindsOneSpillInALongLoop(t *testing.T) {
	var code []string
	for _, offset := range strings.Split("0 4 8 12 16 20", " ") {
		code = append(code, "lw a0, "+offset+"(a1)", "addw a2, a2, a0")
	}
	before, now := loopOf("f", 1, code...), loopOf("f", 1, slices.Insert(slices.Clone(code), 4, "lw a1, 8(sp)")...)
	var differing []string
	for _, row := range Align([]*Loop{&before, &now}) {
		for _, cell := range row {
			if cell.Difference != "" {
				differing = append(differing, cell.Text)
			}
		}
	}
	if !slices.Equal(differing, []string{"lw a1, 8(sp)"}) {
		t.Errorf("the marks are on %q", differing)
	}
}

func TestAlignSetsAShortLoopBesideTheFirstCopy(t *testing.T) {
	unrolled := loopOf("f", 100, append(slices.Repeat([]string{"lw a0", "mulw a0", "sw a0"}, 8), "addi a1", "bne a1")...)
	short := loopOf("f", 800, "lw t0", "mulw t0", "sw t0", "addi t1", "bne t1")
	var alone []string
	for i, row := range Align([]*Loop{&unrolled, &short}) {
		if (row[1].Instruction != nil) != (i < 5) {
			t.Errorf("row %d has %v", i, row[1].Instruction)
		}
		for _, cell := range row {
			if cell.Difference == Alone {
				alone = append(alone, cell.Text)
			}
		}
	}
	if !slices.Equal(alone, []string{"addi t1", "bne t1"}) {
		t.Errorf("the extra work is %q", alone)
	}
}

func TestAlignKeepsEachLoopWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		group := make([]*Loop, 3)
		for i := range group {
			size := rapid.IntRange(0, 300).Draw(t, "size")
			group[i] = new(loopOf("f", 1, rapid.SliceOfN(rapid.StringMatching(`(lw|sw|add|mul|bne) a[0-3]`), size, size).Draw(t, "code")...))
		}
		rows := Align(group)
		for i, loop := range group {
			var column []Instruction
			for _, row := range rows {
				if row[i].Instruction != nil {
					column = append(column, *row[i].Instruction)
				}
			}
			if !slices.Equal(column, loop.Code) {
				t.Fatalf("column %d is %v", i, column)
			}
		}
	})
}
