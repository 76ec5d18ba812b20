package form

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Version closes l and gives it a clone, which runs instead when the condition is false.
// Both have a preheader afterwards. The copier maps l to the clone.
func (l *Loop) Version(condition *ir.Value) *ir.Copier {
	l.Close()
	fork := l.Preheader()
	preheader := fork.SplitEdge(l.Header)
	clone := ir.NewCopier(l.Func.Func, l.Func.Func)
	clone.Copy(append([]*ir.Block{preheader}, l.Blocks...))
	fork.AddBranch(condition, clone.Block(preheader))
	fork.SwapSuccs()
	return clone
}

// VersionLikely is Version for a condition that seldom fails. The clone is a fallback: see IsFallback.
func (l *Loop) VersionLikely(condition *ir.Value) {
	fork := l.Preheader()
	l.Version(condition)
	fork.Last().Aux, fork.Last().Flags = ir.HintLikely, ir.FallbackIfFalse
}

// Chain lays copies of the body of a closed loop end to end.
type Chain struct {
	Tail  *ir.Block   // unterminated: the block that follows the last copy
	State []*ir.Value // what the header's phis are there

	loop       *Loop
	latch      *ir.Block
	blocks     []*ir.Block
	phis, next []*ir.Value
}

// NewChain starts a chain where l is entered, and detaches l until Resume.
func (l *Loop) NewChain() *Chain {
	c := &Chain{Tail: l.Preheader(), loop: l, latch: l.Latch(), blocks: slices.Clone(l.Blocks), phis: l.Phis()}
	for _, phi := range c.phis {
		c.State, c.next = append(c.State, l.First(phi)), append(c.next, l.Next(phi))
	}
	c.Tail.ClearTerminator()
	return c
}

// Append adds one iteration. With repeats set, the caller knows that the latch does not exit.
func (c *Chain) Append(repeats bool) *ir.Copier {
	f, header := c.loop.Func.Func, c.loop.Header
	copier := ir.NewCopier(f, f)
	for i, phi := range c.phis {
		copier.Bind(phi, c.State[i])
	}
	copier.Copy(c.blocks)
	latch, entry := copier.Block(c.latch), copier.Block(header)
	ir.AtEnd(c.Tail).At(c.latch.Last().Pos).Jump(entry)
	if repeats || len(latch.Succs) == 1 {
		latch.ClearTerminator()
		c.Tail = latch
	} else {
		c.Tail = f.NewBlock()
		latch.ReplaceSucc(entry, c.Tail)
	}
	c.State = make([]*ir.Value, len(c.phis))
	for i, next := range c.next {
		c.State[i] = copier.Value(next)
	}
	return copier
}

// Loop starts a new loop at the end of the chain, and returns its header. State becomes its phis.
func (c *Chain) Loop() *ir.Block {
	header := c.loop.Func.NewBlock()
	ir.AtEnd(c.Tail).Jump(header)
	c.Tail, c.State = header, slices.Clone(c.State)
	for i, value := range c.State {
		c.State[i] = header.NewPhi(value.Type, value)
	}
	return header
}

// SetPhis sets the first phis of target, for the edge from pred, to values.
func SetPhis(pred, target *ir.Block, values []*ir.Value) {
	i, edge := 0, target.PredIndex(pred)
	for phi := range target.Phis() {
		if i < len(values) {
			phi.SetArg(edge, values[i])
		}
		i++
	}
}

// Resume ends the chain by entering the loop itself.
func (c *Chain) Resume() {
	ir.AtEnd(c.Tail).Jump(c.loop.Header)
	SetPhis(c.Tail, c.loop.Header, c.State)
}

// CutBackEdge makes l run once. Its latch must be able to exit.
func (l *Loop) CutBackEdge() {
	latch := l.Latch()
	latch.FoldBranch(1 - slices.Index(latch.Succs, l.Header))
}

// SetTest makes the exiting block b of l stay in l just when x pred y.
func (l *Loop) SetTest(b *ir.Block, pred ir.Pred, x, y *ir.Value) {
	if !l.Contains(b.Succs[0]) {
		pred = pred.Not()
	}
	old := b.Last().Args[0]
	b.Last().SetArg(0, ir.Before(b.Last()).ICmp(pred, x, y))
	l.Prune(old)
}
