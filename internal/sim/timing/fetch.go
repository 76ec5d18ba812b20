package timing

import "github.com/rules-sysy/rules_sysy/internal/core"

const predictorSize = 1 << 14

// A counter leans to yes from 0 up, and saturates.
type counter int8

func (c counter) saysYes() bool { return c >= 0 }

func (c *counter) learn(yes bool) {
	if yes {
		*c = min(*c+1, 1)
	} else {
		*c = max(*c-1, -2)
	}
}

// A fetcher is the front of a pipeline: the instruction cache, and the guesses of where control goes.
// Neither core's predictor is modelled as it is built. In its place, a counter of each branch
// competes with one that the latest outcomes pick.
type fetcher struct {
	code, targets            cache
	codeMiss, line           uint64
	history, historyMask     uint64
	own, shared, trustShared [predictorSize]counter
	lastTargets              [predictorSize]uint64
}

func newFetcher(c *core.Core) fetcher {
	return fetcher{
		code: newCache(c.Memory.Code), codeMiss: uint64(c.Memory.Code.Miss),
		targets: newCache(core.Cache{Sets: 1, Ways: c.Branches.Targets}), historyMask: 1<<c.Branches.HistoryBits - 1,
	}
}

// fetch returns the time that a block's lines take to arrive.
func (f *fetcher) fetch(b *block) (delay uint64) {
	for line := b.start / core.LineSize; line <= b.last/core.LineSize; line++ {
		if line != f.line && !f.code.hits(line) {
			delay += f.codeMiss
		}
		f.line = line
	}
	return delay
}

// guessesWrong reports whether the core expected control to go elsewhere than next, and learns from it.
func (f *fetcher) guessesWrong(b *block, next uint64) bool {
	own := b.last / 2 % predictorSize
	if b.exit == jumpsIndirectly {
		expected := f.lastTargets[own]
		f.lastTargets[own] = next
		return expected != next
	}
	if b.exit != branches {
		return false
	}
	taken, shared := next != b.end, (own<<32|f.history)*0x9e3779b97f4a7c15>>50
	guess := f.own[own].saysYes()
	if other := f.shared[shared].saysYes(); other != guess {
		if f.trustShared[own].saysYes() {
			guess = other
		}
		f.trustShared[own].learn(other == taken)
	}
	f.own[own].learn(taken)
	f.shared[shared].learn(taken)
	if f.history = f.history << 1 & f.historyMask; taken {
		f.history |= 1
	}
	return guess != taken
}

// redirect returns the empty cycles after a branch or jump that is rightly guessed to be taken.
func (f *fetcher) redirect(b *block) uint64 {
	if f.targets.hits(b.last) {
		return 0
	}
	return 1
}
