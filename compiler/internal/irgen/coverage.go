package irgen

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// The runtime writes out, at exit, every exported table whose name has this prefix.
const counterPrefix = "__sysy_counters."

const counterSize = 8

// counting is the state of instrumenting one function.
type counting struct {
	covered      *coverage.Function // nil without coverage
	countedBlock *ir.Block          // the last block to get a counter
	blockCounter int
}

func (g *generator) startCoverage() {
	g.coverage = &coverage.Unit{Key: "program"}
	if g.library != "" {
		g.coverage.Key = g.prefix(g.library)
	}
}

func (g *generator) addCounters() {
	size := int64(g.coverage.Counters) * counterSize
	g.module.AddGlobal(&ir.Global{Name: counterPrefix + g.coverage.Key, Linkage: ir.External, Size: size, Align: counterSize})
}

// newCounter adds code that counts how often the present place is reached.
func (f *function) newCounter(at syntax.Any) int {
	counter, b := f.coverage.Counters, f.at(at)
	f.coverage.Counters++
	address := b.Offset(f.fn.Global(counterPrefix+f.coverage.Key), int64(counter)*counterSize)
	b.Store(address, b.BinaryConst(ir.OpAdd, b.Load(ir.I64, address, ir.Typed), 1), ir.Typed)
	return counter
}

// point returns the line of a node with the counter of the present block, which all its lines share.
func (f *function) point(at syntax.Any) coverage.Point {
	if f.block == nil || f.block != f.countedBlock {
		f.blockCounter = f.newCounter(at)
		f.countedBlock = f.block
	}
	file, line, _ := at.Pos().Locate()
	return coverage.Point{File: file, Line: line, Counter: f.blockCounter}
}

func (f *function) coverFunction(decl *syntax.FuncDecl, name string) {
	if f.coverage != nil {
		f.coverage.Functions = append(f.coverage.Functions, coverage.Function{Name: name, Entry: f.point(decl)})
		f.covered = &f.coverage.Functions[len(f.coverage.Functions)-1]
	}
}

func (f *function) coverLine(at syntax.Any) {
	if f.covered != nil {
		f.covered.Lines = append(f.covered.Lines, f.point(at))
	}
}

// coverBranch returns the blocks that the test e should go to instead of yes and no.
func (f *function) coverBranch(e syntax.Expr, yes, no *ir.Block) (*ir.Block, *ir.Block) {
	if f.covered == nil {
		return yes, no
	}
	file, line, _ := e.Pos().Locate()
	f.covered.Branches = append(f.covered.Branches, coverage.Branch{File: file, Line: line, Counter: f.coverage.Counters})
	test, targets := f.block, [2]*ir.Block{yes, no}
	for i, target := range targets {
		f.block = f.fn.NewBlock()
		targets[i] = f.block
		f.newCounter(e)
		f.jump(target)
	}
	f.block = test
	return targets[0], targets[1]
}
