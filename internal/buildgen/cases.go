package buildgen

import (
	"path"
	"slices"
	"strings"
)

// cWords are what nearly every C or C++ file uses one of, and SysY lacks.
var cWords = []string{"char", "struct", "typedef", "enum", "union", "extern", "unsigned", "sizeof", "class", "namespace", "FILE"}

func isRuntime(name string) bool { return stem(path.Base(name)) == "sylib" }

// unclaimed returns the package's code that no library, binary or test names. It leaves out sylib.*, the contest's runtime.
func (p *pkg) unclaimed() []string {
	claimed := map[string]bool{}
	for _, rule := range p.rules(unitKinds...) {
		for _, name := range p.files(rule) {
			claimed[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(p.code.names), func(name string) bool { return claimed[name] || isRuntime(name) || !fitsLabel(name) })
}

// findCases notes the unclaimed sources that are programs, and the layouts that their corpus has yet to state.
// A program must fail, has an expected file, or is SysY that defines main.
func (w *workspace) findCases(p *pkg) {
	layouts := []layout{{p.data, &placements{}, &placements{}}}
	for _, corpus := range p.rules(corpusKind) {
		layouts = append(layouts, p.layoutOf(corpus))
	}
	mustFail := p.mustFail()
	var lacking []string
	// For each folder, the programs that lack an expected file: those in SysY, and those in C.
	rivals := map[bool]map[string]map[string]bool{false: {}, true: {}}
	for _, name := range p.unclaimed() {
		_, hasMain := w.outlines[p.fromRoot(name)].Defines["main"]
		switch {
		case isHeader(name):
		case mustFail.match(name) || p.data.companion(name, ".err") != "" || slices.ContainsFunc(layouts, func(l layout) bool { return hasExpected(l.runs(name)) }):
			p.isCase[name] = true
		case hasMain || isTextSource(name):
			lacking = append(lacking, name)
			if byFolder := rivals[w.isC(p.fromRoot(name))]; !isTextSource(name) {
				if byFolder[folderOf(name)] == nil {
					byFolder[folderOf(name)] = map[string]bool{}
				}
				byFolder[folderOf(name)][twinStem(name)] = true
			}
		}
	}
	for _, name := range lacking {
		isC, folder := w.isC(p.fromRoot(name)), folderOf(name)
		c, isKnown := p.data.recognize(name, len(rivals[isC][folder]) == 1 && (!isC || len(rivals[false][folder]) == 0))
		isStated := slices.ContainsFunc(layouts, func(l layout) bool {
			input, _ := l.inputs.find(name)
			output, _ := l.outputs.find(name)
			return input != nil || output != nil
		})
		// A course's compiler reads testfile.txt where it is started, so its authors keep one there.
		if c.key == "testfile.txt" && p.fromRoot(folder) == "" && p.data.byName["ans.txt"] == "" && len(w.outlines) > 1 {
			continue
		}
		if isKnown && (!isStated || hasExpected(c.runs(p.data, name))) {
			p.recognized[name] = c
		}
		p.isCase[name] = isKnown || !isC
	}
}

// isC reports whether a .c or .h file is beyond SysY, as a compiler's own are.
func (w *workspace) isC(file string) bool {
	if extensionOf(file) != ".c" && !isHeader(file) {
		return false
	}
	if answer, isKnown := w.cFiles[file]; isKnown {
		return answer
	}
	w.cFiles[file] = false // Headers may include one another.
	outline := w.outlines[file]
	w.cFiles[file] = slices.ContainsFunc(cWords, func(word string) bool {
		_, isOwn := outline.Defines[word]
		return outline.Uses[word] && !isOwn
	}) || slices.ContainsFunc(outline.Includes, func(include string) bool {
		return !isRuntime(include) && !slices.ContainsFunc(w.headersFor(include, file), func(header string) bool { return !w.isC(header) })
	})
	return w.cFiles[file]
}

// headersFor returns the files that an #include may name: the one beside the includer or
// from the root, or else all whose path ends so.
func (w *workspace) headersFor(include, from string) []string {
	for _, name := range []string{path.Join(path.Dir(from), include), path.Clean(include)} {
		if _, ok := w.outlines[name]; ok {
			return []string{name}
		}
	}
	return slices.DeleteFunc(slices.Clone(w.headers[path.Base(include)]), func(name string) bool { return !strings.HasSuffix(name, "/"+include) })
}

// findSysYHeaders returns the headers that SysY code includes, or that have the name of a library's source.
// Any other is taken for a compiler's own.
func (w *workspace) findSysYHeaders() map[string]bool {
	found := map[string]bool{}
	var pending []string
	for _, p := range w.packages {
		unclaimed, libraries := setOf(p.unclaimed()), map[string]bool{}
		for _, name := range p.code.names {
			if !isRuntime(name) && (!unclaimed[name] || p.isCase[name] || isLibrarySource(name)) {
				pending = append(pending, p.fromRoot(name))
				libraries[stem(name)] = !p.isCase[name]
			}
		}
		for _, name := range p.code.names {
			if isHeader(name) && libraries[stem(name)] {
				found[p.fromRoot(name)], pending = true, append(pending, p.fromRoot(name))
			}
		}
	}
	for i := 0; i < len(pending); i++ {
		for _, include := range w.outlines[pending[i]].Includes {
			headers := w.headersFor(include, pending[i])
			for _, header := range headers {
				if !found[header] && (len(headers) == 1 || !w.isC(header)) {
					found[header], pending = true, append(pending, header)
				}
			}
		}
	}
	return found
}

// isLibrarySource reports whether a file that is no case is a library's. A C file with no main is more likely part of some other tool.
func isLibrarySource(name string) bool {
	return extensionOf(name) == ".sy" || extensionOf(name) == ".sysy"
}
