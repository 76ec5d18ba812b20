package regalloc

import (
	"cmp"
	"math"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// palettes list the registers from the most to the least wanted. Those that compressed
// instructions can name come early. Keeping to one order leaves the later ones to callers.
var palettes = [mir.NumClasses][]isa.Reg{
	mir.Int: {isa.A5, isa.A4, isa.A3, isa.A2, isa.A1, isa.A0, isa.A6, isa.A7, isa.T0, isa.T1, isa.T2, isa.T3, isa.T4, isa.T5, isa.T6,
		isa.S0, isa.S1, isa.S2, isa.S3, isa.S4, isa.S5, isa.S6, isa.S7, isa.S8, isa.S9, isa.S10, isa.S11, isa.RA},
	mir.Float: {isa.FA5, isa.FA4, isa.FA3, isa.FA2, isa.FA1, isa.FA0, isa.FA6, isa.FA7,
		isa.FT0, isa.FT1, isa.FT2, isa.FT3, isa.FT4, isa.FT5, isa.FT6, isa.FT7, isa.FT8, isa.FT9, isa.FT10, isa.FT11,
		isa.FS0, isa.FS1, isa.FS2, isa.FS3, isa.FS4, isa.FS5, isa.FS6, isa.FS7, isa.FS8, isa.FS9, isa.FS10, isa.FS11},
}

// compressible is how many registers at the start of each palette compressed instructions can name.
const compressible = 6

// colour is Briggs's optimistic colouring, biased to remove copies. It returns the nodes
// that got no colour. Registers from firstTemporary on come from spilling and are tried first.
func (g *graph) colour(firstTemporary mir.Reg) (failed []mir.Reg) {
	order := g.simplify(firstTemporary)
	for r := range mir.FirstVirtual {
		g.attract(r)
	}
	for _, r := range slices.Backward(order) {
		if !g.choose(r) && (len(failed) >= maxFailures || !g.makeRoom(r)) {
			failed = append(failed, r)
		}
	}
	// Now that all neighbours are known, a second look removes more copies.
	for _, r := range order {
		if len(failed) == 0 && len(g.affinities.at(int(r))) > 0 {
			g.choose(r)
		}
	}
	return failed
}

func (g *graph) allowed(r mir.Reg) mir.RegSet {
	return g.f.Usable(g.f.ClassOf(r)) &^ g.nodes[r].forbidden
}

// simplify removes the nodes one by one, each with fewer neighbours than colours if there is such a node.
// It starts from the end of the code, so that colouring goes forward, which is best for intervals.
func (g *graph) simplify(firstTemporary mir.Reg) []mir.Reg {
	order := make([]mir.Reg, 0, len(g.nodes))
	var hard []mir.Reg
	removed := make([]bool, len(g.nodes))
	isEasy := func(r mir.Reg) bool { return int(g.nodes[r].degree) < g.allowed(r).Len() }
	for r := mir.Reg(len(g.nodes) - 1); r.IsVirtual(); r-- {
		if g.nodes[r].degree = int32(len(g.neighbours.at(int(r)))); isEasy(r) {
			order, removed[r] = append(order, r), true
		} else {
			hard = append(hard, r)
		}
	}
	price := func(r mir.Reg) float64 {
		if r >= firstTemporary {
			return math.Inf(1)
		}
		return g.nodes[r].cost / float64(g.nodes[r].degree+1)
	}
	slices.SortFunc(hard, func(x, y mir.Reg) int { return cmp.Or(cmp.Compare(price(x), price(y)), int(y-x)) })
	for next := 0; next < len(order) || len(hard) > 0; {
		if next == len(order) {
			if r := hard[0]; !removed[r] {
				order, removed[r] = append(order, r), true
			}
			hard = hard[1:]
			continue
		}
		for _, r := range g.neighbours.at(int(order[next])) {
			if g.nodes[r].degree--; !removed[r] && isEasy(r) {
				order, removed[r] = append(order, r), true
			}
		}
		next++
	}
	return order
}

// attract tells the uncoloured registers that r is copied to or from about its colour.
func (g *graph) attract(r mir.Reg) {
	colour := g.nodes[r].colour
	for _, a := range g.affinities.at(int(r)) {
		if other := &g.nodes[a.other]; other.colour == mir.Zero && a.weight > other.longing && !other.forbidden.Has(colour) {
			other.favourite, other.longing = colour, a.weight
		}
	}
}

// choose gives r the free colour that saves the most, and reports whether there was one.
func (g *graph) choose(r mir.Reg) bool {
	var gain [isa.NumRegs]float64
	free := g.allowed(r)
	for _, other := range g.neighbours.at(int(r)) {
		if n := &g.nodes[other]; n.colour != mir.Zero {
			free &^= n.colour.Set()
		} else {
			gain[n.favourite] -= n.longing
		}
	}
	if free == 0 {
		return false
	}
	for _, a := range g.affinities.at(int(r)) {
		if n := &g.nodes[a.other]; n.colour != mir.Zero {
			gain[n.colour] += a.weight
		} else {
			gain[n.favourite] += min(a.weight, n.longing) / 2
		}
	}
	costly := g.f.Preserved
	if !g.nodes[r].frameless {
		costly &^= g.used
	}
	best, follows := mir.Zero, g.nodes[r].follows
	chained := g.nodes[follows[0]].colour.Set() | g.nodes[follows[1]].colour.Set()
	for rank, candidate := range palettes[g.f.ClassOf(r)] {
		if colour := mir.Reg(candidate); free.Has(colour) {
			if costly.Has(colour) {
				gain[colour] -= g.saveCost
			}
			unchains := rank < compressible && gain[colour] == gain[best] && chained.Has(best) && !chained.Has(colour)
			if best == mir.Zero || gain[colour] > gain[best] || unchains {
				best = colour
			}
		}
	}
	g.nodes[r].colour = best
	g.used |= best.Set()
	g.attract(r)
	return true
}

// makeRoom colours r by moving its neighbours of one colour to others, and reports whether it could.
func (g *graph) makeRoom(r mir.Reg) bool {
	neighbours, colours := g.neighbours.at(int(r)), g.allowed(r)
	if len(neighbours) > maxSearchedDegree {
		return false
	}
	for _, other := range neighbours {
		if colour := g.nodes[other].colour; colours.Has(colour) && g.free(other) == colour.Set() {
			colours &^= colour.Set()
		}
	}
	if colours == 0 {
		return false
	}
	g.nodes[r].colour = colours.First()
	for _, other := range neighbours {
		if g.nodes[other].colour == g.nodes[r].colour {
			g.choose(other)
		}
	}
	return true
}

// These bound the work of makeRoom.
const (
	maxSearchedDegree = 4096
	maxFailures       = 16
)

// free returns the colours that r could have.
func (g *graph) free(r mir.Reg) mir.RegSet {
	free := g.allowed(r)
	for _, other := range g.neighbours.at(int(r)) {
		free &^= g.nodes[other].colour.Set()
	}
	return free
}

// victims returns what to spill for the nodes that failed: each itself or its neighbours of one colour, whichever costs less.
func (g *graph) victims(failed []mir.Reg, firstTemporary mir.Reg) (victims []mir.Reg) {
	cost := func(r mir.Reg) float64 {
		if r >= firstTemporary {
			return math.Inf(1)
		}
		return g.nodes[r].cost
	}
	for _, r := range failed {
		var costs [isa.NumRegs]float64
		for _, other := range g.neighbours.at(int(r)) {
			costs[g.nodes[other].colour] += cost(other)
		}
		best, lowest := mir.Zero, cost(r)
		for colour := range g.allowed(r).All() {
			if costs[colour] < lowest {
				best, lowest = colour, costs[colour]
			}
		}
		count := len(victims)
		for _, other := range g.neighbours.at(int(r)) {
			if best != mir.Zero && g.nodes[other].colour == best {
				victims = append(victims, other)
			}
		}
		if len(victims) == count && r < firstTemporary {
			victims = append(victims, r)
		}
	}
	return victims
}
