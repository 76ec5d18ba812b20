package isel

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// buildGraph creates the empty blocks, with their edges, loops, dominance and
// frequencies. It returns the source's blocks in the same order.
func (s *selector) buildGraph(source *ir.Func, facts *analysis.Cache) []*ir.Block {
	forest, dom := facts.Loops(), facts.Dominators()
	order := appendNested(make([]*ir.Block, 0, len(source.Blocks)), facts.Order(), nil, forest)
	blocks := make([]mir.Block, len(order))
	s.blocks = make([]*mir.Block, source.NumBlocks())
	s.f.Blocks = make([]*mir.Block, len(order))
	for i, b := range order {
		blocks[i].Index = i
		s.blocks[b.ID], s.f.Blocks[i] = &blocks[i], &blocks[i]
	}
	edges := make([]*mir.Block, 0, 3*len(order))
	translate := func(list []*ir.Block) []*mir.Block {
		start := len(edges)
		for _, b := range list {
			edges = append(edges, s.blocks[b.ID])
		}
		return edges[start:len(edges):len(edges)]
	}
	recursing := recursingLoops(source, forest)
	for i, b := range dom.Preorder() {
		block := s.blocks[b.ID]
		block.Preds, block.Succs = translate(b.Preds), translate(b.Succs)
		block.DomFirst, block.DomEnd = int32(i), int32(i+len(dom.Subtree(b)))
		if len(b.Succs) == 2 {
			block.Taken = branchChance(b, forest, recursing)
		}
	}
	loops := make([]*mir.Loop, len(forest.All))
	for i, loop := range forest.All {
		header := s.blocks[loop.Header.ID]
		loops[i] = &mir.Loop{Preheader: s.blocks[loop.Preheader().ID], Header: header,
			Last: s.f.Blocks[header.Index+len(loop.Blocks)-1], Parent: header.Loop}
		for _, b := range loop.Blocks {
			s.blocks[b.ID].Loop = loops[i]
		}
	}
	estimateFrequencies(s.f, loops)
	return order
}

// appendNested appends blocks, the reverse postorder of loop, with each inner loop gathered at its header.
func appendNested(order, blocks []*ir.Block, loop *analysis.Loop, forest *analysis.LoopForest) []*ir.Block {
	for _, b := range blocks {
		switch inner := forest.Of(b); {
		case inner == loop:
			order = append(order, b)
		case inner.Header == b && inner.Parent == loop:
			order = appendNested(order, inner.Blocks, inner, forest)
		}
	}
	return order
}
