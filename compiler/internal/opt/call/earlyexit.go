package call

import (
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
	Family:   pass.Call,
	Exposes:  pass.Everything,
	OnModule: inlineEarlyExits,
}

const (
	maxPrefixSize   = 20
	maxPrefixCopies = 240 // instructions, over all the calls of one function
)

// prefix is the blocks with which a function starts, as far as they are few and have no effect.
type prefix struct {
	blocks []*ir.Block
	size   int
}

func inlineEarlyExits(m *pass.Module) (changed bool) {
	graph := analysis.NewCallGraph(m.Module)
	hot := findHot(graph)
	// Callees come first, so that their calls are as the graph lists them.
	for _, node := range slices.Concat(graph.Components...) {
		if !hot[node.Index] || !isClosed(node) || len(graph.Components[node.Component]) > 1 {
			continue
		}
		f := node.Func
		p := findPrefix(f)
		if p == nil || p.size*len(node.Sites) > maxPrefixCopies {
			continue
		}
		// Unless the callee can drop the tests they run twice, which pays only where most calls are leaves.
		testsMove := p.isClosed()
		if !testsMove && !recursesTwice(selfCalls(f)) {
			continue
		}
		m.Debugf("inline the early exits of %s", f.Name)
		stub := p.stub(f)
		if testsMove {
			p.dropExits()
		}
		for _, call := range node.Sites {
			inlineCall(call, stub)
		}
		f.RemoveUnreachable()
		changed = true
	}
	return changed
}

// findPrefix returns the prefix of f, or nil if it holds no early return.
func findPrefix(f *ir.Func) *prefix {
	p := &prefix{}
	facts := analysis.NewCache(f, nil)
	for _, b := range facts.Order() {
		comesFromPrefix := func(pred *ir.Block) bool { return slices.Contains(p.blocks, pred) }
		if size, ok := costWithoutEffects(b); ok && p.size+size <= maxPrefixSize && (b == f.Entry() || slices.ContainsFunc(b.Preds, comesFromPrefix)) {
			p.blocks, p.size = append(p.blocks, b), p.size+size
		}
		if len(p.blocks) == 0 {
			return nil
		}
	}
	// Keep what leads, going forward, to a return.
	var kept []*ir.Block
	for _, b := range slices.Backward(p.blocks) {
		if b.Last().Op == ir.OpReturn || slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return slices.Contains(kept, succ) }) {
			kept = append(kept, b)
		}
	}
	slices.Reverse(kept)
	if p.blocks = kept; len(kept) == 0 || len(kept) == len(f.Blocks) {
		return nil
	}
	return p
}

// costWithoutEffects counts the instructions of b that become code, and reports whether b has no effect.
func costWithoutEffects(b *ir.Block) (size int, ok bool) {
	for v := range b.Values() {
		switch {
		case v.Op == ir.OpPhi, v.Op == ir.OpAlloca, v.Op == ir.OpJump, v.Op == ir.OpReturn, v.Op == ir.OpBranch:
		case v.HasEffect() || v.Op == ir.OpAsm || size == maxPrefixSize:
			return 0, false
		default:
			size++
		}
	}
	return size + 1, true
}

// goesForward reports whether the edge from b to succ stays in the prefix and is no back edge.
func (p *prefix) goesForward(b, succ *ir.Block) bool {
	from := slices.Index(p.blocks, b)
	return from >= 0 && slices.Index(p.blocks, succ) > from
}

// isClosed reports whether the tests of the prefix run only at the start of the function.
func (p *prefix) isClosed() bool {
	return !slices.ContainsFunc(p.blocks, func(b *ir.Block) bool {
		return b.Last().Op != ir.OpReturn && slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return !p.goesForward(pred, b) })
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
	// Nothing has been stored in the frame yet, so its arrays are of no use.
	for v := range stub.Entry().Values() {
		if v.Op == ir.OpAlloca && v.NumUses() == 0 {
			v.Remove()
		}
	}
	return stub
}

// dropExits removes from the function the branches to its early returns, which its callers now take.
func (p *prefix) dropExits() {
	var onlyExits []*ir.Block
	exits := func(b *ir.Block) bool { return slices.Contains(onlyExits, b) }
	for _, b := range slices.Backward(p.blocks) {
		if !slices.ContainsFunc(b.Succs, func(succ *ir.Block) bool { return !exits(succ) }) {
			onlyExits = append(onlyExits, b)
		} else if exit := slices.IndexFunc(b.Succs, exits); exit >= 0 {
			b.FoldBranch(1 - exit)
		}
	}
}
