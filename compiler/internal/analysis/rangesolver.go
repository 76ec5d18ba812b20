package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// rangeRounds bounds the sweeps over a function before all its cyclic phis are widened to their limits.
const rangeRounds = 10

// rangeSolver finds the ranges in three steps. One sweep, with the cyclic phis unknown,
// gives each of them a limit for widening. Then they start from their first values and
// are widened toward that limit, until a sweep changes none. A last sweep narrows them again.
type rangeSolver struct {
	*Ranges
	order    []*ir.Block
	position []int32 // by block id, in order
	cyclic   []cyclicPhi
	settled  int32 // the blocks at the start of order that no cycle leads to, once they are solved
}

// cyclicPhi is a phi with an operand that comes along a retreating edge.
type cyclicPhi struct {
	phi        *ir.Value
	widenLimit Range
	carried    Range // the range assumed for the operands on the retreating edges
}

// solveRanges fills in r, which is outdated, or else new ranges.
func solveRanges(c *Cache, r *Ranges) *Ranges {
	if r == nil {
		r = new(Ranges)
	}
	f := c.Func
	r.dom = c.Dominators()
	r.guards.build(f, r.dom)
	r.known, r.solved = scratch.Zeroed(r.known, f.NumValues()), scratch.Zeroed(r.solved, f.NumValues())
	r.entrances = scratch.Zeroed(r.entrances, f.NumBlocks())
	for _, b := range f.Blocks {
		r.entrances[b.ID] = entrancesOf(b)
	}
	s := Spare[rangeSolver](c)
	*s = rangeSolver{Ranges: r, order: c.Order(), position: scratch.Zeroed(s.position, f.NumBlocks()), cyclic: s.cyclic[:0]}
	s.findCyclicPhis()
	if s.sweep(); len(s.cyclic) == 0 {
		return r
	}
	s.settled = s.position[s.cyclic[0].phi.Block.ID]
	for i := range s.cyclic {
		p := &s.cyclic[i]
		p.widenLimit, p.carried = s.incoming(p.phi, true), emptyRange
	}
	for round := 0; ; round++ {
		if s.sweep(); !s.widen(round >= rangeRounds) {
			break
		}
	}
	if s.tighten() {
		s.sweep()
	}
	return r
}

func (s *rangeSolver) findCyclicPhis() {
	for i, b := range s.order {
		s.position[b.ID] = int32(i)
	}
	for _, b := range s.order {
		if !b.HasPhis() || !slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return s.retreats(pred, b) }) {
			continue
		}
		for phi := range b.Phis() {
			if phi.Type.IsInt() {
				s.cyclic = append(s.cyclic, cyclicPhi{phi: phi, carried: FullRange(phi.Type)})
			}
		}
	}
}

func (s *rangeSolver) retreats(from, to *ir.Block) bool {
	return s.position[from.ID] >= s.position[to.ID]
}

// incoming joins what a phi gets along its retreating edges, or along its others.
func (s *rangeSolver) incoming(phi *ir.Value, retreating bool) Range {
	result := emptyRange
	for i, pred := range phi.Block.Preds {
		if s.retreats(pred, phi.Block) == retreating {
			result = result.Union(s.at(phi.Args[i], site{pred, phi.Block}, 0))
		}
	}
	return result
}

func (s *rangeSolver) sweep() {
	cyclic := s.cyclic
	for _, b := range s.order[s.settled:] {
		for v := b.First(); v != nil; v = v.Next() {
			switch {
			case !v.Type.IsInt() || v.Op == ir.OpICmp:
				continue
			case v.Op == ir.OpPhi:
				s.known[v.ID] = s.incoming(v, false)
				if len(cyclic) > 0 && cyclic[0].phi == v {
					s.known[v.ID] = s.known[v.ID].Union(cyclic[0].carried)
					cyclic = cyclic[1:]
				}
			case v.Op.IsPure():
				s.known[v.ID] = s.transfer(v, 0)
			default:
				continue
			}
			s.solved[v.ID] = true
		}
	}
}

// widen grows each cyclic phi whose retreating edges exceed its range, and reports whether there was one.
func (s *rangeSolver) widen(giveUp bool) (grew bool) {
	for i := range s.cyclic {
		p := &s.cyclic[i]
		current, brought := s.known[p.phi.ID], s.incoming(p.phi, true).Intersect(p.widenLimit)
		if brought.Within(current.Lo, current.Hi) {
			continue
		}
		grew = true
		if brought.Hi > current.Hi {
			brought.Hi = p.widenLimit.Hi
		}
		if brought.Lo < current.Lo {
			// Stop at 1 and at 0 on the way: a count down to zero is often tested with !=, which gives no limit.
			if brought.Lo = min(brought.Lo, 1); brought.Lo < max(p.widenLimit.Lo, 0) || p.widenLimit.Lo > 1 {
				brought.Lo = p.widenLimit.Lo
			}
		}
		p.carried = p.carried.Union(brought)
	}
	for i := 0; giveUp && grew && i < len(s.cyclic); i++ {
		s.cyclic[i].carried = s.cyclic[i].widenLimit
	}
	return grew
}

// tighten narrows the cyclic phis to the ranges of their operands, and reports whether any shrank.
func (s *rangeSolver) tighten() (shrank bool) {
	for i := range s.cyclic {
		p := &s.cyclic[i]
		p.carried = s.incoming(p.phi, true).Intersect(s.known[p.phi.ID])
		shrank = shrank || p.carried.Union(s.incoming(p.phi, false)) != s.known[p.phi.ID]
	}
	return shrank
}
