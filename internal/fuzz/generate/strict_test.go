package generate_test

import (
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
)

func TestFewSeedsAreSkipped(t *testing.T) {
	const count = 300
	skipped := 0
	for seed := range uint64(count) {
		if _, err := generate.Strict(t.Context(), seed, 0); err != nil {
			skipped++
			t.Logf("seed %d: %v", seed, err)
		}
	}
	if skipped*100 > count {
		t.Errorf("%d of %d seeds are skipped", skipped, count)
	}
}
