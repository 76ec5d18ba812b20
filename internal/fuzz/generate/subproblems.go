package generate

import "fmt"

// subproblems writes a recursion with enough different arguments for a memo table to grow, or to
// be dropped. main starts by calling it a few times, and changes what it may read in between.
func (g *generator) subproblems() {
	name, weights := g.name("solve"), g.name("weights")
	g.line("int %s[16] = {3, 1, 4, 1, 5};", weights)
	leaf := oneOf(g, "x", fmt.Sprintf("x + %s[(x %% 4 + 4) %% 4]", weights))
	next := func() string {
		x := fmt.Sprintf("(x * %d + %s)", g.between(1, 9), oneOf(g, "d", "7", "-d", weights+"[d]", "65536"))
		y := oneOf(g, "y", "y", "-y", "1 - y")
		return fmt.Sprintf("%s(d - 1, %s, %s)", name, x+oneOf(g, "", " % 50", " % 700", " % 9000"), y)
	}
	float := g.chance(25)
	g.block(fmt.Sprintf("int %s(int d, int x, %s y)", name, typeName(float)), func() {
		g.line("if (d <= 0 && y > 0) return x + 1;")
		g.line("if (d <= 0) return %s;", leaf)
		g.line("return %s * 3 - %s;", next(), next())
	})
	for _, depth := range []int64{g.between(-1, 9), oneOf[int64](g, 5, 10, 11, 13), g.between(5, 10)} {
		g.readInput = append(g.readInput, fmt.Sprintf("putint(%s(%v, %d, %d)); putch(10); %s[%d] = %d;",
			name, g.plus(g.bounded[0], depth-g.bounded[0].low), g.between(0, 1), g.between(0, 1), weights, g.between(0, 3), g.between(-9, 9)))
	}
}
