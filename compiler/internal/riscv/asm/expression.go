package asm

import (
	"cmp"
	"encoding/binary"
	"math/big"
	"strconv"
	"strings"
)

// maxNesting bounds parentheses and unary operators, and so the depth of the Go stack.
const maxNesting = 256

// A value is symbol+number-minus; the symbols may be empty.
type value struct {
	symbol, minus string
	number        int64
}

func (v value) isConstant() bool { return v.symbol == "" && v.minus == "" }

func (v value) negated() value { return value{v.minus, v.symbol, -v.number} }

// truth returns the value of a comparison, which in GNU as is -1 or 0.
func truth(holds bool) int64 {
	if holds {
		return -1
	}
	return 0
}

// operators has the precedence of GNU as, not of C. A longer operator comes before its prefix.
var operators = [...]struct {
	text       string
	precedence int
	apply      func(a, b int64) int64
}{
	{"+", 4, nil}, {"-", 4, nil},
	{"*", 6, func(a, b int64) int64 { return a * b }},
	{"/", 6, func(a, b int64) int64 { return a / b }},
	{"%", 6, func(a, b int64) int64 { return a % b }},
	{"<<", 6, func(a, b int64) int64 { return a << uint64(b) }},
	{">>", 6, func(a, b int64) int64 { return int64(uint64(a) >> uint64(b)) }},
	{"||", 1, func(a, b int64) int64 { return -truth(a != 0 || b != 0) }},
	{"&&", 2, func(a, b int64) int64 { return -truth(a != 0 && b != 0) }},
	{"==", 3, func(a, b int64) int64 { return truth(a == b) }},
	{"!=", 3, func(a, b int64) int64 { return truth(a != b) }},
	{"<>", 3, func(a, b int64) int64 { return truth(a != b) }},
	{"<=", 3, func(a, b int64) int64 { return truth(a <= b) }},
	{">=", 3, func(a, b int64) int64 { return truth(a >= b) }},
	{"<", 3, func(a, b int64) int64 { return truth(a < b) }},
	{">", 3, func(a, b int64) int64 { return truth(a > b) }},
	{"|", 5, func(a, b int64) int64 { return a | b }},
	{"&", 5, func(a, b int64) int64 { return a & b }},
	{"^", 5, func(a, b int64) int64 { return a ^ b }},
	{"!", 5, func(a, b int64) int64 { return a | ^b }},
}

func (p *parser) expression() value { return p.binary(1, 0) }

// constant reads an expression that must have a value now, from low to high.
func (p *parser) constant(low, high int64) int64 {
	start := p.mark()
	return p.inRange(p.expression(), start, low, high)
}

func (p *parser) inRange(v value, start int, low, high int64) int64 {
	if !v.isConstant() {
		p.failAt(start, "expected a constant, found '%s'", strings.TrimSpace(p.text[start:p.position]))
	} else if v.number < low || v.number > high {
		p.failAt(start, "expected a value from %d to %d, found %d", low, high, v.number)
	}
	if p.failure != "" {
		return max(low, 0)
	}
	return v.number
}

func (p *parser) anyConstant() int64 { return p.constant(-1<<63, 1<<63-1) }

func (p *parser) binary(precedence, depth int) value {
	left := p.unary(depth)
	for next := p.peek(); next != 0 && next != ',' && next != '(' && next != ')'; next = p.peek() {
		start, i := p.position, 0
		for i < len(operators) && !strings.HasPrefix(p.text[start:], operators[i].text) {
			i++
		}
		if i == len(operators) || operators[i].precedence < precedence {
			break
		}
		operator := operators[i]
		p.position += len(operator.text)
		switch right := p.binary(operator.precedence+1, depth); {
		case operator.text == "+":
			left = p.sum(left, right, start)
		case operator.text == "-":
			left = p.sum(left, right.negated(), start)
		case !left.isConstant() || !right.isConstant():
			p.failAt(start, "'%s' needs operands that are constant here", operator.text)
		case right.number == 0 && (operator.text == "/" || operator.text == "%"):
			p.failAt(start, "division by zero")
		default:
			left.number = operator.apply(left.number, right.number)
		}
	}
	return left
}

