package buildgen

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
	"github.com/bazelbuild/buildtools/labels"

	"github.com/rules-sysy/rules_sysy/internal/lang"
)

type library struct {
	label labels.Label
	rule  *build.Rule
	files []string // from the root
}

// index finds libraries by label, by file and by the names that they define.
type index struct {
	*workspace
	byLabel map[labels.Label]*library
	byFile  map[string]*library
	byName  map[string][]*library
}

func (w *workspace) newIndex() *index {
	x := &index{w, map[labels.Label]*library{}, map[string]*library{}, map[string][]*library{}}
	for _, p := range w.packages {
		for _, rule := range p.rules("sysy_library") {
			l := &library{label: labels.Label{Package: p.dir, Target: rule.Name()}, rule: rule, files: p.filesFromRoot(rule)}
			x.byLabel[l.label] = l
			for _, file := range l.files {
				x.byFile[file] = l
				for name, public := range w.outlines[file].Defines {
					// A header's definitions are included as text, not imported.
					if public && !isHeader(file) && !slices.Contains(x.byName[name], l) {
						x.byName[name] = append(x.byName[name], l)
					}
				}
			}
		}
	}
	return x
}

func (p *pkg) filesFromRoot(rule *build.Rule) []string {
	files := append(p.files(rule), p.linkedFiles(rule)...)
	for i, name := range files {
		files[i] = p.fromRoot(name)
	}
	return files
}

// inferDependencies sets the deps of every library, binary, test and case.
func (x *index) inferDependencies() {
	for _, p := range x.packages {
		for _, rule := range p.rules(unitKinds...) {
			if files := p.filesFromRoot(rule); len(files) > 0 && !isKept(rule.Call) {
				x.depsEdit(p, files, rule.AttrStrings("deps")).applyTo(rule, "deps")
			}
		}
		mustFail := p.mustFail()
		for _, corpus := range p.rules(corpusKind) {
			// An override would replace the deps that the user gave to every case.
			if isKept(corpus.Call) || corpus.Attr("deps") != nil {
				continue
			}
			overrides := entriesByKey(dictAttr(corpus, "overrides"))
			for _, name := range selectFiles(corpus.Attr("srcs"), p.code) {
				if !mustFail.match(name) {
					current := build.Strings(overridden(overrides[name], "deps"))
					editCaseDeps(corpus, name, overrides[name], x.depsEdit(p, []string{p.fromRoot(name)}, current))
				}
			}
		}
	}
}

// depsEdit returns the edit to the deps of a unit made of files.
func (x *index) depsEdit(p *pkg, files, current []string) listEdit {
	parse := func(text string) labels.Label { return labels.ParseRelative(text, p.dir) }
	needed, _ := x.followIncludes(files)
	// A header's names are looked up by whoever includes it.
	sources := slices.DeleteFunc(slices.Clone(files), isHeader)
	_, read := x.followIncludes(sources)
	for _, name := range x.freeNames(read) {
		candidates := slices.DeleteFunc(slices.Clone(x.byName[name]), func(l *library) bool { return l == x.byFile[files[0]] })
		candidates = prefer(candidates, func(l *library) bool {
			return slices.ContainsFunc(current, func(text string) bool { return parse(text) == l.label })
		})
		candidates = prefer(candidates, func(l *library) bool { return needed[l.label] })
		candidates = prefer(candidates, func(l *library) bool { return path.Dir(l.files[0]) == path.Dir(files[0]) })
		if len(candidates) == 1 {
			needed[candidates[0].label] = true
		} else if len(candidates) > 1 {
			x.warnf("%s: both %s and %s define %s; add the right one to its deps", files[0], candidates[0].label.Format(), candidates[1].label.Format(), name)
		}
	}
	edit := listEdit{
		same: func(a, b string) bool { return parse(a) == parse(b) },
		stale: func(text string) bool {
			// A library of headers alone passes on its deps, whether or not it uses them.
			passedOn := len(sources) == 0 && x.byLabel[parse(text)] != nil
			return !needed[parse(text)] && !passedOn && x.isDroppable(parse(text))
		},
	}
	for label := range needed {
		if own := x.byFile[files[0]]; own == nil || own.label != label {
			edit.add = append(edit.add, label.FormatRelative(p.dir))
		}
	}
	slices.Sort(edit.add)
	return edit
}

// prefer narrows the candidates to those that match, if any do.
func prefer(candidates []*library, match func(*library) bool) []*library {
	if slices.ContainsFunc(candidates, match) {
		return slices.DeleteFunc(candidates, func(l *library) bool { return !match(l) })
	}
	return candidates
}

// isDroppable reports whether an unused dependency is safe to remove: its target is gone,
// or it is a library whose files are all known and that sets no macro.
func (x *index) isDroppable(label labels.Label) bool {
	if l := x.byLabel[label]; l != nil {
		named := len(l.rule.AttrStrings("srcs")) + len(l.rule.AttrStrings("hdrs"))
		return len(l.files) > 0 && named <= len(l.files) && l.rule.Attr("defines") == nil
	}
	i := slices.IndexFunc(x.packages, func(p *pkg) bool { return p.dir == label.Package })
	return label.Repository == "" && i >= 0 && !slices.ContainsFunc(x.packages[i].file.Rules(""), func(rule *build.Rule) bool {
		return rule.Name() == label.Target
	})
}

// followIncludes returns the libraries whose headers the files include themselves, and all the files that get read.
func (x *index) followIncludes(files []string) (map[labels.Label]bool, []string) {
	needed, read := map[labels.Label]bool{}, slices.Clone(files)
	for i := 0; i < len(read); i++ {
		for _, include := range x.outlines[read[i]].Includes {
			header := x.findHeader(include, read[i])
			if header == "" {
				continue
			}
			if l := x.byFile[header]; l != nil && i < len(files) {
				needed[l.label] = true
			}
			if !slices.Contains(read, header) {
				read = append(read, header)
			}
		}
	}
	return needed, read
}

// findHeader looks beside the includer, then from the root. Failing that, it takes
// the one header whose path ends so, and adds its folder to its library's includes.
func (x *index) findHeader(include, from string) string {
	found := x.headersFor(include, from)
	if len(found) == 1 && (found[0] == path.Join(path.Dir(from), include) || found[0] == path.Clean(include)) {
		return found[0]
	}
	found = slices.DeleteFunc(found, func(name string) bool { return x.byFile[name] == nil })
	if len(found) != 1 {
		if len(found) > 1 {
			x.warnf("%s: %q may be %s or %s; include it by its path from the root", from, include, found[0], found[1])
		}
		return ""
	}
	l := x.byFile[found[0]]
	if folder, ok := strings.CutPrefix("/"+strings.TrimSuffix(found[0], include), path.Join("/", l.label.Package)); ok && !isKept(l.rule.Call) {
		listEdit{add: []string{path.Clean("./" + folder)}}.applyTo(l.rule, "includes")
	}
	return found[0]
}

// freeNames returns the names that the files use, that some library has, and that none of the files defines.
// A builtin needs no library, even if one defines it too.
func (x *index) freeNames(files []string) []string {
	var free []string
	for _, file := range files {
		for name := range x.outlines[file].Uses {
			if len(x.byName[name]) > 0 && !lang.IsBuiltin(name) && !x.isDefinedIn(files, name) {
				free = append(free, name)
			}
		}
	}
	slices.Sort(free)
	return slices.Compact(free)
}
