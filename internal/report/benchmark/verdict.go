package benchmark

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A verdict is the sentence that opens a report: a word or two, and the rest.
type verdict struct {
	Word, Rest string
	IsBad      bool
}

// verdict takes a nil comparison if there is no previous report.
func (r Report) verdict(comparison *Comparison) verdict {
	subject := r.Name
	if r.Label != "" {
		subject += " at " + r.Label
	}
	if comparison != nil {
		return comparison.verdict(r.Compilers, subject)
	}
	runs, passed := len(r.Cases)*len(r.Compilers), 0
	for _, run := range r.runs() {
		if !run.Failed() {
			passed++
		}
	}
	rest := fmt.Sprintf(": %d of %s passed. This is %s.", passed, counted(runs, "run", "runs"), subject)
	if passed < runs {
		return verdict{"Failures", rest, true}
	}
	return verdict{"Passed", rest, false}
}

func (c *Comparison) verdict(compilers []Compiler, subject string) verdict {
	var facts, means []string
	for _, words := range []struct {
		kind      Kind
		one, many string
	}{
		{Broken, "run newly fails", "runs newly fail"}, {Slower, "run is slower", "runs are slower"}, {Faster, "run is faster", "runs are faster"},
		{Fixed, "run is fixed", "runs are fixed"}, {StillFailing, "run still fails", "runs still fail"},
	} {
		if count := len(c.ofKind(words.kind)); count > 0 {
			facts = append(facts, counted(count, words.one, words.many))
		}
	}
	var slower, faster bool
	for _, compiler := range compilers {
		if mean := c.Means[compiler.Name]; mean != 0 && mean != 1 {
			slower, faster = slower || mean > 1, faster || mean < 1
			means = append(means, changeText(mean)+" under "+compiler.Name)
		}
	}
	sentences := append([]string{strings.Join(facts, ", ")}, c.Mismatches...)
	switch {
	case len(means) > 0:
		sentences = append(sentences, "the mean is "+strings.Join(means, ", "))
	case len(c.Mismatches) > 0:
	case len(c.Means) == 0:
		sentences = append(sentences, "no run has a figure in both reports")
	case len(facts) == 0:
		sentences = append(sentences, "every figure is the same")
	}
	say := func(word, link string, isBad bool) verdict {
		rest := strings.TrimPrefix(strings.Join(sentences, "; "), "; ")
		return verdict{word, fmt.Sprintf(" %s %s: %s. This is %s.", link, c.Label, rest, subject), isBad}
	}
	switch {
	case len(c.ofKind(Broken)) > 0:
		return say("Broken", "since", true)
	case len(c.Means) == 0:
		return say("Not comparable", "with", false)
	case slower:
		return say("Slower", "than", true)
	case faster:
		return say("Faster", "than", false)
	case len(c.Listed()) > 0:
		return say("As fast", "as", false)
	}
	return say("Unchanged", "since", false)
}

// Notes names the runs that only one of the reports has, in a sentence for each compiler.
func (c *Comparison) Notes() []string {
	var notes []string
	for _, words := range []struct {
		kind Kind
		what string
	}{{Added, "New"}, {Removed, "No longer measured"}} {
		cases := map[string][]string{}
		for _, change := range c.ofKind(words.kind) {
			cases[change.Compiler] = append(cases[change.Compiler], change.Case)
		}
		for _, compiler := range slices.Sorted(maps.Keys(cases)) {
			notes = append(notes, fmt.Sprintf("%s under %s: %s.", words.what, compiler, strings.Join(cases[compiler], ", ")))
		}
	}
	return notes
}
