package buildgen

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

const (
	corpusKind = "sysy_corpus"
	// everySource starts the patterns that gen itself writes, one for each extension.
	everySource = "**/*"
	// outputLinks are Bazel's links in the root, which a glob would follow.
	outputLinks = "bazel-*/**"

	// A new corpus with more cases than this gets batches of about that size.
	mostUnbatched, casesPerBatch = 500, 100
)

// corpus returns the package's first corpus, adding one that selects nothing yet if need be.
func (p *pkg) corpus() *build.Rule {
	if corpora := p.rules(corpusKind); len(corpora) > 0 {
		return corpora[0]
	}
	rule := addRule(p.file, corpusKind, p.freeName("cases", "_corpus"))
	glob := newCall("glob", literals())
	if p.dir == "" {
		build.NewRule(glob).SetAttr("exclude", literals(outputLinks))
	}
	rule.SetAttr("srcs", glob)
	p.newCorpus = rule.Call
	return rule
}

// mustFail returns the patterns of the sources that are meant to be rejected.
func (p *pkg) mustFail() globs {
	var patterns []string
	for _, corpus := range p.rules(corpusKind) {
		if corpus.AttrLiteral("must_fail") == "True" {
			patterns = append(patterns, selectFiles(corpus.Attr("srcs"), p.code)...)
			continue
		}
		for pattern, override := range entriesByKey(dictAttr(corpus, "overrides")) {
			if value := overridden(override, "must_fail"); value != nil && build.FormatString(value) == "True" {
				patterns = append(patterns, pattern)
			}
		}
	}
	return newGlobs(patterns)
}

// overridden returns the value that an override, which may be nil, gives to an attribute; or nil.
func overridden(override *build.KeyValueExpr, attribute string) build.Expr {
	if override == nil {
		return nil
	}
	if attributes, ok := override.Value.(*build.DictExpr); ok && entry(attributes, attribute) != nil {
		return entry(attributes, attribute).Value
	}
	return nil
}

// updateCorpora makes the package's corpora select its cases and nothing else, and says how those are laid out.
func (w *workspace) updateCorpora(p *pkg) {
	cases := slices.DeleteFunc(slices.Clone(p.code.names), func(name string) bool { return !p.isCase[name] })
	if len(cases) > 0 {
		p.corpus()
	}
	corpora := p.rules(corpusKind)
	wasSelected := map[string]bool{}
	for _, corpus := range corpora {
		maps.Copy(wasSelected, setOf(selectFiles(corpus.Attr("srcs"), p.code)))
	}
	isSelected := func(name string) bool { return wasSelected[name] }
	unselected := slices.DeleteFunc(slices.Clone(cases), isSelected)
	for _, corpus := range corpora {
		if isKept(corpus.Call) {
			continue
		}
		if glob, patterns := asGlob(corpus.Attr("srcs")); glob != nil {
			w.updateGlob(p, glob, patterns, cases, unselected)
			if len(patterns.List) == 0 {
				corpus.DelAttr("srcs")
			}
		} else {
			listEdit{add: unselected, stale: func(name string) bool { return !w.provides(p, name) }}.applyTo(corpus, "srcs")
		}
		unselected = nil
		if corpus.Attr("srcs") == nil {
			removeRule(p.file, corpus)
			continue
		}
		sources := selectFiles(corpus.Attr("srcs"), p.code)
		w.stateLayouts(p, corpus, sources)
		w.dropUnusedOverrides(p, corpus)
		w.stateExitCodes(p, corpus, sources, slices.DeleteFunc(slices.Clone(sources), isSelected))
		if corpus.Call == p.newCorpus {
			chooseBatches(p, corpus, sources)
		}
	}
}

// chooseBatches gives a large corpus a round number of batches.
func chooseBatches(p *pkg, corpus *build.Rule, sources []string) {
	l, count := p.layoutOf(corpus), 0
	for _, source := range sources {
		count += len(l.runs(source))
	}
	if count <= mostUnbatched {
		return
	}
	step := casesPerBatch
	for count/step >= 10 {
		step *= 10
	}
	corpus.SetAttr("batches", &build.LiteralExpr{Token: strconv.Itoa((count + step/2) / step * step / casesPerBatch)})
}

// possibleSources returns the files that a corpus may select, even if its srcs is computed.
func (p *pkg) possibleSources(corpus *build.Rule) []string {
	var excluded globs
	if glob, _ := asGlob(corpus.Attr("srcs")); glob != nil {
		excluded = newGlobs(glob.AttrStrings("exclude"))
	}
	mayBeText := corpus.Attr("inputs") != nil || corpus.Attr("outputs") != nil
	selected := setOf(selectFiles(corpus.Attr("srcs"), p.all)) // such as assembly
	return slices.DeleteFunc(slices.Clone(p.all.names), func(name string) bool {
		return !selected[name] && !p.code.has[name] && (!mayBeText || extensionOf(name) != ".txt") || excluded.match(name)
	})
}

