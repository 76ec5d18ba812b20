package explain

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

const mostCausesKept, mostCausesShown = 256, 4

type causeKind uint8

const (
	staleRegister causeKind = iota
	clobberedReturn
	unrestoredSP
	misalignedSP
)

// A cause is a fault that the program ran into.
type cause struct {
	kind     causeKind
	register isa.Reg
	at       uint64 // the instruction at which it showed
	frame    frame  // the call that is to blame
	// The register's value as it should be and as it is, and where the latter came from.
	before, after uint64
	origin        origin
	// doubtful says that a right program may do this too.
	doubtful bool
}

// causes holds each cause once, in the order in which they first showed.
type causes struct {
	found []cause
	seen  map[causeKey]bool
}

type causeKey struct {
	kind     causeKind
	writer   uint64
	doubtful bool
}

func (c *causes) blame(found cause) {
	key := causeKey{found.kind, found.origin.writer, found.doubtful}
	if found.kind == misalignedSP { // A compiler that misaligns one frame misaligns most.
		key.writer = 0
	}
	if c.seen == nil {
		c.seen = map[causeKey]bool{}
	}
	if len(c.found) < mostCausesKept && !c.seen[key] {
		c.seen[key], c.found = true, append(c.found, found)
	}
}

// ranked returns the causes, the likeliest first. Only a run that failed has doubtful ones.
func (c *causes) ranked(failed bool) []cause {
	rank := func(c cause) int {
		switch {
		case c.kind == misalignedSP: // qemu lets it pass, so it is seldom why a test fails.
			return 2
		case c.doubtful:
			return 1
		}
		return 0
	}
	kept := slices.DeleteFunc(slices.Clone(c.found), func(c cause) bool { return c.doubtful && !failed })
	slices.SortStableFunc(kept, func(a, b cause) int { return cmp.Compare(rank(a), rank(b)) })
	return kept
}

func (w *writer) cause(c cause) {
	heading := "Cause"
	if c.doubtful {
		heading = "Possible cause"
	}
	switch c.kind {
	case staleRegister:
		title := "a caller-saved register is used after a call that changed it"
		if calleeSaved&bit(c.register) != 0 {
			title = "a callee-saved register is clobbered"
		}
		w.section("%s: %s.", heading, title)
		w.line("  The call of %s changes %v from %s to %s, and %s then uses it.",
			w.nameAt(c.frame.entry), c.register, showValue(c.register, c.before), showValue(c.register, c.after), w.nameAt(c.at))
		if c.doubtful {
			w.line("  That is no fault if your convention passes a result or a global variable in %v.", c.register)
		}
		w.steps(slices.Concat([]step{{"called", c.frame.site}}, c.origin.steps(), []step{{"used", c.at}}))
	case clobberedReturn:
		w.section("%s: the return address is clobbered.", heading)
		w.line("  %s returns to %#x, and not to its caller at %#x.", w.nameAt(c.at), c.after, c.before)
		if in, _ := w.Fetch(c.origin.writer); in.IsCall() {
			w.line("  It makes a call, and does not restore ra after it.")
		}
		w.steps(append(c.origin.steps(), step{"returns", c.at}))
	case unrestoredSP:
		distance, direction := c.before-c.after, "lower"
		if c.after > c.before {
			distance, direction = -distance, "higher"
		}
		w.section("%s: sp is not restored.", heading)
		w.line("  %s returns with sp %s %s than at its call.", w.nameAt(c.at), count(distance, "byte"), direction)
		w.steps([]step{{"called", c.frame.site}, {"last set", c.origin.writer}, {"returns", c.at}})
	case misalignedSP:
		w.section("%s: sp is misaligned.", heading)
		w.line("  It is %#x, and must be a multiple of %d. qemu mostly lets that pass, and a board may not.", c.after, stackAlignment)
		w.steps([]step{{"misaligned", c.origin.writer}, {"used", c.at}})
	}
}

func (o origin) steps() []step {
	if o.overwriter != 0 {
		return []step{{"saved", o.saver}, {"overwritten", o.overwriter}, {"reloaded", o.writer}}
	}
	return []step{{"changed", o.writer}}
}
