package buildgen

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
	"github.com/rules-sysy/rules_sysy/internal/parallel"
)

// A fit says in which of the default dialect and BUAA's a unit can be read.
type fit int

const (
	fitsNeither fit = iota
	fitsBoth
	fitsDefault
	fitsBUAA
)

// errorsIn returns the messages of the errors that some files have as one unit, apart from their libraries.
func (w *workspace) errorsIn(dialect lang.Dialect, files ...string) []string {
	var log source.Log
	read := func(name string) ([]byte, error) { return os.ReadFile(w.abs(name)) }
	if tree := syntax.Parse(context.Background(), syntax.Input{Sources: files, ReadFile: read, Dialect: dialect}, &log); tree != nil {
		sema.Check(context.Background(), tree, sema.Options{}, &log)
	}
	var messages []string
	for _, d := range log.List {
		if d.Severity == source.Error {
			messages = append(messages, d.Message)
		}
	}
	return messages
}

func mentions(messages []string, part string) bool {
	return slices.ContainsFunc(messages, func(message string) bool { return strings.Contains(message, part) })
}

// fitOf reads a unit in both dialects. The names of its libraries are undefined in either, which is no fault.
func (x *index) fitOf(files ...string) fit {
	imported := x.freeNames(files)
	compiles := func(dialect lang.Dialect) bool {
		return !slices.ContainsFunc(x.errorsIn(dialect, files...), func(message string) bool {
			return !slices.ContainsFunc(imported, func(name string) bool { return strings.HasPrefix(message, "'"+name+"' is not defined") })
		})
	}
	inDefault, inBUAA := compiles(lang.Dialect{}), compiles(lang.BUAA)
	switch {
	// The course's getint would take the line's end, which getch expects to see.
	case inDefault && (!inBUAA || slices.ContainsFunc(files, func(file string) bool { return x.outlines[file].Uses["getch"] })):
		return fitsDefault
	case inDefault:
		return fitsBoth
	case inBUAA:
		return fitsBUAA
	}
	return fitsNeither
}

// statedDialect returns the dialect that a rule names, and whether it says anything of one.
func statedDialect(rule *build.Rule) (string, bool) {
	for _, flag := range slices.Backward(rule.AttrStrings("copts")) {
		if name, ok := strings.CutPrefix(flag, "-std="); ok {
			return name, true
		}
	}
	_, isPlain := rule.Attr("copts").(*build.ListExpr)
	return rule.AttrString("std"), rule.Attr("std") != nil || rule.Attr("copts") != nil && !isPlain
}

// stateDialects sets std on what needs it and has none, and returns a sentence on each choice. revisit is as for generate.
func (x *index) stateDialects(revisit bool) (summary []string) {
	for _, p := range x.packages {
		for _, rule := range p.rules(unitKinds...) {
			files := slices.DeleteFunc(p.filesFromRoot(rule), func(name string) bool { return isHeader(name) || isLinked(name) })
			_, isStated := statedDialect(rule)
			if len(files) > 0 && !isStated && !isKept(rule.Call) && rule.Attr("must_fail") == nil && x.fitOf(files...) == fitsBUAA {
				rule.SetAttr("std", literal(lang.BUAA.Name()))
				summary = append(summary, fmt.Sprintf(`//%s:%s is in the dialect of BUAA's course, so it has std = "buaa".`, p.dir, rule.Name()))
			}
		}
		for i, corpus := range p.rules(corpusKind) {
			stated, isStated := statedDialect(corpus)
			var isBUAA map[bool]bool
			if !isStated && !isKept(corpus.Call) && (revisit || corpus.Call == p.newCorpus) {
				var said []string
				isBUAA, said = x.stateCorpusDialect(p, corpus)
				summary = append(summary, said...)
			}
			if i == 0 && stated == "" {
				x.makeMustFailStrict(p, corpus, isBUAA)
			}
		}
	}
	return summary
}

