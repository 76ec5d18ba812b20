// Package difftest looks for miscompiles. It runs a program in every way there
// is, compares the results, shrinks a program that fails, and names the guilty pass.
//
// The reference is the interpreter on unoptimized IR. gcc checks the reference,
// and the reference checks the optimizer and the back end. Of a tensor program gcc
// gets the plain form, and the checker of sysy check runs the program itself.
package difftest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
)

// Program is what is checked.
type Program = generate.Wide

// Generate returns the program of a seed. One in five is strict: those have the forms that people write.
// About one in seven has tensors.
func Generate(ctx context.Context, seed uint64) Program {
	if seed%5 == 0 {
		if c, err := generate.Strict(ctx, seed, 0); err == nil {
			return Program{Source: c.Source, Input: c.Input}
		}
	}
	if seed%7 == 2 {
		return generate.Tensors(seed)
	}
	return generate.New(seed)
}

// Checker runs programs. It is safe for concurrent use.
type Checker struct {
	Pipeline pass.Step
	// Scratch is a folder for executables. If it is empty, only the interpreter runs.
	Scratch string
	// Observe, if set, hears of each pass that runs.
	Observe func(pass.Event)
}

// Stage says which part of the compiler a failure shows in.
type Stage string

// The stages.
const (
	FrontEnd  Stage = "front end"  // or the program is not valid
	GCC       Stage = "gcc"        // disagrees with the reference
	SysYCheck Stage = "sysy check" // disagrees with the reference
	Optimizer Stage = "optimizer"
	BackEnd   Stage = "back end" // on IR that the interpreter runs correctly
)

// Build is one way to compile.
type Build struct {
	Optimize bool
	Arch     isa.Arch
	Tuning   core.Tuning
	// Eager is that of pass.Target. The arrays of generated programs are too small for tiles to pay.
	Eager bool
	// VerifyPasses checks the IR after every pass, not only after the last.
	VerifyPasses bool
}

func (b Build) String() string {
	if b.Eager {
		b.Eager = false
		return b.String() + " with an eager loop planner"
	}
	if b.Optimize {
		return "-O1 -march=" + b.Arch.String() + " -mtune=" + b.Tuning.String()
	}
	return "-O0 -march=" + b.Arch.String()
}

// Failure is a wrong result, a crash or a hang.
type Failure struct {
	Stage Stage
	Build Build // for Optimizer and BackEnd
	Cause error
}

func (f *Failure) Error() string {
	if f.Stage != Optimizer && f.Stage != BackEnd {
		return fmt.Sprintf("%s: %v", f.Stage, f.Cause)
	}
	return fmt.Sprintf("%s, %v: %v", f.Stage, f.Build, f.Cause)
}

// IsHang reports whether the compiler or its output did not end. A compiler that
// hangs cannot be stopped, and keeps a core busy until the process exits.
func (f *Failure) IsHang() bool { return errors.Is(f.Cause, errHang) }

// isCrash reports whether the compiler failed, as opposed to its output.
func (f *Failure) isCrash() bool { return errors.As(f.Cause, new(*fault.Error)) }

const (
	maxSteps  = 200_000_000
	timeLimit = time.Minute
)

var errHang = errors.New("it hangs")

// outcome is what a run printed, then its exit code.
type outcome string

func newOutcome(stdout []byte, exitCode int) outcome {
	return withoutNaNSigns(fmt.Sprintf("%s\nexit %d", stdout, exitCode))
}

// withoutNaNSigns hides the one thing on which machines may differ.
func withoutNaNSigns(text string) outcome { return outcome(strings.ReplaceAll(text, "-nan", "nan")) }

// splitOutcomes reads the outcomes of several programs, each ended by a zero byte.
func splitOutcomes(stdout []byte) (outcomes []outcome) {
	for text := range strings.SplitSeq(strings.TrimSuffix(string(stdout), "\x00"), "\x00") {
		outcomes = append(outcomes, withoutNaNSigns(text))
	}
	return outcomes
}

