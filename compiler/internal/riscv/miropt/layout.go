package miropt

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// link is a way to place one block right after another.
type link struct {
	from, to int32   // by index
	saving   float64 // the jumps that it spares
	freq     float64
}

// layOut orders the blocks as Pettis and Hansen do, joining chains along the best edges first.
// A branch needs just one of its targets next, so it saves only the jump on its rarer edge.
// A loop therefore closes with a branch, and falls through where it would have jumped.
func layOut(f *mir.Func) {
	links := findLinks(f)
	slices.SortFunc(links, func(x, y link) int {
		if x.saving != y.saving {
			return cmp.Compare(y.saving, x.saving)
		}
		return cmp.Or(cmp.Compare(y.freq, x.freq), int(x.from-y.from), int(x.to-y.to))
	})
	count := len(f.Blocks)
	next, previous := make([]*mir.Block, count), make([]*mir.Block, count)
	otherEnd := slices.Clone(f.Blocks) // for the first and last block of each chain
	for _, l := range links {
		from, to := l.from, l.to
		if next[from] != nil || previous[to] != nil || otherEnd[from] == f.Blocks[to] {
			continue
		}
		next[from], previous[to] = f.Blocks[to], f.Blocks[from]
		head, tail := otherEnd[from], otherEnd[to]
		otherEnd[head.Index], otherEnd[tail.Index] = tail, head
	}
	if f.Size() > branchReach {
		cutChains(f, next, previous)
	}
	// Chains go in the order of their earliest blocks, which keeps loops together.
	order, placed := make([]*mir.Block, 0, count), make([]bool, count)
	for _, b := range f.Blocks {
		if placed[b.Index] {
			continue
		}
		for previous[b.Index] != nil {
			b = previous[b.Index]
		}
		for ; b != nil; b = next[b.Index] {
			order, placed[b.Index] = append(order, b), true
		}
	}
	f.Blocks = order
	f.Relink()
}

// branchReach is about how many instructions a branch can span before it needs a jump to help it.
const branchReach = 1000

// cutChains ends a chain where that is cheap, if side paths that are far more frequent are waiting
// for it to end. They are then placed within reach of the branches that lead to them.
func cutChains(f *mir.Func, next, previous []*mir.Block) {
	const farMore = 8
	waiting, length := 0.0, 0
	for i, b := range f.Blocks {
		if length += len(b.Insts); previous[i] == nil {
			waiting += b.Freq
		}
		if to := next[i]; to != nil && to.Index > i && length > branchReach/4 && farMore*b.Freq*b.Chance(slices.Index(b.Succs, to)) < waiting {
			next[i], previous[to.Index], waiting, length = nil, nil, 0, 0
		}
	}
}

// nearlySure is the chance from which a branch should fall through to a target, at the price of a jump on its other side.
const nearlySure = 7.0 / 8

func findLinks(f *mir.Func) []link {
	links := make([]link, 0, 2*len(f.Blocks))
	for _, b := range f.Blocks {
		for i, succ := range b.Succs {
			l := link{from: int32(b.Index), to: int32(succ.Index), saving: b.Freq, freq: b.Freq * b.Chance(i)}
			switch {
			case b.Terminator().Op == mir.Switch:
				continue
			case len(b.Succs) == 2 && b.Chance(i) >= nearlySure && succ.Index > b.Index && succ.Loop == b.Succs[1-i].Loop:
				// A taken branch ends its cycle, so the rare side goes out of line.
				l.saving = l.freq
			case len(b.Succs) == 2:
				l.saving *= min(b.Taken, 1-b.Taken)
				// Of a branch's targets, one that nothing else could fall into is free to take.
				if len(succ.Preds) > 1 || succ.Index <= b.Index {
					l.saving, l.freq = l.saving*0.99, 0
				}
			}
			links = append(links, l)
		}
	}
	return links
}
