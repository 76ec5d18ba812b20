package ir

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// addEdge joins b to succ. The phis of succ get an undefined operand for it.
func (b *Block) addEdge(succ *Block) {
	b.Succs = append(b.Succs, succ)
	succ.addPred(b)
}

func (b *Block) addPred(pred *Block) {
	b.Func.shapeVersion++
	b.Preds = append(b.Preds, pred)
	b.notePredIndex(len(b.Preds) - 1)
	for phi := range b.Phis() {
		// A phi that still lacks operands is skipped: the code that is building it adds them.
		if len(phi.Args) == len(b.Preds)-1 {
			phi.AddArg(b.Func.Undef(phi.Type))
		}
	}
}

// removePred drops the edge from pred; the last predecessor takes its index.
func (b *Block) removePred(pred *Block) {
	b.Func.shapeVersion++
	i, last := b.PredIndex(pred), len(b.Preds)-1
	b.Preds[i] = b.Preds[last]
	b.notePredIndex(i)
	b.Preds = b.Preds[:last]
	for phi := range b.Phis() {
		phi.SetArg(i, phi.Args[last])
		phi.truncateArgs(last)
	}
}

func (b *Block) replacePred(from, to *Block) {
	i := b.PredIndex(from)
	b.Preds[i] = to
	b.notePredIndex(i)
}

// SetPhiArgs sets, for the edge from pred, the operand of each phi of b.
func (b *Block) SetPhiArgs(pred *Block, arg func(phi *Value) *Value) {
	if !b.HasPhis() {
		return
	}
	i := b.PredIndex(pred)
	for phi := range b.Phis() {
		phi.SetArg(i, arg(phi))
	}
}

// ClearTerminator removes b's terminator and its edges, with their phi operands.
func (b *Block) ClearTerminator() {
	for _, succ := range b.Succs {
		succ.removePred(b)
	}
	b.Succs = nil
	if b.Terminated() {
		b.last.Remove()
	}
}

// FoldBranch turns b's branch into a jump to Succs[keep].
func (b *Block) FoldBranch(keep int) {
	b.Succs[1-keep].removePred(b)
	b.Succs = []*Block{b.Succs[keep]}
	b.last.Reset(OpJump)
}

// AddBranch turns b's jump into a branch that goes to target when the condition
// holds, and as before otherwise. The phis of target get an undefined operand.
func (b *Block) AddBranch(condition *Value, target *Block) {
	b.last.Reset(OpBranch, condition)
	b.Succs = []*Block{target, b.Succs[0]}
	target.addPred(b)
}

// SwapSuccs exchanges the targets of b's branch. The caller negates the condition.
func (b *Block) SwapSuccs() {
	b.Func.shapeVersion++
	b.Succs[0], b.Succs[1] = b.Succs[1], b.Succs[0]
	b.last.Aux = -b.last.Aux
	if b.Fallback() != nil {
		b.last.Flags ^= FallbackIfTrue | FallbackIfFalse
	}
}

// Fallback returns the successor that b's branch marks as a fallback, or nil.
func (b *Block) Fallback() *Block {
	switch {
	case b.last.Flags&FallbackIfTrue != 0:
		return b.Succs[0]
	case b.last.Flags&FallbackIfFalse != 0:
		return b.Succs[1]
	}
	return nil
}

// ReplaceSucc moves the edge b -> from to b -> to, which must not exist yet.
// The phis of from lose an operand, and those of to get an undefined one: see SetPhiArgs.
func (b *Block) ReplaceSucc(from, to *Block) {
	b.Succs[slices.Index(b.Succs, from)] = to
	from.removePred(b)
	to.addPred(b)
}

// SplitEdge puts a new block, holding only a jump, on the edge from b to succ.
func (b *Block) SplitEdge(succ *Block) *Block {
	middle := b.Func.NewBlock()
	jump := b.Func.NewValue(OpJump, Void)
	jump.Pos = b.last.Pos
	middle.Append(jump)
	middle.Preds, middle.Succs = append(middle.Preds, b), append(middle.Succs, succ)
	b.Succs[slices.Index(b.Succs, succ)] = middle
	succ.replacePred(b, middle)
	return middle
}

