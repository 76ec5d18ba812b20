package buildgen

import (
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// exportPatterns find the symbols that assembly and LLVM text offer to other files, by extension.
// A match with no second group is one that the file keeps to itself.
var exportPatterns = map[string]*regexp.Regexp{
	".s":  regexp.MustCompile(`(?m)(^|;)[ \t]*\.(?:globa?l|weak)[ \t]+(\w+)`),
	".ll": regexp.MustCompile(`(?m)^[ \t]*define[ \t]+(?:(internal|private)\b|[^@\n]*@"?(\w+))`),
}

func isLinked(name string) bool { return exportPatterns[extensionOf(name)] != nil }

// linkedFiles returns the assembly and the LLVM text among a rule's srcs.
func (p *pkg) linkedFiles(rule *build.Rule) []string {
	return slices.DeleteFunc(selectFiles(rule.Attr("srcs"), p.all), func(name string) bool { return !isLinked(name) })
}

// outlineLinked notes and returns what such a file defines.
func (w *workspace) outlineLinked(file string) map[string]bool {
	content, err := os.ReadFile(w.abs(file))
	if err != nil {
		w.warnf("%v", err)
	}
	defines := map[string]bool{}
	for _, match := range exportPatterns[extensionOf(file)].FindAllSubmatch(text.Decode(content), -1) {
		if len(match[2]) > 0 {
			defines[string(match[2])] = true
		}
	}
	w.outlines[file] = syntax.Outline{Defines: defines}
	return defines
}

// addLinkedLibraries gives a library to each .s and .ll file that defines a function which SysY lacks.
// One that defines main is some compiler's output.
func (w *workspace) addLinkedLibraries() {
	claimed := map[string]bool{}
	for _, p := range w.packages {
		for _, rule := range p.rules(unitKinds...) {
			for _, name := range p.linkedFiles(rule) {
				claimed[p.fromRoot(name)] = true
				w.outlineLinked(p.fromRoot(name))
			}
		}
	}
	lacking := w.lackingNames()
	for _, p := range w.packages {
		for _, name := range p.all.names {
			if len(lacking) == 0 || !isLinked(name) || claimed[p.fromRoot(name)] || isRuntime(name) || !fitsLabel(name) {
				continue
			}
			defines := w.outlineLinked(p.fromRoot(name))
			if !defines["main"] && slices.ContainsFunc(slices.Collect(maps.Keys(defines)), func(symbol string) bool { return lacking[symbol] }) {
				p.addLibrary(name).SetAttr("srcs", literals(name))
			}
		}
	}
}

// lackingNames returns the names that some case or unit uses, and that neither it, nor a library, nor the runtime defines.
func (w *workspace) lackingNames() map[string]bool {
	x, lacking := w.newIndex(), map[string]bool{}
	note := func(files []string) {
		for _, file := range files {
			for name := range w.outlines[file].Uses {
				if len(x.byName[name]) == 0 && !lang.IsBuiltin(name) && lang.FindRuntime(name) == nil && !w.isDefinedIn(files, name) {
					lacking[name] = true
				}
			}
		}
	}
	for _, p := range w.packages {
		for _, rule := range p.rules(unitKinds...) {
			note(p.filesFromRoot(rule))
		}
		mustFail := p.mustFail()
		for name, isCase := range p.isCase {
			if isCase && !mustFail.match(name) {
				note([]string{p.fromRoot(name)})
			}
		}
	}
	return lacking
}

func (w *workspace) isDefinedIn(files []string, name string) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		_, defined := w.outlines[file].Defines[name]
		return defined
	})
}
