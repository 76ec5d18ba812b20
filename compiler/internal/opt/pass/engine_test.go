package pass_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/fault"
)

// returning makes a module whose one function returns a constant.
func returning(result int64) *ir.Module {
	f := ir.NewFunc("f", ir.External, ir.I32)
	ir.AtEnd(f.NewBlock()).Return(f.Const(ir.I32, result))
	m := ir.NewModule()
	m.AddFunc(f)
	return m
}

func result(f *ir.Func) int64 { return f.Entry().Last().Args[0].Aux }

// tracer makes passes that note when they run.
type tracer struct{ ran []string }

// pass returns a pass that adds one to the result the first few times it runs.
func (tr *tracer) pass(name string, changes int) *pass.Pass {
	return &pass.Pass{Name: name, OnFunc: func(f *pass.Func) bool {
		tr.ran = append(tr.ran, name)
		if changes--; changes < 0 {
			return false
		}
		f.Entry().Last().SetArg(0, f.Const(ir.I32, result(f.Func)+1))
		return true
	}}
}

func (tr *tracer) expect(t *testing.T, step pass.Step, options pass.Options, want string) {
	t.Helper()
	if err := pass.Run(t.Context(), returning(0), step, options); err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(tr.ran, " "); got != want {
		t.Errorf("ran %q, want %q", got, want)
	}
}

func TestRepeatRerunsOnlyThePassesThatAChangeFollowed(t *testing.T) {
	var tr tracer
	tr.expect(t, pass.Repeat("g", 9, tr.pass("before", 0), tr.pass("changes", 1), tr.pass("after", 0)),
		pass.Options{}, "before changes after before")
}

func TestRepeatKeepsToItsBudget(t *testing.T) {
	var tr tracer
	tr.expect(t, pass.Repeat("g", 2, tr.pass("a", 9), tr.pass("b", 9)),
		pass.Options{}, "a b a b")
}

func TestFormsAreEstablishedOnDemand(t *testing.T) {
	var tr tracer
	form := tr.pass("form", 0)
	keeps, breaks, last := tr.pass("keeps", 1), tr.pass("breaks", 1), tr.pass("last", 0)
	keeps.Requires, breaks.Requires, last.Requires = []*pass.Pass{form}, []*pass.Pass{form}, []*pass.Pass{form}
	keeps.Preserves = []*pass.Pass{form}
	tr.expect(t, pass.Once("g", keeps, breaks, last), pass.Options{Skip: []string{"form"}}, "form keeps breaks form last")
}

func TestIdleSkippedAndLoopPassesDoNotRun(t *testing.T) {
	var tr tracer
	idle, loop := tr.pass("idle", 0), tr.pass("loop", 0)
	loop.NeedsLoop = true
	tr.expect(t, pass.Once("g", idle, idle, tr.pass("skipped", 0), loop), pass.Options{Skip: []string{"skipped"}}, "idle")
}

func TestLateModeGoesByBothNames(t *testing.T) {
	for skipped, want := range map[string]string{"": "false form true", "p:late": "false", "p": ""} {
		var tr tracer
		p := &pass.Pass{Name: "p", OnFunc: func(f *pass.Func) bool { tr.ran = append(tr.ran, fmt.Sprint(f.Late)); return false }}
		tr.expect(t, pass.Once("g", p, p.Late("", tr.pass("form", 0))), pass.Options{Skip: []string{skipped}}, want)
	}
}

func TestCacheReplaysResults(t *testing.T) {
	var tr tracer
	step, store := tr.pass("add", 9), cache.NewStore(1<<20)
	for _, start := range []int64{1, 1, 5, 1} {
		m := returning(start)
		if err := pass.Run(t.Context(), m, step, pass.Options{Cache: store.View()}); err != nil || result(m.Funcs[0]) != start+1 {
			t.Fatalf("%d became %d: %v", start, result(m.Funcs[0]), err)
		}
	}
	if len(tr.ran) != 2 {
		t.Errorf("the pass ran %d times on two different functions", len(tr.ran))
	}
}

func TestFaultsNameThePassAndFunction(t *testing.T) {
	for want, body := range map[string]func(*pass.Func) bool{
		"on purpose":    func(*pass.Func) bool { panic("on purpose") },
		"no terminator": func(f *pass.Func) bool { f.Entry().Last().Remove(); return true },
		"no change":     func(f *pass.Func) bool { f.NewAlloca(4); return false },
		"PreservesCFG":  func(f *pass.Func) bool { f.Entry().Last().SplitBefore(); return true },
	} {
		broken := &pass.Pass{Name: "broken", PreservesCFG: true, OnFunc: body}
		err := pass.Run(t.Context(), returning(0), broken, pass.Options{Verify: true})
		text := fmt.Sprint(err)
		if _, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(text, "pass broken on function f") || !strings.Contains(text, want) {
			t.Errorf("got %v, want a fault with %q", err, want)
		}
	}
}

func TestCancellationStopsBetweenPasses(t *testing.T) {
	var tr tracer
	ctx, cancel := context.WithCancel(t.Context())
	stop := &pass.Pass{Name: "stop", OnFunc: func(*pass.Func) bool { cancel(); return false }}
	err := pass.Run(ctx, returning(0), pass.Once("g", stop, tr.pass("late", 0)), pass.Options{})
	if !errors.Is(err, context.Canceled) || len(tr.ran) > 0 {
		t.Errorf("returned %v after running %v", err, tr.ran)
	}
}

func TestASilentModulePassIsAFault(t *testing.T) {
	var tr tracer
	silent := &pass.Pass{Name: "silent", OnModule: func(m *pass.Module) bool { m.Funcs[0].NewAlloca(4); return false }}
	steps := pass.Once("g", tr.pass("a", 0), silent, tr.pass("b", 0))
	if err := pass.Run(t.Context(), returning(0), steps, pass.Options{Verify: true}); !strings.Contains(fmt.Sprint(err), "reported no change") {
		t.Errorf("got %v", err)
	}
}