// SplitPreds routes the edges from preds to b through a new block, which it
// returns. That block gets a phi wherever those edges bring different values.
func (b *Block) SplitPreds(preds []*Block) *Block {
	merge := b.Func.NewBlock()
	moves := make(map[*Block]bool, len(preds))
	for _, pred := range preds {
		moves[pred] = true
	}
	for phi := range b.Phis() {
		var moved, kept []*Value
		for i, arg := range phi.Args {
			if moves[b.Preds[i]] {
				moved = append(moved, arg)
			} else {
				kept = append(kept, arg)
			}
		}
		merged := moved[0]
		if slices.ContainsFunc(moved, func(arg *Value) bool { return arg != merged }) {
			merged = b.Func.NewValue(OpPhi, phi.Type, moved...)
			merge.Append(merged)
		}
		phi.SetArgs(append(kept, merged)...)
	}
	var kept []*Block
	for _, pred := range b.Preds {
		if moves[pred] {
			merge.Preds = append(merge.Preds, pred)
			pred.Succs[slices.Index(pred.Succs, b)] = merge
		} else {
			kept = append(kept, pred)
		}
	}
	b.Preds, merge.Succs = append(kept, merge), []*Block{b}
	merge.Append(b.Func.NewValue(OpJump, Void))
	return merge
}

// SplitBefore moves v, which is no phi, and all that follows it to a new block.
// The old block jumps to the new one.
func (v *Value) SplitBefore() *Block {
	head := v.Block
	tail := head.Func.NewBlock()
	tail.takeRest(head, v)
	AtEnd(head).At(v.Pos).Jump(tail)
	return tail
}

// MergeSucc absorbs the block that b jumps to, whose only predecessor must be b.
// The absorbed block is left for Func.SweepBlocks.
func (b *Block) MergeSucc() {
	succ := b.Succs[0]
	for phi := range succ.Phis() {
		phi.ReplaceWith(phi.Args[0])
	}
	b.last.Remove()
	b.takeRest(succ, succ.first)
	succ.Preds, succ.Func = nil, nil
}

// takeRest moves to b the instructions of from that start at v, and from's outgoing edges.
func (b *Block) takeRest(from *Block, v *Value) {
	b.Func.shapeVersion++
	for v != nil {
		next := v.next
		b.Append(v)
		v = next
	}
	b.Succs, from.Succs = from.Succs, nil
	for _, succ := range b.Succs {
		succ.replacePred(from, b)
	}
}

// SweepBlocks drops from f.Blocks the blocks that MergeSucc absorbed.
func (f *Func) SweepBlocks() {
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *Block) bool { return b.Func == nil })
}

// RemoveUnreachable deletes the blocks that the entry cannot reach, and reports whether there were any.
func (f *Func) RemoveUnreachable() bool {
	f.SweepBlocks()
	const fitsStack = 256 // blocks
	reached := scratch.Zeroed(make([]bool, fitsStack), f.NumBlocks())
	reached[f.Entry().ID] = true
	order := append(slices.Grow(make([]*Block, 0, fitsStack), len(f.Blocks)), f.Entry())
	for i := 0; i < len(order); i++ {
		for _, succ := range order[i].Succs {
			if !reached[succ.ID] {
				reached[succ.ID] = true
				order = append(order, succ)
			}
		}
	}
	if len(order) == len(f.Blocks) {
		return false
	}
	for _, b := range order {
		b.keepPreds(reached)
	}
	for _, b := range f.Blocks {
		if reached[b.ID] {
			continue
		}
		for v := range b.Values() {
			v.ReplaceUses(f.Undef(v.Type))
			v.Remove()
		}
		b.Func, b.Preds, b.Succs = nil, nil, nil
	}
	f.shapeVersion++
	f.SweepBlocks()
	return true
}

// keepPreds drops, in one sweep, the edges into b from blocks whose id is not kept.
func (b *Block) keepPreds(kept []bool) {
	count := 0
	for i, pred := range b.Preds {
		if !kept[pred.ID] {
			continue
		}
		if i != count {
			b.Preds[count] = pred
			for phi := range b.Phis() {
				phi.SetArg(count, phi.Args[i])
			}
		}
		count++
	}
	if count < len(b.Preds) {
		b.Preds = b.Preds[:count]
		for phi := range b.Phis() {
			phi.truncateArgs(count)
		}
	}
}
