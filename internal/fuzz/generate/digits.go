package generate

import "fmt"

// digitLoop reads numbers bit by bit, as programs without bit operators or wide products must.
func (g *generator) digitLoop() bool {
	if !g.affords(33) {
		return false
	}
	operand := func() expr { return oneOf(g, g.integer(1), g.known(g.number()), g.known(g.between(0, 1<<31-1))) }
	x, y := g.declare(operand()), g.declare(operand())
	result, power := g.declare(oneOf(g, literal(0), literal(0), operand())), g.declare(oneOf(g, literal(1), operand()))
	count := g.declare(literal(oneOf[int64](g, 32, 32, 31, 30, 16, 8, 33)))
	conditions := []string{"%[3]v", "%[3]v > 0", "%[1]v", "%[1]v > 0", "%[1]v > 1", "%[1]v && %[1]v %% 2 == 0", "%[1]v %% 2"}
	tests := []string{"%[1]v %% 2", "%[1]v %% 2 == 1", "%[1]v %% 2 == 0", "%[1]v == %[1]v"}
	halve := "%[1]v = %[1]v / 2;"
	if g.chance(55) {
		conditions = append(conditions[:4], "%[1]v > 0 || %[2]v > 0", "%[1]v || %[2]v", "%[1]v && %[2]v", "%[2]v > 0", "%[1]v %% 2 != %[2]v %% 2")
		tests = []string{"%[1]v %% 2 != %[2]v %% 2", "%[1]v %% 2 == %[2]v %% 2", "%[1]v %% 2 == 1 && %[2]v %% 2 == 1",
			"%[1]v %% 2 || %[2]v %% 2", "%[1]v %% 2 && !(%[2]v %% 2)", "(%[1]v + %[2]v) %% 2"}
		halve += " %[2]v = %[2]v / 2;"
	}
	reduce := func(e expr) expr { return e }
	if g.chance(25) {
		modulus := g.fix(oneOf(g, g.divisor(), g.known(oneOf[int64](g, 1000000007, 1<<30, 1<<30+1, 1<<31-1, 65537))))
		reduce = func(e expr) expr { return g.binary(e, "%", modulus) }
	}
	g.repeated(fmt.Sprintf(oneOf(g, conditions...), x, y, count), 33, fmt.Sprintf("%[1]v = %[1]v - 1;", count), func() {
		sum := reduce(g.binary(result, oneOf(g, "+", "+", "+", "-"), oneOf(g, power, power, power, literal(g.between(1, 3)))))
		g.line("if (%s) %v = %v;", fmt.Sprintf(oneOf(g, tests...), x, y), result, sum)
		g.line(halve+" %[3]v = %[4]v;", x, y, power, reduce(g.binary(power, "*", literal(2))))
	})
	for _, v := range []expr{result, oneOf(g, x, y, power, count)} {
		g.sink(v)
	}
	return true
}
