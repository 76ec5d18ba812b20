package pass_test

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/cache"
)

func TestARemarkIsLoggedOnceWhateverIsCached(t *testing.T) {
	var tr tracer
	refuses := &pass.Pass{Name: "p", OnFunc: func(f *pass.Func) bool { return f.Refuse(f.Func, "%d is too many", 1000) }}
	steps, store := pass.Once("g", refuses, tr.pass("add", 9), refuses), cache.NewStore(1<<20)
	if err := pass.Run(t.Context(), returning(0), steps, pass.Options{Cache: store.View()}); err != nil {
		t.Fatal(err)
	}
	for level, want := range map[slog.Level]int{slog.LevelInfo: 0, slog.LevelDebug: 1} {
		var text strings.Builder
		log := slog.New(slog.NewTextHandler(&text, &slog.HandlerOptions{Level: level}))
		if err := pass.Run(t.Context(), returning(0), steps, pass.Options{Cache: store.View(), Log: log}); err != nil {
			t.Fatal(err)
		}
		if strings.Count(text.String(), `msg=refused pass=p function=f at=unknown subject=function note="1000 is too many"`) != want {
			t.Errorf("at level %v, want the remark %d times in:\n%s", level, want, &text)
		}
	}
}

func TestRemarksThatAreOffAllocateNothing(t *testing.T) {
	allocations := -1.0
	p := &pass.Pass{Name: "p", OnFunc: func(f *pass.Func) bool {
		allocations = testing.AllocsPerRun(10, func() {
			f.Refuse(f.Entry().Last(), "%d and %d", 1000+f.NumValues(), 2000+f.NumValues())
			f.Accept(f.Func, "%d", 1000+f.NumValues())
		})
		return false
	}}
	if err := pass.Run(t.Context(), returning(0), p, pass.Options{}); err != nil || allocations != 0 {
		t.Errorf("%v allocations, error %v", allocations, err)
	}
}
