package generate

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// expr is an expression without effects. An integer's value lies between low and high.
type expr struct {
	text      string
	low, high int64
	float     bool
}

func (e expr) String() string { return e.text }

func (e expr) isExact() bool { return !e.float && e.low == e.high }

func (e expr) within(low, high int64) bool { return !e.float && low <= e.low && e.high <= high }

func unknown(text string, float bool) expr {
	return expr{text: text, low: math.MinInt32, high: math.MaxInt32, float: float}
}

func literal(value int64) expr {
	text := fmt.Sprint(value)
	if value == math.MinInt32 {
		text = "(-2147483647 - 1)"
	}
	return expr{text: text, low: value, high: value}
}

func wrap(x int64) int64 { return int64(int32(x)) }

// binary returns x op y. A divisor's bounds must exclude zero.
func (g *generator) binary(x expr, op string, y expr) expr {
	if op == "*" && (x.float || y.float) && !g.has(FloatProducts) {
		op = "-"
	}
	e := unknown(fmt.Sprintf("(%v %s %v)", x, op, y), x.float || y.float)
	if e.float {
		return e
	}
	var corners []int64
	for _, a := range []int64{x.low, x.high} {
		for _, b := range []int64{y.low, y.high} {
			corners = append(corners, compute(a, op, b))
		}
	}
	low, high := slices.Min(corners), slices.Max(corners)
	if op == "%" && (!x.isExact() || !y.isExact()) {
		most := max(y.high, -y.low) - 1
		low, high = max(min(x.low, 0), -most), min(max(x.high, 0), most)
	}
	if g.strict && (low != wrap(low) || high != wrap(high)) { // a repair may change it
		return e
	}
	if wrap(high)-wrap(low) == high-low && high-low >= 0 { // the whole range wraps alike, if at all
		e.low, e.high = wrap(low), wrap(high)
	}
	return e
}

func compute(a int64, op string, b int64) int64 {
	switch op {
	case "+":
		return a + b
	case "-":
		return a - b
	case "*":
		return a * b
	case "/":
		return a / b
	}
	return a % b
}

func (g *generator) plus(x expr, amount int64) expr {
	switch amount = wrap(amount); {
	case amount == 0:
		return x
	case amount < 0 && amount != math.MinInt32:
		return g.binary(x, "-", literal(-amount))
	}
	return g.binary(x, "+", literal(amount))
}

// number returns a value, often one at the edge of an immediate or of int.
func (g *generator) number() int64 {
	if g.strict && g.chance(g.smallShare) {
		return g.between(-9, 20)
	}
	switch g.random.IntN(10) {
	case 0:
		return wrap(oneOf[int64](g, 1, -1)<<g.between(1, 31) + g.between(-1, 1))
	case 1:
		return oneOf[int64](g, math.MaxInt32, math.MinInt32, 2047, 2048, -2048, -2049, 65535, 65536, 998244353, 1000000007)
	case 2:
		return wrap(g.random.Int64())
	case 3, 4:
		return g.between(-100, 300)
	}
	return g.between(-2, 9)
}

func (g *generator) constant(float bool) expr {
	if float && g.strict {
		return oneOf(g, g.floats...)
	}
	if float {
		return unknown(oneOf(g, "0.0", "-0.0", "1.0", "-1.0", "2.0", "0.5", "0.1", "3.0", "-2.5", "0.25", "1.5", "7.3", "1e-3", "16777216.0", "1e30"), true)
	}
	if g.isCourse() && g.chance(25) {
		return oneOf(g, g.charLiteral(), g.charLiteral(), literal(oneOf[int64](g, 127, 128, 255, 256)))
	}
	return literal(g.number())
}

// known returns an expression of the given value, which the compiler may not be able to tell.
func (g *generator) known(value int64) expr {
	if g.chance(g.literalShare) {
		return literal(value)
	}
	for _, distance := range []int64{0, 2, 50, math.MaxUint32} {
		near := func(e expr) bool { return e.isExact() && max(e.low-value, value-e.low) <= distance }
		if e, ok := recent(g, g.bounded, near); ok && g.plus(e, value-e.low).isExact() {
			return g.plus(e, value-e.low)
		}
	}
	return literal(value)
}

// divisor returns an expression that is neither 0 nor -1.
func (g *generator) divisor() expr {
	safe := func(e expr) bool { return e.low > 0 || e.high < -1 }
	for {
		var e expr
		switch g.random.IntN(10) {
		case 0, 1:
			e = literal(1 << oneOf(g, 1, 1, 2, 3, 4, 8, g.between(1, 30)))
		case 2, 3:
			e = literal(oneOf[int64](g, 3, 5, 6, 7, 10, 100, 1000, 10007, 998244353, 1000000007))
		case 4, 5:
			e = literal(g.number())
		case 6:
			e = g.plus(g.binary(g.leaf(false), "%", literal(7)), oneOf[int64](g, 7, 8, -9))
		default:
			e = g.plus(oneOf(g, g.bounded...), oneOf[int64](g, 0, 0, 0, 1))
		}
		if safe(e) {
			return e
		}
	}
}

