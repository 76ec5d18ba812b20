package generate

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/lang/check"
)

// repair changes the operation that a run of a draft failed at, and reports whether it could.
//
// To bound every variable beforehand would put a remainder in each assignment, and hide sums from
// optimizers. So only what does overflow is changed. Subscripts and trip counts stay right, since
// an expression that may overflow has no bounds for them to rely on.
func (g *generator) repair(text *tokens, finding *check.Finding) bool {
	at := text.at(finding.Line, finding.Column)
	switch {
	case at < 0:
		return false
	case finding.Kind == check.NaNSign: // The call goes, and its semicolon stays.
		for !(*text)[at].is("putfloat", "putfarray") {
			at--
		}
		end := text.partner(at+1) + 1
		(*text)[end].space = (*text)[at].space
		*text = slices.Delete(*text, at, end)
		return true
	case finding.Kind != check.Overflow || text.precedence(at) == none:
		return false
	}
	g.preventOverflow(text, at)
	return true
}

func (g *generator) preventOverflow(text *tokens, at int) {
	operator, end := &(*text)[at], text.operandEnd(at)
	sumModulus := oneOf[int64](g, 1000, 65536, 1000003, 998244353, 1<<30)
	if text.precedence(at) == unary {
		text.reduce(at+1, end, sumModulus)
		return
	}
	start := text.operandStart(at)
	left, right := (*text)[start:at].magnitude(), (*text)[at+1:end].magnitude()
	leftModulus, rightModulus := sumModulus, sumModulus
	switch {
	case operator.is("+", "-") && max(left, right) >= 1<<30 && !operator.flipped: // This keeps a large immediate.
		operator.text, operator.flipped = map[string]string{"+": "-", "-": "+"}[operator.text], true
		return
	case operator.is("+", "-"):
	case right > 0:
		leftModulus, rightModulus = min(math.MaxInt32/right+1, sumModulus), right+1
	case left > 0:
		leftModulus, rightModulus = left+1, min(math.MaxInt32/left+1, sumModulus)
	default:
		leftModulus, rightModulus = oneOf[int64](g, 100, 10007, 32768, 46341), oneOf[int64](g, 100, 1009, 4096, 46341)
	}
	if right == 0 || right >= rightModulus {
		text.reduce(at+1, end, rightModulus)
	}
	if left == 0 || left >= leftModulus {
		text.reduce(start, at, leftModulus)
	}
}

// magnitude returns the absolute value of an operand that is a decimal literal, or else 0.
func (all tokens) magnitude() int64 {
	if len(all) > 2 || len(all) == 2 && !all[0].is("-") {
		return 0
	}
	value, _ := strconv.ParseInt(all[len(all)-1].text, 10, 64)
	return value
}

// reduce replaces the operand from start up to end by its remainder.
func (all *tokens) reduce(start, end int, modulus int64) {
	opening, closing := split("(("), split(fmt.Sprintf(") %% %d)", modulus))
	opening[0].space, (*all)[start].space = (*all)[start].space, ""
	*all = slices.Insert(*all, end, closing[:len(closing)-1]...)
	*all = slices.Insert(*all, start, opening[:len(opening)-1]...)
}
