package call

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// EarlyExits moves the tests with which a function returns at once, such as the
// base case of a recursion, into its callers.
var EarlyExits = &pass.Pass{
	Name:     "early-exits",
	Doc:      "inline the base cases and early returns of functions that stay calls",
	OnModule: inlineEarlyExits,
}

const (
	maxTestsSize    = 20
	maxExitSize     = 24
	divisionSize    = 12  // once it is multiplications, with their constants
	maxPrefixCopies = 240 // instructions, over all the calls of one function
)

// prefix is the start of a function: tests, which have no effect, and the exits
// that they lead to, which return after a few instructions and no call.
type prefix struct {
	blocks    []*ir.Block // in reverse postorder
	size      int
	exitSizes []int // by block id; 0 unless all paths from the block are such exits
}

func inlineEarlyExits(m *pass.Module) (changed bool) {
	graph := m.CallGraph()
	hot := findHot(graph)
	stubs := map[string]*ir.Func{}
	// Callees come first, so that a function takes in their stubs before its own prefix is found.
	for _, node := range slices.Concat(graph.Components...) {
		inlineCalls(node.Calls, func(call *ir.Value) *ir.Func { return stubs[call.Sym] })
		if !hot[node.Index] || !isClosed(node) || len(graph.Components[node.Component]) > 1 {
			continue
		}
		f := node.Func
		p := findPrefix(f)
		if p == nil || p.size*len(node.Sites) > maxPrefixCopies {
			continue
		}
		// If the callee cannot drop the tests, they run twice. That pays only where most calls are leaves.
		testsMove := p.isClosed()
		if !testsMove && !recursesTwice(selfCalls(f)) || !m.Grow(f, p.size*len(node.Sites)) {
			continue
		}
		m.Accept(f, "inline its early exits")
		stub := p.stub(f)
		if testsMove {
			p.dropExits()
		}
		inlineCalls(selfCalls(f), func(*ir.Value) *ir.Func { return stub })
		stubs[f.Name] = stub
		f.RemoveUnreachable()
		changed = true
	}
	return changed
}

// findPrefix returns the prefix of f, or nil if it has no early exit.
func findPrefix(f *ir.Func) *prefix {
	p := &prefix{exitSizes: make([]int, f.NumBlocks())}
	order := analysis.ReversePostorder(f)
	for _, b := range slices.Backward(order) {
		size, _ := measureBlock(b)
		for _, succ := range b.Succs {
			size += cmp.Or(p.exitSizes[succ.ID], maxExitSize)
		}
		if size <= maxExitSize {
			p.exitSizes[b.ID] = size
		}
	}
	var reached []*ir.Block
	testsSize := 0
	for _, b := range order {
		if b != f.Entry() && !slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return slices.Contains(reached, pred) }) {
			continue
		}
		if p.isExit(b) {
			reached = append(reached, b)
		} else if size, hasEffect := measureBlock(b); !hasEffect && testsSize+size <= maxTestsSize {
			reached, testsSize = append(reached, b), testsSize+size
		}
	}
	for _, b := range slices.Backward(reached) {
		if p.isExit(b) || slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return slices.Contains(p.blocks, succ) }) {
			size, _ := measureBlock(b)
			p.blocks, p.size = append(p.blocks, b), p.size+size
		}
	}
	if slices.Reverse(p.blocks); len(p.blocks) == 0 || p.isExit(f.Entry()) {
		return nil
	}
	return p
}

func (p *prefix) isExit(b *ir.Block) bool { return p.exitSizes[b.ID] > 0 }

// measureBlock counts the instructions of b that become code. A call counts as more than any limit.
func measureBlock(b *ir.Block) (size int, hasEffect bool) {
	for v := b.First(); v != b.Last(); v = v.Next() {
		if v.Op == ir.OpCall || v.Op == ir.OpAsm || size > maxExitSize {
			return maxPrefixCopies, true
		}
		if v.Op.IsDivision() {
			size += divisionSize
		} else if v.Op != ir.OpPhi && v.Op != ir.OpAlloca {
			size, hasEffect = size+1, hasEffect || v.HasEffect()
		}
	}
	return size + 1, hasEffect
}

// goesForward reports whether the edge from b to succ stays in the prefix and is no back edge.
func (p *prefix) goesForward(b, succ *ir.Block) bool {
	from := slices.Index(p.blocks, b)
	return from >= 0 && slices.Index(p.blocks, succ) > from
}

// isClosed reports whether the tests of the prefix run only at the start of the function.
func (p *prefix) isClosed() bool {
	return !slices.ContainsFunc(p.blocks, func(b *ir.Block) bool {
		return !p.isExit(b) && slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return !p.goesForward(pred, b) })
	})
}

// stub returns a function that runs the prefix, and calls f if that does not return.
func (p *prefix) stub(f *ir.Func) *ir.Func {
	stub := f.Clone()
	copies := map[*ir.Block]*ir.Block{}
	for i, b := range f.Blocks {
		copies[b] = stub.Blocks[i]
	}
	rest := stub.NewBlock()
	returnCall(ir.AtEnd(rest).At(f.Pos), f.Name)
	for _, b := range p.blocks {
		for _, succ := range b.Succs {
			if !p.goesForward(b, succ) {
				copies[b].ReplaceSucc(copies[succ], rest)
			}
		}
	}
	stub.RemoveUnreachable()
	for v := range stub.Entry().Values() {
		if v.Op == ir.OpAlloca && v.NumUses() == 0 {
			v.Remove()
		}
	}
	return stub
}

// dropExits removes from the function the branches to its early returns, which its callers now take.
func (p *prefix) dropExits() {
	for _, b := range p.blocks {
		if exit := slices.IndexFunc(b.Succs, p.isExit); exit >= 0 && !p.isExit(b) && len(b.Succs) == 2 && !p.isExit(b.Succs[1-exit]) {
			b.FoldBranch(1 - exit)
		}
	}
}
