package generate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
)

// A Case is a program with its result.
type Case struct {
	Program
	check.Result
}

// ErrSkipped is the error of the rare seed that has no strict program.
var ErrSkipped = errors.New("the seed has no strict program")

const (
	maxRepairs = 200
	maxSteps   = 2_000_000
)

// Strict returns the program of a seed that is SysY2022, passes the portable check, and has none of the
// features in without. An error is ErrSkipped, or that of the context.
//
// The program means the same as C++ with -ffp-contract=off, which only FloatProducts needs.
// Without Constants it is also C.
func Strict(ctx context.Context, seed uint64, without Features) (Case, error) {
	g := &generator{random: rand.New(rand.NewPCG(seed, 2)), repeats: 1, strict: true, without: without.withDependents()}
	draft := g.strictProgram()
	text := split(draft.Source)
	for range maxRepairs {
		c, err := run(ctx, Program{text.String(), draft.Input})
		var finding *check.Finding
		switch {
		case ctx.Err() != nil:
			return Case{}, ctx.Err()
		case err == nil:
			return finish(ctx, Program{g.respell(text), draft.Input})
		case !errors.As(err, &finding) || !g.repair(&text, finding):
			return c, fmt.Errorf("%w: %w", ErrSkipped, err)
		}
	}
	return Case{}, fmt.Errorf("%w: it overflows in too many places", ErrSkipped)
}

// finish checks a program in its final spelling.
func finish(ctx context.Context, p Program) (Case, error) {
	c, err := run(ctx, p)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%w: %w", ErrSkipped, err)
	}
	return c, err
}

func run(ctx context.Context, p Program) (Case, error) {
	options := check.Options{Portable: true, Budget: maxSteps, ReadInput: func() ([]byte, error) { return []byte(p.Input), nil }}
	result, err := check.Text(ctx, p.Source, lang.SysY2022, options)
	return Case{p, result}, err
}

// strictProgram writes a program that is valid, but may overflow or print a NaN.
func (g *generator) strictProgram() Program {
	// Each program lacks more features, so that one bug of a compiler does not hide the others.
	share := oneOf(g, 0, 5, 15, 30)
	for _, f := range AllFeatures {
		if f.Features&(Variables|Output) == 0 && g.chance(share) {
			g.without |= f.Features
		}
	}
	g.without = g.without.withDependents()
	g.side, g.maxRepeats = oneOf[int64](g, 4, 4, 5, 5, 7, 8, 10, 13, 16), oneOf[int64](g, 300, 1000, 3000)
	g.smallShare = oneOf(g, 0, 50, 90, 100)
	if g.has(Floats) {
		g.floatShare = oneOf(g, 0, 0, 25, 40, 60)
	}
	g.literalShare = oneOf(g, 25, 50, 75, 95)
	if !g.has(Variables) {
		g.block("int main()", func() { g.line("return %v;", g.constantExpression(int(g.between(0, 4)))) })
		return g.program()
	}
	g.statementKinds = g.chooseStatementKinds()
	if g.has(Globals) {
		g.data()
	}
	if g.chance(60) {
		g.probeFunction()
	}
	g.aliasFunction()
	g.conversionFunctions()
	for range oneOf(g, 0, 1, 1, 2, 2, 3) {
		if g.has(Functions) {
			g.function()
		}
	}
	g.main()
	return g.program()
}
