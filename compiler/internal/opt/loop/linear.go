package loop

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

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
	form.SetPhis(body, body, append(next, left))
	rejoin(done, next)
}
