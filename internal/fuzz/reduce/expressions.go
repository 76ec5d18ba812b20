package reduce

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// number returns an expression of literals that has a value. It is 1 in the place of one that has no literal.
func number(basic sema.Basic, bits uint32) *node {
	text := strconv.Itoa(int(int32(bits)))
	switch x := float64(math.Float32frombits(bits)); {
	case basic == sema.Float && !math.IsNaN(x) && !math.IsInf(x, 0):
		if text = strconv.FormatFloat(x, 'g', -1, 32); !strings.ContainsAny(text, ".e") {
			text += ".0"
		}
	case basic != sema.Int:
		text = "1"
	case int32(bits) == math.MinInt32: // A literal for it is a fault of its own to many compilers.
		return newNode(chain, "", newNode(step, "-", number(basic, bits+1)), newNode(step, "-", number(basic, 1)))
	}
	if magnitude, ok := strings.CutPrefix(text, "-"); ok {
		return newNode(unary, "-", newNode(literal, magnitude))
	}
	return newNode(literal, text)
}

// A moment picks one of the values that an expression took.
type moment func(*values) uint32

func atFirst(v *values) uint32 { return v.first }
func atLast(v *values) uint32  { return v.last }

func (n *node) value(at moment) *node {
	if n.seen == nil {
		return number(sema.Int, 1)
	}
	return number(n.seen.basic.Promoted(), at(n.seen))
}

// operands visits the expressions whose place a number may take, and those within them if visit returns true.
func (n *node) operands(visit func(*node) bool) {
	isFixed := map[*node]bool{}
	n.walk(func(x *node) bool {
		if x.kind == assignment || x.kind == evaluation && x.kids[0].kind == call {
			isFixed[x.kids[0]] = true
		}
		return isFixed[x] || !x.isOperand() || visit(x)
	})
}

// steadyValues replaces each whole expression that had but one value by that value.
func steadyValues(s *specimen) (changes []change) {
	s.tree.operands(func(n *node) bool {
		if n.seen != nil && !n.seen.varies && !n.isLiteral() {
			changes = append(changes, replacing(n, n.value(atFirst)))
		}
		return n.isTensor
	})
	return changes
}

// expressions replaces each by a value that it took or by a part of it, the outer ones first, and makes literals plain.
func expressions(s *specimen) (changes []change) {
	s.tree.operands(func(n *node) bool {
		if n.isLiteral() {
			for _, text := range plainerNumbers(n.String()) {
				changes = append(changes, replacing(n, newNode(literal, text)))
			}
			return false
		}
		changes = append(changes, replacing(n, n.value(atFirst)))
		if n.seen != nil && n.seen.last != n.seen.first {
			changes = append(changes, replacing(n, n.value(atLast)))
		}
		for _, kid := range slices.Backward(n.kids) {
			if kid.kind == step {
				kid = kid.kids[0]
			}
			if kid.isOperand() && !kid.isLiteral() {
				changes = append(changes, replacing(n, kid))
			}
		}
		if n.kind == chain && len(n.kids) > 2 {
			changes = append(changes, removals(n.kids)...)
		}
		return true
	})
	return changes
}

// plainerNumbers returns the texts to try in the place of a number's.
func plainerNumbers(text string) []string {
	switch x, err := strconv.Atoi(text); {
	case text == "0" || text == "1":
		return nil
	case len(text) == 1:
		return []string{"1", "0"}
	case err == nil && x >= 1000 && text[0] != '0':
		return []string{"1", "0", "2", text[:len(text)/2], text[:len(text)-1]}
	case strings.HasPrefix(text, "-"):
		return []string{"1", "0", "-1"}
	}
	return []string{"1", "0", "2"}
}

// initializers removes the items of lists in braces.
func initializers(s *specimen) (changes []change) {
	for n := range s.tree.all() {
		if n.kind == braces {
			for _, item := range slices.Backward(n.kids) {
				changes = append(changes, replacing(item))
			}
		}
	}
	return changes
}

// stringParts removes each run of text from a string, and each conversion from a format, with its argument.
func stringParts(s *specimen) (changes []change) {
	parts := regexp.MustCompile(`%[^a-zA-Z%"]*[a-zA-Z%]|\\.|[^%"\\]+`)
	for n := range s.tree.all() {
		for i, text := range n.kids {
			if !text.isString() {
				continue
			}
			arguments := n.kids[i+1:]
			for _, at := range parts.FindAllStringIndex(text.text, -1) {
				var lost []*node
				if part := text.text[at[0]:at[1]]; n.kind == call && part[0] == '%' && part != "%%" && len(arguments) > 0 {
					lost, arguments = arguments[:1], arguments[1:]
				}
				changes = append(changes, func(e *edit) {
					e.replace(text, newNode(literal, text.text[:at[0]]+text.text[at[1]:]))
					e.remove(lost...)
				})
			}
		}
	}
	return changes
}
