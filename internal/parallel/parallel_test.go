package parallel

import (
	"context"
	"errors"
	"fmt"
	"testing"
)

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
