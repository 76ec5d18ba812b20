// Package buildgen writes and updates the Bazel files of a folder of SysY cases
// and libraries. It edits syntax trees, so comments and hand edits stay.
package buildgen

import (
	"bytes"
	"slices"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
)

// Plan is the files that need to change. Making one writes nothing.
type Plan struct {
	Changes  []Change
	Warnings []string
	Summary  []string // what was found and chosen
	// Init alone gives the words of each command to run next in the module's root.
	Next [][]string
}

// Change is the new content of one file.
type Change struct {
	Name    string // relative to the module's root
	path    string
	content []byte
}

// Apply writes the files.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if err := atomicfile.Write(change.path, change.content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// Generate plans the BUILD files of the module at root.
func Generate(root string) (*Plan, error) {
	w, err := readWorkspace(root)
	if err != nil {
		return nil, err
	}
	return w.generate(false), nil
}

// generate edits the BUILD files. It chooses the dialect of a corpus that is there already only if revisit is set.
func (w *workspace) generate(revisit bool) *Plan {
	for _, p := range w.packages {
		w.dropDeleted(p)
		w.findCases(p)
	}
	headers := w.findSysYHeaders()
	for _, p := range w.packages {
		w.addLibraries(p, headers)
		w.updateCorpora(p)
	}
	w.addLinkedLibraries()
	x := w.newIndex()
	x.inferDependencies()
	summary := x.stateDialects(revisit)
	plan := &Plan{Warnings: w.warnings, Summary: summary}
	for _, p := range w.packages {
		// A file that needs no edit keeps its own formatting.
		if !bytes.Equal(p.asFound, build.FormatWithoutRewriting(p.file)) || !exists(w.abs(p.file.Path)) {
			plan.Changes = append(plan.Changes, Change{p.file.Path, w.abs(p.file.Path), format(p.file)})
		}
	}
	return plan
}

// format is buildifier's formatting, except that it does not sort srcs, whose order matters in SysY.
func format(file *build.File) []byte {
	ordered := map[*build.ListExpr][]build.Expr{}
	for _, rule := range file.Rules("") {
		if list, ok := rule.Attr("srcs").(*build.ListExpr); ok && slices.Contains(unitKinds, rule.Kind()) {
			ordered[list] = slices.Clone(list.List)
		}
	}
	build.Rewrite(file)
	for list, elements := range ordered {
		list.List = elements
	}
	return build.FormatWithoutRewriting(file)
}

// unitKinds are the rules that compile their own srcs as one unit.
var unitKinds = []string{"sysy_library", "sysy_binary", "sysy_test"}

// dropDeleted takes deleted files out of the rules, and removes a library that is left with none.
func (w *workspace) dropDeleted(p *pkg) {
	prune := listEdit{stale: func(name string) bool { return !w.provides(p, name) }}
	hasFiles := func(rule *build.Rule) bool { return rule.Attr("srcs") != nil || rule.Attr("hdrs") != nil }
	for _, rule := range p.rules("sysy_library") {
		if isKept(rule.Call) || !hasFiles(rule) {
			continue
		}
		prune.applyTo(rule, "srcs")
		prune.applyTo(rule, "hdrs")
		if !hasFiles(rule) {
			removeRule(p.file, rule)
		}
	}
}

// addLibrary adds an empty library that is named after a file.
func (p *pkg) addLibrary(file string) *build.Rule {
	rule := addRule(p.file, "sysy_library", p.freeName(stem(file), "_lib"))
	rule.SetAttr("visibility", literals("//visibility:public"))
	return rule
}

// addLibraries gives each remaining source a library, together with the header of the same name.
// Any other of the given headers gets one of its own.
func (w *workspace) addLibraries(p *pkg, headers map[string]bool) {
	libraries := map[string]*build.Rule{}
	for _, rule := range p.rules("sysy_library") {
		for _, name := range p.files(rule) {
			libraries[stem(name)] = rule
		}
	}
	for _, name := range p.unclaimed() {
		if isWanted := isLibrarySource(name) || isHeader(name) && headers[p.fromRoot(name)]; p.isCase[name] || !isWanted {
			continue
		}
		rule := libraries[stem(name)]
		if rule == nil {
			rule = p.addLibrary(name)
			libraries[stem(name)] = rule
		}
		attribute := "srcs"
		if isHeader(name) {
			attribute = "hdrs"
		}
		if !isKept(rule.Call) {
			listEdit{add: []string{name}}.applyTo(rule, attribute)
		}
	}
}
