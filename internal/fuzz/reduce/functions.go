package reduce

import (
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// functions removes each one. Its calls become the values that they gave, or else its one call becomes its body.
func functions(s *specimen) (changes []change) {
	uses := s.tree.uses()
	statements := map[*node]*node{} // the innermost that holds each call, among those directly in a block
	hosts := map[*node]*node{}      // the function that does
	for _, f := range s.functions() {
		for b := range f.all() {
			for _, statement := range b.kids {
				if b.kind != block {
					break
				}
				statement.walk(func(n *node) bool {
					if n.kind == call {
						statements[n], hosts[n] = statement, f
					}
					return n.kind != block
				})
			}
		}
	}
	for _, f := range s.functions() {
		calls := uses[f.symbol]
		if f.text == "main" {
			continue
		}
		changes = append(changes, func(e *edit) {
			e.removeWithEchoes(f)
			for _, c := range calls {
				e.replace(c, c.value(atFirst))
			}
		})
		if len(calls) == 1 && hosts[calls[0]] != f && hosts[calls[0]] != nil && !passesTemporary(calls[0]) {
			changes = append(changes, func(e *edit) { e.inline(s.tree, f, calls[0], statements[calls[0]], hosts[calls[0]]) })
		}
	}
	return changes
}

// passesTemporary reports whether an argument is a tensor that has no name.
func passesTemporary(site *node) bool {
	return slices.ContainsFunc(site.kids, func(argument *node) bool { return argument.isTensor && argument.kind != reference })
}

// prototypes removes each one, or else moves its function to its place.
func prototypes(s *specimen) (changes []change) {
	for _, n := range s.tree.kids {
		if n.kind == prototype {
			changes = append(changes, replacing(n))
		}
	}
	for _, f := range s.functions() {
		for _, echo := range f.echoes {
			changes = append(changes, func(e *edit) {
				e.remove(f)
				e.replace(echo, f.with(f.kids...))
			})
		}
	}
	return changes
}

// inline puts a function's body before the statement that calls it. A return within it then leaves the host,
// which is another program, but one that may fail as well.
func (e *edit) inline(unit, f, site, statement, host *node) {
	e.renameApart(unit, f)
	uses := f.uses()
	var before []*node
	for i, parameter := range f.kids[0].kids {
		v, argument := parameter.kids[0], site.kids[i]
		if !v.symbol.Type.IsArray() {
			named := e.rebuild(v)[0]
			before = append(before, parameter.with(named.with(named.kids[0], argument)))
			continue
		}
		for _, use := range uses[v.symbol] {
			e.replace(use, argument.with(slices.Concat(argument.kids, use.kids)...))
		}
	}
	body, result := f.last().kids, number(sema.Int, 0)
	if final := f.finalReturn(); final != nil {
		body, result = body[:len(body)-1], final.kids[0]
	}
	for n := range f.all() {
		switch isVoid := host.symbol.Type.Basic == sema.Void; {
		case n.kind != jump || n.text != "return":
		case isVoid:
			e.replace(n, n.with())
		case len(n.kids) == 0:
			e.replace(n, n.with(number(sema.Int, 0)))
		}
	}
	e.removeWithEchoes(f)
	e.replace(site, result)
	e.replace(statement, slices.Concat(before, body, []*node{statement.with(statement.kids...)})...)
}

// renameApart gives new names to those of a function's variables that the rest of the unit uses too.
func (e *edit) renameApart(unit, f *node) {
	isOutside, isTaken := map[string]bool{}, map[string]bool{}
	unit.walk(func(n *node) bool {
		isOutside[n.text] = true
		return n != f
	})
	for n := range unit.all() {
		isTaken[n.text] = true
	}
	uses := f.uses()
	for v := range f.all() {
		if v.kind != variable || !isOutside[v.text] {
			continue
		}
		name := v.text
		for i := 1; isTaken[name]; i++ {
			name = v.text + strconv.Itoa(i)
		}
		isTaken[name] = true
		for _, n := range append([]*node{v}, uses[v.symbol]...) {
			e.replace(n, n.renamed(name))
		}
	}
}
