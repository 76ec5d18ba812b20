package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// SkipDigits takes loops that halve numbers to read their binary digits, and does the
// iterations that are sure to go on all at once. The loop itself then does the rest.
var SkipDigits = &pass.Pass{
	Name:      "skip-digits",
	Doc:       "do the iterations of a counted loop over binary digits at once",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc:    func(f *pass.Func) bool { return form.Each(f, 1, skipDigits) },
}

// LateSkipDigits runs once, since it could not tell that it has been through a loop before.
var LateSkipDigits = SkipDigits.Late("as skip-digits, for loops that the digits themselves end")

const (
	maxSources       = 2
	maxDigitLoop     = 64 // instructions
	minSkippedDigits = 3
)

// digitLoop is a loop whose variables are all sources, weights or sums.
type digitLoop struct {
	*form.Loop
	sources    []*ir.Value // phis that are halved
	looksAhead bool        // the second source is no phi, but the half of the first
	signed     digitSet    // the sources that may be negative; the others are checked
	// counted is the test of a counter with a constant trip count, or nil.
	counted *ir.Block
	trips   int64

	values     map[*ir.Value]symbol // of the latest iteration
	iterations []iteration          // one for each state of the sources
	end        digitEnd
	weights    []weight
	sums       []digitSum
}

// digitSet has a bit for each source.
type digitSet uint8

// weight is a phi that doubles, perhaps modulo an invariant.
type weight struct{ phi, modulus *ir.Value }

// digitSum is a phi that gains factor times its weight, or just factor, for the digits in its table.
type digitSum struct {
	phi    *ir.Value
	weight weight
	factor int64
	table  digitTable
}

// digitEnd says which iterations are sure to go on. With all fields zero, the counter decides.
type digitEnd struct {
	any, all digitSet    // those in which any, or all, of these sources have higher digits
	while    *digitTable // those before the first digits that are not in the table
}

func skipDigits(l *form.Loop) bool {
	d := digitLoop{Loop: l}
	for phi := range l.Header.Phis() {
		if next := l.Next(phi); phi.Type == ir.I32 && halved(next) == phi {
			if next.Op == ir.OpSDiv {
				d.signed |= 1 << len(d.sources)
			}
			d.sources = append(d.sources, phi)
		}
	}
	if len(d.sources) == 0 || len(d.sources) > maxSources || !l.IsInnermost() || l.Forest.Irreducible ||
		l.Size() > maxDigitLoop || l.Has(l.HasEffect) {
		return false
	}
	if c := l.Scev.LatchCounter(l.Loop); c != nil {
		if trips, constant := c.Trips(); constant {
			d.counted, d.trips = c.Exiting, trips
		}
	}
	if d.counted != nil && d.trips <= minSkippedDigits+1 || d.counted == nil && !l.Func.Late {
		return false
	}
	// Checking the signs costs less than following them, but leaves a counted loop no constant count.
	if d.counted == nil {
		d.signed = 0
	}
	if !d.findEnd() && !d.lookAhead() {
		return d.Refuse("its digits do not show how long it goes on")
	}
	if !d.findForms() {
		return d.Refuse("one of its variables is neither doubled nor a sum over the digits")
	}
	l.Accept("do its iterations over binary digits at once")
	d.skip()
	return true
}

// halved returns x if v is half of x, as long as x is not negative.
func halved(v *ir.Value) *ir.Value {
	if v.Op == ir.OpSDiv && v.Args[1].IsInt(2) || (v.Op == ir.OpLShr || v.Op == ir.OpAShr) && v.Args[1].IsInt(1) {
		return v.Args[0]
	}
	return nil
}

// lookAhead takes the half of a lone source for a second one, since a loop that tests at its end reads the next digit.
func (d *digitLoop) lookAhead() bool {
	if len(d.sources) > 1 || d.counted != nil {
		return false
	}
	d.sources, d.looksAhead = append(d.sources, d.Next(d.sources[0])), true
	return d.findEnd()
}

