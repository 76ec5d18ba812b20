package reduce

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// removable returns the statements at a depth of blocks that may go alone. A declaration goes once it is unused.
func removable(f *node, depth int) (found []*node) {
	var visit func(n *node, depth int)
	visit = func(n *node, depth int) {
		for _, kid := range slices.Backward(n.kids) {
			switch {
			case n.kind != block:
				visit(kid, depth)
			case depth > 0:
				visit(kid, depth-1)
			case kid.kind != declaration && kid != f.finalReturn():
				found = append(found, kid)
			}
		}
	}
	visit(f, depth)
	return found
}

func (s *specimen) functions() (found []*node) {
	s.tree.walk(func(n *node) bool {
		if n.kind == function {
			found = append(found, n)
		}
		return n == s.tree
	})
	return found
}

func removals(nodes []*node) (changes []change) {
	for _, n := range nodes {
		changes = append(changes, replacing(n))
	}
	return changes
}

func statementsAt(depth int) func(*specimen) []change {
	return func(s *specimen) (changes []change) {
		for _, f := range s.functions() {
			if depth > 0 || f.text != "main" {
				changes = append(changes, removals(removable(f, depth))...)
			}
		}
		return changes
	}
}

func (s *specimen) main() *node {
	all := s.functions()
	return all[slices.IndexFunc(all, func(f *node) bool { return f.text == "main" })]
}

// mainStatements come first, for with them go the functions that they call.
func mainStatements(s *specimen) []change { return removals(removable(s.main(), 0)) }

// exitCode makes main return 0.
func exitCode(s *specimen) []change {
	if final := s.main().finalReturn(); final != nil {
		return []change{replacing(final.kids[0], number(sema.Int, 0))}
	}
	return nil
}

// unreachedCode removes at once the statements and the arms whose expressions were never evaluated.
func unreachedCode(s *specimen) []change {
	isUnreached := func(n *node) bool {
		nodes := slices.Collect(n.all())
		return slices.ContainsFunc(nodes, (*node).isNumber) && !slices.ContainsFunc(nodes, func(x *node) bool { return x.seen != nil })
	}
	var unreached []*node
	for _, f := range s.functions() {
		if isUnreached(f.last()) {
			continue // It goes whole, once its calls have.
		}
		f.last().walk(func(n *node) bool {
			if n.kind == declaration || n.kind == list || n.kind >= literal || n == f.finalReturn() {
				return false
			}
			if isUnreached(n) {
				unreached = append(unreached, n)
			}
			return true
		})
	}
	return together(removals(unreached))
}

// unusedNames removes the functions that main does not reach, and the variables that nothing reads, with their assignments.
func unusedNames(s *specimen) (changes []change) {
	parts, isLive := s.tree.writes(), map[*sema.Symbol]bool{} // parts are what matters once a name does
	var declared []*node
	for n := range s.tree.all() {
		if n.kind == function || n.kind == prototype || n.kind == variable {
			declared, parts[n.symbol] = append(declared, n), append(parts[n.symbol], n)
		}
	}
	var reach func(*sema.Symbol)
	reach = func(symbol *sema.Symbol) {
		if isLive[symbol] {
			return
		}
		isLive[symbol] = true
		for _, part := range parts[symbol] {
			if part.kind == function || part.kind == prototype {
				for _, parameter := range part.kids[0].kids {
					reach(parameter.kids[0].symbol)
				}
			}
			part.walk(func(n *node) bool {
				if n.kind == reference || n.kind == call {
					reach(n.symbol)
				}
				return n == part || n.kind != assignment && n.kind != variable
			})
		}
	}
	reach(s.main().symbol)
	within := map[*node]bool{} // an unused function
	for _, n := range declared {
		if !isLive[n.symbol] && !within[n] {
			changes = append(changes, func(e *edit) { e.remove(parts[n.symbol]...) })
			for inner := range n.all() {
				within[inner] = true
			}
		}
	}
	return changes
}

// contents returns the statements of a body.
func contents(body *node) []*node {
	if body.kind == block {
		return body.kids
	}
	return []*node{body}
}

// wrappers puts what a loop, an if or a block holds in its place, and removes single arms and the parts of clauses.
func wrappers(s *specimen) (changes []change) {
	for n := range s.tree.all() {
		switch n.kind {
		case loop:
			changes = append(changes, unrolling(n, contents(n.last())))
		case forLoop:
			start, body, step := n.kids[0].kids, contents(n.last()), n.kids[2].kids
			changes = append(changes, unrolling(n, slices.Concat(start, body)), unrolling(n, slices.Concat(start, body, step)))
			changes = append(changes, removals(slices.Concat(start, n.kids[1].kids, step))...)
		case choice:
			for _, a := range n.kids {
				changes = append(changes, replacing(n, contents(a.last())...))
			}
			if len(n.kids) > 1 {
				changes = append(changes, removals(n.kids)...)
			}
		case block:
			for _, kid := range n.kids {
				if kid.kind == block {
					changes = append(changes, replacing(kid, kid.kids...))
				}
			}
		}
	}
	return changes
}

// unrolling puts statements in the place of a loop, without the jumps that need it.
func unrolling(n *node, statements []*node) change {
	return func(e *edit) {
		e.replace(n, statements...)
		n.last().walk(func(inner *node) bool {
			if inner.kind == jump && inner.text != "return" {
				e.remove(inner)
			}
			return !inner.isLoop()
		})
	}
}

// needlessBraces puts a body of one simple statement on the line of its condition.
func needlessBraces(s *specimen) []change {
	var changes []change
	for n := range s.tree.all() {
		if !n.hasBody() {
			continue
		}
		if body := n.last(); body.kind == block && len(body.kids) == 1 && slices.Contains([]kind{assignment, evaluation, jump}, body.last().kind) {
			changes = append(changes, replacing(body, body.last()))
		}
	}
	return together(changes)
}
