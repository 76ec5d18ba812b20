package campaign

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// Search says which programs to try.
type Search struct {
	Seed    uint64 // the first
	Count   int    // zero is no bound
	Time    time.Duration
	Without generate.Features
	// PerGroup is how many of each group of alike failures are shrunk.
	PerGroup int
	// KeepGoing goes on where the failures seem to hold no more news.
	KeepGoing bool
}

const (
	// The search ends at this many groups, or once this many failures have come since the last finding.
	mostGroups, mostRepeats = 10, 50
	// A hang takes the time of many other failures.
	repeatsPerHang = 10
)

// attempt is a seed's program with its outcome under hasty limits.
type attempt struct {
	seed    uint64
	program reduce.Program
	outcome subject.Outcome
	err     error
}

type group struct {
	verdict trial.Verdict
	members int
	paths   []string
}

type fuzzer struct {
	*Campaign
	Search
	groups                 []*group
	bySymptom              map[string]*group
	tried, failed, repeats int
	findings               int
	slow                   atomic.Pointer[subject.Outcome] // the last that seemed to hang, and did not
}

// Fuzz tries generated programs in the order of their seeds, and returns how many cases it wrote, even with an error.
func (c *Campaign) Fuzz(ctx context.Context, search Search) (findings int, err error) {
	if err := c.prepareFolder(); err != nil {
		return 0, err
	}
	first, outcome, err := c.tryCompiler(ctx)
	if err != nil {
		return 0, err
	}
	if outcome.Verdict != trial.Passed {
		f := finding{title: "the smallest program", stem: "smallest", original: first, job: c.patient(first.Program), outcome: outcome}
		if _, err := c.write(f, first.Program, outcome); err != nil {
			return 0, err
		}
		c.say("No other program is tried while that one fails.\n")
		return 1, nil
	}
	f := &fuzzer{Campaign: c, Search: search, bySymptom: map[string]*group{}}
	f.slow.Store(&outcome)
	next, err := f.search(ctx)
	f.summarize(next)
	return f.findings, err
}

// search returns the first seed that it has not dealt with.
func (f *fuzzer) search(ctx context.Context) (next uint64, err error) {
	started := time.Now()
	var workers sync.WaitGroup
	defer workers.Wait()
	ahead, stop := context.WithCancel(ctx)
	defer stop()
	// The cores work ahead, and the results are taken in order, so their number does not show.
	var pending []chan attempt
	cores := make(chan struct{}, runtime.GOMAXPROCS(0))
	for next = f.Seed; f.Count == 0 || f.tried < f.Count; next++ {
		for len(pending) < 4*cap(cores) && (f.Count == 0 || f.tried+len(pending) < f.Count) {
			seed, result := next+uint64(len(pending)), make(chan attempt, 1)
			pending = append(pending, result)
			workers.Go(func() {
				cores <- struct{}{}
				result <- f.attempt(ahead, seed)
				<-cores
			})
		}
		f.Progress.show("%d programs tried, %d failed", f.tried, f.failed)
		if err := f.take(ctx, <-pending[0]); err != nil {
			return next, err
		}
		pending = pending[1:]
		if !f.KeepGoing && (len(f.groups) >= mostGroups || f.repeats >= mostRepeats) {
			f.say("The search stops here, for most failures repeat those above or have their cause. --keep-going goes on.\n")
			return next + 1, nil
		}
		if f.Time > 0 && time.Since(started) >= f.Time {
			return next + 1, nil
		}
	}
	return next, nil
}

func (f *fuzzer) attempt(ctx context.Context, seed uint64) attempt {
	generated, err := generate.Strict(ctx, seed, f.Without)
	a := attempt{seed: seed, err: err}
	if err == nil {
		a.program = reduce.Program{Case: reduce.Case(generated.Program), Result: generated.Result, IsChecked: true}
		a.outcome, a.err = f.judge(ctx, f.hasty(f.patient(a.program), a.program.Steps, *f.slow.Load()))
	}
	return a
}

// take counts an attempt, and shrinks it if it is among the first of its group.
func (f *fuzzer) take(ctx context.Context, a attempt) error {
	if errors.Is(a.err, generate.ErrSkipped) {
		return nil
	}
	isWanted := func() bool {
		g := f.bySymptom[symptomOf(a.outcome, a.program.Source, a.program.Source)]
		return g == nil || g.members < f.PerGroup
	}
	if a.err == nil && isTimeout(a.outcome.Verdict) && isWanted() {
		f.Progress.show("seed %d seems to hang; waiting for the time limit", a.seed)
		if a.outcome, a.err = f.judge(ctx, f.patient(a.program)); a.outcome.Verdict == trial.Passed {
			f.slow.Store(&a.outcome)
		}
	}
	if a.err != nil {
		return a.err
	}
	if f.tried++; a.outcome.Verdict == trial.Passed {
		return nil
	}
	symptom, wanted := symptomOf(a.outcome, a.program.Source, a.program.Source), isWanted()
	g := f.bySymptom[symptom]
	if g == nil {
		g = &group{verdict: a.outcome.Verdict}
		f.bySymptom[symptom], f.groups = g, append(f.groups, g)
	}
	f.failed++
	if g.members++; !wanted {
		if f.repeats++; isTimeout(g.verdict) {
			f.repeats += repeatsPerHang - 1
		}
		return nil
	}
	f.repeats = 0
	// An interrupt must not lose the finding, and the program is known to end soon.
	original, err := reduce.Examine(context.WithoutCancel(ctx), a.program.Case, lang.SysY2022, 0)
	if err != nil {
		return err
	}
	path, err := f.shrinkAndWrite(ctx, finding{
		title: fmt.Sprint("seed ", a.seed), stem: fmt.Sprintf("%s_%d", strings.ReplaceAll(string(g.verdict), " ", "_"), a.seed),
		original: original, job: f.patient(a.program), outcome: a.outcome,
	})
	if path != "" {
		g.paths = append(g.paths, path)
		f.findings++
	}
	return cmp.Or(err, ctx.Err())
}

func (f *fuzzer) summarize(next uint64) {
	f.say("%s tried, %d failed. To go on from here, pass --seed=%d.\n", counted(f.tried, "program"), f.failed, next)
	for _, g := range f.groups {
		f.say("%6d  %-15s  %s\n", g.members, g.verdict, strings.Join(g.paths, " "))
	}
}
