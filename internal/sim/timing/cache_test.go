package timing

import (
	"math/rand/v2"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/core"
)

func TestTheTLBIsACacheOfOneSet(t *testing.T) {
	for _, c := range core.All() {
		if c.Memory.TLB.Sets > 1 {
			t.Errorf("the TLB of %s has several sets", c.Name)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	quick, plain, seen := newTLB(5), newCache(core.Cache{Sets: 1, Ways: 5}), map[uint64]bool{}
	for i := range 10_000 {
		page := 1 + random.Uint64N(9) + uint64(i/100)
		if hit, isNew := quick.use(page); hit != plain.hits(page) || isNew == seen[page] {
			t.Fatalf("use %d, of page %d: got %t and %t", i, page, hit, isNew)
		}
		seen[page] = true
	}
}
