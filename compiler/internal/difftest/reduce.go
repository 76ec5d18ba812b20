package difftest

import (
	"context"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
)

// Reduce shrinks a program for as long as it stays valid and fails in the same
// way, or until ctx ends. It returns the result and its failure.
// The interpreter rejects edits that bring undefined behaviour.
func (c *Checker) Reduce(ctx context.Context, program Program, failure *Failure) (Program, *Failure) {
	original, err := newSubject(ctx, program, maxSteps)
	if err != nil || failure.IsHang() {
		return program, failure
	}
	if !failure.isCrash() { // a wrong result shows without the verifier, and sooner
		failure = &Failure{failure.Stage, Build{Arch: failure.Build.Arch, Tuning: failure.Build.Tuning, Eager: failure.Build.Eager, Optimize: failure.Build.Optimize}, failure.Cause}
	}
	program.Source = reduce.Source(ctx, program.Source, func(source string) bool {
		s, err := newSubject(ctx, Program{Source: source, Input: program.Input}, 2*original.steps+10_000)
		if err != nil {
			return false
		}
		again := c.recheck(ctx, s, failure)
		if ctx.Err() != nil || again == nil || again.Stage != failure.Stage || again.isCrash() != failure.isCrash() || again.IsHang() {
			return false
		}
		failure = again
		return true
	})
	return program, failure
}

// recheck does only the check that failed before.
func (c *Checker) recheck(ctx context.Context, s *subject, before *Failure) *Failure {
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
