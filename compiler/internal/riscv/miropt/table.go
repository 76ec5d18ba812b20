package miropt

import (
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

const maxEntriesPerCase = 4

// minTableCases returns the length of a chain that takes as long as a table. A chain runs half of
// its tests, one a cycle. A table takes two cycles to find the entry, and then loads it.
func minTableCases(f *mir.Func) int { return 2 * (2 + f.Tuning.Latency(isa.ClassLoad)) }

// equalityTest is a block's branch on whether a register holds a constant.
type equalityTest struct {
	subject     mir.Reg
	value       int64
	equal, next *mir.Block
}

// buildJumpTables replaces long chains of equality tests on one register by an indexed jump.
// It must run before constants are shared, while each test still builds its own.
func buildJumpTables(f *mir.Func) {
	absorbed := make([]bool, len(f.Blocks))
	blocks := make([]*mir.Block, 0, len(f.Blocks))
	for _, b := range f.Blocks {
		if absorbed[b.Index] {
			continue
		}
		blocks = append(blocks, b)
		tests := findChain(b)
		if len(tests) < minTableCases(f) {
			continue
		}
		for _, test := range tests[:len(tests)-1] {
			absorbed[test.next.Index] = true
		}
		blocks = append(blocks, replaceChain(f, b, tests)...)
	}
	for i, b := range blocks {
		b.Index = i
	}
	f.Blocks = blocks
}

func findTest(b *mir.Block) (test equalityTest, ok bool) {
	branch := b.Terminator()
	if branch.Op != isa.BEQ && branch.Op != isa.BNE {
		return test, false
	}
	test = equalityTest{subject: branch.Src[0], equal: b.Succs[0], next: b.Succs[1]}
	if branch.Op == isa.BNE {
		test.equal, test.next = test.next, test.equal
	}
	if branch.Src[1] == mir.Zero || len(b.Insts) == 1 {
		return test, branch.Src[1] == mir.Zero
	}
	constant := &b.Insts[len(b.Insts)-2]
	test.value = constant.Imm
	return test, constant.Op == isa.LI && constant.Dst == branch.Src[1] && mir.FitsImmediate(test.value) && mir.FitsImmediate(-test.value)
}

// findChain returns the longest run of tests from b whose values are dense enough for a table.
func findChain(b *mir.Block) []equalityTest {
	const maxTests = 256
	first, ok := findTest(b)
	if !ok || first.next.Terminator().Src[0] != first.subject {
		return nil
	}
	tests, dense := []equalityTest{first}, 0
	low, high := first.value, first.value
	for next := first.next; len(tests) < maxTests && next.Loop == b.Loop && (b.Loop == nil || next != b.Loop.Last); {
		test, ok := findTest(next)
		if !ok || test.subject != first.subject || len(next.Insts) > 2 || len(next.Insts) == 2 && test.value == 0 ||
			slices.ContainsFunc(tests, func(earlier equalityTest) bool { return earlier.value == test.value }) {
			break
		}
		tests, next = append(tests, test), test.next
		if low, high = min(low, test.value), max(high, test.value); high-low < maxEntriesPerCase*int64(len(tests)) {
			dense = len(tests)
		}
	}
	return tests[:dense]
}

// replaceChain makes head check the range and go to a new block that jumps. It returns the new blocks.
func replaceChain(f *mir.Func, head *mir.Block, tests []equalityTest) []*mir.Block {
	const chanceInRange = 7.0 / 8
	low, high := tests[0].value, tests[0].value
	for _, test := range tests {
		low, high = min(low, test.value), max(high, test.value)
	}
	if 0 < low && low <= int64(len(tests)) {
		low = 0
	}
	otherwise := tests[len(tests)-1].next
	// The new blocks take the place of the second test in the dominator tree, and dominate nothing.
	newBlock := func(pred *mir.Block, freq float64, succs ...*mir.Block) *mir.Block {
		return &mir.Block{Insts: []mir.Inst{{Op: isa.J}}, Preds: []*mir.Block{pred}, Succs: succs, Freq: freq, Loop: head.Loop,
			DomFirst: tests[0].next.DomFirst, DomEnd: tests[0].next.DomFirst}
	}
	dispatch := newBlock(head, head.Freq*chanceInRange)
	share := dispatch.Freq / float64(len(tests)+1)
	outside, hole := newBlock(head, head.Freq-dispatch.Freq, otherwise), newBlock(dispatch, share, otherwise)
	otherwise.Preds, dispatch.Succs = []*mir.Block{outside, hole}, []*mir.Block{hole}
	table := make([]int, high-low+1)
	for _, test := range tests {
		table[test.value-low] = len(dispatch.Succs)
		dispatch.Succs, test.equal.Preds = append(dispatch.Succs, test.equal), []*mir.Block{dispatch}
	}
	emit := func(b *mir.Block, in mir.Inst) mir.Reg {
		in.Dst = f.NewReg(mir.Int)
		b.Append(in)
		return in.Dst
	}
	index := tests[0].subject
	if low != 0 {
		index = emit(head, mir.Inst{Op: isa.ADDI, Src: [2]mir.Reg{index}, Imm: -low})
	}
	count := emit(head, mir.Inst{Op: isa.LI, Imm: int64(len(table))})
	head.Terminator().Op, head.Terminator().Src = isa.BLTU, [2]mir.Reg{index, count}
	head.Succs, head.Taken = []*mir.Block{dispatch, outside}, chanceInRange

	label := ".L" + f.Name + ".table" + strconv.Itoa(head.Index)
	base := emit(dispatch, mir.Inst{Op: isa.LLA, Sym: label})
	offset := emit(dispatch, mir.Inst{Op: isa.SLLI, Src: [2]mir.Reg{index}, Imm: 3})
	entry := emit(dispatch, mir.Inst{Op: isa.ADD, Src: [2]mir.Reg{base, offset}})
	target := emit(dispatch, mir.Inst{Op: isa.LD, Src: [2]mir.Reg{entry}})
	*dispatch.Terminator() = mir.Inst{Op: mir.Switch, Src: [2]mir.Reg{target}, Sym: label, Effects: &mir.Effects{Table: table}}
	return []*mir.Block{dispatch, outside, hole}
}
