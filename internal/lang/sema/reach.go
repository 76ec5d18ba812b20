package sema

import "slices"

// Reach is the set of definitions reachable from some roots.
type Reach struct {
	Definitions []*Definition   // in source order
	Mentioned   map[string]bool // the links of those that inline assembly names
	Runtime     map[string]bool // the links of the runtime's functions that they may call
}

// Reach returns the definitions that are roots, or that a root uses, however indirectly.
func (p *Program) Reach(isRoot func(*Symbol) bool) Reach {
	reach := Reach{Mentioned: map[string]bool{}, Runtime: map[string]bool{}}
	reached, reentry := make([]bool, len(p.Definitions)), NewReentry(p)
	var work []int
	visit := func(index int) {
		if !reached[index] {
			reached[index], work = true, append(work, index)
		}
	}
	for i := range p.Definitions {
		if isRoot(p.Definitions[i].Symbol) {
			visit(i)
		}
	}
	for i := 0; i < len(work); i++ {
		d := &p.Definitions[work[i]]
		for _, s := range d.uses {
			if s = p.Resolve(s); s.Home == Runtime {
				reach.Runtime[s.Link] = true
			} else if s.Home == TopLevel {
				visit(p.indexOf(s))
			}
		}
		if d.usesTensors && reentry.IsPossible(d) { // for large temporaries
			reach.Runtime["malloc"], reach.Runtime["free"] = true, true
		}
		if len(p.writtenConstants) > 0 {
			for _, s := range d.foldedArrays {
				visit(p.indexOf(s))
			}
		}
		for _, word := range d.mentions {
			if s := p.Lookup(word); s != nil && s.Home == TopLevel {
				reach.Mentioned[s.Link] = true
				visit(p.indexOf(s))
			}
		}
	}
	for i := range p.Definitions {
		if reached[i] {
			reach.Definitions = append(reach.Definitions, &p.Definitions[i])
		}
	}
	return reach
}

func (p *Program) indexOf(s *Symbol) int { return p.bindingOf(s).definition }

// Reentry tells which functions may be entered again while they run.
type Reentry struct {
	*Program
	leadsToCycle map[int]bool // by definition; true while one is being followed
}

// NewReentry returns a Reentry, which learns as it is asked.
func NewReentry(p *Program) Reentry { return Reentry{p, map[int]bool{}} }

// IsPossible reports whether a function calls itself, or leads to a cycle of functions or to code that is not seen.
func (r Reentry) IsPossible(d *Definition) bool {
	return d.callsItself || r.follow(r.indexOf(d.Symbol))
}

func (r Reentry) follow(index int) bool {
	if leads, known := r.leadsToCycle[index]; known {
		return leads
	}
	d := &r.Definitions[index]
	r.leadsToCycle[index] = true
	r.leadsToCycle[index] = d.callsOut || slices.ContainsFunc(d.uses, func(s *Symbol) bool {
		s = r.Resolve(s)
		if s.Home != TopLevel {
			return s.Home != Runtime
		}
		return s.Link != d.Symbol.Link && r.follow(r.indexOf(s))
	})
	return r.leadsToCycle[index]
}
