package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/depend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// reader divides the blocks of a nest into loops, guards and statements.
type reader struct {
	*nest
	loops    []*loop                  // each before those inside it
	order    map[*ir.Block]int        // only back edges lead to a lower number
	owner    map[*ir.Block]*statement // nil for none of the nest's
	branched map[*ir.Block]bool       // the blocks that their statement may skip
	before   map[*loop]*statement     // the statement that runs into each inner loop

	carriers map[*ir.Value]*carrier
	exports  map[*ir.Value]*scalar
}

// read returns the nest of the roots, or nil after saying why not.
func read(l *form.Loop, solver *depend.Solver, roots []*analysis.Loop, between []*ir.Value) *nest {
	r := reader{
		nest:  &nest{Loop: l.With(roots[0]), solver: solver, roots: roots, between: between, space: space{limit: largestLimit}},
		order: map[*ir.Block]int{}, owner: map[*ir.Block]*statement{}, branched: map[*ir.Block]bool{}, before: map[*loop]*statement{},
	}
	for _, root := range roots {
		for _, b := range root.Blocks {
			r.order[b] = len(r.order)
		}
	}
	for _, root := range roots {
		if !r.readLoop(root, statement{}) {
			return nil
		}
	}
	if !r.readValues() {
		return nil
	}
	r.readFacts()
	r.embed()
	return r.nest
}

// isPlannable reports whether all that l does is to compute, load and store.
func isPlannable(l *form.Loop) bool {
	if !l.CanCopy(maxSize) {
		return false
	}
	for v := range l.Values() {
		if !form.IsPlainAccess(v) && (l.HasEffect(v) || l.Memory.Reads(v)) {
			return l.Refuse("it has a call with effects, a block operation or a volatile access")
		}
	}
	return true
}

// counterOf returns the test and the counter of a loop whose only exit compares the counter's next value with a bound.
func counterOf(l *form.Loop) (*scev.Counter, *ir.Value) {
	c := l.SoleCounter()
	if c == nil || l.Preheader() == nil || c.Step == 0 || abs(c.Step) > maxCoef || c.Pred == ir.NE || c.Tested.Type != ir.I32 {
		return nil, nil
	}
	tested := l.Scev.Poly(c.Tested)
	if phi := tested.ShiftedAtom(); phi != nil && phi.Op == ir.OpPhi && phi.Block == l.Header && tested.Const == c.Step {
		return c, phi
	}
	return nil, nil
}

// isAffine reports whether an inner loop of the place at counts between bounds that depend only on the counters around it.
func (r *reader) isAffine(l *analysis.Loop, at *statement) bool {
	c, _ := counterOf(r.With(l))
	if c == nil {
		return false
	}
	_, _, knowsStart := r.split(c.Start, at)
	_, _, knowsLimit := r.split(c.Limit, at)
	return knowsStart && knowsLimit
}

// readLoop reads a loop at a place, which is described as a statement without code.
func (r *reader) readLoop(source *analysis.Loop, at statement) bool {
	c, counter := counterOf(r.With(source))
	if c == nil {
		return r.Refuse("it does not count up or down to a bound, or has another exit")
	}
	l := &loop{
		Loop: source, parent: at.loop, level: len(at.counters), counter: counter,
		rises: c.Step > 0, start: c.Start.Plus(-c.Step), end: c.Limit.Plus(c.Slack()),
	}
	if r.depth = max(r.depth, l.level+1); r.depth > maxDepth {
		return r.Refuse("it is over %d loops deep", maxDepth)
	}
	start, knowsStart := r.exact(l.start, &at, true)
	limit, knowsLimit := r.exact(c.Limit, &at, true)
	if !knowsStart || !knowsLimit || r.freeVariables() < 2*r.depth {
		return r.Refuse("its bounds are too large, or depend on too many values")
	}
	// The variable rises by one in each iteration.
	l.value = analysis.Unit(l.level).Scale(c.Step)
	if abs(c.Step) > 1 {
		l.value = l.value.AddScaled(start, 1)
	}
	l.lower, _ = l.value.Sub(start).Scale(c.Direction()).Normalize()
	l.upper, _ = analysis.Constraint(c.Pred, l.value, limit).Normalize()
	for _, bound := range []linear{l.lower, l.upper} {
		r.reach[l.level] = r.reach[l.level].max(r.magnitudeOf(replace(bound, l.level, linear{})))
	}
	// The first iteration runs whatever the test would say of it.
	if enters := analysis.Constraint(c.Pred, start, limit); !c.Guarded && !r.solver.Implies(enters, at.domain, r.facts) {
		if variablesOf(enters)&^r.parameterVariables() != 0 {
			return r.Refuse("an inner loop may start beyond its bound")
		}
		r.facts, r.assumed = append(r.facts, enters), append(r.assumed, enters)
	}
	r.loops = append(r.loops, l)
	if l.parent != nil {
		r.before[l] = r.statements[len(r.statements)-1]
	}
	at.loop, at.counters = l, append(slices.Clip(at.counters), l.value)
	at.domain = append(slices.Clip(at.domain), l.lower, l.upper)
	return r.readChain(source.Header, nil, at)
}