func (g *generator) leaf(float bool) expr {
	switch g.random.IntN(10) {
	case 0, 1:
		return g.constant(float)
	case 2, 3:
		return g.anyElement(float)
	case 4:
		if !float {
			return g.counter()
		}
	}
	if v, ok := recent(g, g.variables, func(v variable) bool { return v.float == float }); ok {
		return v.expr
	}
	return g.constant(float)
}

// counter returns a bounded value, most often a loop's counter.
func (g *generator) counter() expr {
	if e, ok := recent(g, g.bounded, func(e expr) bool { return !e.isExact() }); ok && g.chance(95) {
		return e
	}
	return oneOf(g, g.bounded...)
}

func (g *generator) value(float bool, depth int) expr {
	if depth <= 0 || g.chance(10) {
		return g.leaf(float)
	}
	if e, ok := recent(g, g.seen, func(e expr) bool { return e.float == float }); ok && g.chance(12) {
		return e
	}
	if f, ok := recent(g, g.functions, func(f *function) bool { return f.pure && f.float == float }); ok && g.chance(12) {
		if call, ok := g.call(f); ok {
			return unknown(call, float)
		}
	}
	cost := g.current.cost
	e := g.operation(float, depth)
	if len(e.text) < 80 && g.current.cost == cost {
		g.seen = append(g.seen, e)
	}
	return e
}

func (g *generator) integer(depth int) expr { return g.value(false, depth) }

func (g *generator) operation(float bool, depth int) expr {
	x := g.value(float, depth-1)
	if float {
		if g.chance(8) {
			return unknown("(- "+x.text+")", true)
		}
		y := g.value(g.chance(80), depth-1)
		if strings.Contains(x.text, "0.0") && !y.float { // gcc wrongly folds 0.0 - i to a negation
			return g.binary(x, "+", y)
		}
		return g.binary(x, oneOf(g, "+", "+", "-", "*", "*", "/"), y)
	}
	switch g.random.IntN(20) {
	case 0, 1:
		return g.binary(x, "/", g.divisor())
	case 2, 3, 4:
		return g.binary(x, "%", g.divisor())
	case 5, 6:
		return g.binary(x, oneOf(g, "*", "*", "+", "-"), literal(g.number()))
	case 7:
		return unknown("(- "+x.text+")", false)
	case 8:
		if g.strict {
			return g.signs(x)
		}
		return expr{text: "(" + g.condition(depth-1) + ")", high: 1}
	case 9:
		return g.identity(x)
	}
	return g.binary(x, oneOf(g, "+", "+", "+", "-", "-", "*"), g.integer(depth-1))
}

// identity returns an expression that invites a rewrite, which wrapping or a sign may forbid.
func (g *generator) identity(x expr) expr {
	d, y := g.divisor(), g.leaf(false)
	if len(x.text) > 40 || strings.Contains(x.text, "f") { // x may be computed twice, and a call is costly
		x = g.leaf(false)
	}
	switch g.random.IntN(9) {
	case 0:
		return g.binary(g.binary(x, "*", d), oneOf(g, "/", "%"), d)
	case 1:
		return g.binary(x, "-", g.binary(g.binary(x, "/", d), "*", d))
	case 2:
		return g.binary(g.binary(x, oneOf(g, "/", "%"), d), oneOf(g, "/", "%"), g.divisor())
	case 3:
		return g.binary(g.binary(g.binary(x, "%", d), "+", d), "%", d)
	case 4:
		return g.binary(g.binary(x, "+", y), "-", oneOf(g, x, y))
	case 5:
		return g.binary(g.binary(x, "*", d), oneOf(g, "+", "-"), g.binary(oneOf(g, x, y), "*", oneOf(g, d, g.divisor())))
	case 6:
		return g.binary(g.binary(g.binary(x, "*", d), "+", g.counter()), oneOf(g, "/", "%"), d)
	case 7:
		return g.binary(g.binary(g.binary(x, "%", d), oneOf(g, "+", "*"), g.binary(y, "%", d)), "%", d)
	}
	return g.binary(g.binary(x, "+", y), "/", literal(2))
}

func (g *generator) relation() string { return oneOf(g, "<", "<", "<=", ">", ">", ">=", "==", "!=") }

// grouped puts a condition in parentheses, unless the program is strict: SysY2022 has them only round arithmetic.
func (g *generator) grouped(condition string) string {
	if g.strict {
		return condition
	}
	return "(" + condition + ")"
}

