package reduce

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// variables removes each variable and parameter. What read it gets a value that it read, or else the initializer.
func variables(s *specimen) (changes []change) {
	uses, writes := s.tree.uses(), s.tree.writes()
	removers := map[*node]change{}
	for _, f := range s.functions() {
		for i, parameter := range f.kids[0].kids {
			removers[parameter.kids[0]] = func(e *edit) {
				e.remove(parameter.echoes...)
				for _, c := range uses[f.symbol] {
					e.remove(c.kids[i])
				}
			}
		}
	}
	s.tree.walk(func(v *node) bool {
		if v.kind != variable {
			return v.kind != prototype
		}
		remove := func(substitute func(use *node) *node) change {
			return func(e *edit) {
				for _, use := range uses[v.symbol] {
					e.replace(use, substitute(use))
				}
				if e.remove(append([]*node{v}, writes[v.symbol]...)...); removers[v] != nil {
					removers[v](e)
				}
			}
		}
		for _, at := range []moment{atFirst, atLast} {
			changes = append(changes, remove(func(use *node) *node { return use.value(at) }))
		}
		if init := v.initializer(); init != nil && init.kind != braces && len(writes[v.symbol]) == 0 && !init.mentions(v.symbol) {
			changes = append(changes, remove(func(*node) *node { return init }))
		}
		return false
	})
	return changes
}

func (n *node) mentions(symbol *sema.Symbol) bool { return len(n.uses()[symbol]) > 0 }

// assignments moves the value of each into the next statement that reads its target, or into the declaration before it.
func assignments(s *specimen) (changes []change) {
	for b := range s.tree.all() {
		for i, a := range slices.Backward(b.kids) {
			if b.kind != block || a.kind != assignment {
				continue
			}
			target, value := a.kids[0], a.kids[1]
			changes = append(changes, func(e *edit) {
				for _, later := range b.kids[i+1:] {
					found := false
					later.operands(func(n *node) bool {
						if n.symbol == target.symbol && n.String() == target.String() {
							e.replace(n, value)
							found = true
						}
						return true
					})
					if found {
						e.remove(a)
						return
					}
				}
			})
			if i > 0 && b.kids[i-1].kind == declaration && b.kids[i-1].last().symbol == target.symbol && len(target.kids) == 0 {
				v := b.kids[i-1].last()
				changes = append(changes, func(e *edit) {
					e.replace(v, v.with(v.kids[0], value))
					e.remove(a)
				})
			}
		}
	}
	return changes
}

// specifiers makes each declaration a plain int's, and removes initializers.
func specifiers(s *specimen) (changes []change) {
	for n := range s.tree.all() {
		if n.prefix != "" && n.prefix != "int" && n.prefix != "void" {
			_, rest, _ := strings.Cut(n.prefix, " ")
			for _, prefix := range slices.Compact([]string{"int", rest, strings.Replace(n.prefix, "tensor float", "tensor int", 1)}) {
				if prefix != "" && prefix != n.prefix {
					changes = append(changes, specifying(n, prefix))
				}
			}
		}
		if n.kind == variable && n.initializer() != nil {
			changes = append(changes, replacing(n.initializer()))
		}
	}
	return changes
}

func specifying(n *node, prefix string) change {
	return func(e *edit) {
		for _, x := range append([]*node{n}, n.echoes...) {
			changed := x.with(x.kids...)
			changed.prefix = prefix
			e.replace(x, changed)
		}
	}
}

// plainNames gives a letter to each name that is numbered or long. Names that were equal stay so.
func plainNames(s *specimen) []change {
	const longestName = 12
	nodes := slices.Collect(s.tree.all())
	isTaken, isCounter := map[string]bool{}, map[string]bool{}
	for _, n := range nodes {
		isTaken[n.text] = true
		if n.kind == loop && n.kids[0].kind == chain {
			isCounter[n.kids[0].kids[0].kids[0].text] = true
		}
		if n.kind == forLoop {
			for _, written := range n.kids[2].writes() {
				isCounter[written[0].kids[0].text] = true
			}
		}
	}
	fresh := func(letters string) string {
		for i := 0; ; i++ {
			name := letters[i%len(letters):][:1]
			if i >= len(letters) {
				name += strconv.Itoa(i / len(letters))
			}
			if !isTaken[name] {
				isTaken[name] = true
				return name
			}
		}
	}
	names := map[string]string{}
	for _, n := range slices.Backward(nodes) {
		if n.kind != function && n.kind != variable || names[n.text] != "" || !strings.ContainsAny(n.text, "0123456789") && len(n.text) <= longestName {
			continue
		}
		switch {
		case n.kind == function:
			names[n.text] = fresh("fgh")
		case n.symbol.Type.IsArray():
			names[n.text] = fresh("abcde")
		case isCounter[n.text]:
			names[n.text] = fresh("ijk")
		default:
			names[n.text] = fresh("xyzuvwpqrstmn")
		}
	}
	return []change{func(e *edit) {
		for _, n := range nodes {
			if name := names[n.text]; name != "" && n.symbol != nil {
				e.replace(n, n.renamed(name))
			}
		}
	}}
}

func (n *node) renamed(name string) *node {
	copied := n.with(n.kids...)
	copied.text = name
	return copied
}
