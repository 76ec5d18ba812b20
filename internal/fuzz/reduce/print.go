package reduce

import "strings"

const indentation = "    "

type printer struct {
	strings.Builder
	depth int
}

// String returns the source of a unit or of an expression.
func (n *node) String() string {
	var p printer
	if n.kind != list {
		p.expression(n, 0)
		return p.String()
	}
	for _, item := range n.kids {
		p.statement(item)
		p.write("\n")
	}
	return p.String()
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.WriteString(text)
	}
}

func (p *printer) newLine() { p.write("\n", strings.Repeat(indentation, p.depth)) }

// enclosed writes each node between two marks.
func (p *printer) enclosed(opening string, nodes []*node, closing string) {
	for _, n := range nodes {
		p.write(opening)
		p.expression(n, 0)
		p.write(closing)
	}
}

func (p *printer) separated(opening string, nodes []*node, closing string) {
	p.write(opening)
	for i, n := range nodes {
		if i > 0 {
			p.write(", ")
		}
		p.expression(n, 0)
	}
	p.write(closing)
}

func (p *printer) statement(n *node) {
	switch n.kind {
	case prototype:
		p.separated(n.prefix+" "+n.text+"(", n.kids[0].kids, ");")
	case function:
		p.separated(n.prefix+" "+n.text+"(", n.kids[0].kids, ") ")
		p.statement(n.last())
	case block:
		p.block(n)
	case choice:
		for i, a := range n.kids {
			if i > 0 && n.kids[i-1].last().kind == block {
				p.write(" else ")
			} else if i > 0 {
				p.newLine()
				p.write("else ")
			}
			p.enclosed("if (", a.kids[:len(a.kids)-1], ") ")
			p.statement(a.last())
		}
	case loop:
		p.enclosed("while (", n.kids[:1], ") ")
		p.statement(n.last())
	case forLoop:
		p.separated("for (", n.kids[0].kids, "")
		for _, clause := range n.kids[1:3] {
			if p.write(";"); len(clause.kids) > 0 {
				p.separated(" ", clause.kids, "")
			}
		}
		p.write(") ")
		p.statement(n.last())
	case jump:
		p.write(n.text)
		p.enclosed(" ", n.kids, "")
		p.write(";")
	default:
		p.enclosed("", []*node{n}, ";")
	}
}

func (p *printer) block(n *node) {
	if len(n.kids) == 0 && n.text != "" {
		p.write(n.text)
		return
	}
	p.write("{")
	p.depth++
	for _, s := range n.kids {
		p.newLine()
		p.statement(s)
	}
	if p.depth--; len(n.kids) > 0 {
		p.newLine()
	}
	p.write("}")
}

const unaryPrecedence = 7

func precedence(operator string) int {
	switch operator {
	case "||":
		return 1
	case "&&":
		return 2
	case "==", "!=":
		return 3
	case "+", "-":
		return 5
	case "*", "/", "%", "@":
		return 6
	}
	return 4
}

// expression writes any part of a line, in parentheses if it binds no tighter than the operator around it.
func (p *printer) expression(n *node, around int) {
	switch n.kind {
	case assignment:
		p.enclosed("", n.kids[:1], " = ")
		p.enclosed("", n.kids[1:], "")
	case evaluation:
		p.enclosed("", n.kids, "")
	case declaration:
		if p.write(n.prefix); n.kids[0].text != "" {
			p.write(" ")
		}
		p.separated("", n.kids, "")
	case variable:
		p.write(n.text)
		p.enclosed("[", n.kids[0].kids, "]")
		p.enclosed(" = ", n.kids[1:], "")
	case braces:
		p.separated("{", n.kids, "}")
	case call:
		p.separated(n.text+"(", n.kids, ")")
	case unary:
		if p.write(n.text); n.kids[0].kind == unary && n.kids[0].text == n.text && n.text != "!" {
			p.write(" ")
		}
		p.expression(n.kids[0], unaryPrecedence)
	case chain:
		own := precedence(n.kids[0].text)
		if own <= around {
			defer p.write(")")
			p.write("(")
		}
		for i, s := range n.kids {
			if i > 0 {
				p.write(" ", s.text, " ")
			}
			p.expression(s.kids[0], own)
		}
	default:
		p.write(n.text)
		p.enclosed("[", n.kids, "]")
	}
}