// dropUnusedOverrides removes the overrides that match no case, which the rule refuses.
func (w *workspace) dropUnusedOverrides(p *pkg, corpus *build.Rule) {
	if corpus.Attr("overrides") == nil {
		return
	}
	l, names := p.layoutOf(corpus), p.possibleSources(corpus)
	for _, source := range names {
		// One of a source's several cases also answers to its files.
		if _, output := l.outputs.find(source); len(output) > 1 {
			for _, r := range l.runs(source) {
				names = append(names, r.input, r.expected)
			}
		}
	}
	slices.Sort(names)
	dropEntries(corpus, "overrides", func(pattern string) bool {
		start, _, _ := strings.Cut(pattern, "*")
		return !w.provides(p, pattern) && !slices.ContainsFunc(withPrefix(names, start), func(name string) bool {
			return matches(pattern, name) || matches(pattern, stem(name)+extensionOf(name))
		})
	})
}

func (w *workspace) isDeletedFile(p *pkg, pattern string) bool {
	return !strings.Contains(pattern, "*") && !w.provides(p, pattern)
}

// ownPattern returns the pattern that gen writes for a source and its like.
func ownPattern(source string) string {
	if isTextSource(source) {
		return textSources + path.Ext(source)
	}
	return everySource + path.Ext(source)
}

// updateGlob keeps one pattern for each extension in use, unless the user has narrowed
// the patterns. It excludes the files that are not cases.
func (w *workspace) updateGlob(p *pkg, glob *build.Rule, patterns *build.ListExpr, cases, unselected []string) {
	if !slices.ContainsFunc(build.Strings(patterns), func(pattern string) bool { return pattern != ownPattern(pattern) || pattern == everySource+".txt" }) {
		// Bazel refuses a pattern that matches nothing.
		edit := listEdit{stale: func(pattern string) bool {
			return !slices.ContainsFunc(cases, func(name string) bool { return matches(pattern, name) })
		}}
		excluded := newGlobs(glob.AttrStrings("exclude"))
		for _, name := range unselected {
			if pattern := ownPattern(name); !slices.Contains(edit.add, pattern) && !excluded.match(name) {
				edit.add = append(edit.add, pattern)
			}
		}
		edit.apply(patterns)
	}
	listEdit{
		add:   w.exclusions(p, slices.DeleteFunc(selectFiles(glob.Call, p.code), func(name string) bool { return p.isCase[name] })),
		stale: func(pattern string) bool { return w.isDeletedFile(p, pattern) },
	}.applyTo(glob, "exclude")
}

// exclusions returns patterns for some files. A compiler's folder goes as a whole, so that its next file is no case either.
func (w *workspace) exclusions(p *pkg, files []string) []string {
	holdsSysY := map[string]bool{"": true}
	for _, name := range p.code.names {
		if p.isCase[name] || isLibrarySource(name) {
			for folder := folderOf(name); !holdsSysY[folder]; folder = parentOf(folder) {
				holdsSysY[folder] = true
			}
		}
	}
	whole := map[string]bool{}
	topmost := func(name string) (top string) {
		for folder := folderOf(name); !holdsSysY[folder]; folder = parentOf(folder) {
			top = folder
		}
		return top
	}
	for _, name := range files {
		if top := topmost(name); top != "" && !isRuntime(name) && w.isC(p.fromRoot(name)) && !strings.ContainsAny(top, "*?()") {
			whole[top] = true
		}
	}
	patterns := slices.DeleteFunc(files, func(name string) bool { return whole[topmost(name)] })
	for _, folder := range slices.Sorted(maps.Keys(whole)) {
		patterns = append(patterns, folder+"**")
	}
	return patterns
}

// editCaseDeps edits the deps of one case, which live in its corpus's overrides. override is the case's own, or nil.
func editCaseDeps(corpus *build.Rule, name string, override *build.KeyValueExpr, edit listEdit) {
	if override == nil {
		if deps := edit.apply(nil); deps != nil && dictAttr(corpus, "overrides") != nil {
			attributes := &build.DictExpr{}
			setEntry(attributes, "deps", deps)
			appendEntry(corpus, "overrides", name, attributes)
		}
		return
	}
	attributes, ok := override.Value.(*build.DictExpr)
	if !ok || isKept(override) || entry(attributes, "deps") != nil && isKept(entry(attributes, "deps")) {
		return
	}
	setEntry(attributes, "deps", edit.apply(overridden(override, "deps")))
	if len(attributes.List) == 0 {
		dropEntries(corpus, "overrides", func(key string) bool { return key == name })
	}
}
