package fault

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
)

func TestGuardNamesTheStageAndTheFunction(t *testing.T) {
	err := Guard("pass gvn", "main", func() error { panic("on purpose") })
	bug, ok := errors.AsType[*Error](err)
	if !ok || bug.Error() != "internal error in pass gvn on function main: on purpose" || !strings.Contains(string(bug.Stack), t.Name()) {
		t.Errorf("got %#v", err)
	}
}

func TestForEachReturnsTheFirstFailure(t *testing.T) {
	for range 100 {
		err := ForEach(t.Context(), "a stage", 50, true, func(i int) error {
			if i >= 20 {
				panic(i)
			}
			return nil
		})
		if fmt.Sprint(err) != "internal error in a stage: 20" {
			t.Fatalf("got %v", err)
		}
	}
}

func TestForEachStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	err := ForEach(ctx, "a stage", 50, false, func(int) error {
		calls++
		cancel()
		return nil
	})
	if calls != 1 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v after %d calls", err, calls)
	}
}
