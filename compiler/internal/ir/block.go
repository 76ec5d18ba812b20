package ir

import (
	"fmt"
	"iter"
	"slices"
)

// Block is a run of instructions: phis, then others, then one terminator.
// Two blocks are joined by at most one edge, so an OpBranch has two different targets.
type Block struct {
	ID           int32
	length       int32
	Func         *Func // nil once the block is removed
	Preds, Succs []*Block

	first, last          *Value
	lastPhiHint          *Value    // lets FirstNonPhi skip the phis; ignored unless it is still a phi of the block
	predIndexHints       [2]int32  // by successor: the last known index of this block in its Preds
	predSpace, succSpace [2]*Block // hold the first edges, so that most blocks need no further allocation
}

// String returns a short name for messages.
func (b *Block) String() string { return fmt.Sprintf("b%d", b.ID) }

// First returns the first instruction, or nil.
func (b *Block) First() *Value { return b.first }

// Last returns the last instruction, or nil. In a finished block it is the terminator.
func (b *Block) Last() *Value { return b.last }

// Terminated reports whether b ends in a terminator.
func (b *Block) Terminated() bool { return b.last != nil && b.last.Op.IsTerminator() }

// FirstNonPhi returns the first instruction after the phis, or nil.
func (b *Block) FirstNonPhi() *Value {
	v := b.first
	if hint := b.lastPhiHint; hint != nil && hint.Block == b && hint.Op == OpPhi {
		v = hint
	}
	for v != nil && v.Op == OpPhi {
		v = v.next
	}
	return v
}

// HasPhis reports whether b begins with a phi.
func (b *Block) HasPhis() bool { return b.first != nil && b.first.Op == OpPhi }

// Values yields the instructions in order. The loop may remove or move the
// current one and insert anywhere, but must leave the next one in place.
func (b *Block) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.first; v != nil; {
			next := v.next
			if !yield(v) {
				return
			}
			v = next
		}
	}
}

// Backward yields the instructions last to first, with the same rules for edits as Values.
func (b *Block) Backward() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := b.last; v != nil; {
			prev := v.prev
			if !yield(v) {
				return
			}
			v = prev
		}
	}
}

// Phis yields the phis, with the same rules for edits as Values.
func (b *Block) Phis() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for v := range b.Values() {
			if v.Op != OpPhi || !yield(v) {
				return
			}
		}
	}
}

// Len returns the number of instructions.
func (b *Block) Len() int { return int(b.length) }

// PredIndex returns the index of pred in b.Preds, or -1.
func (b *Block) PredIndex(pred *Block) int {
	for _, guess := range [...]int{len(b.Preds) - 1, int(pred.predIndexHints[0]), int(pred.predIndexHints[1])} {
		if 0 <= guess && guess < len(b.Preds) && b.Preds[guess] == pred {
			return guess
		}
	}
	index := slices.Index(b.Preds, pred)
	if index > manyPreds {
		for i := range b.Preds {
			b.notePredIndex(i)
		}
	}
	return index
}

// manyPreds is the number of predecessors from which a linear search for each of them is too slow.
const manyPreds = 32

// notePredIndex lets PredIndex find b.Preds[i] at once.
func (b *Block) notePredIndex(i int) {
	pred := b.Preds[i]
	pred.predIndexHints[max(slices.Index(pred.Succs, b), 0)] = int32(i)
}

// NewPhi adds a phi after b's other phis. It needs one operand per predecessor,
// given here or through AddArg.
func (b *Block) NewPhi(t Type, args ...*Value) *Value {
	phi := b.Func.NewValue(OpPhi, t, args...)
	b.insert(phi, b.FirstNonPhi())
	return phi
}

// PrependPhi is NewPhi for the front of the block.
func (b *Block) PrependPhi(t Type, args ...*Value) *Value {
	phi := b.Func.NewValue(OpPhi, t, args...)
	b.insert(phi, b.first)
	return phi
}

// Append moves or places v at the very end of b.
func (b *Block) Append(v *Value) { b.insert(v, nil) }

// MoveBefore moves or places v just before the instruction next.
func (v *Value) MoveBefore(next *Value) {
	if v != next {
		next.Block.insert(v, next)
	}
}

// MoveAfter moves or places v just after the instruction prev.
func (v *Value) MoveAfter(prev *Value) {
	if v != prev && v != prev.next {
		prev.Block.insert(v, prev.next)
	}
}

// insert links v before next, or last if next is nil.
func (b *Block) insert(v, next *Value) {
	v.unlink()
	v.Block, v.next = b, next
	b.length++
	if next != nil {
		v.prev, next.prev = next.prev, v
	} else {
		v.prev, b.last = b.last, v
	}
	if v.prev != nil {
		v.prev.next = v
	} else {
		b.first = v
	}
	if v.Op == OpPhi && (next == nil || next.Op != OpPhi) && (v.prev == nil || v.prev.Op == OpPhi) {
		b.lastPhiHint = v
	}
}

func (v *Value) unlink() {
	b := v.Block
	if b == nil {
		return
	}
	if v.prev != nil {
		v.prev.next = v.next
	} else {
		b.first = v.next
	}
	if v.next != nil {
		v.next.prev = v.prev
	} else {
		b.last = v.prev
	}
	if b.lastPhiHint == v {
		b.lastPhiHint = v.prev
	}
	v.Block, v.prev, v.next = nil, nil, nil
	b.length--
}
