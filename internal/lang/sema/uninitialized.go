package sema

import "github.com/rules-sysy/rules_sysy/internal/lang/syntax"

// flow finds locals that are read before they are set, in one pass over the
// text. It warns only if no assignment can come first: there is none above the
// read, and none below it in a loop whose first iteration might skip the read.
type flow struct {
	loops  []*loop
	guards int // how many conditions guard the present place
	early  []*unsetLocal
}

type loop struct {
	guards         int // the conditions outside the loop
	broken, closed bool
}

// unsetLocal follows a scalar from its declaration to its first assignment.
type unsetLocal struct {
	loops        int // around the declaration
	firstRead    *syntax.Ref
	carryingLoop *loop // whose next iteration could reach firstRead after a later assignment
}

func (f *flow) declaredUnset(l *local) { l.unset = &unsetLocal{loops: len(f.loops)} }

func (f *flow) read(l *local, e *syntax.Ref) {
	u := l.unset
	if u == nil || u.firstRead != nil {
		return
	}
	u.firstRead = e
	if inside := f.loops[u.loops:]; len(inside) > 1 || len(inside) == 1 && f.guards > inside[0].guards {
		u.carryingLoop = inside[0]
	}
	f.early = append(f.early, u)
}

// assigned notes a store to l, which is nil for a global.
func (f *flow) assigned(l *local) {
	if l == nil || l.unset == nil {
		return
	}
	if u := l.unset; u.carryingLoop != nil && !u.carryingLoop.closed {
		u.firstRead = nil
	}
	l.unset = nil
}

func (c *checker) reportUnsetReads() {
	for _, u := range c.function.early {
		if u.firstRead != nil {
			c.log.Warnf(u.firstRead.Pos(), "'%s' is read before it is set", u.firstRead.Name)
		}
	}
}
