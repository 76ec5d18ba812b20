package control

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// DCE removes the instructions that no effect depends on, cycles of them included.
var DCE = &pass.Pass{
	Name:         "dce",
	Doc:          "remove instructions that no effect depends on",
	PreservesCFG: true,
	OnFunc:       removeDeadCode,
}

// liveSet grows a set of values that is closed under taking operands.
type liveSet struct {
	live []bool // by value id
	work []*ir.Value
}

func (s *liveSet) mark(v *ir.Value) {
	if v.Block != nil && !s.live[v.ID] {
		s.live[v.ID] = true
		s.work = append(s.work, v)
	}
}

// next marks the operands of one marked value and returns it, or nil when none is left.
func (s *liveSet) next() *ir.Value {
	last := len(s.work) - 1
	if last < 0 {
		return nil
	}
	v := s.work[last]
	s.work = s.work[:last]
	for _, arg := range v.Args {
		s.mark(arg)
	}
	return v
}

// sweep removes all that is not marked, but for terminators.
func (s *liveSet) sweep(f *ir.Func) (changed bool) {
	for v := range f.Values() {
		if !s.live[v.ID] && !v.Op.IsTerminator() {
			v.Remove()
			changed = true
		}
	}
	return changed
}

func removeDeadCode(f *pass.Func) bool {
	s := liveSet{live: make([]bool, f.NumValues()), work: make([]*ir.Value, 0, 32)}
	for v := range f.Values() {
		if f.Facts.Program.HasEffect(v) {
			s.mark(v)
			for s.next() != nil {
			}
		}
	}
	return s.sweep(f.Func)
}
