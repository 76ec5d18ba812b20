package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/sim/image"
)

const (
	longestLoopShown = 24        // instructions
	suspiciousDepth  = 1_000_000 // calls
)

func (r *replay) explain(interrupted bool) Explanation {
	w := &writer{replay: r, functions: image.FindFunctions(r.exe, r.Machine)}
	exited := r.hasExited() || r.verdict.exited && r.printing != nil
	switch {
	case exited:
	case r.End == nil:
		w.hang(interrupted)
	default:
		w.crash()
	}
	if r.verdict.difference != "" {
		w.wrongOutput()
	} else if exited && r.verdict.made {
		w.section("The program exits with code %d, and its output is right.", r.End.ExitCode)
	} else if exited {
		w.section("The program exits with code %d. To find a wrong output, add -expected=FILE.", r.End.ExitCode)
	}

	failed := !exited || r.verdict.difference != ""
	causes := r.ranked(failed)
	for _, c := range causes[:min(len(causes), mostCausesShown)] {
		w.cause(c)
	}
	if rest := len(causes) - mostCausesShown; rest > 0 {
		w.section("Not shown: %s.", count(uint64(rest), "more cause"))
	}
	if blamesStack := r.End != nil && r.End.Refused != nil && w.stackCause(*r.End.Refused); !blamesStack && len(causes) == 0 {
		w.section("No misuse of a register, a return address or sp showed.")
	}
	if !exited || !r.verdict.made {
		w.tail("Output", r.printed())
	}
	if !exited && len(r.stderr) > 0 {
		w.tail("Standard error", r.stderr)
	}
	return Explanation{Text: w.String(), Faulty: failed || len(causes) > 0}
}

func (w *writer) crash() {
	end := w.End
	if end.Outcome == cycles.Killed {
		w.section("The program is %s.", end.Cause)
	} else {
		w.section("The replay stops: %s.", end.Cause)
	}
	if end.Refused != nil {
		w.line("That address is %s.", w.neighbourhood(*end.Refused))
	}
	w.surroundings(end.PC)
	in, _ := w.Fetch(end.PC)
	w.values(bit(in.Rs1) | bit(in.Rs2) | bit(in.Rs3))
	frames := w.frames
	if top := w.top(); end.Refused != nil && top.site == end.PC && top.began == w.Instructions { // The call itself was refused.
		frames = frames[:len(frames)-1]
	}
	w.backtrace(moment{end.PC, frames})
}

// hang shows the innermost call that has lasted for half of the run, and what it has run since.
func (w *writer) hang(interrupted bool) {
	if interrupted {
		w.section("The program was interrupted after %s.", count(w.Instructions, "instruction"))
	} else {
		w.section("The program still runs after %s. If it only needs longer, raise -budget.", count(w.Instructions, "instruction"))
	}
	since, now := w.Instructions/2, moment{w.PC(), w.frames}
	spinning := now
	for last := len(w.frames) - 1; last > 0 && (w.frames[last].began > since || w.frames[last].inRuntime && w.frames[last].tailSite == 0); last-- {
		spinning = moment{w.frames[last].site, w.frames[:last]}
	}
	if calls := depth(w.frames); calls > suspiciousDepth {
		w.line("It is %s deep, so look for endless recursion.", count(uint64(calls), "call"))
		spinning = now
	}
	var loop []uint64
	var tested registerSet
	for id, began := range w.lastRun {
		if b := w.Blocks[id]; began >= since && w.functions.At(b.Start) == w.functions.At(spinning.pc) {
			for i := range b.Code {
				loop = append(loop, b.Address(&b.Code[i]))
			}
			if last := b.Last(); last.Op.Class() == isa.ClassBranch {
				tested |= bit(last.Rs1) | bit(last.Rs2)
			}
		}
	}
	slices.Sort(loop)
	if loop = slices.Compact(loop); len(loop) > 0 {
		w.section("It spins in %s, where the second half of the run has kept to %s:", w.nameAt(spinning.pc), count(uint64(len(loop)), "instruction"))
		at, _ := slices.BinarySearch(loop, spinning.pc)
		first := max(min(at-longestLoopShown/2, len(loop)-longestLoopShown), 0)
		w.listing(loop[first:min(first+longestLoopShown, len(loop))], spinning.pc)
		if spinning.pc == now.pc && len(loop) <= longestLoopShown {
			w.values(tested)
		}
	} else {
		w.surroundings(spinning.pc)
	}
	w.backtrace(now)
}

func (w *writer) wrongOutput() {
	w.section("The output is wrong: %s", strings.TrimSuffix(w.verdict.difference, "\n"))
	if w.printing == nil {
		if w.hasExited() {
			w.line("No byte that the program prints is wrong. It exits with code %d.", w.End.ExitCode)
		}
		return
	}
	// What the runtime does within is of no interest.
	at, printer := *w.printing, ""
	for len(at.frames) > 1 && at.frames[len(at.frames)-1].inRuntime {
		last := at.frames[len(at.frames)-1]
		if last.tailSite != 0 {
			printer = w.nameAt(at.pc)
			if in, _ := w.Fetch(last.tailSite); in.HasTarget() {
				printer = w.nameAt(last.tailSite + uint64(in.Imm))
			}
			at.pc = last.tailSite
			break
		}
		at, printer = moment{last.site, at.frames[:len(at.frames)-1]}, w.nameAt(last.entry)
	}
	if printer == "" || len(at.frames) == 1 {
		at = *w.printing
		w.section("The first wrong byte is written in %s.", w.nameAt(at.pc))
	} else {
		w.section("The first wrong byte is printed by this call of %s.", printer)
	}
	w.surroundings(at.pc)
	w.backtrace(at)
}

// tail shows the end of what the program has written.
func (w *writer) tail(title string, text []byte) {
	const mostLines, widest = 10, 100
	if len(text) == 0 {
		w.section("%s so far: none.", title)
		return
	}
	lines := slices.Collect(strings.Lines(string(text[max(len(text)-1<<16, 0):])))
	heading := fmt.Sprintf("%s so far, %s", title, count(uint64(len(text)), "byte"))
	if len(lines) > mostLines {
		heading, lines = heading+", ends in", lines[len(lines)-mostLines:]
	}
	w.section("%s:", heading)
	for _, line := range lines {
		if len(line) > widest {
			w.line("  ...%q", line[len(line)-widest:])
		} else {
			w.line("  %q", line)
		}
	}
}