func (r *reader) newStatement(at statement) *statement {
	r.statements = append(r.statements, &at)
	return &at
}

func (r *reader) add(s *statement, b *ir.Block) {
	s.blocks, r.owner[b] = append(s.blocks, b), s
}

// readChain reads the code from b up to the block end, or else to the end of the loop's body.
func (r *reader) readChain(b, end *ir.Block, at statement) bool {
	const tangled = "the branches round its inner loops are not nested"
	s := r.newStatement(at)
	for b != end {
		r.add(s, b)
		if b == at.loop.Latch() {
			s.tail = b
			break
		}
		region, next := r.region(b, at.loop)
		switch inner := r.affineLoopIn(region, &at); {
		case inner == nil:
			for _, skipped := range region {
				r.add(s, skipped)
				r.branched[skipped], s.opaque = true, s.opaque || r.Forest.Of(skipped) != at.loop.Loop
			}
		case len(b.Succs) == 1:
			if !r.readLoop(inner, at) {
				return false
			}
			s = r.newStatement(at)
		default:
			s.tail = b
			for i, arm := range b.Succs {
				switch {
				case arm == next:
				case len(arm.Preds) > 1:
					return r.Refuse(tangled)
				case !r.readChain(arm, next, r.guarded(at, b, i == 0)):
					return false
				}
			}
			s = r.newStatement(at)
		}
		isOutside := func(pred *ir.Block) bool { return pred != b && !slices.Contains(region, pred) }
		for _, entered := range append(slices.Clip(region), next) {
			if entered != end && slices.ContainsFunc(entered.Preds, isOutside) {
				return r.Refuse(tangled)
			}
		}
		b = next
	}
	return true
}

// region returns the first block of l itself on which all paths from b meet, and the blocks on the way.
func (r *reader) region(b *ir.Block, l *loop) (between []*ir.Block, join *ir.Block) {
	pending := slices.Clone(b.Succs)
	for len(pending) > 1 || r.Forest.Of(pending[0]) != l.Loop {
		slices.SortFunc(pending, func(x, y *ir.Block) int { return r.order[x] - r.order[y] })
		b, pending = pending[0], pending[1:]
		between = append(between, b)
		for _, succ := range b.Succs {
			if r.order[succ] > r.order[b] && !slices.Contains(pending, succ) {
				pending = append(pending, succ)
			}
		}
	}
	return between, pending[0]
}

// affineLoopIn returns a loop among the blocks that can become a loop of the nest, or nil.
func (r *reader) affineLoopIn(blocks []*ir.Block, at *statement) *analysis.Loop {
	for _, b := range blocks {
		if l := r.Forest.Of(b); l.Header == b && l.Parent == at.loop.Loop && r.isAffine(l, at) {
			return l
		}
	}
	return nil
}

// guarded returns the place that is reached when the branch of b goes one way.
func (r *reader) guarded(at statement, b *ir.Block, holds bool) statement {
	if constraints, ok := r.constraintsOf(b, holds, &at); ok {
		at.domain = slices.Concat(at.domain, constraints)
	} else {
		at.guards = append(slices.Clip(at.guards), guard{b.Last().Args[0], holds, at.loop})
	}
	return at
}

// constraintsOf returns what one outcome of the branch of b means at a place, if that is affine.
func (r *reader) constraintsOf(b *ir.Block, holds bool, at *statement) ([]linear, bool) {
	test := b.Last().Args[0]
	if test.Op != ir.OpICmp || test.Args[0].Type != ir.I32 {
		return nil, false
	}
	pred := test.Pred()
	if !holds {
		pred = pred.Not()
	}
	x, knowsX := r.exact(r.Scev.PolyAt(test.Args[0], b), at, true)
	y, knowsY := r.exact(r.Scev.PolyAt(test.Args[1], b), at, true)
	implied := func(constraint linear) bool { return r.solver.Implies(constraint, at.domain, r.facts) }
	switch {
	case !knowsX || !knowsY:
		return nil, false
	case pred == ir.EQ:
		return []linear{x.Sub(y), y.Sub(x)}, true
	case pred == ir.NE && implied(x.Sub(y)):
		pred = ir.SGT
	case pred == ir.NE && implied(y.Sub(x)):
		pred = ir.SLT
	case pred.IsUnsigned() && implied(x) && implied(y):
		pred = pred.Signed()
	}
	if !pred.IsSigned() {
		return nil, false
	}
	constraint, _ := analysis.Constraint(pred, x, y).Normalize()
	return []linear{constraint}, true
}

// readFacts adds what the guards and loops around the nest say about its parameters.
func (r *reader) readFacts() {
	for _, known := range r.Scev.Relations(r.Loop.Loop) {
		if !known.Pred.IsSigned() || known.X.Mentions(r.defines) || known.Y.Mentions(r.defines) {
			continue
		}
		x, knowsX := r.exact(known.X, &statement{}, false)
		y, knowsY := r.exact(known.Y, &statement{}, false)
		if fact := analysis.Constraint(known.Pred, x, y); knowsX && knowsY && !r.solver.Implies(fact, r.facts) {
			r.facts = append(r.facts, fact)
		}
	}
}
