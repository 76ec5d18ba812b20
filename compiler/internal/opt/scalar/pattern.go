package scalar

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// row is one rewrite: an instruction that matches from becomes to, if when allows.
//
// Both sides are terms such as add(x, c), over the names of operations and:
//
//	x y z      any values; the same name twice is the same value
//	c d        any constants
//	k l        constants that when computes
//	-1 to 2    those constants
//	min max    the type's signed limits
//	eq slt ... that comparison
//	cmp eqne   any comparison; eq or ne. In to, cmp is the one matched and notcmp its opposite
//	op!(...)   an instruction that has no other use
//
// Commutative operations and comparisons match in both orders.
type row struct {
	from, to string
	when     func(*match) bool
}

type termKind uint8

const (
	termOperation termKind = iota
	termValue              // slot indexes match.values
	termConstant           // likewise
	termComputed           // k, or l for slot 1
	termLiteral
	termMin
	termMax
)

// The predicates of a comparison term, beyond those of package ir.
const (
	anyPred ir.Pred = 100 + iota
	equalityPred
	oppositePred
)

type term struct {
	kind    termKind
	op      ir.Op
	pred    ir.Pred
	onlyUse bool
	slot    uint8
	swapBit uint8 // the bit of match.swaps that exchanges the operands, or 0
	literal int8
	args    []term
}

type compiledRow struct {
	from   term
	orders uint8 // the ways to order the operands of from
	when   func(*match) bool
	to     result
}

// result is the right side of a row. Few rows match in one run, so it is parsed when first needed.
type result struct {
	text   string
	parsed atomic.Pointer[term]
}

func (r *result) term() *term {
	if r.parsed.Load() == nil {
		r.parsed.Store(new(new(termParser).parseSide(r.text)))
	}
	return r.parsed.Load()
}

// rowIndex lists the rows by the operation that they start with. Each list is compiled when first needed.
type rowIndex [ir.NumOps]func() *rowList

type rowList struct {
	rows  []compiledRow
	needs []traits // by row: what every match has. Most rows fail on these alone.
}

var compiledRows = sync.OnceValue(func() *rowIndex {
	var byOp [ir.NumOps][]*row
	rows := allRows()
	for i := range rows {
		name, _, _ := strings.Cut(rows[i].from, "(")
		op := operationTerm(name).op
		byOp[op] = append(byOp[op], &rows[i])
	}
	var index rowIndex
	for op, list := range byOp {
		index[op] = sync.OnceValue(func() *rowList {
			compiled := &rowList{make([]compiledRow, len(list)), make([]traits, len(list))}
			parser := termParser{spare: make([]term, 3*len(list))}
			for i, r := range list {
				compiled.rows[i].compile(r, &parser)
				compiled.needs[i] = compiled.rows[i].from.traits()
			}
			return compiled
		})
	}
	return &index
})

func allRows() []row {
	return slices.Concat(sumRows(), productRows(), bitRows(), castRows(), comparisonRows(), digitRows(), selectRows(), floatRows())
}

// operationTerm returns the term that a name before a parenthesis stands for, without operands.
func operationTerm(name string) term {
	switch name {
	case "cmp":
		return term{op: ir.OpICmp, pred: anyPred}
	case "eqne":
		return term{op: ir.OpICmp, pred: equalityPred}
	case "notcmp":
		return term{op: ir.OpICmp, pred: oppositePred}
	}
	for op := ir.OpAdd; op <= ir.OpSelect; op++ {
		if op.String() == name {
			return term{op: op}
		}
	}
	for pred := ir.EQ; pred <= ir.ULE; pred++ {
		if pred.String() == name {
			return term{op: ir.OpICmp, pred: pred}
		}
	}
	panic("rewrite row: unknown operation " + name)
}

func (c *compiledRow) compile(r *row, parser *termParser) {
	c.from, c.when, c.to.text = parser.parseSide(r.from), r.when, r.to
	c.orders = parser.nextSwapBit
}

func (t *term) isConstant() bool { return t.kind >= termConstant }

// termParser reads the text of a row. A mistake there is a bug, so it panics.
type termParser struct {
	text        string
	spare       []term // room for operands
	nextSwapBit uint8
}

func (p *termParser) accept(prefix string) (found bool) {
	p.text, found = strings.CutPrefix(p.text, prefix)
	return found
}

// parseSide parses one side of a row.
func (p *termParser) parseSide(text string) term {
	p.text, p.nextSwapBit = text, 1
	return p.parse()
}

func (p *termParser) parse() term {
	end := 0
	for end < len(p.text) && !endsName(p.text[end]) {
		end++
	}
	name := p.text[:end]
	p.text = p.text[end:]
	onlyUse := p.accept("!")
	if !p.accept("(") {
		return leafTerm(name)
	}
	t := operationTerm(name)
	if len(p.spare) < 2 {
		p.spare = make([]term, 8)
	}
	t.onlyUse, t.args, p.spare = onlyUse, p.spare[:0:2], p.spare[2:]
	for more := true; more; more = p.accept(", ") {
		t.args = append(t.args, p.parse())
	}
	if !p.accept(")") {
		panic("rewrite row: no closing parenthesis before " + p.text)
	}
	if (t.op.IsCommutative() || t.op == ir.OpICmp) && !t.args[1].isConstant() {
		t.swapBit = p.nextSwapBit
		p.nextSwapBit <<= 1
	}
	return t
}

func endsName(c byte) bool { return c == '!' || c == '(' || c == ',' || c == ')' }

func leafTerm(name string) term {
	switch name {
	case "x", "y", "z":
		return term{kind: termValue, slot: name[0] - 'x'}
	case "c", "d":
		return term{kind: termConstant, slot: name[0] - 'c' + firstConstantSlot}
	case "k", "l":
		return term{kind: termComputed, slot: name[0] - 'k'}
	case "min":
		return term{kind: termMin}
	case "max":
		return term{kind: termMax}
	}
	literal, err := strconv.ParseInt(name, 10, 8)
	if err != nil {
		panic("rewrite row: unknown name " + name)
	}
	return term{kind: termLiteral, literal: int8(literal)}
}

// bits returns the constant of type typ that a literal, min or max stands for.
func (t *term) bits(typ ir.Type) int64 {
	switch {
	case t.kind == termMin:
		return typ.Wrap(typ.Min())
	case t.kind == termMax:
		return typ.Max()
	case typ.IsFloat():
		return ir.FloatBits(typ, float64(t.literal))
	}
	return typ.Wrap(int64(t.literal))
}