// sum adds two values, and folds a difference of labels that only fixed bytes lie between.
func (p *parser) sum(a, b value, position int) value {
	if a.symbol != "" && b.symbol != "" || a.minus != "" && b.minus != "" {
		p.failAt(position, "an expression can add one symbol and subtract one")
	}
	v := value{a.symbol + b.symbol, a.minus + b.minus, a.number + b.number}
	if v.symbol != "" && v.minus != "" && !p.keepDifferences {
		to, from := p.locate(v.symbol), p.locate(v.minus)
		if to.run == from.run && to.run != 0 || v.symbol == v.minus {
			return value{number: v.number + to.offset - from.offset}
		}
	}
	return v
}

func (p *parser) unary(depth int) value {
	start := p.mark()
	if depth > maxNesting {
		p.failAt(start, "this expression is nested more than %d deep", maxNesting)
	}
	switch next := p.peek(); {
	case p.accept('('):
		inner := p.binary(1, depth+1)
		p.expect(')')
		return inner
	case p.accept('+'):
		return p.unary(depth + 1)
	case p.accept('-'):
		return p.unary(depth + 1).negated()
	case p.accept('~'):
		return value{number: ^p.inRange(p.unary(depth+1), start, -1<<63, 1<<63-1)}
	case p.accept('!'):
		return value{number: -truth(p.inRange(p.unary(depth+1), start, -1<<63, 1<<63-1) == 0)}
	case next == '\'' && start+1 < len(p.text):
		p.position++
		character := p.character()
		p.accept('\'')
		return value{number: int64(character)}
	case isDigit(next):
		return p.number()
	}
	name := ""
	if p.peek() == '"' {
		name = p.name()
	} else if name = p.word(); name == "" {
		p.expected("an expression")
	}
	if number, ok := p.constantNamed(name); ok {
		return value{number: number}
	}
	return value{symbol: name}
}

// number reads an integer, or a reference such as 1b or 2f to a numeric label.
func (p *parser) number() value {
	start := p.mark()
	word := p.word()
	digits, direction := word[:len(word)-1], word[len(word)-1]
	if (direction == 'b' || direction == 'f') && strings.Trim(digits, "0123456789") == "" {
		instance := p.numericLabels[strings.TrimLeft(digits, "0")]
		if direction == 'f' {
			instance++
		} else if instance == 0 {
			p.failAt(start, "no label '%s' comes before this", digits)
		}
		return value{symbol: numericLabel(digits, instance)}
	}
	high, low, ok := wideInteger(word)
	if !ok || high != 0 && !p.inData {
		p.failAt(start, "'%s' is not a 64-bit integer", word)
	}
	return value{number: int64(low)}
}

// wideInteger reads a literal of up to 128 bits.
func wideInteger(word string) (high, low uint64, ok bool) {
	word = strings.TrimRight(word, "uUlL")
	if strings.ContainsAny(word, "_oO") || len(word) > len("0b")+128 {
		return 0, 0, false
	}
	if low, err := strconv.ParseUint(word, 0, 64); err == nil {
		return 0, low, true
	}
	number, ok := new(big.Int).SetString(word, 0)
	if !ok || number.BitLen() > 128 {
		return 0, 0, false
	}
	bytes := number.FillBytes(make([]byte, 16))
	return binary.BigEndian.Uint64(bytes), binary.BigEndian.Uint64(bytes[8:]), true
}

const numericPrefix = ".Lnumeric."

func numericLabel(digits string, instance int) string {
	return numericPrefix + cmp.Or(strings.TrimLeft(digits, "0"), "0") + "." + strconv.Itoa(instance)
}

// writtenLabel returns an undefined label as the source spells it.
func writtenLabel(name string) string {
	if rest, ok := strings.CutPrefix(name, numericPrefix); ok {
		digits, _, _ := strings.Cut(rest, ".")
		return digits + "f"
	}
	return name
}
