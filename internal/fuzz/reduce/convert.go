package reduce

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

type converter struct {
	tables      *sema.Tables
	definitions map[syntax.Any]*sema.Definition
	nodes       map[syntax.Expr]*node
	hasAssembly bool
}

// convert returns the nodes of a unit, and that of each expression. With inline assembly there are none.
func convert(unit *syntax.Unit, program *sema.Program) (*node, map[syntax.Expr]*node) {
	c := converter{definitions: map[syntax.Any]*sema.Definition{}, nodes: map[syntax.Expr]*node{}}
	for i := range program.Definitions {
		if d := &program.Definitions[i]; d.Func() != nil {
			c.definitions[d.Func()] = d
		} else {
			c.definitions[d.Var()] = d
		}
	}
	root := newNode(list, "")
	for _, chunk := range unit.Chunks {
		for _, decl := range chunk.Decls {
			if f, ok := decl.(*syntax.FuncDecl); ok {
				root.kids = append(root.kids, c.function(f))
			} else {
				root.kids = append(root.kids, c.statement(decl))
			}
		}
	}
	if c.hasAssembly {
		return nil, nil
	}
	return root, c.nodes
}

func spelling(k syntax.Kind) string { return strings.Trim(k.String(), "'") }

func prefix(isStatic, isConst bool, basic syntax.Kind) string {
	words := spelling(basic)
	if isConst {
		words = "const " + words
	}
	if isStatic {
		words = "static " + words
	}
	return words
}

func (c *converter) named(k kind, name string, at syntax.Any, kids ...*node) *node {
	return &node{kind: k, text: name, kids: kids, symbol: c.tables.Fact(at.ID()).Symbol}
}

func (c *converter) function(f *syntax.FuncDecl) *node {
	c.tables = c.definitions[f].Tables
	parameters := newNode(list, "")
	for _, p := range f.Params {
		lengths := newNode(list, "")
		if p.Array {
			lengths.kids = append([]*node{newNode(literal, "")}, c.expressions(p.Dims)...)
		}
		parameters.kids = append(parameters.kids, &node{kind: declaration, prefix: spelling(p.Type), kids: []*node{c.named(variable, p.Name, p, lengths)}})
	}
	return &node{kind: function, prefix: prefix(f.Static, false, f.Result), text: f.Name, symbol: c.definitions[f].Symbol, kids: []*node{parameters, c.statement(f.Body)}}
}

func (c *converter) declaration(d *syntax.VarDecl) *node {
	n := &node{kind: declaration, prefix: prefix(d.Static, d.Const, d.Type)}
	for i := range d.Vars {
		v := &d.Vars[i]
		global := c.definitions[v]
		if global != nil {
			c.tables = global.Tables
		}
		declared := c.named(variable, v.Name, v, newNode(list, "", c.expressions(v.Dims)...))
		if global != nil {
			declared.symbol = global.Symbol
		}
		if v.Init != nil {
			declared.kids = append(declared.kids, c.initializer(v.Init))
		}
		n.kids = append(n.kids, declared)
	}
	return n
}

func (c *converter) initializer(init *syntax.Init) *node {
	if init.Expr != nil {
		return c.expression(init.Expr)
	}
	n := newNode(braces, "")
	for i := range init.List {
		n.kids = append(n.kids, c.initializer(&init.List[i]))
	}
	return n
}

func (c *converter) statement(s syntax.Stmt) *node {
	switch s := s.(type) {
	case *syntax.VarDecl:
		return c.declaration(s)
	case *syntax.Block:
		n := newNode(block, "")
		if strings.HasPrefix(textAt(s.Pos()), ";") {
			n.text = ";"
		}
		for _, inner := range s.Stmts {
			n.kids = append(n.kids, c.statement(inner))
		}
		return n
	case *syntax.Assign:
		return newNode(assignment, "", c.expression(s.Target), c.expression(s.Value))
	case *syntax.ExprStmt:
		return newNode(evaluation, "", c.expression(s.X))
	case *syntax.If:
		n := newNode(choice, "")
		for _, a := range s.Arms {
			n.kids = append(n.kids, newNode(arm, "", c.expression(a.Cond), c.statement(a.Then)))
		}
		if s.Else != nil {
			n.kids = append(n.kids, newNode(arm, "", c.statement(s.Else)))
		}
		return n
	case *syntax.While:
		return newNode(loop, "", c.expression(s.Cond), c.statement(s.Body))
	case *syntax.Break:
		return newNode(jump, "break")
	case *syntax.Continue:
		return newNode(jump, "continue")
	case *syntax.Return:
		if s.Value == nil {
			return newNode(jump, "return")
		}
		return newNode(jump, "return", c.expression(s.Value))
	}
	c.hasAssembly = true
	return newNode(block, "")
}

func (c *converter) expressions(all []syntax.Expr) (nodes []*node) {
	for _, e := range all {
		nodes = append(nodes, c.expression(e))
	}
	return nodes
}

func (c *converter) expression(e syntax.Expr) (n *node) {
	switch e := e.(type) {
	case *syntax.Number:
		n = newNode(literal, numberAtStart(textAt(e.Pos())))
	case *syntax.String:
		n = newNode(literal, stringsAtStart(textAt(e.Pos())))
	case *syntax.Ref:
		n = c.named(reference, e.Name, e, c.expressions(e.Indices)...)
	case *syntax.Call:
		n = c.named(call, e.Name, e, c.expressions(e.Args)...)
	case *syntax.Unary:
		n = newNode(unary, spelling(e.Op), c.expression(e.X))
	case *syntax.Chain:
		n = newNode(chain, "", newNode(step, spelling(e.Steps[0].Op), c.expression(e.First)))
		for _, s := range e.Steps {
			n.kids = append(n.kids, newNode(step, spelling(s.Op), c.expression(s.Y)))
		}
	}
	c.nodes[e] = n
	return n
}

func textAt(p source.Pos) string { return p.Origin.File.Text[p.Offset:] }

func numberAtStart(text string) string {
	for i, r := range text {
		isSignOfExponent := i > 0 && (r == '+' || r == '-') && strings.ContainsRune(exponentMarks(text), rune(text[i-1]))
		if !isWordRune(r) && r != '.' && !isSignOfExponent {
			return text[:i]
		}
	}
	return text
}

func exponentMarks(number string) string {
	if strings.HasPrefix(number, "0x") || strings.HasPrefix(number, "0X") {
		return "pP"
	}
	return "eE"
}

// stringsAtStart returns a string literal, with those that adjoin it.
func stringsAtStart(text string) string {
	var literals []string
	for strings.HasPrefix(text, `"`) {
		end := 1
		for ; end < len(text)-1 && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		end = min(end+1, len(text))
		literals, text = append(literals, text[:end]), strings.TrimSpace(text[end:])
	}
	return strings.Join(literals, " ")
}