// condition returns an expression that is 0 or 1.
func (g *generator) condition(depth int) string {
	if len(g.conditions) > 0 && g.chance(20) {
		return oneOf(g, g.conditions...)
	}
	if depth > 0 && g.has(Logic) && g.chance(30) {
		return fmt.Sprintf("%s %s %s", g.grouped(g.condition(depth-1)), oneOf(g, "&&", "||"), g.grouped(g.condition(depth-1)))
	}
	cost := g.current.cost
	var text string
	switch g.random.IntN(10) {
	case 0:
		text = "!" + g.value(g.wantsFloat(), depth-1).text
	case 1:
		text = fmt.Sprint(g.binary(g.leaf(false), "%", literal(oneOf[int64](g, 2, 2, 3, 4, 8))), oneOf(g, " == ", " != "), g.between(-1, 1))
	case 2, 3, 4: // near the edge of what is known
		e := g.counter()
		e = oneOf(g, e, e, g.plus(e, g.number()), g.binary(e, oneOf(g, "*", "/", "%"), g.divisor()), g.binary(e, "-", g.counter()))
		edge := wrap(oneOf(g, e.low, e.high, (e.low+e.high)/2) + g.between(-1, 1))
		text = fmt.Sprintf("%v %s %v", e, g.relation(), g.known(edge))
	case 5:
		x, y := g.leaf(false), g.leaf(false)
		text = fmt.Sprintf("%v %s %v", g.plus(x, oneOf(g, 0, 1, -1, g.number())), g.relation(), g.plus(oneOf(g, x, y, y), g.between(-1, 1)))
	default:
		float := g.wantsFloat()
		text = fmt.Sprintf("%v %s %v", g.value(float, depth), g.relation(), g.leaf(float))
	}
	if len(text) < 80 && g.current.cost == cost {
		g.conditions = append(g.conditions, text)
	}
	return text
}

// anyElement returns an element of an array of the type, or a constant if there is none.
func (g *generator) anyElement(float bool) expr {
	if a, ok := recent(g, g.arrays, func(a array) bool { return a.float == float }); ok {
		return g.element(a)
	}
	return g.constant(float)
}

func (g *generator) element(a array) expr {
	indices := make([]expr, len(a.dims))
	for i, dim := range a.dims {
		indices[i] = g.inRange(0, dim-1)
	}
	return unknown(a.name+subscripts(indices), a.float)
}

// inRange returns an expression between low and high, most often affine in the counters.
func (g *generator) inRange(low, high int64) expr {
	for range 4 {
		e := g.counter()
		if e.isExact() && g.chance(70) {
			return literal(oneOf(g, low, min(low+1, high), g.between(low, high)))
		}
		kind := g.random.IntN(30)
		if g.strict && (kind == 5 || kind == 6) {
			continue
		}
		switch kind {
		case 0:
			return g.known(g.between(low, high))
		case 1:
			return g.reduced(g.operandWithoutElements(), low, high)
		case 2:
			e = g.binary(g.known(e.high), "-", e)
		case 3:
			e = g.binary(e, oneOf(g, "*", "/"), g.known(g.between(2, 3)))
		case 4:
			e = g.binary(e, oneOf(g, "+", "-"), g.counter())
		case 5: // out of int's range, and back
			far := g.known(oneOf[int64](g, math.MaxInt32, math.MinInt32, math.MaxInt32-2))
			e.text = g.binary(g.binary(e, "+", far), "-", g.known(far.low)).text
		case 6:
			e.text = g.binary(g.binary(g.binary(g.counter(), "*", g.known(65536)), "*", literal(65536)), "+", e).text
		case 7, 8, 9, 10, 11, 12, 13, 14, 15, 16:
			if high-low >= 2*g.side {
				e = g.binary(g.binary(g.counter(), "*", g.known(g.side)), "+", e)
			}
		}
		if e.high-e.low > high-low || g.strict && !e.within(-2e9, 2e9) {
			continue
		}
		if e.within(low, high) && g.chance(70) {
			return e
		}
		least, most := low-e.low, high-e.high
		return g.plus(e, oneOf(g, least, min(least+1, most), min(max(g.between(-2, 2), least), most), g.between(least, most)))
	}
	return g.reduced(g.counter(), low, high)
}

func (g *generator) operandWithoutElements() expr {
	v, _ := recent(g, g.variables, func(v variable) bool { return !v.float })
	return v.expr
}

// reduced brings any integer between low and high.
func (g *generator) reduced(e expr, low, high int64) expr {
	span := g.known(high - low + 1)
	if e = g.binary(e, "%", span); e.low < 0 {
		e = g.binary(g.binary(e, "+", span), "%", span)
	}
	return g.plus(e, low)
}
