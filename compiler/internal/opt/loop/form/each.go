package form

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// maxHeight is how many levels of loops a loop may hold and still be worked on.
// A block is then visited a bounded number of times, however deep the nest.
const maxHeight = 12

// Each offers every loop to transform, inner ones first, and reports whether any changed.
//
// A transform may edit its loop, the preheader and the exits. One analysis serves
// all loops of a round, so that the work stays linear: when the graph changes, the
// loops around the edit wait for the next round, as do the edited loop and its copies.
func Each(f *pass.Func, rounds int, transform func(*Loop) bool) (changed bool) {
	for round := range rounds {
		if round > 0 {
			f.RemoveUnreachable()
			simplify(f)
		}
		shape := f.ShapeVersion()
		changed = eachOnce(f, transform) || changed
		if f.ShapeVersion() == shape {
			break
		}
	}
	return changed
}

func eachOnce(f *pass.Func, transform func(*Loop) bool) (changed bool) {
	l := Loops(f)
	forest := l.Forest
	var skipped map[*analysis.Loop]bool
	skip := func(loop *analysis.Loop) {
		if skipped == nil {
			skipped = map[*analysis.Loop]bool{}
		}
		for ; loop != nil && !skipped[loop]; loop = loop.Parent {
			skipped[loop] = true
		}
	}
	for _, l.Loop = range slices.Backward(forest.All) {
		if skipped[l.Loop] {
			continue
		}
		if IsTooTall(l.Loop) {
			l.Refuse("it holds over %d levels of loops", maxHeight)
			skip(l.Loop)
			continue
		}
		shape, blocks := f.ShapeVersion(), len(f.Blocks)
		if l.Preheader() == nil || !transform(l) {
			continue
		}
		changed = true
		l.Scev.Forget()
		if f.ShapeVersion() != shape {
			skip(l.Parent)
			for _, b := range f.Blocks[blocks:] {
				forest.Add(b, l.Parent)
			}
		}
	}
	return changed
}

// IsTooTall reports whether l holds more than maxHeight levels of loops.
func IsTooTall(l *analysis.Loop) bool {
	return slices.ContainsFunc(l.Nest(), func(inner *analysis.Loop) bool { return inner.Depth-l.Depth > maxHeight })
}
