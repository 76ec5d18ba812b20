package benchmark

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// namedBreakages is how many broken cases the warnings name, for a wrong layout breaks them all.
const namedBreakages = 10

// Warnings has a sentence for each broken case, and for each compiler and each doubt about its grade or its figures.
func (r Report) Warnings() []string {
	var warnings []string
	for _, c := range r.Cases {
		if c.IsBroken() && len(warnings) < namedBreakages {
			warnings = append(warnings, fmt.Sprintf("The case %s is broken, and counts for no compiler: %s.", c.Name, lastLine(c.Runs[0].Detail)))
		}
	}
	if more := len(r.Cases) - r.Graded() - len(warnings); more > 0 {
		warnings = append(warnings, counted(more, "more case is", "more cases are")+" broken.")
	}
	for i, compiler := range r.Compilers {
		if compiler.NotGraded != "" {
			warnings = append(warnings, fmt.Sprintf("%s is not graded: %s.", compiler.Name, compiler.NotGraded))
			continue
		}
		counts := map[string]int{}
		for _, c := range r.Cases {
			counts[c.doubt(c.Runs[i])]++
		}
		delete(counts, "")
		for _, doubt := range slices.Sorted(maps.Keys(counts)) {
			warnings = append(warnings, fmt.Sprintf("In %s under %s, %s.", counted(counts[doubt], "case", "cases"), compiler.Name, doubt))
		}
	}
	return warnings
}

// doubt says why one of the case's runs needs a second look, or is "".
func (c Case) doubt(run Run) string {
	switch {
	case run.Figure > 0:
		return run.Detail
	case run.Verdict == trial.BrokenCase && !c.IsBroken():
		return "the run earns nothing, since " + lastLine(run.Detail)
	case run.Verdict == trial.MachineFault:
		return "the machine failed, which is no fault of the compiler: run the benchmark again"
	case !run.Failed() && run.Detail != "" && c.SpeedPoints > 0:
		return "the run earns no speed points, since it has no figure (" + run.Detail + ")"
	}
	return ""
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// Explanations says how to read the report's tracks and its points.
func (r Report) Explanations() (notes []string) {
	tracks := r.Tracks()
	if len(tracks) > 1 {
		notes = append(notes, "Ratios, scores and speed points are only among compilers of one target and one unit.")
	}
	if slices.ContainsFunc(tracks, func(t Track) bool { return t.IsUntimed }) {
		notes = append(notes, "Where there is no exact count, there are only verdicts; bazel run adds the emulated time of the programs that call starttime() and stoptime().")
	}
	if slices.ContainsFunc(tracks, func(t Track) bool { return t.Unit == EmulatedTime && !t.IsUntimed }) {
		notes = append(notes, "Emulated time is what the timers read under the emulator, on this machine. It varies from run to run, and is compared with no stored report.")
	}
	if r.SpeedPoints > 0 {
		notes = append(notes, "A case's speed points are earned in the share of the best figure over a compiler's own; a failure earns none.")
	}
	return notes
}
