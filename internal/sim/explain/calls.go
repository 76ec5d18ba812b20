package explain

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// A deep stack keeps its outermost frames and its innermost, and one frame stands for those between.
const mostFrames, outermostFrames = 1 << 11, 32

// mostFarJumps bounds the search through frames that were only jumps.
const mostFarJumps = 1024

// A frame is a call that has not returned.
type frame struct {
	site, returnTo, entry uint64
	sp                    uint64 // at the call
	drift                 uint64 // what its callees have added to sp, and are blamed for
	began                 uint64 // the count of instructions then, which no other frame has
	tailSite              uint64 // the last jump by which the program's code left for another function, or 0
	standsFor             int    // if not 0, the number of calls that were folded into this frame
	inRuntime             bool
	maybeJump             bool // its entry is no known function, and some compilers jump far with a call
	results               registerSet

	// The registers that it has written have their earlier states in registers.log, from logStart on.
	written    registerSet
	logStart   int
	readBefore registerSet // registers.read at the call
}

// An entry is what the symbols say of the start of a function.
type entry struct {
	isMain, isRuntime bool
	results           registerSet
}

// callStack is the shadow of the program's own.
type callStack struct {
	frames  []frame
	entries map[uint64]entry
}

const usualResults = registerSet(1<<isa.A0 | 1<<isa.FA0)

func newCallStack(p *process) callStack {
	c := callStack{frames: []frame{{entry: p.PC(), sp: p.Register(isa.SP)}}, entries: map[uint64]entry{}}
	for _, s := range p.exe.Symbols {
		if _, isAlias := c.entries[s.Address]; s.IsRuntime() {
			c.entries[s.Address] = entry{isRuntime: true, results: resultsOf(lang.FindRuntime(s.Name))}
		} else if s.Name == "main" {
			c.entries[s.Address] = entry{isMain: true, results: usualResults}
			c.frames[0].inRuntime = true
		} else if s.StartsFunction() && !isAlias {
			c.entries[s.Address] = entry{results: usualResults}
		}
	}
	return c
}

func resultsOf(f *lang.RuntimeFunc) registerSet {
	switch {
	case !f.Builtin:
		return usualResults
	case f.Result == lang.Void:
		return 0
	case f.Result == lang.Float:
		return bit(isa.FA0)
	}
	return bit(isa.A0)
}

func (c *callStack) top() *frame { return &c.frames[len(c.frames)-1] }

// depth counts the calls under way.
func depth(frames []frame) (calls int) {
	for _, f := range frames[1:] {
		calls += max(f.standsFor, 1)
	}
	return calls
}

// followJump keeps the frames up to date after a jump has run. One that links in another
// register than ra makes no frame: such a routine is part of its caller, and may move sp for it.
func (r *replay) followJump(in *machine.Inst, pc uint64) {
	top, target := r.top(), r.PC()
	switch {
	case in.Rd == isa.RA:
		r.call(pc, pc+in.Size(), target)
	case in.Rd != machine.Discard:
	case in.IsReturn() && top.standsFor > 0:
		if r.holdsLabel(isa.RA) {
			break
		}
		if top.standsFor--; top.standsFor == 0 {
			r.leave(false)
		}
	case in.Op == isa.JALR && target == top.returnTo && len(r.frames) > 1 && (in.IsReturn() || r.Register(isa.SP) == top.sp):
		r.returnAt(pc)
	case in.IsReturn() && !r.holdsLabel(isa.RA):
		r.returnElsewhere(pc, target)
	default:
		if e, isFunction := r.entries[target]; isFunction && (e.isMain || !top.inRuntime) && (target != top.entry || top.tailSite != 0) {
			top.tailSite, top.inRuntime = pc, e.isRuntime
		}
	}
}

// holdsLabel reports whether a register was given a constant address of code, as for a far jump.
func (r *replay) holdsLabel(register isa.Reg) bool {
	in, _ := r.Fetch(r.origins[register].writer)
	_, isCode := r.Fetch(r.PC())
	return isCode && (in.Op == isa.AUIPC || in.Op == isa.LUI || (in.Op == isa.ADDI || in.Op == isa.LD) && in.Rs1 == register)
}

