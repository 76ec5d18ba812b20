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
func (tr *tracer) pass(name string, family, exposes pass.Family, changes int) *pass.Pass {
	return &pass.Pass{Name: name, Family: family, Exposes: exposes, OnFunc: func(f *pass.Func) bool {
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

func TestRepeatRerunsOnlyExposedFamilies(t *testing.T) {
	var tr tracer
	tr.expect(t, pass.Repeat("g", 9,
		tr.pass("scalar", pass.Scalar, 0, 0), tr.pass("memory", pass.Memory, 0, 0), tr.pass("control", pass.Control, pass.Memory, 1),
	), pass.Options{}, "scalar memory control memory")
}

func TestRepeatKeepsToItsBudget(t *testing.T) {
	var tr tracer
	tr.expect(t, pass.Repeat("g", 2, tr.pass("a", pass.Scalar, pass.Scalar, 9), tr.pass("b", pass.Scalar, pass.Scalar, 9)),
		pass.Options{}, "a b a b")
}

func TestFormsAreEstablishedOnDemand(t *testing.T) {
	var tr tracer
	form := tr.pass("form", pass.Control, 0, 0)
	keeps, breaks, last := tr.pass("keeps", pass.Scalar, 0, 1), tr.pass("breaks", pass.Scalar, 0, 1), tr.pass("last", pass.Scalar, 0, 0)
	keeps.Requires, breaks.Requires, last.Requires = []*pass.Pass{form}, []*pass.Pass{form}, []*pass.Pass{form}
	keeps.Preserves = []*pass.Pass{form}
	tr.expect(t, pass.Once("g", keeps, breaks, last), pass.Options{Skip: []string{"form"}}, "form keeps breaks form last")
}

func TestFollowersSkipsAndLoopPasses(t *testing.T) {
	var tr tracer
	changes, idle := tr.pass("changes", pass.Scalar, 0, 1), tr.pass("idle", pass.Scalar, 0, 0)
	changes.Then, idle.Then = []*pass.Pass{tr.pass("follower", pass.Scalar, 0, 0)}, []*pass.Pass{changes}
	tr.expect(t, pass.Once("g", changes, idle, idle, tr.pass("skipped", pass.Scalar, 0, 0), tr.pass("loop", pass.Loop, 0, 0)),
		pass.Options{Skip: []string{"skipped"}}, "changes follower idle")
}

func TestCacheReplaysResults(t *testing.T) {
	var tr tracer
	step, store := tr.pass("add", pass.Scalar, 0, 9), cache.NewStore(1<<20)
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
		broken := &pass.Pass{Name: "broken", Family: pass.Scalar, PreservesCFG: true, OnFunc: body}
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
	stop := &pass.Pass{Name: "stop", Family: pass.Scalar, OnFunc: func(*pass.Func) bool { cancel(); return false }}
	err := pass.Run(ctx, returning(0), pass.Once("g", stop, tr.pass("late", pass.Scalar, 0, 0)), pass.Options{})
	if !errors.Is(err, context.Canceled) || len(tr.ran) > 0 {
		t.Errorf("returned %v after running %v", err, tr.ran)
	}
}

func TestASilentModulePassIsAFault(t *testing.T) {
	var tr tracer
	silent := &pass.Pass{Name: "silent", Family: pass.Call, OnModule: func(m *pass.Module) bool { m.Funcs[0].NewAlloca(4); return false }}
	steps := pass.Once("g", tr.pass("a", pass.Scalar, 0, 0), silent, tr.pass("b", pass.Scalar, 0, 0))
	if err := pass.Run(t.Context(), returning(0), steps, pass.Options{Verify: true}); !strings.Contains(fmt.Sprint(err), "reported no change") {
		t.Errorf("got %v", err)
	}
}
