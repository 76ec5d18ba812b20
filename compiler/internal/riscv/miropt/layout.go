package miropt

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/isa"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
)

// link is a way to place one block right after another.
type link struct {
	from, to *mir.Block
	saving   float64 // the jumps that it spares
	freq     float64
}

// layOut orders the blocks as Pettis and Hansen do, joining chains along the best edges first.
// A branch needs just one of its targets next, so it saves only the jump on its rarer edge.
// A loop therefore closes with a branch, and falls through where it would have jumped.
func layOut(f *mir.Func) {
	links := findLinks(f)
	slices.SortStableFunc(links, func(x, y link) int { return cmp.Or(cmp.Compare(y.saving, x.saving), cmp.Compare(y.freq, x.freq)) })
	count := len(f.Blocks)
	next, previous := make([]*mir.Block, count), make([]*mir.Block, count)
	otherEnd := slices.Clone(f.Blocks) // for the first and last block of each chain
	for _, l := range links {
		from, to := l.from.Index, l.to.Index
		if next[from] != nil || previous[to] != nil || otherEnd[from] == l.to {
			continue
		}
		next[from], previous[to] = l.to, l.from
		head, tail := otherEnd[from], otherEnd[to]
		otherEnd[head.Index], otherEnd[tail.Index] = tail, head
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

func findLinks(f *mir.Func) []link {
	var links []link
	for _, b := range f.Blocks {
		for i, succ := range b.Succs {
			l := link{from: b, to: succ, saving: b.Freq, freq: b.Freq * b.Chance(i)}
			switch {
			case b.Terminator().Op == mir.Switch:
				continue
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

// The sizes up to which a block is copied to spare a jump: anywhere, and where the jump is frequent.
const (
	maxColdTail = 3
	maxHotTail  = 20
)

// duplicateTails replaces a jump that the layout has left by a copy of its target, if
// that is small and the copy ends in a jump less often.
func duplicateTails(f *mir.Func) {
	const maxRounds = 3
	budget := 64 + f.Size()/2
	for i, b := range f.Blocks {
		var next *mir.Block
		if i+1 < len(f.Blocks) {
			next = f.Blocks[i+1]
		}
		for range maxRounds {
			if b.Terminator().Op != isa.J || b.Succs[0] == next || !isWorthCopying(b.Succs[0], b) || budget <= 0 {
				break
			}
			budget -= len(b.Succs[0].Insts)
			absorb(b, b.Succs[0])
			foldBranch(b)
		}
	}
	removeUnreachable(f)
}

func isWorthCopying(tail, into *mir.Block) bool {
	limit := maxHotTail
	if into.Freq < 1.0/16 {
		limit = maxColdTail
	}
	return tail != into && len(tail.Insts) <= limit &&
		!slices.ContainsFunc(tail.Insts, func(in mir.Inst) bool { return in.Op == mir.InlineAsm || in.Op == mir.Switch })
}