func (want outcome) compare(got outcome) error {
	if got == want {
		return nil
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	from := max(at-20, 0)
	return fmt.Errorf("the output differs at byte %d: got %.60q, want %.60q", at, got[from:], want[from:])
}

// subject is a program with its reference result.
type subject struct {
	Program
	index  int // in its batch
	module *ir.Module
	want   outcome
	steps  int64
}

func newSubject(ctx context.Context, program Program, steps int64) (*subject, error) {
	m, err := compileToIR(ctx, program)
	if err != nil {
		return nil, err
	}
	result, err := interp.Run(m, []byte(program.Input), interp.Limits{Steps: steps})
	if err == nil && result.Unfreed > 0 {
		err = fmt.Errorf("%d blocks from malloc are never freed", result.Unfreed)
	}
	return &subject{Program: program, module: m, want: newOutcome(result.Stdout, result.ExitCode), steps: result.Steps}, err
}

// runChecker compares the checker with the reference, on a program that has more than SysY2022's types.
func (s *subject) runChecker(ctx context.Context) *Failure {
	if s.Plain == "" && s.Dialect != lang.BUAA {
		return nil
	}
	options := check.Options{Budget: maxSteps, ReadInput: func() ([]byte, error) { return []byte(s.Input), nil }}
	result, err := check.Text(ctx, s.Source, s.Dialect, options)
	if err == nil {
		err = s.want.compare(newOutcome(result.Output, result.ExitCode))
	}
	if err != nil {
		return &Failure{Stage: SysYCheck, Cause: err}
	}
	return nil
}

func compileToIR(ctx context.Context, program Program) (m *ir.Module, err error) {
	err = fault.Guard("the front end", "", func() error {
		read := func(string) ([]byte, error) { return []byte(program.Source), nil }
		unit, diagnostics := frontend.Compile(ctx, frontend.Request{Sources: []string{"program.sy"}, ReadFile: read, Dialect: program.Dialect})
		if unit == nil {
			return diagnostics
		}
		m = unit.Module
		return m.Verify()
	})
	return m, err
}

// Check returns the first failure of each program, or nil. gcc and qemu take all of
// them at once, so a few dozen make a good batch. An error means that a tool cannot run.
func (c *Checker) Check(ctx context.Context, programs []Program) ([]*Failure, error) {
	failures := make([]*Failure, len(programs))
	var subjects []*subject
	var compiled []*compilation
	for i, program := range programs {
		s, err := newSubject(ctx, program, maxSteps)
		if err != nil {
			failures[i] = &Failure{Stage: FrontEnd, Cause: err}
			continue
		}
		if failures[i] = s.runChecker(ctx); failures[i] != nil {
			continue
		}
		s.index, subjects = i, append(subjects, s)
		for _, build := range c.builds(program) {
			var result *compilation
			if result, failures[i] = c.compile(ctx, s, build, c.Scratch != ""); failures[i] != nil {
				break
			}
			compiled = append(compiled, result)
		}
	}
	if c.Scratch == "" || len(subjects) == 0 {
		return failures, ctx.Err()
	}
	for _, suspect := range c.screen(ctx, compiled) {
		if failures[suspect.index] == nil {
			failures[suspect.index] = c.runAlone(ctx, suspect)
		}
	}
	byGCC, err := c.runGCC(ctx, subjects)
	for i, got := range byGCC {
		if err := subjects[i].want.compare(got); err != nil {
			failures[subjects[i].index] = &Failure{Stage: GCC, Cause: err}
		}
	}
	return failures, cmp.Or(ctx.Err(), err)
}

// builds returns the ways to compile a program. Verifying after every pass costs
// more than the passes do, so the two architectures take turns at it. Each program
// gets the default tuning on one architecture, and that for one core on the other.
// The loop planner is eager in one build, mostly the first.
func (c *Checker) builds(program Program) []Build {
	first, second := isa.RV64GC, isa.RV64GC|isa.ExtZba|isa.ExtZbb
	if len(program.Source)%2 == 1 {
		first, second = second, first
	}
	builds := []Build{{Arch: first, Optimize: true, VerifyPasses: true}, {Arch: second, Optimize: true}, {Arch: first}}
	turn, cores := len(program.Source)/2, core.All()
	builds[turn%2].Tuning = cores[turn/2%len(cores)].Tuning()
	builds[turn/4%4/3].Eager = true
	if c.Scratch == "" {
		return builds[:1]
	}
	return builds
}

// compilation is a program, built in one way.
type compilation struct {
	*subject
	build  Build
	object *object.File
}

// compile optimizes s, checks the result, and if native is set goes on to make an object.
func (c *Checker) compile(ctx context.Context, s *subject, build Build, native bool) (*compilation, *Failure) {
	m, result := s.module.Clone(), &compilation{subject: s, build: build}
	if build.Optimize {
		if err := watch(func() error { return c.checkOptimizer(ctx, s, m, build, nil) }); err != nil {
			return nil, &Failure{Optimizer, build, err}
		}
	}
	if native {
		if err := watch(func() error { return result.generate(ctx, m) }); err != nil {
			return nil, &Failure{BackEnd, build, err}
		}
	}
	return result, nil
}

// watch gives up on work that hangs.
func watch(work func() error) error {
	done := make(chan error, 1)
	go func() { done <- fault.Guard("the compiler", "", work) }()
	select {
	case err := <-done:
		return err
	case <-time.After(timeLimit):
		return errHang
	}
}

// checkOptimizer optimizes m, with the passes that allow lets through, and interprets it.
func (c *Checker) checkOptimizer(ctx context.Context, s *subject, m *ir.Module, build Build, allow func(*pass.Pass, string) bool) error {
	target := pass.Target{Zba: build.Arch.Zba(), Zbb: build.Arch.Zbb(), Tuning: build.Tuning, Eager: build.Eager}
	options := pass.Options{Target: target, Verify: build.VerifyPasses, Allow: allow, Observe: c.Observe}
	if err := pass.Run(ctx, m, c.Pipeline, options); err != nil {
		return err
	}
	if err := analysis.Verify(m); err != nil {
		return &fault.Error{Stage: "the optimizer", Cause: err}
	}
	result, err := interp.Run(m, []byte(s.Input), interp.Limits{Steps: 20*s.steps + 1_000_000})
	if err != nil {
		return err
	}
	return s.want.compare(newOutcome(result.Stdout, result.ExitCode))
}
