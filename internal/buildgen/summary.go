package buildgen

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// Why a file is in no target, in the order of the summary.
const (
	notSelected = "sources that no srcs selects"
	notSysY     = "C or C++, and headers that no SysY includes"
	scratchFile = "a compiler's own input, with no ans.txt"
	runtimeCopy = "the runtime library, which is built in"
	noSource    = "inputs and outputs of no source"
	otherText   = "text files in no known layout"
	otherModule = "folders with a " + moduleFile
)

var reasons = []string{notSelected, notSysY, scratchFile, runtimeCopy, noSource, otherText, otherModule}

// A census counts the cases of a module, and the files that are in none.
type census struct {
	complete, mustFail, libraries int
	lacking                       []string // The source of each case that has no expected output.
	updates                       []string // The targets that would write it.
	notes                         []string
	leftOut                       map[string][]string // by reason
}

func (w *workspace) takeCensus() *census {
	c := &census{leftOut: map[string][]string{}}
	if len(w.modules) > 0 {
		c.leftOut[otherModule] = w.modules
	}
	for _, p := range w.packages {
		used := map[string]bool{}
		for _, rule := range p.rules(unitKinds...) {
			for _, name := range slices.Concat(p.files(rule), []string{rule.AttrString("stdin"), rule.AttrString("expected")}) {
				used[strings.TrimPrefix(name, ":")] = true
			}
		}
		c.libraries += len(p.rules("sysy_library"))
		for _, corpus := range p.rules(corpusKind) {
			c.countCorpus(p, corpus, used)
		}
		for _, name := range p.all.names {
			if reason := reasonToLeaveOut(p, name); reason != "" && !used[name] {
				c.leftOut[reason] = append(c.leftOut[reason], p.fromRoot(name))
			}
		}
	}
	return c
}

// countCorpus counts a corpus's cases, and marks their files as used.
func (c *census) countCorpus(p *pkg, corpus *build.Rule, used map[string]bool) {
	l, mustFail, label := p.layoutOf(corpus), p.mustFail(), "//"+p.dir+":"+corpus.Name()
	sources := selectFiles(corpus.Attr("srcs"), p.all)
	runs, isData := make([][]run, len(sources)), map[string]bool{}
	for i, source := range sources {
		runs[i] = l.runs(source)
		used[source], used[l.companion(source, ".err")] = true, true
		for _, r := range runs[i] {
			used[r.input], used[r.expected], isData[r.input], isData[r.expected] = true, true, true, true
		}
	}
	lackedBefore := len(c.lacking)
	for i, source := range sources {
		switch {
		case isData[source]:
		case mustFail.match(source):
			c.mustFail++
		default:
			for _, r := range runs[i] {
				if r.expected == "" {
					c.lacking = append(c.lacking, p.fromRoot(source))
				} else {
					c.complete++
				}
			}
		}
	}
	if len(c.lacking) > lackedBefore {
		c.updates = append(c.updates, label+".update")
	}
	if corpus.AttrLiteral("exit_code") == "False" {
		c.notes = append(c.notes, "The expected outputs of "+label+" are taken to have no exit code.")
	}
	if batches := corpus.AttrLiteral("batches"); batches != "" && batches != "0" {
		c.notes = append(c.notes, fmt.Sprintf("%s runs in %s batches.", label, batches))
	}
}

// reasonToLeaveOut says why a file is in no target, or returns "" for one that nobody would take for part of a case.
func reasonToLeaveOut(p *pkg, name string) string {
	switch extension := extensionOf(plainName(name)); {
	case !fitsLabel(name): // It has a warning of its own.
		return ""
	case p.isCase[name] || isLibrarySource(name) && !isRuntime(name):
		return notSelected
	case p.code.has[name] && isRuntime(name):
		return runtimeCopy
	case isTextSource(name):
		return scratchFile
	case p.code.has[name] || slices.Contains([]string{".cc", ".cpp", ".cxx", ".hh", ".hpp"}, extension):
		return notSysY
	case slices.Contains(companionExtensions, extension) || extension == ".ans":
		return noSource
	case extension == ".txt" && !slices.Contains([]string{"cmakelists", "license", "readme", "requirements"}, strings.ToLower(stem(path.Base(name)))):
		return otherText
	}
	return ""
}

// lines returns the summary.
func (c *census) lines() []string {
	found := "Found " + counted(c.complete+len(c.lacking)+c.mustFail, "case", "cases")
	found += fmt.Sprintf(": %d with expected output, %d without", c.complete, len(c.lacking))
	if len(c.lacking) > 0 {
		found += " (" + examples(slices.Compact(slices.Clone(c.lacking))) + ")"
	}
	if c.mustFail > 0 {
		found += fmt.Sprintf(", %d that must fail", c.mustFail)
	}
	if c.libraries > 0 {
		found += "; and " + counted(c.libraries, "library", "libraries")
	}
	lines := append([]string{found + "."}, c.notes...)
	if len(c.leftOut) == 0 {
		return append(lines, "Left out nothing.")
	}
	lines = append(lines, "Left out:")
	for _, reason := range reasons {
		if files := c.leftOut[reason]; len(files) > 0 {
			lines = append(lines, fmt.Sprintf("  %s (%d): %s", reason, len(files), examples(files)))
		}
	}
	if len(c.leftOut[noSource])+len(c.leftOut[otherText]) > 0 {
		lines = append(lines, "If some belong to cases, state their layout with the corpus's inputs and outputs (docs/corpora.md of rules_sysy).")
	}
	return lines
}

// nextCommands returns what to run in the module's root, each command as its words.
func (c *census) nextCommands() [][]string {
	if c.complete+len(c.lacking)+c.mustFail == 0 {
		return [][]string{{"sysy", "gen"}}
	}
	var commands [][]string
	for _, update := range c.updates {
		commands = append(commands, []string{"bazel", "run", update})
	}
	return append(commands, []string{"bazel", "test", "//..."})
}

func counted(count int, one, several string) string {
	if count == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", count, several)
}

func examples(names []string) string {
	const shown = 2
	if len(names) > shown {
		return strings.Join(names[:shown], ", ") + ", ..."
	}
	return strings.Join(names, ", ")
}
