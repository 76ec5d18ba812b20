package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// FastForward is for loops that only compute, and whose variables have no closed form but
// can take many steps at once: linear recurrences, and floats that grow by an invariant.
// It puts a faster loop in front, and leaves the last iterations to the old one.
var FastForward = &pass.Pass{
	Name:     "fast-forward",
	Doc:      "take many steps of a linear or float recurrence at once",
	Family:   pass.Loop,
	Requires: form.Simplified,
	Exposes:  pass.Everything,
	OnFunc:   func(f *pass.Func) bool { return form.Each(f, 1, fastForward) },
}

const (
	maxForwardedPhis = 6
	maxLinearColumns = 8 // the variables, the invariants that they add, and 1
	leastSpeedUp     = 8
	// minFloatTrips is where the few dozen leaps of a float beat its steps.
	minFloatTrips = 2048
)

func fastForward(l *form.Loop) bool {
	if len(l.Blocks) > 1 || l.Has(l.HasEffect) || len(l.Phis()) > maxForwardedPhis {
		return false
	}
	c := l.SoleCounter()
	if c == nil || !c.Finite {
		return false
	}
	most, bounded := l.Scev.MaxTrips(l.Loop)
	isLong := func(trips int64) bool { return !bounded || most > 2*trips }
	if step, ok := linearStep(l); ok {
		const counting = 3 // the counter's step and test, and the branch
		leap, steps, work := step, int64(1), int64(max(l.Size()-step.phis-counting, 1))
		for ; steps*work < leastSpeedUp*int64(leap.cost()); steps *= 2 {
			leap.rows = leap.squared()
		}
		if isLong(steps) {
			forwardLinear(l, c, leap, steps)
		}
		return isLong(steps)
	}
	floats := slices.DeleteFunc(l.Phis(), func(phi *ir.Value) bool { return phi.Type == ir.I32 && l.Scev.Of(phi, l.Loop) != nil })
	if len(floats) == 0 || !isLong(minFloatTrips) || slices.ContainsFunc(floats, func(phi *ir.Value) bool { return floatAddend(l, phi) == nil }) {
		return false
	}
	forwardFloats(l, c)
	return true
}

// detour starts a path from the preheader that is taken if the condition holds. The
// returned function ends it in the block given, with new first values for the phis.
func detour(l *form.Loop, condition *ir.Value) (start *ir.Block, rejoin func(end *ir.Block, state []*ir.Value)) {
	fork := l.Preheader()
	join, start := fork.SplitEdge(l.Header), l.Func.NewBlock()
	fork.AddBranch(condition, start)
	return start, func(end *ir.Block, state []*ir.Value) {
		ir.AtEnd(end).Jump(join)
		for i, phi := range l.Phis() {
			phi.SetArg(l.Header.PredIndex(join), join.NewPhi(phi.Type, l.First(phi), state[i]))
		}
	}
}

// matrix is a linear map on its columns: the phis of a loop, the constant 1, then invariants.
type matrix struct {
	columns []*ir.Value
	phis    int
	rows    [maxLinearColumns][maxLinearColumns]int32
}

// linearStep returns what one iteration does to the phis of l, if that is linear with constant coefficients.
func linearStep(l *form.Loop) (m matrix, ok bool) {
	m.columns = append(l.Phis(), l.Func.Const(ir.I32, 1))
	m.phis = len(m.columns) - 1
	for row, phi := range m.columns[:m.phis] {
		if phi.Type != ir.I32 {
			return m, false
		}
		next := l.Scev.PolyAt(l.Next(phi), l.Header)
		m.rows[row][m.phis] = int32(next.Const)
		for _, term := range next.Terms {
			atom := term.Atoms()[0]
			if !slices.Contains(m.columns, atom) && !l.Defines(atom) && len(m.columns) < maxLinearColumns {
				m.columns = append(m.columns, atom)
			}
			column := slices.Index(m.columns, atom)
			if column < 0 || len(term.Atoms()) > 1 {
				return m, false
			}
			m.rows[row][column] = int32(term.Coef)
		}
	}
	for i := m.phis; i < len(m.columns); i++ {
		m.rows[i][i] = 1
	}
	return m, true
}

func (m matrix) squared() (product [maxLinearColumns][maxLinearColumns]int32) {
	for i := range m.columns {
		for j := range m.columns {
			for k := range m.columns {
				product[i][j] += m.rows[i][k] * m.rows[k][j]
			}
		}
	}
	return product
}

// cost is a bound on the cycles of applying any power of m, the counter aside.
func (m matrix) cost() int { return 4 * max(m.phis-1, 1) * (len(m.columns) - 1) }

func forwardLinear(l *form.Loop, c *scev.Counter, leap matrix, steps int64) {
	e := l.AtEntry()
	count := e.Poly(e.BackEdges(c))
	state := slices.Clone(leap.columns)
	for i, phi := range state[:leap.phis] {
		state[i] = l.First(phi)
	}
	start, rejoin := detour(l, e.CompareConst(ir.UGE, count, steps))
	body, done := l.Func.NewBlock(), l.Func.NewBlock()
	ir.AtEnd(start).Jump(body)
	for i, first := range state[:leap.phis] {
		state[i] = body.NewPhi(ir.I32, first)
	}
	left := body.NewPhi(ir.I32, count)
	b := ir.AtEnd(body).At(l.Header.Last().Pos)
	var next []*ir.Value
	for _, row := range leap.rows[:leap.phis] {
		sum := b.Const(ir.I32, 0)
		for column, x := range state {
			sum = b.Binary(ir.OpAdd, sum, b.BinaryConst(ir.OpMul, x, int64(row[column])))
		}
		next = append(next, sum)
	}
	left = b.BinaryConst(ir.OpAdd, left, -steps)
	b.Branch(b.ICmp(ir.UGE, left, b.Const(ir.I32, steps)), body, done)
	form.Pass(body, body, append(next, left))
	rejoin(done, next)
}
