package scalar

import (
	"slices"
	"strconv"
	"strings"
	"sync"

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
	orders uint8  // the ways to order the operands of from
	needs  traits // that every match has; most rows fail on these alone
	when   func(*match) bool
	to     *result
}

// result is the right side of a row. Few rows match in one run, so it is parsed when first needed.
type result struct {
	once   sync.Once
	parser termParser
	parsed term
}

func (r *result) term() *term {
	r.once.Do(func() { r.parsed = r.parser.parse() })
	return &r.parsed
}

// rowIndex lists the rows by the operation that they start with. Each list is compiled when first needed.
type rowIndex [ir.NumOps]func() []compiledRow

var compiledRows = sync.OnceValue(func() *rowIndex {
	var byOp [ir.NumOps][]*row
	names, rows := operationTerms(), allRows()
	for i := range rows {
		name, _, _ := strings.Cut(rows[i].from, "(")
		op := names[name].op
		byOp[op] = append(byOp[op], &rows[i])
	}
	var index rowIndex
	for op, list := range byOp {
		index[op] = sync.OnceValue(func() []compiledRow {
			compiled := make([]compiledRow, len(list))
			for i, r := range list {
				compiled[i] = r.compile(names)
			}
			return compiled
		})
	}
	return &index
})

func allRows() []row {
	return slices.Concat(sumRows(), productRows(), bitRows(), castRows(), comparisonRows(), digitRows(), selectRows(), floatRows())
}

func operationTerms() map[string]term {
	names := make(map[string]term, ir.NumOps)
	for op := ir.OpAdd; op <= ir.OpSelect; op++ {
		names[op.String()] = term{op: op}
	}
	for pred := ir.EQ; pred <= ir.ULE; pred++ {
		names[pred.String()] = term{op: ir.OpICmp, pred: pred}
	}
	names["cmp"] = term{op: ir.OpICmp, pred: anyPred}
	names["eqne"] = term{op: ir.OpICmp, pred: equalityPred}
	names["notcmp"] = term{op: ir.OpICmp, pred: oppositePred}
	return names
}

func (r row) compile(names map[string]term) compiledRow {
	from := termParser{r.from, names, 1}
	compiled := compiledRow{from: from.parse(), when: r.when, to: &result{parser: termParser{r.to, names, 1}}}
	compiled.orders, compiled.needs = from.nextSwapBit, compiled.from.traits()
	return compiled
}

func (t *term) isConstant() bool { return t.kind >= termConstant }

// termParser reads the text of a row. A mistake there is a bug, so it panics.
type termParser struct {
	text        string
	names       map[string]term
	nextSwapBit uint8
}

func (p *termParser) accept(prefix string) (found bool) {
	p.text, found = strings.CutPrefix(p.text, prefix)
	return found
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
	t, ok := p.names[name]
	if !ok {
		panic("rewrite row: unknown operation " + name)
	}
	t.onlyUse, t.args = onlyUse, make([]term, 0, 2)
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
