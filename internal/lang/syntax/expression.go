package syntax

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// expressionContext says which operators SysY2022 allows at the present place.
type expressionContext struct {
	inCondition bool // '!' is allowed
	outermost   bool // and comparisons, '&&' and '||'
}

// Condition = "(" Chain ")" .
func (p *parser) condition() Expr {
	p.expect(leftParen)
	x := p.test()
	p.closeParenthesis()
	return x
}

// test parses the Chain of a condition.
func (p *parser) test() Expr {
	p.context = expressionContext{inCondition: true, outermost: true}
	x := p.chain(1)
	p.context = expressionContext{}
	return x
}

func (p *parser) closeParenthesis() {
	if p.at(assign) {
		p.refuseUnsupportedOperator()
		p.fail(p.token.pos(), "assignment is a statement in SysY and has no value; did you mean '=='?")
	}
	p.expect(rightParen)
}

// Expr = Chain .
func (p *parser) expression() Expr {
	outer := p.context
	p.context.outermost = false
	x := p.chain(1)
	p.context = outer
	return x
}

// Chain = Unary { operator Unary } .
//
// It takes the operators whose precedence is at least loosest.
func (p *parser) chain(loosest uint8) Expr {
	first := p.token
	x := p.unary()
	for precedence[p.token.kind] >= loosest && !p.recovering {
		x = p.stepsAfter(x, p.node(first))
	}
	return x
}

// stepsAfter takes the operators of the present one's precedence, with their operands.
func (p *parser) stepsAfter(first Expr, node Node) Expr {
	chain := p.chains.new(Chain{Node: node, First: first})
	for level := precedence[p.token.kind]; precedence[p.token.kind] == level && !p.recovering; {
		op := p.operator()
		chain.Steps = p.steps.append(chain.Steps, Step{p.node(op), op.kind, p.chain(level + 1)})
	}
	return chain
}

func (p *parser) operator() token {
	op := p.take()
	switch {
	case op.kind > Not:
		p.report(op.pos(), "%s", explain(op))
	case op.kind == Product:
		p.require(lang.Tensors, op, "'@'")
	case op.kind.IsComparison() || op.kind.IsLogical():
		if !p.dialect.Has(lang.BooleanValues) && !p.context.outermost {
			p.require(lang.BooleanValues, op, op.kind.String()+" as a value, or in parentheses,")
		}
	default:
		p.refusePostfixIncrement(op)
	}
	return op
}

// Unary = ( "+" | "-" | "!" ) Unary | "(" Expr ")" | number | character | String | Call | Ref .
func (p *parser) unary() (x Expr) {
	p.enter()
	switch t := p.token; {
	case p.at(identifier) && p.peek(1).kind == leftParen:
		x = p.call()
	case p.at(identifier):
		x = p.reference()
	case p.at(number):
		x = p.number()
	case p.at(charLiteral) && p.dialect.Has(lang.Chars):
		x = p.character()
	case p.at(stringLiteral):
		x = p.stringLiteral()
	case p.accept(Add) || p.accept(Sub) || p.accept(Not):
		if t.kind == Not && !p.context.inCondition {
			p.require(lang.BooleanValues, t, "'!' outside a condition")
		}
		x = &Unary{p.node(t), t.kind, p.unary()}
	case p.accept(leftParen):
		p.refuseCast(t)
		x = p.expression()
		p.closeParenthesis()
	case !p.recovering:
		p.notAnExpression()
	}
	p.leave()
	return x
}

// Call = name "(" [ Expr { "," Expr } ] ")" .
func (p *parser) call() Expr {
	name := p.take()
	p.take()
	return &Call{p.node(name), name.text(), list(p, (*parser).expression, rightParen)}
}

// Ref = name Subscripts .
func (p *parser) reference() Expr {
	name := p.take()
	return p.refs.new(Ref{p.node(name), name.text(), p.subscripts()})
}

// Subscripts = { "[" Expr "]" } .
func (p *parser) subscripts() []Expr {
	var indices []Expr
	for p.accept(leftBracket) {
		indices = append(indices, p.expression())
		if p.at(comma) {
			p.fail(p.token.pos(), "each dimension has its own brackets, as in 'a[i][j]'")
		}
		p.expect(rightBracket)
	}
	return indices
}

func (p *parser) number() Expr {
	t := p.take()
	bits, isFloat, err := parseNumber(t.text())
	if err != nil {
		p.report(t.pos(), "%v", err)
	}
	return p.numbers.new(Number{p.node(t), bits, isFloat, t.text()[0] != '0'})
}

func (p *parser) character() Expr {
	t := p.take()
	literal := p.numbers.new(Number{Node: p.node(t)})
	switch value, err := unquote(t.text()); {
	case err != nil:
		p.report(t.pos(), "%v", err)
	case len(value) != 1:
		p.report(t.pos(), "%s has %d bytes, and a char holds one", abbreviate(t.text()), len(value))
	default:
		literal.Bits = uint64(value[0])
	}
	return literal
}

// String = string { string } .
func (p *parser) stringLiteral() *String {
	node := p.node(p.token)
	if !p.at(stringLiteral) {
		p.expected(stringLiteral.String())
	}
	var value strings.Builder
	for p.at(stringLiteral) {
		t := p.take()
		text, err := unquote(t.text())
		if err != nil {
			p.report(t.pos(), "%v", err)
		}
		value.WriteString(text)
		if p.at(stringLiteral) {
			p.require(lang.AdjacentStrings, p.token, "joining adjacent strings")
		}
	}
	return &String{node, value.String()}
}
