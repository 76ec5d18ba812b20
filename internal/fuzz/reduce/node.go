package reduce

import (
	"iter"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// A kind of node. The comments give its text, then its kids.
type kind uint8

const (
	list        kind = iota // the items of a unit, parameters, the lengths of an array, or a clause
	function                // its name: the parameters, the block
	prototype               // its name: the parameters, which have the symbols of the function's
	declaration             // variables; of a parameter, one
	variable                // its name: the lengths, and any initializer
	braces                  // initializers
	block                   // statements; with the text ";", the empty statement
	assignment              // the target, the value
	evaluation              // an expression
	choice                  // arms
	arm                     // the condition, which the last may lack, and the body
	loop                    // the condition, the body
	forLoop                 // the three clauses, the body
	jump                    // break, continue or return: any value
	literal                 // as it is spelt; with no text, the length that a parameter lacks
	reference               // its name: subscripts
	call                    // its name: arguments
	unary                   // the operator: the operand
	chain                   // steps
	step                    // the operator, which the first step ignores: the operand
)

// node is the syntax tree in one shape, so that a change can put anything anywhere.
type node struct {
	kind   kind
	prefix string // the specifiers of a function or a declaration
	text   string
	kids   []*node
	symbol *sema.Symbol // what it declares or names

	echoes   []*node // of a function or a parameter: the same in each prototype
	isTensor bool    // of an expression

	seen  *values // of an expression that was evaluated
	reads []span  // of the input, by a call
}

type values struct {
	basic       sema.Basic
	first, last uint32
	varies      bool
}

// span is a part of a text.
type span struct{ start, end int }

func newNode(k kind, text string, kids ...*node) *node { return &node{kind: k, text: text, kids: kids} }

// with returns a copy that has other kids.
func (n *node) with(kids ...*node) *node {
	copied := *n
	copied.kids = kids
	return &copied
}

func (n *node) last() *node { return n.kids[len(n.kids)-1] }

func (n *node) isLoop() bool { return n.kind == loop || n.kind == forLoop }

// hasBody reports whether the last kid is a statement that the node controls.
func (n *node) hasBody() bool { return n.kind == arm || n.isLoop() }

// walk visits a node and, if visit returns true, those beneath it, the later ones first.
// What comes later in a program can go without harm to what comes before.
func (n *node) walk(visit func(*node) bool) {
	if n != nil && visit(n) {
		for _, kid := range slices.Backward(n.kids) {
			kid.walk(visit)
		}
	}
}

// all returns every node, in the order of walk.
func (n *node) all() iter.Seq[*node] {
	return func(yield func(*node) bool) {
		more := true
		n.walk(func(x *node) bool {
			more = more && yield(x)
			return more
		})
	}
}

// uses returns the references and the calls, by the symbol that they name.
func (n *node) uses() map[*sema.Symbol][]*node {
	found := map[*sema.Symbol][]*node{}
	for x := range n.all() {
		if x.kind == reference || x.kind == call {
			found[x.symbol] = append(found[x.symbol], x)
		}
	}
	return found
}

// writes returns the assignments, by the symbol of their target.
func (n *node) writes() map[*sema.Symbol][]*node {
	found := map[*sema.Symbol][]*node{}
	for x := range n.all() {
		if x.kind == assignment {
			found[x.kids[0].symbol] = append(found[x.kids[0].symbol], x)
		}
	}
	return found
}

// finalReturn returns the statement that ends a function, if it returns a value.
func (n *node) finalReturn() *node {
	if body := n.last(); len(body.kids) > 0 && body.last().kind == jump && len(body.last().kids) > 0 {
		return body.last()
	}
	return nil
}

// initializer returns that of a variable, or nil.
func (n *node) initializer() *node {
	if len(n.kids) < 2 {
		return nil
	}
	return n.kids[1]
}

// isNumber reports whether a node is an expression whose value is an int or a float.
func (n *node) isNumber() bool {
	switch n.kind {
	case literal:
		return n.text != "" && !n.isString()
	case reference:
		return len(n.kids) == len(n.symbol.Type.Dims)
	case call:
		return n.symbol.Type.Basic != sema.Void && !n.isTensor
	}
	return (n.kind == unary || n.kind == chain) && !n.isTensor
}

// isOperand reports whether a node is an expression that operators take.
func (n *node) isOperand() bool { return n.isTensor || n.isNumber() }

func (n *node) isString() bool { return n.kind == literal && strings.HasPrefix(n.text, `"`) }

// isLiteral reports whether a node is a literal, with or without a sign.
func (n *node) isLiteral() bool {
	return n.kind == literal || n.kind == unary && n.text == "-" && n.kids[0].kind == literal
}

// depth returns how deep blocks nest.
func (n *node) depth() (deepest int) {
	if n == nil {
		return 0
	}
	for _, kid := range n.kids {
		deepest = max(deepest, kid.depth())
	}
	if n.kind == block {
		deepest++
	}
	return deepest
}

// weight measures how much there is to read.
func (n *node) weight() (sum int) {
	weights := [step + 1]int{
		function: 24, prototype: 12, declaration: 4, variable: 6, braces: 1, block: 1, assignment: 8, evaluation: 4,
		arm: 8, loop: 12, forLoop: 12, jump: 8, literal: 1, reference: 4, call: 6, unary: 1, step: 1,
	}
	for x := range n.all() {
		sum += weights[x.kind]
	}
	return sum
}
