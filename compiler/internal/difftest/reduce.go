package difftest

import (
	"context"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
)

// Reduce shrinks a program for as long as it stays valid and fails in the same
// way, or until ctx ends. It returns the result and its failure.
func (c *Checker) Reduce(ctx context.Context, program Program, failure *Failure) (Program, *Failure) {
	original, err := newSubject(ctx, program, maxSteps)
	if err != nil || failure.IsHang() || failure.Stage == GCC && program.Plain != "" { // The plain form cannot shrink with it.
		return program, failure
	}
	if !failure.isCrash() { // a wrong result shows without the verifier, and sooner
		failure = &Failure{failure.Stage, Build{Arch: failure.Build.Arch, Tuning: failure.Build.Tuning, Eager: failure.Build.Eager, Optimize: failure.Build.Optimize}, failure.Cause}
	}
	start, err := reduce.Examine(ctx, reduce.Case{Source: program.Source, Input: program.Input}, program.Dialect, maxSteps)
	if err != nil {
		return program, failure
	}
	fails := func(ctx context.Context, candidate reduce.Program) (bool, error) {
		s, err := newSubject(ctx, Program{Source: candidate.Source, Input: candidate.Input, Dialect: program.Dialect, Plain: program.Plain}, 2*original.steps+10_000)
		if err != nil {
			return false, nil
		}
		again := c.recheck(ctx, s, failure)
		if ctx.Err() != nil || again == nil || again.Stage != failure.Stage || again.isCrash() != failure.isCrash() || again.IsHang() {
			return false, nil
		}
		failure = again
		return true, nil
	}
	small, _ := reduce.Shrink(ctx, start, reduce.Options{Fails: fails, MayBeUndefined: start.Finding != nil}) // Only the context can end it early.
	program.Source, program.Input = small.Source, small.Input
	return program, failure
}

// recheck does only the check that failed before.
func (c *Checker) recheck(ctx context.Context, s *subject, before *Failure) *Failure {
	if before.Stage == SysYCheck {
		return s.runChecker(ctx)
	}
	if before.Stage != GCC {
		compiled, failure := c.compile(ctx, s, before.Build, before.Stage == BackEnd)
		if failure != nil || before.Stage != BackEnd || before.isCrash() {
			return failure
		}
		return c.runAlone(ctx, compiled)
	}
	if got, err := c.runGCC(ctx, []*subject{s}); err == nil && got[0] != s.want {
		return &Failure{Stage: GCC, Cause: s.want.compare(got[0])}
	}
	return nil
}
