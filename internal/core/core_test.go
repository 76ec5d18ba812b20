package core

import (
	"math/bits"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

func TestEveryClassRunsOnAPortThatTheCoreHas(t *testing.T) {
	for _, c := range All() {
		for class, unit := range c.Units {
			if unit.Latency < 1 || c.Ports[unit.Port] < 1 {
				t.Errorf("%s: %s has the latency %d, on a port of width %d", c.Name, isa.Class(class), unit.Latency, c.Ports[unit.Port])
			}
		}
	}
}

// The simulator and the loop planner find a line's set by masking.
func TestSetsArePowersOfTwo(t *testing.T) {
	for _, c := range All() {
		for _, cache := range []Cache{c.Memory.Code, c.Memory.L1, c.Memory.L2, c.Memory.TLB, c.Memory.TLB2} {
			if bits.OnesCount(uint(cache.Sets)) > 1 {
				t.Errorf("%s has a cache of %d sets", c.Name, cache.Sets)
			}
		}
	}
}

func TestATuningAsksOnlyItsCores(t *testing.T) {
	wrongGuess := func(c *Core) int { return c.Branches.WrongGuess }
	for name, want := range map[string][2]int{"boom": {11, 11}, "u74": {4, 4}, "generic": {8, 4}} {
		tuning := Tunings()[name]
		if got := [2]int{tuning.Mean(wrongGuess), tuning.Least(wrongGuess)}; got != want || tuning.String() != name {
			t.Errorf("%s is called %s, and its mean and least are %v, want %v", name, tuning, got, want)
		}
	}
}

func TestAnUnknownCoreIsRefusedWithTheChoices(t *testing.T) {
	if _, err := Find("a72"); err == nil || err.Error() != `there is no core "a72"; the cores are boom and u74` {
		t.Errorf("got %v", err)
	}
}
