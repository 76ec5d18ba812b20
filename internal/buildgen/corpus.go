package buildgen

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

const (
	corpusKind = "sysy_corpus"
	// everySource starts the patterns that gen itself writes, one for each extension.
	everySource = "**/*"
	// outputLinks are Bazel's links in the root, which a glob would follow.
	outputLinks = "bazel-*/**"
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
	return rule
}

// overrides returns a corpus's overrides, or nil if they are not a plain dict. A new dict needs setOverrides.
func overrides(corpus *build.Rule) *build.DictExpr {
	if corpus.Attr("overrides") == nil {
		return &build.DictExpr{ForceMultiLine: true}
	}
	dict, _ := corpus.Attr("overrides").(*build.DictExpr)
	return dict
}

func setOverrides(corpus *build.Rule, dict *build.DictExpr) {
	if len(dict.List) > 0 {
		corpus.SetAttr("overrides", dict)
	} else {
		corpus.DelAttr("overrides")
	}
}

// mustFailPatterns returns the patterns of the sources that are meant to be rejected.
func (p *pkg) mustFailPatterns() []string {
	var patterns []string
	for _, corpus := range p.rules(corpusKind) {
		if corpus.AttrLiteral("must_fail") == "True" {
			patterns = append(patterns, selectFiles(corpus.Attr("srcs"), p.code)...)
		} else if dict := overrides(corpus); dict != nil {
			for _, override := range dict.List {
				pattern, isText := override.Key.(*build.StringExpr)
				attributes, isDict := override.Value.(*build.DictExpr)
				if isText && isDict && entry(attributes, "must_fail") != nil && build.FormatString(entry(attributes, "must_fail").Value) == "True" {
					patterns = append(patterns, pattern.Value)
				}
			}
		}
	}
	return patterns
}

// updateCorpora makes the package's corpora select its cases and nothing else.
func (w *workspace) updateCorpora(p *pkg, cases []string) {
	if len(cases) > 0 {
		p.corpus()
	}
	corpora := p.rules(corpusKind)
	unselected := slices.Clone(cases)
	for _, corpus := range corpora {
		selected := selectFiles(corpus.Attr("srcs"), p.code)
		unselected = slices.DeleteFunc(unselected, func(name string) bool { return slices.Contains(selected, name) })
	}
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
		} else if dict := overrides(corpus); dict != nil {
			// The rule refuses an override that matches nothing.
			dict.List = slices.DeleteFunc(dict.List, func(override *build.KeyValueExpr) bool {
				key, ok := override.Key.(*build.StringExpr)
				return ok && !isKept(override) && !w.provides(p, key.Value) &&
					!slices.ContainsFunc(p.code, func(name string) bool { return matches(key.Value, name) })
			})
			setOverrides(corpus, dict)
		}
	}
}

func (w *workspace) isDeletedFile(p *pkg, pattern string) bool {
	return !strings.Contains(pattern, "*") && !w.provides(p, pattern)
}

// updateGlob keeps one pattern for each extension in use, unless the user has narrowed
// the patterns. It excludes the files that are not cases.
func (w *workspace) updateGlob(p *pkg, glob *build.Rule, patterns *build.ListExpr, cases, unselected []string) {
	if !slices.ContainsFunc(build.Strings(patterns), func(pattern string) bool { return pattern != everySource+path.Ext(pattern) }) {
		// Bazel refuses a pattern that matches nothing.
		edit := listEdit{stale: func(pattern string) bool {
			return !slices.ContainsFunc(cases, func(name string) bool { return matches(pattern, name) })
		}}
		for _, name := range unselected {
			if pattern := everySource + path.Ext(name); !slices.Contains(edit.add, pattern) && !matchesAny(glob.AttrStrings("exclude"), name) {
				edit.add = append(edit.add, pattern)
			}
		}
		edit.apply(patterns)
	}
	listEdit{
		add:   slices.DeleteFunc(selectFiles(glob.Call, p.code), func(name string) bool { return slices.Contains(cases, name) }),
		stale: func(pattern string) bool { return w.isDeletedFile(p, pattern) },
	}.applyTo(glob, "exclude")
}

// editCaseDeps edits the deps of one case, which live in its corpus's overrides.
func editCaseDeps(corpus *build.Rule, name string, edit listEdit) {
	dict := overrides(corpus)
	if dict == nil {
		return
	}
	attributes := &build.DictExpr{}
	if override := entry(dict, name); override != nil {
		var ok bool
		if attributes, ok = override.Value.(*build.DictExpr); !ok || isKept(override) {
			return
		}
	}
	var deps build.Expr
	if old := entry(attributes, "deps"); old != nil {
		if deps = old.Value; isKept(old) {
			return
		}
	}
	setEntry(attributes, "deps", edit.apply(deps))
	if len(attributes.List) > 0 {
		setEntry(dict, name, attributes)
	} else {
		setEntry(dict, name, nil)
	}
	setOverrides(corpus, dict)
}

// caseDeps returns the deps that a corpus's overrides give to one case.
func caseDeps(corpus *build.Rule, name string) []string {
	value := corpus.Attr("overrides")
	for _, key := range []string{name, "deps"} {
		dict, ok := value.(*build.DictExpr)
		if !ok || entry(dict, key) == nil {
			return nil
		}
		value = entry(dict, key).Value
	}
	return build.Strings(value)
}
