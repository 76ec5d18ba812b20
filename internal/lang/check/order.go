package check

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// C lets a compiler evaluate the operands of an expression in any order. That matters if one of them
// changes what another reads or changes. A clock ticks at each such operand, and each cell remembers
// when it was read and written.

// A group is an expression whose operands are being evaluated.
type group struct {
	at source.Pos
	// The operands that are done took the times from start up to, but not including, current.
	start, current uint64
}

type order struct {
	clock         uint64
	groups        []group // the outermost first
	input, output uint64  // when each was last used
}

// accesses holds the last times of an object's cells. Those before born belong to an earlier run of its declaration.
type accesses struct {
	born          uint64
	read, written []uint64
}

func (o *order) tick() uint64 {
	o.clock++
	return o.clock
}

func (o *order) open(at source.Pos) { o.groups = append(o.groups, group{at, o.tick(), o.clock}) }
func (o *order) advance()           { o.groups[len(o.groups)-1].current = o.tick() }
func (o *order) close()             { o.groups = o.groups[:len(o.groups)-1] }

// rival returns the group, if any, in which an earlier operand than the present one ran at a time.
func (o *order) rival(time uint64) *group {
	if len(o.groups) == 0 || time < o.groups[0].start {
		return nil
	}
	i, _ := slices.BinarySearchFunc(o.groups, time+1, func(g group, after uint64) int { return cmp.Compare(g.current, after) })
	if i == len(o.groups) || time < o.groups[i].start {
		return nil
	}
	return &o.groups[i]
}

func (m *machine) noteAccess(o *object, index int64, isWrite bool, at source.Pos) {
	a := &o.accesses
	if a.read == nil {
		a.read, a.written = make([]uint64, len(o.cells)), make([]uint64, len(o.cells))
	}
	rival := func(time uint64) *group {
		if time < a.born {
			return nil
		}
		return m.order.rival(time)
	}
	writer, reader := rival(a.written[index]), rival(a.read[index])
	switch {
	case writer != nil && isWrite:
		m.failOrder(writer, at, "both write '"+o.cellName(index)+"'")
	case writer != nil:
		m.failOrder(writer, at, "one writes '"+o.cellName(index)+"', which another reads")
	case reader != nil && isWrite:
		m.failOrder(reader, at, "one reads '"+o.cellName(index)+"', which another writes")
	case isWrite:
		a.written[index] = m.order.clock
	case reader == nil: // An earlier operand's read must stay, for a write that may yet come.
		a.read[index] = m.order.clock
	}
}

// noteStream records a use of the input or of the output.
func (m *machine) noteStream(last *uint64, what string, at source.Pos) {
	if g := m.order.rival(*last); g != nil {
		m.failOrder(g, at, "both "+what)
	}
	*last = m.order.clock
}

func (m *machine) failOrder(g *group, second source.Pos, conflict string) {
	finding := &Finding{Order, g.at.Diagnose(source.Error, "a compiler may evaluate these operands in any order, and "+conflict)}
	finding.Notes = append(finding.Notes, second.Diagnose(source.Note, "the later of the two is here"))
	m.raise(finding)
}

// watchOrder makes a group of the operands at the given places, which are those that touch shared memory or call.
func (m *machine) watchOrder(operands []value, places []int, at source.Pos) {
	for n, i := range places {
		evaluate, isFirst, isLast := operands[i].evaluate, n == 0, n == len(places)-1
		operands[i].evaluate = func(f *frame) uint32 {
			if isFirst {
				m.order.open(at)
			} else {
				m.order.advance()
			}
			result := evaluate(f)
			if isLast {
				m.order.close()
			}
			return result
		}
	}
}
