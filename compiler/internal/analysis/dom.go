package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// DomTree is the dominator tree of the blocks that were reachable when it was built.
type DomTree struct {
	nodes    []domNode // by block id
	preorder []*ir.Block
}

// domNode names blocks by number, so that it is small and the garbage collector need not read it.
type domNode struct {
	idom  int32 // the id of the immediate dominator; the entry has its own
	skip  int32 // the id of an ancestor, chosen so that Common climbs in logarithmic time
	depth int32
	first int32 // the subtree is preorder[first : first+size]
	size  int32 // 0 for an unreachable block
}

// build makes t the tree of f, which finder has walked.
func (t *DomTree) build(f *ir.Func, order []*ir.Block, finder *domFinder) {
	t.nodes, t.preorder = scratch.Zeroed(t.nodes, f.NumBlocks()), scratch.Zeroed(t.preorder, len(order))
	entry := f.Entry()
	t.nodes[entry.ID] = domNode{idom: entry.ID, skip: entry.ID}
	t.preorder[0] = entry
	finder.findImmediateDominators(t.nodes)
	// Until attach runs, first holds the total size of the subtrees of the block's later siblings.
	for _, b := range slices.Backward(order[1:]) {
		node := &t.nodes[b.ID]
		parent := &t.nodes[node.idom]
		node.size++
		node.first = parent.size
		parent.size += node.size
	}
	t.nodes[entry.ID].size++
	for _, b := range order[1:] {
		t.attach(b)
	}
}

// attach places b under its immediate dominator, which has its place already.
func (t *DomTree) attach(b *ir.Block) {
	node := &t.nodes[b.ID]
	parent := &t.nodes[node.idom]
	node.first = parent.first + parent.size - node.first - node.size
	node.depth, node.skip = parent.depth+1, node.idom
	if above := &t.nodes[parent.skip]; parent.depth-above.depth == above.depth-t.nodes[above.skip].depth {
		node.skip = above.skip
	}
	t.preorder[node.first] = b
}

func (t *DomTree) block(id int32) *ir.Block { return t.preorder[t.nodes[id].first] }

// domFinder holds working memory, which serves all the trees of one function.
type domFinder struct {
	numbers  []int32  // by block id: its place in a depth-first walk, from 1
	vertices []vertex // by number
}

type vertex struct {
	block                               *ir.Block
	parent, semi, ancestor, label, idom int32
	bucket, nextInBucket                int32
	succsLeft                           int32
}

// walk numbers the blocks depth first, last successors first. It returns their reverse postorder, in the memory of old.
func (d *domFinder) walk(f *ir.Func, old []*ir.Block) []*ir.Block {
	numbers, vs := scratch.Zeroed(d.numbers, f.NumBlocks()), scratch.Zeroed(d.vertices, len(f.Blocks)+1)[:1]
	order := scratch.Zeroed(old, len(f.Blocks))[:0]
	enter := func(b *ir.Block, parent int32) int32 {
		n := int32(len(vs))
		numbers[b.ID] = n
		vs = append(vs, vertex{block: b, parent: parent, semi: n, label: n, succsLeft: int32(len(b.Succs))})
		return n
	}
	for n := enter(f.Entry(), 0); n != 0; {
		at := &vs[n]
		if at.succsLeft == 0 {
			order, n = append(order, at.block), at.parent
			continue
		}
		at.succsLeft--
		if succ := at.block.Succs[at.succsLeft]; numbers[succ.ID] == 0 {
			n = enter(succ, n)
		}
	}
	d.numbers, d.vertices = numbers, vs
	slices.Reverse(order)
	return order
}