// stateCorpusDialect gives BUAA's dialect to the cases that need it. It returns whether that is the dialect of
// the text sources (under true) and of the others, and sentences on that.
func (x *index) stateCorpusDialect(p *pkg, corpus *build.Rule) (isBUAA map[bool]bool, summary []string) {
	mustFail, sources := p.mustFail(), selectFiles(corpus.Attr("srcs"), p.code)
	fits := make([]fit, len(sources))
	if err := parallel.ForEach(context.Background(), "reading cases", len(sources), true, func(i int) error {
		fits[i] = x.fitOf(p.fromRoot(sources[i]))
		return nil
	}); err != nil {
		x.warnf("%v", err)
	}
	// A case that must be rejected says nothing of the dialect: its fault may be that it uses for.
	isRejected := func(name string) bool { return mustFail.match(name) || p.data.companion(name, ".err") != "" }
	needing, plain := map[bool]int{}, map[bool]int{}
	for i, name := range sources {
		switch {
		case isRejected(name) || fits[i] == fitsNeither:
		case fits[i] == fitsBUAA:
			needing[isTextSource(name)]++
		default:
			plain[isTextSource(name)]++
		}
	}
	// Only that course names its programs testfile.txt, so one of those speaks for all.
	isBUAA = map[bool]bool{true: needing[true] > 0, false: needing[false] > plain[false]}
	if needing[true]+needing[false] == 0 {
		return isBUAA, nil
	}
	if needing[false]+plain[false] == 0 {
		isBUAA[false] = isBUAA[true]
	}
	if needing[true]+plain[true] == 0 {
		isBUAA[true] = isBUAA[false]
	}
	std := map[bool]string{true: lang.BUAA.Name()}
	if isBUAA[false] {
		corpus.SetAttr("std", literal(std[true]))
	}
	if isBUAA[true] != isBUAA[false] {
		overrideDialect(corpus, textSources+".txt", std[isBUAA[true]])
	}
	count, broken := 0, []string{}
	for i, name := range sources {
		isCourse := isBUAA[isTextSource(name)]
		switch {
		case isRejected(name):
		case fits[i] == fitsBUAA && !isCourse, fits[i] == fitsDefault && isCourse:
			isCourse = !isCourse
			overrideDialect(corpus, name, std[isCourse])
		case fits[i] == fitsNeither && isCourse:
			broken = append(broken, p.fromRoot(name))
		}
		if isCourse {
			count++
		}
	}
	if len(broken) > 0 {
		x.warnf("-std=buaa refuses %s (%s); if the errors are meant, name such cases with --must-fail", counted(len(broken), "source", "sources"), examples(broken))
	}
	return isBUAA, []string{fmt.Sprintf(`//%s:%s has the dialect of BUAA's course, std = "buaa", for %s of %d.`, p.dir, corpus.Name(), counted(count, "source", "sources"), len(sources))}
}

// makeMustFailStrict keeps the extensions from the new must-fail cases, unless they are in BUAA's dialect.
// Where a corpus has tensors they stay allowed, so that such a case is refused for its own fault.
func (x *index) makeMustFailStrict(p *pkg, corpus *build.Rule, isBUAA map[bool]bool) {
	if len(p.newMustFail) == 0 {
		return
	}
	mustFail, sources := p.mustFail(), selectFiles(corpus.Attr("srcs"), p.code)
	strict := lang.SysY2022
	if slices.ContainsFunc(sources, func(name string) bool {
		return mentions(x.errorsIn(lang.SysY2022, p.fromRoot(name)), lang.SysY2022.Forbids("'tensor'")) &&
			(!mustFail.match(name) || len(x.errorsIn(lang.SysY2026, p.fromRoot(name))) > 0)
	}) {
		strict = lang.SysY2026
	}
	// With no case that runs, the course's programs are known by their names, and by faults that its dialect has too.
	if !slices.ContainsFunc(sources, func(name string) bool {
		return !mustFail.match(name) || !isTextSource(name) || x.fitOf(p.fromRoot(name)) != fitsNeither
	}) {
		strict = lang.BUAA
	}
	for _, key := range p.newMustFail {
		if slices.ContainsFunc(sources, func(name string) bool { return (name == key || matches(key, name)) && !isBUAA[isTextSource(name)] }) {
			overrideDialect(corpus, key, strict.Name())
		}
	}
}

// overrideDialect sets the std of the cases that a key names, unless their override has a say in it already.
func overrideDialect(corpus *build.Rule, key, std string) {
	if !isEditable(corpus, "overrides") {
		return
	}
	override := entriesByKey(dictAttr(corpus, "overrides"))[key]
	if override == nil {
		attributes := &build.DictExpr{}
		setEntry(attributes, "std", literal(std))
		appendEntry(corpus, "overrides", key, attributes)
	} else if attributes, ok := override.Value.(*build.DictExpr); ok && !isKept(override) && entry(attributes, "std") == nil {
		setEntry(attributes, "std", literal(std))
	}
}