func (r *replay) call(site, returnTo, target uint64) {
	sp := r.Register(isa.SP)
	e, isFunction := r.entries[target]
	if !isFunction {
		e.results = usualResults
		// The same call again, with no more stack, is a jump in a loop.
		r.dropFarJumps(func(f *frame) bool { return f.site == site && f.sp == sp && f.maybeJump }, true)
	}
	caller := r.top()
	if e.isMain && caller.inRuntime {
		r.findStack()
	}
	if e.isRuntime && !caller.inRuntime && r.misalignedBy != 0 {
		r.blameAlignment(site)
	}
	r.frames = append(r.frames, frame{
		site: site, returnTo: returnTo, entry: target, sp: sp, began: r.Instructions,
		inRuntime: e.isRuntime || caller.inRuntime && !e.isMain, maybeJump: !isFunction, results: e.results,
		logStart: len(r.log), readBefore: r.read,
	})
	if r.read = 0; len(r.frames) == mostFrames {
		r.fold()
	}
}

// dropFarJumps looks for a frame that has only possible jumps above it. If there is one, it removes those, and if asked the frame too.
func (r *replay) dropFarJumps(matches func(*frame) bool, inclusive bool) (found bool) {
	sp := r.Register(isa.SP)
	for i := len(r.frames) - 1; i > max(len(r.frames)-mostFarJumps, 0) && r.frames[i].sp <= sp; i-- {
		if matches(&r.frames[i]) {
			for len(r.frames) > i+1 || inclusive && len(r.frames) > i {
				r.leave(false)
			}
			return true
		}
		if !r.frames[i].maybeJump {
			break
		}
	}
	return false
}

func (r *replay) returnAt(pc uint64) {
	caller := &r.frames[len(r.frames)-2]
	r.checkSP(pc, caller.inRuntime) // The runtime can do without the sp that it gave main.
	caller.drift += r.Register(isa.SP) - r.top().sp
	r.leave(true)
}

func (r *replay) checkSP(pc uint64, doubtful bool) {
	if top, sp := r.top(), r.Register(isa.SP); sp != top.sp && sp != top.sp+top.drift {
		r.blame(cause{kind: unrestoredSP, at: pc, frame: *top, before: top.sp, after: sp, origin: r.origins[isa.SP], doubtful: doubtful})
	}
}

// returnElsewhere follows a return that does not go back to the last call.
func (r *replay) returnElsewhere(pc, target uint64) {
	sp := r.Register(isa.SP)
	if r.dropFarJumps(func(f *frame) bool { return f.returnTo == target && f.sp == sp }, false) {
		r.returnAt(pc)
		return
	}
	if top := r.top(); len(r.frames) > 1 {
		if r.origins[isa.RA].overwriter == 0 && r.loaded&bit(isa.RA) != 0 { // So ra came from the wrong slot.
			r.checkSP(pc, false)
		}
		r.blame(cause{kind: clobberedReturn, at: pc, frame: *top, before: top.returnTo, after: target, origin: r.origins[isa.RA]})
	}
}

// leave removes the top frame. If that is by its own return, what it did to the registers is judged.
func (r *replay) leave(returned bool) {
	callee, caller := r.top(), &r.frames[len(r.frames)-2]
	kept := callee.logStart
	for i := kept; i < len(r.log); i++ {
		earlier := &r.log[i]
		if returned && r.judge(earlier, callee, caller) {
			callee.written &^= bit(earlier.register)
		} else if caller.written&bit(earlier.register) == 0 {
			caller.written |= bit(earlier.register)
			r.log[kept] = *earlier
			kept++
		}
	}
	r.read |= callee.readBefore &^ callee.written
	r.log, r.frames = r.log[:kept], r.frames[:len(r.frames)-1]
}

// fold makes one frame stand for half of them. The returns of those calls go unchecked.
func (r *replay) fold() {
	const first, end = outermostFrames, outermostFrames + mostFrames/2
	folded, logEnd := &r.frames[first], r.frames[end].logStart
	folded.standsFor, folded.maybeJump = depth(r.frames[first-1:end]), false
	kept := r.frames[first+1].logStart
	for i := kept; i < logEnd; i++ {
		if earlier := &r.log[i]; folded.written&bit(earlier.register) == 0 {
			folded.written |= bit(earlier.register)
			r.log[kept] = *earlier
			kept++
		}
	}
	r.log, r.frames = slices.Delete(r.log, kept, logEnd), slices.Delete(r.frames, first+1, end)
	for i := first + 1; i < len(r.frames); i++ {
		r.frames[i].logStart -= logEnd - kept
	}
}