// findImmediateDominators is the Lengauer-Tarjan algorithm, with path compression. It may run once after each walk.
func (d *domFinder) findImmediateDominators(nodes []domNode) {
	numbers, vs := d.numbers, d.vertices
	path := make([]int32, 0, 64)
	leastSemi := func(v int32) int32 {
		path = path[:0]
		for u := v; vs[vs[u].ancestor].ancestor != 0; u = vs[u].ancestor {
			path = append(path, u)
		}
		for _, u := range slices.Backward(path) {
			above := &vs[vs[u].ancestor]
			if vs[above.label].semi < vs[vs[u].label].semi {
				vs[u].label = above.label
			}
			vs[u].ancestor = above.ancestor
		}
		return vs[v].label
	}
	for n := int32(len(vs)) - 1; n > 1; n-- {
		w := &vs[n]
		for _, pred := range w.block.Preds {
			if v := numbers[pred.ID]; v != 0 {
				w.semi = min(w.semi, vs[leastSemi(v)].semi)
			}
		}
		w.nextInBucket, vs[w.semi].bucket = vs[w.semi].bucket, n
		w.ancestor = w.parent
		for v := vs[w.parent].bucket; v != 0; v = vs[v].nextInBucket {
			vs[v].idom = w.parent
			if u := leastSemi(v); vs[u].semi < vs[v].semi {
				vs[v].idom = u
			}
		}
		vs[w.parent].bucket = 0
	}
	for n := 2; n < len(vs); n++ {
		w := &vs[n]
		if w.idom != w.semi {
			w.idom = vs[w.idom].idom
		}
		nodes[w.block.ID].idom = vs[w.idom].block.ID
	}
}

// Reachable reports whether b is in the tree. A block added later is not.
func (t *DomTree) Reachable(b *ir.Block) bool {
	return int(b.ID) < len(t.nodes) && t.nodes[b.ID].size > 0
}

// Idom returns b's immediate dominator, or nil for a block that has none in the tree.
func (t *DomTree) Idom(b *ir.Block) *ir.Block {
	if int(b.ID) >= len(t.nodes) || t.nodes[b.ID].depth == 0 {
		return nil
	}
	return t.block(t.nodes[b.ID].idom)
}

// Depth returns how many blocks strictly dominate b.
func (t *DomTree) Depth(b *ir.Block) int { return int(t.nodes[b.ID].depth) }

// Preorder lists the blocks, each directly before those that it dominates. In a
// reducible graph it is also an order in which only back edges point backward.
func (t *DomTree) Preorder() []*ir.Block { return t.preorder }

// Subtree lists b and the blocks that it dominates, in preorder.
func (t *DomTree) Subtree(b *ir.Block) []*ir.Block {
	node := &t.nodes[b.ID]
	return t.preorder[node.first : node.first+node.size]
}

// Dominates reports whether every path to b passes a, as it does when they are
// the same. It is false if either is not in the tree.
func (t *DomTree) Dominates(a, b *ir.Block) bool {
	if !t.Reachable(a) || !t.Reachable(b) {
		return false
	}
	above, at := &t.nodes[a.ID], t.nodes[b.ID].first
	return above.first <= at && at < above.first+above.size
}

// AvailableAtEnd reports whether v is defined on every path to the end of b.
func (t *DomTree) AvailableAtEnd(v *ir.Value, b *ir.Block) bool {
	return v.Block == nil || t.Dominates(v.Block, b)
}

// Common returns the nearest block that dominates both a and b, which are reachable.
func (t *DomTree) Common(a, b *ir.Block) *ir.Block {
	for !t.Dominates(a, b) {
		node := &t.nodes[a.ID]
		if a = t.block(node.skip); t.Dominates(a, b) {
			a = t.block(node.idom)
		}
	}
	return a
}

// Frontiers returns, by block id, the blocks where each block's dominance ends.
func (t *DomTree) Frontiers() [][]*ir.Block {
	frontiers := make([][]*ir.Block, len(t.nodes))
	for _, join := range t.preorder {
		for _, b := range join.Preds {
			for ; t.Reachable(b) && b != t.Idom(join); b = t.Idom(b) {
				known := frontiers[b.ID]
				if len(known) > 0 && known[len(known)-1] == join {
					break
				}
				frontiers[b.ID] = append(known, join)
			}
		}
	}
	return frontiers
}
