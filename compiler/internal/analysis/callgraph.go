package analysis

import (
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// CallGraph says who calls whom. It describes the module as it was when built.
type CallGraph struct {
	Nodes []*CallNode // in the order of Module.Funcs
	// Components are the sets of functions that call each other, callees first.
	Components [][]*CallNode

	byName map[string]*CallNode
}

// CallNode is one function of a CallGraph.
type CallNode struct {
	Func      *ir.Func
	Index     int         // in CallGraph.Nodes
	Calls     []*ir.Value // the calls that it makes
	Sites     []*ir.Value // the calls of it
	Callees   []*CallNode // each once
	Addresses []string    // the globals and functions whose addresses it uses

	Component int  // its index in CallGraph.Components
	Recursive bool // it is on a cycle of calls
	// Open says that it may be called in ways that Sites does not show.
	Open bool
	// CallsOut says that it may lead to unseen code, other than the runtime's, which may call any Open function.
	CallsOut bool
	// Reentrant says that it may be on the stack many times: it is Recursive, or on a cycle through unseen code.
	// A cycle through main does not count, or every caller of such code would be on one.
	Reentrant bool
}

// NewCallGraph returns the call graph of m.
func NewCallGraph(m *ir.Module) *CallGraph {
	g := &CallGraph{Nodes: make([]*CallNode, len(m.Funcs)), byName: make(map[string]*CallNode, len(m.Funcs))}
	nodes := make([]CallNode, len(m.Funcs))
	for i, f := range m.Funcs {
		nodes[i] = CallNode{Func: f, Index: i, Open: f.Linkage != ir.Internal}
		g.Nodes[i], g.byName[f.Name] = &nodes[i], &nodes[i]
	}
	for _, global := range m.Globals {
		for _, datum := range global.Data {
			if datum.Sym != "" {
				g.takeAddress(datum.Sym)
			}
		}
	}
	for _, node := range g.Nodes {
		g.scan(node)
	}
	g.findComponents()
	g.findReentrant()
	return g
}

// Node returns the function of that name, or nil.
func (g *CallGraph) Node(name string) *CallNode { return g.byName[name] }

func (g *CallGraph) takeAddress(sym string) {
	if node := g.byName[sym]; node != nil {
		node.Open = true
	}
}

func (g *CallGraph) scan(node *CallNode) {
	for v := range node.Func.Values() {
		for _, arg := range v.Args {
			if arg.Op == ir.OpGlobal && arg.Uses()[0].User == v {
				g.takeAddress(arg.Sym)
				node.Addresses = append(node.Addresses, arg.Sym)
			}
		}
		if v.Op != ir.OpCall {
			continue
		}
		callee := g.byName[v.Sym]
		if count := len(callee.Sites); count == 0 || callee.Sites[count-1].Block.Func != node.Func {
			node.Callees = append(node.Callees, callee)
		}
		node.Calls, callee.Sites = append(node.Calls, v), append(callee.Sites, v)
	}
}

// findComponents is Tarjan's algorithm, without recursion.
func (g *CallGraph) findComponents() {
	type state struct {
		number, lowest, nextCallee int
		placed                     bool
	}
	states := make([]state, len(g.Nodes))
	ordered := make([]*CallNode, 0, len(g.Nodes))
	var path, pending []*CallNode
	count := 0
	enter := func(node *CallNode) {
		count++
		states[node.Index] = state{number: count, lowest: count}
		path, pending = append(path, node), append(pending, node)
	}
	for _, root := range g.Nodes {
		if states[root.Index].number == 0 {
			enter(root)
		}
		for len(path) > 0 {
			node := path[len(path)-1]
			at := &states[node.Index]
			if at.nextCallee < len(node.Callees) {
				callee := node.Callees[at.nextCallee]
				if states[callee.Index].number == 0 {
					enter(callee)
					continue
				}
				if at.nextCallee++; !states[callee.Index].placed {
					at.lowest = min(at.lowest, states[callee.Index].lowest)
				}
				continue
			}
			if path = path[:len(path)-1]; at.lowest < at.number {
				continue
			}
			start := len(ordered)
			for !at.placed {
				member := pending[len(pending)-1]
				pending, ordered = pending[:len(pending)-1], append(ordered, member)
				states[member.Index].placed = true
			}
			g.addComponent(ordered[start:])
		}
	}
}

func (g *CallGraph) addComponent(members []*CallNode) {
	callsOut := slices.ContainsFunc(members, func(member *CallNode) bool {
		return isUnseen(member.Func) || slices.ContainsFunc(member.Callees, func(callee *CallNode) bool { return callee.CallsOut })
	})
	for _, member := range members {
		member.CallsOut = callsOut
		member.Component = len(g.Components)
		member.Recursive = len(members) > 1 || slices.Contains(member.Callees, member)
	}
	g.Components = append(g.Components, members)
}

func isUnseen(f *ir.Func) bool {
	isRuntime := lang.FindRuntime(f.Name) != nil || strings.HasPrefix(f.Name, "__")
	if f.HasBody() {
		return f.Linkage == ir.Weak && !isRuntime
	}
	return f.Linkage == ir.Weak || !isRuntime
}

func (g *CallGraph) findReentrant() {
	calledBack := make([]bool, len(g.Components))
	for i, component := range slices.Backward(g.Components) {
		calledBack[i] = calledBack[i] || slices.ContainsFunc(component, func(node *CallNode) bool { return node.Open && node.Func.Name != "main" })
		for _, node := range component {
			node.Reentrant = node.Recursive || calledBack[i] && node.CallsOut
			for _, callee := range node.Callees {
				calledBack[callee.Component] = calledBack[callee.Component] || calledBack[i]
			}
		}
	}
}