// iterateAll runs an iteration in each state that the sources can be in.
func (d *digitLoop) iterateAll(all digitSet) {
	d.iterations, d.values = nil, map[*ir.Value]symbol{}
	for negative := range all + 1 {
		for digits := range all + 1 {
			for higher := range all + 1 {
				if negative&^d.signed == 0 && (!d.looksAhead || higher&1 == (digits|higher)>>1) {
					d.iterations = append(d.iterations, d.iterate(digitState{digits, higher, negative}))
				}
			}
		}
	}
}

func (d *digitLoop) findForms() bool {
	d.iterations = slices.DeleteFunc(d.iterations, func(it iteration) bool { return !d.end.covers(it.digitState) })
	others := slices.DeleteFunc(d.Phis(), func(phi *ir.Value) bool { return slices.Contains(d.sources, phi) || d.findWeight(phi) })
	return !slices.ContainsFunc(others, func(phi *ir.Value) bool { return !d.findSum(phi) })
}

func (e digitEnd) covers(s digitState) bool {
	return (e.any == 0 || s.higher&e.any != 0) && s.higher&e.all == e.all && (e.while == nil || e.while.holds(s))
}

func (d *digitLoop) findEnd() bool {
	all := digitSet(1)<<len(d.sources) - 1
	d.iterateAll(all)
	isSure := func(end digitEnd) bool {
		d.end = end
		return !slices.ContainsFunc(d.iterations, func(it iteration) bool { return end.covers(it.digitState) && it.next == nil })
	}
	if d.counted != nil {
		return isSure(digitEnd{})
	}
	if isSure(digitEnd{any: all}) || isSure(digitEnd{any: 1}) || all > 1 && (isSure(digitEnd{any: 2}) || isSure(digitEnd{all: all})) {
		return true
	}
	// A source with no higher digits may end the loop too, as in a count of trailing zeros that allows for 0.
	var while digitTable
	for _, it := range d.iterations {
		if it.higher == all {
			while.set(it.digitState, it.next != nil)
		}
	}
	return while != digitTable{} && (isSure(digitEnd{while: &while}) || isSure(digitEnd{while: &while, all: all}))
}

func (d *digitLoop) findWeight(phi *ir.Value) bool {
	w, doubled := weight{phi, d.iterations[0].next[phi].modulus}, analysis.Atom(ir.I32, phi).Scale(2)
	if slices.ContainsFunc(d.iterations, func(it iteration) bool {
		next := it.next[phi]
		return !next.isLinear || !next.sum.Equal(doubled) || next.modulus != w.modulus
	}) {
		return false
	}
	d.weights = append(d.weights, w)
	return true
}

func (d *digitLoop) findSum(phi *ir.Value) bool {
	sum := digitSum{phi: phi}
	var gain analysis.Poly
	var seen digitTable
	var moduli []*ir.Value
	for _, it := range d.iterations {
		next := it.next[phi]
		if !next.isLinear {
			return false
		}
		added := next.sum.Sub(analysis.Atom(ir.I32, phi))
		adds := len(added.Terms) > 0 || added.Const != 0
		if seen.holds(it.digitState) && sum.table.holds(it.digitState) != adds || adds && gain.Type == ir.I32 && !gain.Equal(added) {
			return false
		}
		seen.set(it.digitState, true)
		sum.table.set(it.digitState, adds)
		if adds {
			gain = added
		}
		if adds || next.modulus != nil {
			moduli = append(moduli, next.modulus)
		}
	}
	if sum.factor = gain.Const; len(gain.Terms) > 0 {
		sum.factor = gain.Terms[0].Coef
		i := slices.IndexFunc(d.weights, func(w weight) bool { return gain.Equal(analysis.Atom(ir.I32, w.phi).Scale(sum.factor)) })
		if i < 0 {
			return false
		}
		sum.weight = d.weights[i]
	} else if !slices.ContainsFunc(d.iterations, func(it iteration) bool { return !sum.table.holds(it.digitState) }) {
		sum.table = everyDigit
	}
	d.sums = append(d.sums, sum)
	return (sum.weight.modulus == nil || sum.factor == 1) && !slices.ContainsFunc(moduli, func(m *ir.Value) bool { return m != sum.weight.modulus })
}
