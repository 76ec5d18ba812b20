package analysis_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// anyGraph draws a function with arbitrary edges: irreducible and unreachable parts too.
func anyGraph(t *rapid.T) *ir.Func {
	f := ir.NewFunc("f", ir.Internal, ir.Void, ir.I1)
	for range rapid.IntRange(2, 24).Draw(t, "blocks") {
		f.NewBlock()
	}
	target := rapid.SampledFrom(f.Blocks[1:])
	for i, b := range f.Blocks {
		next := f.Blocks[min(i+1, len(f.Blocks)-1)]
		switch rapid.IntRange(0, 9).Draw(t, "kind") {
		case 9:
			ir.AtEnd(b).Return()
		case 8:
			ir.AtEnd(b).Branch(f.Params[0], target.Draw(t, "first"), target.Draw(t, "second"))
		case 7, 6:
			ir.AtEnd(b).Jump(next)
		default:
			ir.AtEnd(b).Branch(f.Params[0], next, target.Draw(t, "target"))
		}
	}
	return f
}

// reaches reports whether a path leads from one block to another without passing avoided.
func reaches(from, to, avoided *ir.Block) bool {
	for i, seen := 0, []*ir.Block{from}; i < len(seen); i++ {
		if seen[i] == avoided {
			continue
		}
		if seen[i] == to {
			return true
		}
		for _, succ := range seen[i].Succs {
			if !slices.Contains(seen, succ) {
				seen = append(seen, succ)
			}
		}
	}
	return false
}

func TestDominatorsMatchTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := anyGraph(t)
		dom := analysis.NewCache(f, nil).Dominators()
		frontiers := dom.Frontiers()
		for _, a := range dom.Preorder() {
			for _, b := range f.Blocks {
				want := reaches(f.Entry(), b, nil) && !reaches(f.Entry(), b, a)
				if dom.Dominates(a, b) != want || slices.Contains(dom.Subtree(a), b) != want {
					t.Fatalf("%v dominates %v: want %v", a, b, want)
				}
				if !dom.Reachable(b) {
					continue
				}
				common := a
				for !dom.Dominates(common, b) {
					common = dom.Idom(common)
				}
				if got := dom.Common(a, b); got != common {
					t.Fatalf("Common(%v, %v) = %v, want %v", a, b, got, common)
				}
				ends := (!want || a == b) && slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return dom.Dominates(a, p) })
				if slices.Contains(frontiers[a.ID], b) != ends {
					t.Fatalf("%v in the frontier of %v: want %v", b, a, ends)
				}
			}
		}
	})
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := anyGraph(t)
		facts := analysis.NewCache(f, nil)
		dom, loops := facts.Dominators(), facts.Loops()
		for _, header := range facts.Order() {
			loop := loops.Of(header)
			for _, b := range facts.Order() {
				want := slices.ContainsFunc(header.Preds, func(latch *ir.Block) bool {
					return dom.Dominates(header, latch) && (b == header || reaches(b, latch, header))
				})
				isHeader := loop != nil && loop.Header == header
				if (isHeader && loop.Contains(b)) != want || (isHeader && slices.Contains(loop.Blocks, b)) != want {
					t.Fatalf("%v in the loop at %v: want %v", b, header, want)
				}
			}
		}
	})
}

// Whatever the edits, the graph stays valid and the cache follows it.
func TestEdgeEditsKeepSSAValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := anyGraph(t)
		f.RemoveUnreachable()
		slot := f.NewAlloca(4)
		variable := ir.NewVariable(ir.I32)
		for _, b := range f.Blocks {
			if rapid.Bool().Draw(t, "defines") {
				variable.Define(b, ir.Before(b.Last()).Load(ir.I32, slot, 0))
			}
		}
		for _, b := range f.Blocks {
			ir.Before(b.Last()).Store(slot, variable.AtEnd(b), 0)
		}
		facts := analysis.NewCache(f, nil)
		for range 6 {
			editAround(rapid.SampledFrom(f.Blocks).Draw(t, "block"), rapid.IntRange(0, 4).Draw(t, "edit"))
			f.RemoveUnreachable()
			if err := analysis.VerifyFunc(f); err != nil {
				t.Fatal(err)
			}
			if got := len(facts.Order()); got != len(f.Blocks) {
				t.Fatalf("the cache knows %d blocks of %d", got, len(f.Blocks))
			}
		}
	})
}

func editAround(b *ir.Block, edit int) {
	switch {
	case edit == 0 && len(b.Succs) > 0:
		b.SplitEdge(b.Succs[0])
	case edit == 1 && len(b.Preds) > 1:
		b.SplitPreds(b.Preds[:2])
	case edit == 2 && len(b.Succs) == 2:
		b.FoldBranch(1)
	case edit == 3 && len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1:
		b.MergeSucc()
	default:
		b.Last().SplitBefore()
	}
}

func TestVerifyRejectsUseBeforeDefinition(t *testing.T) {
	f := ir.NewFunc("f", ir.Internal, ir.I32, ir.I1, ir.I32)
	entry, side, join := f.NewBlock(), f.NewBlock(), f.NewBlock()
	ir.AtEnd(entry).Branch(f.Params[0], side, join)
	sum := ir.AtEnd(side).BinaryConst(ir.OpAdd, f.Params[1], 1)
	ir.AtEnd(side).Jump(join)
	ir.AtEnd(join).Return(sum)
	if analysis.VerifyFunc(f) == nil {
		t.Error("a value from one arm of a branch was accepted at the join")
	}
}
