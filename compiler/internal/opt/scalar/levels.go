package scalar

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// levels knows how far out of its loops each value could be hoisted.
type levels struct {
	loops  *analysis.LoopForest
	varies []*analysis.Loop // by value id: the innermost loop in which it changes
	known  []bool
}

// newLevels invalidates the function's earlier levels.
func newLevels(facts *analysis.Cache) *levels {
	l := analysis.Spare[levels](facts)
	*l = levels{facts.Loops(), l.varies[:0], l.known[:0]}
	if len(l.loops.All) == 0 {
		return l
	}
	l.varies, l.known = scratch.Zeroed(l.varies, facts.Func.NumValues()), scratch.Zeroed(l.known, facts.Func.NumValues())
	for _, b := range facts.Order() {
		if l.loops.Of(b) != nil {
			for v := range b.Values() {
				l.varies[v.ID], l.known[v.ID] = l.loopOf(v), true
			}
		}
	}
	return l
}

// loopOf returns the innermost loop in which v changes, or nil.
func (l *levels) loopOf(v *ir.Value) *analysis.Loop {
	if v.Block == nil {
		return nil
	}
	around := l.loops.Of(v.Block)
	switch {
	case around == nil:
		return nil
	case int(v.ID) < len(l.known) && l.known[v.ID]:
		return l.varies[v.ID]
	case !v.CanSpeculate():
		return around
	}
	var innermost *analysis.Loop
	for _, arg := range v.Args {
		if loop := l.loopAround(arg, around); depthOf(loop) > depthOf(innermost) {
			innermost = loop
		}
	}
	for int(v.ID) >= len(l.known) {
		l.varies, l.known = append(l.varies, nil), append(l.known, false)
	}
	l.varies[v.ID], l.known[v.ID] = innermost, true
	return innermost
}

// loopAround returns the innermost of around and its parents in which v changes, or nil.
func (l *levels) loopAround(v *ir.Value, around *analysis.Loop) *analysis.Loop {
	loop := l.loopOf(v)
	for loop != nil && !loop.Encloses(around) {
		loop = loop.Parent
	}
	return loop
}

// in returns the depth of the innermost loop around b in which v changes.
func (l *levels) in(v *ir.Value, b *ir.Block) int { return depthOf(l.loopAround(v, l.loops.Of(b))) }

func depthOf(loop *analysis.Loop) int {
	if loop == nil {
		return 0
	}
	return loop.Depth
}
