package buildgen

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// About this many expected outputs are read to tell whether a corpus records exit codes.
const exitCodeSample = 100

// stateExitCodes says which of a corpus's new sources have no exit code in their expected output. Text sources never have one.
// added is the sources that the corpus has just been made to select.
func (w *workspace) stateExitCodes(p *pkg, corpus *build.Rule, sources, added []string) {
	if len(added) == 0 {
		return
	}
	others := slices.DeleteFunc(slices.Clone(added), isTextSource)
	hasText := len(others) < len(added)
	othersLack := w.lacksExitCodes(p, corpus, others)
	if corpus.Attr("exit_code") == nil && len(added) == len(sources) && (othersLack || len(others) == 0) {
		corpus.SetAttr("exit_code", boolean(false))
		return
	}
	override := func(pattern string, isRecorded bool) {
		if isEditable(corpus, "overrides") && !slices.Contains(dictKeys(corpus, "overrides"), pattern) {
			attributes := &build.DictExpr{}
			setEntry(attributes, "exit_code", boolean(isRecorded))
			appendEntry(corpus, "overrides", pattern, attributes)
		}
	}
	isStdoutOnly := corpus.AttrLiteral("exit_code") == "False"
	if hasText && !isStdoutOnly {
		override(textSources+".txt", false)
	}
	// A corpus that had only text sources says nothing about the others.
	isAdded := setOf(added)
	if isStdoutOnly && !othersLack && !slices.ContainsFunc(sources, func(name string) bool { return !isAdded[name] && !isTextSource(name) }) {
		for _, name := range others {
			override(everySource+path.Ext(plainName(name)), true)
		}
	}
}

// lacksExitCodes reports whether most of some sources' expected outputs end in a line that can be no exit code.
func (w *workspace) lacksExitCodes(p *pkg, corpus *build.Rule, sources []string) bool {
	l := p.layoutOf(corpus)
	votes := 0
	for i := 0; i < len(sources); i += len(sources)/exitCodeSample + 1 {
		runs := l.runs(sources[i])
		for _, r := range runs[:min(len(runs), exitCodeSample)] {
			// The case's test reports a file that cannot be read.
			content, _ := os.ReadFile(w.abs(p.fromRoot(r.expected)))
			output := strings.TrimSpace(string(text.Decode(content)))
			if output == "" || strings.HasPrefix(output, lfs.Header) {
				continue
			}
			if _, err := strconv.ParseUint(output[strings.LastIndexAny(output, "\r\n")+1:], 10, 8); err != nil {
				votes++
			} else {
				votes--
			}
		}
	}
	return votes > 0
}
