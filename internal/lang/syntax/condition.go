package syntax

import (
	"cmp"
	"strings"
)

// evaluate returns whether the expression of an #if or #elif is nonzero.
func (p *preprocessor) evaluate(directive token, line []token) bool {
	tokens := p.expandAll(directive, line, p.nextInCondition)
	if p.stopped {
		return false
	}
	end := token{origin: directive.origin, offset: int32(p.scanner.offset)}
	e := evaluator{preprocessor: p, tokens: append(tokens, end)}
	value := e.conditional(true)
	e.expect(endOfInput, "an operator")
	return value.bits != 0
}

// nextInCondition is next, with the operator "defined".
func (p *preprocessor) nextInCondition() token {
	t := p.next()
	if !t.is("defined") {
		return t
	}
	name := p.unexpanded()
	parenthesized := name.kind == leftParen
	if parenthesized {
		name = p.unexpanded()
	}
	if !name.kind.isWord() || parenthesized && p.unexpanded().kind != rightParen {
		p.fail(t.pos(), "expected 'defined NAME' or 'defined(NAME)'")
		return token{}
	}
	if p.isDefined(name.text()) {
		return p.synthesize(t, "1")
	}
	return p.synthesize(t, "0")
}

// integer is a value of C's intmax_t or uintmax_t.
type integer struct {
	bits     int64
	unsigned bool
}

func truth(b bool) integer {
	if b {
		return integer{bits: 1}
	}
	return integer{}
}

// evaluator computes a condition by C's rules. Its methods' parameter live is
// false in an operand that short-circuiting leaves out.
type evaluator struct {
	*preprocessor
	tokens []token // ends with endOfInput, which is never taken
	depth  int
}

func (e *evaluator) take() token {
	t := e.tokens[0]
	if t.kind != endOfInput {
		e.tokens = e.tokens[1:]
	}
	return t
}

func (e *evaluator) expect(kind Kind, what string) {
	if t := e.take(); t.kind != kind {
		e.fail(t.pos(), "expected %s in the condition", what)
	}
}

// Conditional = Binary [ "?" Conditional ":" Conditional ] .
func (e *evaluator) conditional(live bool) integer {
	value := e.binary(1, live)
	if e.tokens[0].kind != question || e.stopped {
		return value
	}
	e.take()
	e.depth++
	yes := e.conditional(live && value.bits != 0)
	e.expect(colon, "':'")
	no := e.conditional(live && value.bits == 0)
	e.depth--
	if value.bits != 0 {
		no.bits = yes.bits
	}
	return integer{no.bits, yes.unsigned || no.unsigned}
}

// Binary = Unary { operator Unary } .
func (e *evaluator) binary(loosest uint8, live bool) integer {
	x := e.unary(live)
	for precedence[e.tokens[0].kind] >= loosest && !e.stopped {
		op := e.take()
		if op.kind == Product {
			e.fail(op.pos(), "'@' cannot be in the condition")
			break
		}
		decided := op.kind == And && x.bits == 0 || op.kind == Or && x.bits != 0
		y := e.binary(precedence[op.kind]+1, live && !decided)
		if (op.kind == Div || op.kind == Rem) && y.bits == 0 {
			if live {
				e.fail(op.pos(), "division by zero in the condition")
			}
			y.bits = 1
		}
		x = operate(op.kind, x, y)
	}
	return x
}

// Unary = number | character | name | "(" Conditional ")" | ( "+" | "-" | "!" | "~" ) Unary .
func (e *evaluator) unary(live bool) (x integer) {
	t := e.take()
	if e.depth++; e.depth > maxNesting {
		e.fail(t.pos(), "the condition nests more than %d deep", maxNesting)
	}
	switch {
	case e.stopped, t.kind.isWord():
	case t.kind == number:
		digits := strings.TrimRight(t.text(), "uUlL")
		value, ok := parseInteger(digits)
		if !ok {
			e.fail(t.pos(), "'%s' is not an integer", t.text())
		}
		x = integer{int64(value), int64(value) < 0 || strings.ContainsAny(t.text(), "uU")}
	case t.kind == charLiteral:
		value, err := unquote(t.text())
		if err != nil || len(value) != 1 {
			e.fail(t.pos(), "%s is not one character", t.text())
			break
		}
		x.bits = int64(value[0])
	case t.kind == leftParen:
		x = e.conditional(live)
		e.expect(rightParen, "')'")
	case t.kind == Add || t.kind == Sub:
		x = operate(t.kind, x, e.unary(live))
	case t.kind == Not:
		x = truth(e.unary(live).bits == 0)
	case t.kind == bitNot:
		x = operate(bitXor, integer{bits: -1}, e.unary(live))
	default:
		e.fail(t.pos(), "expected a value in the condition")
	}
	e.depth--
	return x
}

func operate(op Kind, x, y integer) integer {
	unsigned := x.unsigned || y.unsigned && op != shiftLeft && op != shiftRight
	var result integer
	if unsigned {
		result = operateOn(op, uint64(x.bits), uint64(y.bits))
	} else {
		result = operateOn(op, x.bits, y.bits)
	}
	result.unsigned = unsigned && !op.IsComparison() && !op.IsLogical()
	return result
}

func operateOn[T int64 | uint64](op Kind, x, y T) integer {
	switch op {
	case Or:
		return truth(x != 0 || y != 0)
	case And:
		return truth(x != 0 && y != 0)
	case bitOr:
		x |= y
	case bitXor:
		x ^= y
	case bitAnd:
		x &= y
	case shiftLeft:
		x <<= uint64(y)
	case shiftRight:
		x >>= uint64(y)
	case Add:
		x += y
	case Sub:
		x -= y
	case Mul:
		x *= y
	case Div:
		x /= y
	case Rem:
		x %= y
	default:
		return truth(Compare(op, x, y))
	}
	return integer{bits: int64(x)}
}

// Compare applies a comparison operator.
func Compare[T cmp.Ordered](op Kind, x, y T) bool {
	switch op {
	case Less:
		return x < y
	case LessEqual:
		return x <= y
	case Greater:
		return x > y
	case GreaterEqual:
		return x >= y
	case Equal:
		return x == y
	}
	return x != y
}
