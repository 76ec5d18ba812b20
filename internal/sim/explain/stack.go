package explain

import (
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

const (
	stackAlignment = 16
	// belowSP is how far under sp an address still counts as on the stack.
	belowSP = 4096
	// guardSize is that of the built-in runtime's guard, and the least that is unmapped under any stack.
	guardSize  = 1 << 20
	wordSize   = 4
	stackWords = 1 << 14
)

// A word is four bytes of the stack that hold a saved register, or a stale value.
type word struct {
	address uint64
	// The frame that stored it: its index and its began. The word means nothing once that frame has ended.
	frame int
	began uint64

	saved             isa.Reg // or isa.Zero
	saver, overwriter uint64
	loss              *loss
}

// stack follows sp, and the words that matter.
type stack struct {
	bottom, ceiling uint64 // of the stack's memory
	misalignedBy    uint64 // the instruction since which sp is misaligned, or 0
	// words is a cache by address. Losing a word loses a detail, and never accuses.
	words *[stackWords]word
}

// findStack takes the memory around sp as the stack. The built-in runtime moves sp before it calls main.
func (r *replay) findStack() { r.bottom, r.ceiling = r.MappingAt(r.Register(isa.SP)) }

func (r *replay) isOnStack(address uint64) bool { return address+belowSP >= r.Register(isa.SP) }

func (r *replay) followSP(pc uint64) {
	if r.Register(isa.SP)%stackAlignment == 0 {
		r.misalignedBy = 0
	} else if r.misalignedBy == 0 {
		r.misalignedBy = pc
	}
}

// blameAlignment is for a call of the runtime, or an access that sp misaligns. Elsewhere a private convention may align less.
func (r *replay) blameAlignment(pc uint64) {
	r.blame(cause{kind: misalignedSP, at: pc, after: r.Register(isa.SP), origin: origin{writer: r.misalignedBy}})
}

// wordAt returns the place in the cache of the word that holds an address, and whether that word is there.
func (r *replay) wordAt(address uint64) (w *word, isKnown bool) {
	w = &r.words[address/wordSize%stackWords]
	return w, w.address == address&^(wordSize-1) && w.frame < len(r.frames) && r.frames[w.frame].began == w.began
}

// storeOnStack follows a store that is about to run. A stale value stays stale there, for a callee saves whatever it finds.
func (r *replay) storeOnStack(in *machine.Inst, pc, address uint64) {
	top, source := r.top(), bit(in.Rs2)
	fresh := word{frame: len(r.frames) - 1, began: top.began}
	if (calleeSaved|bit(isa.RA))&source&^top.written != 0 {
		fresh.saved, fresh.saver = in.Rs2, pc
	} else {
		r.read |= source
	}
	if r.stale&source != 0 {
		fresh.loss = r.copyLoss(in.Rs2, pc)
	}
	for end := address + uint64(in.Op.AccessSize()); address < end; address += wordSize {
		switch w, isKnown := r.wordAt(address); {
		case isKnown && w.saved != isa.Zero && (w.saved != fresh.saved || w.began != fresh.began):
			w.overwriter, w.loss = pc, fresh.loss
		case isKnown || fresh.saved != isa.Zero || fresh.loss != nil:
			*w = fresh
			w.address = address &^ (wordSize - 1)
		}
	}
}

// loadFromStack follows a load that has run.
func (r *replay) loadFromStack(in *machine.Inst, address uint64) {
	r.loaded |= bit(in.Rd)
	for at := address; at < address+uint64(in.Op.AccessSize()); at += wordSize {
		w, isKnown := r.wordAt(at)
		if !isKnown {
			continue
		}
		if w.loss != nil && at == address {
			r.makeStale(in.Rd, w.loss)
		}
		if w.saved == in.Rd && w.overwriter != 0 && w.began == r.top().began {
			r.origins[in.Rd].saver, r.origins[in.Rd].overwriter = w.saver, w.overwriter
		}
	}
}
