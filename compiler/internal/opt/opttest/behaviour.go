package opttest

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
)

const (
	trials       = 24
	bufferWords  = 1024 // of the memory behind pointer arguments
	visibleWords = 4096 // of each exported global
	stepLimit    = 200_000
)

var errInputFails = errors.New(`the input never runs to its end; if it cannot, say "; no run"`)

// compareBehaviour runs both modules. A run in which before fails or takes too long proves nothing, so some run must end.
func compareBehaviour(before, after *ir.Module, stdin string) error {
	if before.Func("main") != nil {
		return compareRuns(before, after, stdin, 100*stepLimit)
	}
	verdict := errInputFails
	for _, f := range before.Funcs {
		if !f.HasBody() || f.Linkage == ir.Internal {
			continue
		}
		for trial := range uint64(trials) {
			first, call := withCaller(before, f, trial)
			second, _ := withCaller(after, f, trial)
			if err := compareRuns(first, second, stdin, stepLimit); err == nil {
				verdict = nil
			} else if !errors.Is(err, errInputFails) {
				return fmt.Errorf("%s%v: %w", f.Name, call.Args, err)
			}
		}
	}
	return verdict
}

func compareRuns(before, after *ir.Module, stdin string, steps int64) error {
	const memory = 256 << 20
	want, err := interp.Run(before, []byte(stdin), interp.Limits{Steps: steps, Memory: memory})
	if err != nil {
		return fmt.Errorf("%w (%w)", errInputFails, err)
	}
	got, err := interp.Run(after, []byte(stdin), interp.Limits{Steps: 10 * steps, Memory: memory})
	if err != nil {
		return fmt.Errorf("the output fails where the input ran: %w", err)
	}
	if string(got.Stdout) != string(want.Stdout) || got.ExitCode != want.ExitCode {
		return fmt.Errorf("the output prints %.80q and exits with %d; the input, %.80q and %d", got.Stdout, got.ExitCode, want.Stdout, want.ExitCode)
	}
	return nil
}

// withCaller returns a copy of m with a main that calls f, then prints its result and the memory it could reach.
func withCaller(m *ir.Module, f *ir.Func, trial uint64) (*ir.Module, *ir.Value) {
	random := rand.New(rand.NewPCG(trial, 0))
	m = m.Clone()
	buffer := &ir.Global{Name: "opttest.buffer", Linkage: ir.External, Size: 4 * bufferWords, Align: 8}
	for i := range int64(bufferWords) {
		buffer.Data = append(buffer.Data, ir.Datum{Offset: 4 * i, Type: ir.I32, Bits: random.Int64N(19) - 4})
	}
	m.AddGlobal(buffer)
	if !m.Has("putarray") {
		m.AddFunc(ir.NewFunc("putarray", ir.External, ir.Void, ir.I32, ir.Ptr))
	}
	main := ir.NewFunc("main", ir.External, ir.I32)
	m.AddFunc(main)
	b := ir.AtEnd(main.NewBlock())
	var args []*ir.Value
	for _, param := range f.Params {
		if param.Type == ir.Ptr {
			args = append(args, b.Offset(main.Global(buffer.Name), 4*pick[int64](random, 8, 8, 9, 10, bufferWords/2)))
		} else {
			args = append(args, anyScalar(main, param.Type, random, trial%2 == 0))
		}
	}
	call := b.Call(f.Name, f.Result, args...)
	if f.Result != ir.Void && f.Result != ir.Ptr {
		slot := main.NewAlloca(8)
		b.Store(slot, b.Const(ir.I64, 0), 0)
		b.Store(slot, call, 0)
		b.Call("putarray", ir.Void, b.Const(ir.I32, 2), slot)
	}
	for _, g := range m.Globals {
		holdsAddress := slices.ContainsFunc(g.Data, func(d ir.Datum) bool { return d.Type == ir.Ptr })
		if g.Linkage != ir.Internal && !g.Declared && !holdsAddress {
			b.Call("putarray", ir.Void, b.Const(ir.I32, min(g.Size/4, visibleWords)), main.Global(g.Name))
		}
	}
	b.Return(b.Const(ir.I32, 0))
	return m, call
}

// anyScalar returns a small number, fit to be a bound or an index, or else one at some edge.
func anyScalar(f *ir.Func, t ir.Type, random *rand.Rand, small bool) *ir.Value {
	switch {
	case t.IsFloat():
		return f.Float(t, pick(random, 0, math.Copysign(0, -1), 1, -2.5, 0.1, 7, 1e30, math.Inf(1)))
	case small:
		return f.Const(t, random.Int64N(20))
	}
	return f.Const(t, pick(random, 0, 1, -1, 2, -7, 37, 1000, t.Min(), t.Min()+1, t.Max(), t.Max()-1, random.Int64()))
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }
