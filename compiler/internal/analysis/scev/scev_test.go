package scev_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// countingLoop is do { next = i + step } while (next pred bound), from i = first.
type countingLoop struct {
	f       *ir.Func
	body    *ir.Block
	i, next *ir.Value
}

func newCountingLoop(first, step, bound int32, pred ir.Pred) countingLoop {
	f := ir.NewFunc("f", ir.External, ir.Void)
	entry, body, exit := f.NewBlock(), f.NewBlock(), f.NewBlock()
	ir.AtEnd(entry).Jump(body)
	i, b := body.NewPhi(ir.I32, f.Const(ir.I32, int64(first))), ir.AtEnd(body)
	next := b.BinaryConst(ir.OpAdd, i, int64(step))
	b.Branch(b.ICmp(pred, next, f.Const(ir.I32, int64(bound))), body, exit)
	i.SetArg(1, next)
	ir.AtEnd(exit).Return()
	return countingLoop{f, body, i, next}
}

func (c countingLoop) analyze() (*scev.Analysis, *analysis.Loop) {
	facts := analysis.NewCache(c.f, nil)
	return scev.For(facts), facts.Loops().Of(c.body)
}

func TestTripsAndRangesAgreeWithRunningTheLoop(t *testing.T) {
	const maxTrips = 200
	counted := 0
	rapid.Check(t, func(t *rapid.T) {
		around := rapid.SampledFrom([]int32{0, math.MaxInt32}).Draw(t, "around")
		first, bound := around+rapid.Int32Range(-20, 20).Draw(t, "first"), around+rapid.Int32Range(-20, 20).Draw(t, "bound")
		step := rapid.SampledFrom([]int32{-3, -1, 1, 2, 7}).Draw(t, "step")
		for pred := ir.EQ; pred <= ir.ULE; pred++ {
			loop := newCountingLoop(first, step, bound, pred)
			a, l := loop.analyze()
			bounds, ran := a.Range(a.Poly(loop.i), l), int64(0)
			for i, again := first, true; again && ran < maxTrips; ran++ {
				if int64(i) < bounds.Lo || int64(i) > bounds.Hi {
					t.Fatalf("%v: %d is outside %v", pred, i, bounds)
				}
				i += step
				again = pred.Holds(ir.I32, int64(i), int64(bound))
			}
			if c := a.LatchCounter(l); c != nil {
				if trips, known := c.Trips(); known {
					if counted++; min(trips, maxTrips) != ran {
						t.Fatalf("%v: %d trips, but it ran %d times", pred, trips, ran)
					}
				}
			}
		}
	})
	if counted == 0 {
		t.Error("no loop was counted")
	}
}

func TestRecurrenceOfACube(t *testing.T) {
	loop := newCountingLoop(2, 3, 100, ir.SLT)
	b := ir.Before(loop.next)
	cube := b.Binary(ir.OpMul, b.Binary(ir.OpMul, loop.i, loop.i), loop.i)
	fourth := b.Binary(ir.OpMul, cube, loop.i)
	a, l := loop.analyze()
	var got []int64
	for _, p := range a.Of(cube, l) {
		got = append(got, p.Const)
	}
	// The forward differences of 8, 125, 512, 1331.
	if want := "[8 117 270 162]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
	if r := a.Of(fourth, l); r != nil {
		t.Errorf("a fourth power has the recurrence %v", r)
	}
}
