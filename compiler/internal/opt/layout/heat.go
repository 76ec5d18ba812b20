package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Guesses at how often code runs.
const (
	countedTrips   = 16 // of a loop with a counter, and of a recursion
	searchingTrips = 3  // of any other loop
	maxWeight      = 1 << 30
)

// heat holds the guesses made so far.
type heat struct {
	calls []int64 // by node of the call graph
	loops map[*analysis.Loop]int64
}

// weight guesses how often b runs.
func (p *program) weight(b *ir.Block) int64 {
	if p.heat.calls == nil {
		p.guessCalls()
	}
	return min(p.heat.calls[p.graph.Node(b.Func.Name).Index]*p.iterations(p.loopAround(b)), maxWeight)
}

func (p *program) loopAround(b *ir.Block) *analysis.Loop {
	if !analysis.MayRepeat(b) {
		return nil
	}
	return p.factsOf(b.Func).Loops().Of(b)
}

func (p *program) guessCalls() {
	p.heat = heat{make([]int64, len(p.graph.Nodes)), map[*analysis.Loop]int64{}}
	for _, component := range slices.Backward(p.graph.Components) {
		entries := int64(1)
		for _, node := range component {
			for _, call := range node.Sites {
				if node.Func.HasBody() {
					entries = max(entries, p.weight(call.Block))
				}
			}
		}
		if component[0].Recursive {
			entries *= countedTrips
		}
		for _, node := range component {
			p.heat.calls[node.Index] = min(entries, maxWeight)
		}
	}
}

// iterations guesses how often the body of l, which may be nil, runs in one call.
func (p *program) iterations(l *analysis.Loop) int64 {
	if l == nil {
		return 1
	}
	if p.heat.loops[l] == 0 {
		trips := int64(searchingTrips)
		for phi := range l.Header.Phis() {
			if isCounter(phi, l) {
				trips = countedTrips
			}
		}
		p.heat.loops[l] = min(p.iterations(l.Parent)*trips, maxWeight)
	}
	return p.heat.loops[l]
}

// withoutConstant returns v as another value plus a constant.
func withoutConstant(v *ir.Value) (*ir.Value, int64) {
	if v.Op == ir.OpAdd && v.Args[1].IsConst() {
		return v.Args[0], v.Args[1].Aux
	}
	return v, 0
}

// loopOfPhi returns the loop that v is a phi in the header of, or nil.
func loopOfPhi(v *ir.Value, facts *analysis.Cache) *analysis.Loop {
	if v.Op == ir.OpPhi {
		if l := facts.Loops().Of(v.Block); l != nil && l.Header == v.Block {
			return l
		}
	}
	return nil
}

// maxCounterValues bounds the values that one counter passes through.
const maxCounterValues = 24

// isCounter reports whether the iterations of l only add constants to v, on some paths or on all.
func isCounter(v *ir.Value, l *analysis.Loop) bool {
	found := append(make([]*ir.Value, 0, maxCounterValues), v)
	for i := 0; i < len(found); i++ {
		sources := found[i].Args
		if from, _ := withoutConstant(found[i]); from != found[i] {
			sources = sources[:1]
		} else if from.Op == ir.OpSelect {
			sources = sources[1:]
		} else if from.Op != ir.OpPhi {
			return false
		}
		for _, source := range sources {
			if l.Defines(source) && !slices.Contains(found, source) {
				if len(found) == maxCounterValues {
					return false
				}
				found = append(found, source)
			}
		}
	}
	return true
}

// motion is how a subscript changes from one run of an access to the next.
type motion uint8

const (
	still motion = iota
	steady
	erratic
)

// motionOf returns the motion of index in l. Outside loops, one that is not constant is erratic.
func motionOf(index *ir.Value, l *analysis.Loop) motion {
	switch {
	case l == nil:
		return erratic
	case !l.Defines(index):
		return still
	case index.Op == ir.OpMul && isCounter(index.Args[0], l) && !l.Defines(index.Args[1]):
		return steady
	case new(analysis.Expander).Poly(index).Mentions(func(v *ir.Value) bool { return l.Defines(v) && !isCounter(v, l) }):
		return erratic
	}
	return steady
}

// direction is the way that an access goes over a matrix in its innermost loop.
type direction uint8

const (
	along       direction = iota // a row
	down                         // a column
	downOutside                  // a column, in a loop that spends its time in others
	scattered
	numDirections
)

func (p *program) directionOf(access *ir.Value, r *rows) direction {
	l := p.loopAround(access.Block)
	var row, column motion
	for v := access.Args[0]; v.Op == ir.OpIndex; v = v.Args[0] {
		if isSubscript(v) && v.Aux%r.length == 0 {
			row = max(row, motionOf(v.Args[1], l))
		} else if isSubscript(v) {
			column = max(column, motionOf(v.Args[1], l))
		}
	}
	switch {
	case row == steady && column == still && len(l.Children) > 0:
		return downOutside
	case row == steady && column == still:
		return down
	case row == still && column != still:
		return along
	}
	return scattered
}

// walksOver returns the weight of the accesses in each direction.
func (p *program) walksOver(r *rows) (weights [numDirections]int64) {
	for _, access := range r.accesses {
		weights[p.directionOf(access, r)] += p.weight(access.Block)
	}
	for _, block := range r.blocks {
		if r.hold(block) {
			weights[along] += p.weight(block.User.Block) * countedTrips
		}
	}
	return weights
}
