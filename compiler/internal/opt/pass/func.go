package pass

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// funcRun takes one function through a batch of steps. After an error it does nothing more.
type funcRun struct {
	*engine
	unit Func
	err  error

	clock     int // counts the changes so far
	changedAt int // the clock after the last change, not counting those that establish a form
	lastRuns  map[*Pass]lastRun
	forms     []*Pass // the forms that hold
}

type lastRun struct {
	clock int  // when it ended
	idle  bool // it found nothing to do
}

// startFunc returns a run for f, with the memory of an ended one if there is any.
func (r *moduleRun) startFunc(f *ir.Func, program *analysis.Program) *funcRun {
	r.mu.Lock()
	defer r.mu.Unlock()
	run := &funcRun{engine: r.engine, unit: Func{Func: f, Target: r.Target, skipped: r.Skip}}
	if last := len(r.ended) - 1; last >= 0 {
		run.unit.Facts, run.lastRuns, r.ended = r.ended[last].unit.Facts, r.ended[last].lastRuns, r.ended[:last]
		run.unit.Facts.Reset(f, program)
		clear(run.lastRuns)
	} else {
		run.unit.Facts, run.lastRuns = analysis.NewCache(f, program), make(map[*Pass]lastRun, typicalPasses)
	}
	return run
}

// typicalPasses is about how many different passes the longest batch has.
const typicalPasses = 56

func (r *moduleRun) endFunc(run *funcRun) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.ended = append(r.ended, run)
}

// steps runs a sequence. In a repeated round, a pass runs only if the function changed after its last run.
func (r *funcRun) steps(steps []Step, repeated bool) (changed bool) {
	for _, step := range steps {
		switch step := step.(type) {
		case *Pass:
			if !repeated || r.changedAt > r.lastRuns[step].clock {
				changed = r.pass(step) || changed
			}
		case *Group:
			for round := 0; round < step.Rounds && r.steps(step.Steps, repeated || round > 0); round++ {
				changed = true
			}
		}
	}
	return changed
}

func (r *funcRun) pass(p *Pass) bool {
	if last := r.lastRuns[p]; last.idle && last.clock == r.clock || r.err != nil {
		return false
	}
	if p.NeedsLoop && len(r.unit.Facts.Loops().All) == 0 || !r.allows(p, r.unit.Name) {
		return false
	}
	r.establish(p.Requires)
	changed := r.transform(p)
	r.lastRuns[p] = lastRun{r.clock, !changed}
	if changed {
		r.changedAt = r.clock
	}
	return changed
}

func (r *funcRun) establish(forms []*Pass) {
	for _, form := range forms {
		if !slices.Contains(r.forms, form) {
			r.establish(form.Requires)
			r.transform(form)
			r.forms = append(r.forms, form)
		}
	}
}

// transform runs the body of p, and drops the facts and forms that a change outdates.
func (r *funcRun) transform(p *Pass) (changed bool) {
	if r.err != nil {
		return false
	}
	f := r.unit.Func
	shape := f.ShapeVersion()
	var before []byte
	if r.Verify {
		before = f.AppendFingerprint(nil, false)
	}
	r.unit.Remarks, r.unit.Late = r.remarks(p), p.late
	changed, r.err = r.apply(Event{Pass: p, Func: f}, func() bool {
		if !p.OnFunc(&r.unit) {
			return false
		}
		r.clock++
		r.unit.Facts.Forget()
		r.unit.Facts.Recycle()
		if f.ShapeVersion() != shape {
			// The next pass needs the order too, so this test costs nothing.
			if f.SweepBlocks(); len(r.unit.Facts.Order()) < len(f.Blocks) {
				f.RemoveUnreachable()
			}
		}
		f.Recycle()
		r.forms = slices.DeleteFunc(r.forms, func(form *Pass) bool { return !slices.Contains(p.Preserves, form) })
		return true
	}, func(changed bool) error { return r.verify(p, changed, before, shape) })
	for _, part := range p.Parts {
		if slices.Contains(r.unit.used, part.Name) {
			r.report(Event{Pass: part, Func: f, Changed: true}, f.Name)
		}
	}
	r.unit.used = nil
	return changed && r.err == nil
}

// verify checks the function, and that p did as it declares.
func (r *funcRun) verify(p *Pass, changed bool, before []byte, shape uint64) error {
	f := r.unit.Func
	if !changed {
		if !bytes.Equal(before, f.AppendFingerprint(nil, false)) {
			return errors.New("it changed the function but reported no change")
		}
		return nil
	}
	if err := analysis.VerifyFunc(f); err != nil {
		return err
	}
	if p.PreservesCFG && f.ShapeVersion() != shape {
		return errors.New("it declares PreservesCFG but changed a block or an edge")
	}
	for _, form := range r.forms {
		probe := r.unit
		probe.Func, probe.Remarks = f.Clone(), Remarks{}
		probe.Facts = analysis.NewCache(probe.Func, r.unit.Facts.Program)
		if form.OnFunc(&probe) {
			return fmt.Errorf("it declares that it preserves %s but does not", form.Name)
		}
	}
	return nil
}
