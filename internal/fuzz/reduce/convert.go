package reduce

import (
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

type converter struct {
	program     *sema.Program
	tables      *sema.Tables // of the present chunk
	definitions map[syntax.Any]*sema.Definition
	signatures  map[*node]string // of the functions and the prototypes
	nodes       map[syntax.Expr]*node
	hasAssembly bool
}

// convert returns the nodes of a unit, and that of each expression. With inline assembly there are none.
func convert(unit *syntax.Unit, program *sema.Program) (*node, map[syntax.Expr]*node) {
	c := converter{program: program, definitions: map[syntax.Any]*sema.Definition{}, signatures: map[*node]string{}, nodes: map[syntax.Expr]*node{}}
	for i := range program.Definitions {
		// A text includes no header, so it is one chunk.
		d := &program.Definitions[i]
		if c.tables = d.Tables; d.Func() != nil {
			c.definitions[d.Func()] = d
		} else {
			c.definitions[d.Var()] = d
		}
	}
	if c.tables == nil {
		return nil, nil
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
	c.tiePrototypes(root)
	return root, c.nodes
}

func spelling(k syntax.Kind) string { return strings.Trim(k.String(), "'") }

func prefix(isStatic, isConst, isTensor bool, basic syntax.Kind) string {
	words := spelling(basic)
	if isTensor {
		words = "tensor " + words
	}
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
	parameters, signature := newNode(list, ""), f.Name
	for _, p := range f.Params {
		lengths := newNode(list, "")
		if p.Array {
			lengths.kids = append([]*node{newNode(literal, "")}, c.expressions(p.Dims)...)
		}
		v := c.named(variable, p.Name, p, lengths)
		if f.Body == nil {
			v.symbol = new(sema.Symbol)
		}
		parameters.kids = append(parameters.kids, &node{kind: declaration, prefix: prefix(false, false, p.Tensor, p.Type), kids: []*node{v}})
		signature += fmt.Sprint(",", p.Type, p.Array)
		for _, length := range p.Dims {
			signature += fmt.Sprint(" ", c.tables.Fact(length.ID()).Bits)
		}
	}
	n := &node{kind: prototype, prefix: prefix(f.Static, false, f.Tensor, f.Result), text: f.Name, symbol: c.program.Lookup(f.Name), kids: []*node{parameters}}
	if c.signatures[n] = signature; f.Body != nil {
		n.kind, n.symbol, n.kids = function, c.definitions[f].Symbol, append(n.kids, c.statement(f.Body))
	}
	return n
}

// tiePrototypes gives each the symbols of the function that it declares, so that the two change together.
func (c *converter) tiePrototypes(root *node) {
	defined := map[string]*node{}
	for _, n := range root.kids {
		if n.kind == function {
			defined[c.signatures[n]] = n
		}
	}
	for _, n := range root.kids {
		f := defined[c.signatures[n]]
		if n.kind != prototype || f == nil {
			continue
		}
		n.symbol, f.echoes = f.symbol, append(f.echoes, n)
		for i, parameter := range f.kids[0].kids {
			echo := n.kids[0].kids[i]
			echo.kids[0].symbol, parameter.echoes = parameter.kids[0].symbol, append(parameter.echoes, echo)
		}
	}
}

func (c *converter) declaration(d *syntax.VarDecl) *node {
	n := &node{kind: declaration, prefix: prefix(d.Static, d.Const, d.Tensor, d.Type)}
	for i := range d.Vars {
		v := &d.Vars[i]
		declared := c.named(variable, v.Name, v, newNode(list, "", c.expressions(v.Dims)...))
		if global := c.definitions[v]; global != nil {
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
		return c.block(s)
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

func (c *converter) statements(all []syntax.Stmt) (nodes []*node) {
	for _, s := range all {
		nodes = append(nodes, c.statement(s))
	}
	return nodes
}

// block also takes a for statement, which the parser makes a block.
func (c *converter) block(b *syntax.Block) *node {
	last := len(b.Stmts) - 1
	if last < 0 && strings.HasPrefix(textAt(b.Pos()), ";") {
		return newNode(block, ";")
	}
	if last >= 0 {
		if w, ok := b.Stmts[last].(*syntax.While); ok && w.IsFor {
			condition := newNode(list, "")
			if w.Cond.Pos() != w.Pos() { // One that is left out stands at the keyword.
				condition.kids = []*node{c.expression(w.Cond)}
			}
			return newNode(forLoop, "", newNode(list, "", c.statements(b.Stmts[:last])...), condition, newNode(list, "", c.statements(w.Step)...), c.statement(w.Body))
		}
	}
	return newNode(block, "", c.statements(b.Stmts)...)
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
		n.symbol = c.program.Resolve(n.symbol)
	case *syntax.Unary:
		n = newNode(unary, spelling(e.Op), c.expression(e.X))
	case *syntax.Chain:
		n = newNode(chain, "", newNode(step, spelling(e.Steps[0].Op), c.expression(e.First)))
		for _, s := range e.Steps {
			n.kids = append(n.kids, newNode(step, spelling(s.Op), c.expression(s.Y)))
		}
	}
	c.nodes[e], n.isTensor = n, c.tables.Fact(e.ID()).IsTensor
	return n
}

func textAt(p source.Pos) string { return p.Origin.File.Text[p.Offset:] }

func numberAtStart(text string) string {
	if strings.HasPrefix(text, "'") {
		return quotedAtStart(text)
	}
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
		quoted := quotedAtStart(text)
		literals, text = append(literals, quoted), strings.TrimSpace(text[len(quoted):])
	}
	return strings.Join(literals, " ")
}

func quotedAtStart(text string) string {
	end := 1
	for ; end < len(text)-1 && text[end] != text[0]; end++ {
		if text[end] == '\\' {
			end++
		}
	}
	return text[:min(end+1, len(text))]
}
