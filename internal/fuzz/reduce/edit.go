package reduce

import (
	"cmp"
	"slices"
	"strings"
)

// A change adds its part to an edit. It does the work only when it is tried.
type change func(*edit)

// An edit is either to the tree or to the texts.
type edit struct {
	// nodes holds what takes the place of each node. Nodes within that are edited in turn, so it must not hold the node itself.
	nodes         map[*node][]*node
	source, input []splice
}

type splice struct {
	span
	text string
}

func (e *edit) replace(n *node, others ...*node) { e.nodes[n] = others }

func (e *edit) remove(nodes ...*node) {
	for _, n := range nodes {
		e.replace(n)
	}
}

func (e *edit) removeWithEchoes(n *node) {
	e.remove(n)
	e.remove(n.echoes...)
}

func replacing(n *node, others ...*node) change { return func(e *edit) { e.replace(n, others...) } }

// together makes one change of many.
func together(changes []change) []change {
	return []change{func(e *edit) {
		for _, c := range changes {
			c(e)
		}
	}}
}

// apply returns the case after some changes.
func (s *specimen) apply(changes []change) Case {
	e := &edit{nodes: map[*node][]*node{}}
	together(changes)[0](e)
	if len(e.nodes) == 0 {
		return Case{spliced(s.Source, e.source), spliced(s.Input, e.input)}
	}
	tree := e.rebuild(s.tree)[0]
	return Case{tree.String(), s.inputFor(tree)}
}

// rebuild returns what an edit makes of a node. What loses all its parts goes too.
func (e *edit) rebuild(n *node) (nodes []*node) {
	if others, ok := e.nodes[n]; ok {
		for _, other := range others {
			nodes = append(nodes, e.rebuild(other)...)
		}
		return nodes
	}
	var kids []*node
	for i, kid := range n.kids {
		rebuilt := e.rebuild(kid)
		if isBody := n.hasBody() && i == len(n.kids)-1; isBody && len(rebuilt) != 1 {
			rebuilt = []*node{newNode(block, "", rebuilt...)}
		}
		kids = append(kids, rebuilt...)
	}
	switch {
	case len(kids) == 0 && (n.kind == declaration || n.kind == choice || n.kind == evaluation):
		return nil
	case n.kind == choice && len(kids[0].kids) == 1, n.kind == chain && len(kids) == 1:
		return kids[0].kids
	}
	return []*node{n.with(kids...)}
}

// inputFor returns the input without what was read by the calls that an edited tree has lost.
func (s *specimen) inputFor(edited *node) string {
	isKept := map[int]bool{}
	for n := range edited.all() {
		if len(n.reads) > 0 {
			isKept[n.reads[0].start] = true
		}
	}
	var cuts []splice
	for n := range s.tree.all() {
		if len(n.reads) > 0 && !isKept[n.reads[0].start] {
			for _, read := range n.reads {
				cuts = append(cuts, splice{span: read})
			}
		}
	}
	return spliced(s.Input, cuts)
}

// spliced makes splices that do not overlap.
func spliced(text string, splices []splice) string {
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var result strings.Builder
	done := 0
	for _, s := range splices {
		result.WriteString(text[done:s.start] + s.text)
		done = s.end
	}
	return result.String() + text[done:]
}
