package benchmark

import (
	"cmp"
	"slices"
)

// Unit says what figures are.
type Unit string

// The units.
const (
	Cost         Unit = "cost"
	Cycles       Unit = "cycles"
	Microseconds Unit = "microseconds" // on a board
	// EmulatedTime is for programs that have no exact count. It differs from run to run, so only
	// `bazel run` takes it, and it is never compared with a stored figure.
	EmulatedTime Unit = "emulated microseconds"
)

// defaultTarget is that of a compiler in a stored file that names none.
const defaultTarget = "riscv64"

// A Measure is what a compiler's figures are of. Only figures of one measure have a ratio.
type Measure struct {
	Unit         Unit
	Core, Target string
}

func (m Measure) String() string {
	text := string(m.Unit)
	if m.Core != "" {
		text += " on " + m.Core
	}
	if m.Target != defaultTarget {
		text += " for " + m.Target
	}
	return text
}

// IsExact reports whether the figures are counted, and so come with a profile.
func (m Measure) IsExact() bool { return m.Unit == Cost || m.Unit == Cycles }

// MeasureOf returns the measure of one of the report's compilers.
func (h Heading) MeasureOf(c Compiler) Measure {
	m := Measure{Unit: cmp.Or(c.Unit, h.Unit), Target: cmp.Or(c.Target, defaultTarget)}
	if m.Unit == Cycles {
		m.Core = h.Core
	}
	return m
}

// BaselineOf returns the name of the compiler that a compiler's ratios are to.
func (h Heading) BaselineOf(c Compiler) string { return cmp.Or(c.Baseline, h.Baseline) }

// A Track is the compilers of one measure, which compete with each other and with no others.
type Track struct {
	Measure
	Members []int // Their places in the report.
	// IsUntimed says that it is in emulated time, and has none: its runs are verdicts alone.
	IsUntimed bool
}

// Tracks groups the compilers, in the order of each track's first.
func (r Report) Tracks() (tracks []Track) {
	for i, compiler := range r.Compilers {
		measure := r.MeasureOf(compiler)
		at := slices.IndexFunc(tracks, func(t Track) bool { return t.Measure == measure })
		if at < 0 {
			at, tracks = len(tracks), append(tracks, Track{Measure: measure, IsUntimed: measure.Unit == EmulatedTime})
		}
		tracks[at].Members = append(tracks[at].Members, i)
		if slices.ContainsFunc(r.Cases, func(c Case) bool { return c.Runs[i].Figure > 0 }) {
			tracks[at].IsUntimed = false
		}
	}
	return tracks
}

// Title says what the track's cells hold.
func (t Track) Title() string {
	if t.IsUntimed {
		return "verdicts for " + t.Target
	}
	return t.String()
}

// storedMeasure returns the measure that a stored report has for one of today's compilers.
// If it lacks that compiler, only the headings can differ.
func (r Report) storedMeasure(stored Report, compiler Compiler) Measure {
	if at := slices.IndexFunc(stored.Compilers, func(c Compiler) bool { return c.Name == compiler.Name }); at >= 0 {
		return stored.MeasureOf(stored.Compilers[at])
	} else if len(stored.Cases) > 0 {
		return stored.MeasureOf(compiler)
	}
	return r.MeasureOf(compiler)
}
