package analysis

import (
	"iter"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// Loop is a natural loop: the blocks that reach a back edge to Header without passing it.
// A cycle with several entries is no Loop.
type Loop struct {
	Header   *ir.Block
	Parent   *Loop
	Children []*Loop
	Depth    int         // 1 for an outermost loop
	Blocks   []*ir.Block // with those of inner loops, in an order in which only back edges point backward

	forest      *LoopForest
	first, size int // the loop and those inside it are forest.All[first : first+size]
	blockCount  int
}

// LoopForest holds the loops of a function.
type LoopForest struct {
	Roots []*Loop
	All   []*Loop // each loop directly before those inside it; go backward for inner loops first

	// Irreducible says that the function also has a cycle that is no Loop.
	Irreducible bool

	innermost []*Loop // by block id

	// These are kept only for their memory.
	made   []*Loop
	blocks []*ir.Block // of all loops
	later  []bool
}

// build makes forest that of f.
func (forest *LoopForest) build(f *ir.Func, order []*ir.Block, dom *DomTree) {
	*forest = LoopForest{
		Roots: forest.Roots[:0], All: forest.All[:0], innermost: scratch.Zeroed(forest.innermost, f.NumBlocks()),
		made: forest.made, blocks: forest.blocks, later: scratch.Zeroed(forest.later, f.NumBlocks()),
	}
	work, later := make([]*ir.Block, 0, 32), forest.later
	for _, header := range slices.Backward(order) {
		later[header.ID] = true
		for _, pred := range header.Preds {
			if dom.Dominates(header, pred) {
				work = append(work, pred)
			} else if later[pred.ID] {
				forest.Irreducible = true
			}
		}
		if len(work) > 0 {
			work = forest.discover(header, work, dom)
		}
	}
	if len(forest.All) == 0 {
		return
	}
	forest.blocks = scratch.Zeroed(forest.blocks, len(order))[:0]
	for _, b := range order {
		if loop := forest.innermost[b.ID]; loop != nil {
			if loop.Header == b {
				forest.place(loop)
			}
			loop.Blocks = append(loop.Blocks, b)
		}
	}
}

// discover walks back from the latches in work, adopting the inner loops that it meets.
// It returns work, emptied.
func (forest *LoopForest) discover(header *ir.Block, work []*ir.Block, dom *DomTree) []*ir.Block {
	if len(forest.made) == len(forest.All) {
		forest.made = append(forest.made, new(Loop))
	}
	loop := forest.made[len(forest.All)]
	*loop = Loop{Header: header, Children: loop.Children[:0], forest: forest, size: 1, blockCount: 1}
	forest.innermost[header.ID] = loop
	forest.All = append(forest.All, nil)
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		inner := forest.innermost[b.ID]
		if inner == nil {
			if dom.Reachable(b) {
				forest.innermost[b.ID] = loop
				loop.blockCount++
				work = append(work, b.Preds...)
			}
			continue
		}
		for inner.Parent != nil {
			inner = inner.Parent
		}
		if inner != loop {
			inner.Parent = loop
			loop.size += inner.size
			loop.blockCount += inner.blockCount
			work = append(work, inner.Header.Preds...)
		}
	}
	return work
}

// place puts a loop after its earlier siblings. Its parent must be placed already.
// Its Blocks is a part of its parent's, so that a deep nest takes linear space.
func (forest *LoopForest) place(loop *Loop) {
	siblings, blocks := &forest.Roots, &forest.blocks
	loop.Depth = 1
	if parent := loop.Parent; parent != nil {
		siblings, blocks, loop.Depth, loop.first = &parent.Children, &parent.Blocks, parent.Depth+1, parent.first+1
	}
	start, end := len(*blocks), len(*blocks)+loop.blockCount
	loop.Blocks, *blocks = (*blocks)[start:start:end], (*blocks)[:end]
	if count := len(*siblings); count > 0 {
		before := (*siblings)[count-1]
		loop.first = before.first + before.size
	}
	*siblings = append(*siblings, loop)
	forest.All[loop.first] = loop
}

// Of returns the innermost loop around b, or nil.
func (forest *LoopForest) Of(b *ir.Block) *Loop {
	if int(b.ID) >= len(forest.innermost) {
		return nil
	}
	return forest.innermost[b.ID]
}

// Depth returns how many loops are around b.
func (forest *LoopForest) Depth(b *ir.Block) int {
	if loop := forest.Of(b); loop != nil {
		return loop.Depth
	}
	return 0
}

// Add records a new block as part of loop, or of none if that is nil. It lets a
// pass go on with one forest while it edits the graph. Blocks stays as it was.
func (forest *LoopForest) Add(b *ir.Block, loop *Loop) {
	for len(forest.innermost) <= int(b.ID) {
		forest.innermost = append(forest.innermost, nil)
	}
	forest.innermost[b.ID] = loop
}

// Encloses reports whether other is l or lies inside it.
func (l *Loop) Encloses(other *Loop) bool {
	return other != nil && l.first <= other.first && other.first < l.first+l.size
}

// Nest lists l and the loops inside it, each before those that it encloses.
func (l *Loop) Nest() []*Loop { return l.forest.All[l.first : l.first+l.size] }

// Contains reports whether b is in l or in a loop inside it.
func (l *Loop) Contains(b *ir.Block) bool { return l.Encloses(l.forest.Of(b)) }

// Defines reports whether v is an instruction of l.
func (l *Loop) Defines(v *ir.Value) bool { return v.Block != nil && l.Contains(v.Block) }

// Preheader returns the only block that enters l, if it goes nowhere else; otherwise nil.
func (l *Loop) Preheader() *ir.Block {
	if b := l.onlyPred(false); b != nil && len(b.Succs) == 1 {
		return b
	}
	return nil
}

// Latch returns the only block with a back edge, or nil if there are several.
func (l *Loop) Latch() *ir.Block { return l.onlyPred(true) }

func (l *Loop) onlyPred(inside bool) *ir.Block {
	var only *ir.Block
	for _, pred := range l.Header.Preds {
		if l.Contains(pred) == inside {
			if only != nil {
				return nil
			}
			only = pred
		}
	}
	return only
}

// Edge is a step of control from one block to another.
type Edge struct{ From, To *ir.Block }

// Exits returns the edges that leave l.
func (l *Loop) Exits() []Edge {
	var exits []Edge
	for _, b := range l.Blocks {
		for _, succ := range b.Succs {
			if !l.Contains(succ) {
				exits = append(exits, Edge{b, succ})
			}
		}
	}
	return exits
}

// Values yields l's instructions, with the same rules for edits as Block.Values.
func (l *Loop) Values() iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, b := range l.Blocks {
			for v := range b.Values() {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Size counts l's instructions.
func (l *Loop) Size() int {
	size := 0
	for _, b := range l.Blocks {
		size += b.Len()
	}
	return size
}
