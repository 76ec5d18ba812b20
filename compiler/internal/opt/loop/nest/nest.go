// Package nest holds the passes that reorder the iterations of whole loop nests.
package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// maxTests bounds the dependence tests of one decision.
const maxTests = 64

// counted is a loop whose only exit is a test, at the latch, of the next value of phi.
type counted struct {
	*form.Loop
	*scev.Counter
	phi *ir.Value
}

func asCounted(l *form.Loop) (counted, bool) {
	c := l.SoleCounter()
	if c == nil || l.Forest.Irreducible || l.Preheader() == nil {
		return counted{}, false
	}
	phi := l.Scev.ControlledPhi(c, l.Loop)
	return counted{l, c, phi}, phi != nil && l.Next(phi) == c.Tested
}

// asPair returns a counted loop and the one counted loop directly inside it.
func asPair(l *form.Loop) (outer, inner counted, ok bool) {
	if len(l.Children) != 1 {
		return outer, inner, false
	}
	if outer, ok = asCounted(l); ok {
		inner, ok = asCounted(l.With(l.Children[0]))
	}
	return outer, inner, ok
}

// ahead is the gap between two runs of which the second is least to most iterations later.
func (l counted) ahead(least, most int64) depend.Gap {
	scale := func(iterations int64) int64 {
		if analysis.Magnitude(iterations) == depend.Unbounded {
			return iterations * l.Direction()
		}
		return iterations * l.Step
	}
	a, b := scale(least), scale(most)
	return depend.Gap{From: l.phi, To: l.phi, Least: min(a, b), Most: max(a, b)}
}

func (l counted) later() depend.Gap   { return l.ahead(1, depend.Unbounded) }
func (l counted) earlier() depend.Gap { return l.ahead(-depend.Unbounded, -1) }

// isShort reports whether l is known to run fewer than trips times.
func (l counted) isShort(trips int64) bool {
	most, bounded := l.Scev.MaxTrips(l.Loop.Loop)
	return bounded && most < trips
}

// accesses returns the loads and stores of blocks. It fails if anything else there has an effect or reads memory.
func accesses(l *form.Loop, blocks []*ir.Block) (found []*ir.Value, ok bool) {
	for _, b := range blocks {
		for v := range b.Values() {
			if form.IsPlainAccess(v) {
				found = append(found, v)
			} else if l.HasEffect(v) || l.Memory.Reads(v) || v.Op == ir.OpAsm {
				return nil, false
			}
		}
	}
	return found, true
}

// oracle asks about the accesses of one nest, within a budget.
type oracle struct {
	*depend.Tester
	scope *form.Loop
	tests int
}

func newOracle(l *form.Loop, mayAssume bool) *oracle {
	tester := depend.NewTester(l.Scev, l.Forest, l.Memory)
	tester.MayAssume = mayAssume
	return &oracle{Tester: tester, scope: l}
}

// conflict reports whether one of firsts and one of seconds, not both loads, may overlap across the gaps.
func (o *oracle) conflict(firsts, seconds []*ir.Value, gaps ...depend.Gap) bool {
	return slices.ContainsFunc(firsts, func(a *ir.Value) bool {
		return slices.ContainsFunc(seconds, func(b *ir.Value) bool {
			if a.Op == ir.OpLoad && b.Op == ir.OpLoad || !o.MayShareObject(a, b) {
				return false
			}
			o.tests++
			return o.tests > maxTests || o.MayOverlap(a, b, o.scope.Loop, gaps...)
		})
	})
}

// assumptions emits the condition on which the answers so far rest.
func (o *oracle) assumptions() *ir.Value {
	e, holds := o.scope.AtEntry(), o.scope.Func.Bool(true)
	for _, length := range o.RowLengths {
		holds = e.Op(ir.OpAnd, holds, e.CompareConst(ir.SLE, length, depend.MaxRowLength))
	}
	return holds
}

// farStride stands for a stride that is large or unknown.
const farStride = 1 << 20

// strideBy returns the bytes that an access moves when phi grows by one. It serves only to estimate profit.
func strideBy(l *form.Loop, access, phi *ir.Value, varies map[*ir.Value]bool) int64 {
	if !varies[access.Args[0]] {
		return 0
	}
	bytes := int64(0)
	for _, s := range l.Scev.Address(access.Args[0], access.Block).Subscripts {
		quotient, rest := s.Poly.Factor(phi)
		times, constant := quotient.Int()
		if !constant || rest.Mentions(func(v *ir.Value) bool { return varies[v] && v.Op != ir.OpPhi }) {
			return farStride
		}
		bytes += times * s.Scale
	}
	return bytes
}

// isNear reports whether a stride stays within a cache line for some iterations.
func isNear(stride int64) bool { return -16 <= stride && stride <= 16 }
