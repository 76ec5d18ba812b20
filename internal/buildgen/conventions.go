package buildgen

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// A convention is a layout that courses use, as an entry of inputs and one of outputs.
type convention struct{ key, input, output string }

const (
	textSourcePrefix = "testfile"
	textSources      = "**/" + textSourcePrefix + "*"
)

// isTextSource reports whether a file is named as some courses name programs.
func isTextSource(name string) bool {
	return extensionOf(name) == ".txt" && strings.HasPrefix(path.Base(name), textSourcePrefix)
}

// conventionsFor lists the layouts that a source may have, the likeliest first.
// Only one that is alone in its folder can have files that do not bear its name.
func conventionsFor(source string, isAlone bool) []convention {
	if isTextSource(source) {
		if stem(path.Base(source)) != textSourcePrefix {
			return []convention{{"testfile{n}.txt", "input{n}.txt", "output{n}.txt"}}
		}
		return []convention{
			{"testfile.txt", "in.txt", "ans.txt"}, {"testfile.txt", "input.txt", "output.txt"},
			{"testfile.txt", "input.txt", "ans.txt"}, {"testfile.txt", "in.txt", "output.txt"},
		}
	}
	stems := []string{"{task}.{n}", "{task}_{n}", "{task}-{n}", "{task}/{n}"}
	if isAlone {
		stems = append(stems, "{n}")
	}
	var found []convention
	for _, stem := range stems {
		for _, ending := range []string{".in.out", ".out", ".ans"} {
			found = append(found, convention{"{task}" + extensionOf(source), stem + ".in", stem + ending})
		}
	}
	return found
}

func (c convention) runs(d *dataFiles, source string) []run {
	return d.stated(newPlacement(c.key, c.input).apply(source), newPlacement(c.key, c.output).apply(source))
}

// recognize returns the layout of a source that has no expected output so far, if its files show one.
func (d *dataFiles) recognize(source string, isAlone bool) (convention, bool) {
	isText := isTextSource(source)
	if !isText && len(d.strays) == 0 {
		return convention{}, false
	}
	// Makefile.in and a.out are no case, so one of the two counts alone only if it is numbered.
	isComplete := func(r run) bool { return r.expected != "" && (isText || r.input != "") }
	isStarted := func(r run) bool {
		return r.input != "" && (isText || strings.Trim(stem(path.Base(plainName(r.input))), "0123456789") == "")
	}
	candidates := conventionsFor(source, isAlone)
	for _, shows := range []func(run) bool{isComplete, isStarted} {
		for _, c := range candidates {
			if slices.ContainsFunc(c.runs(d, source), shows) {
				return c, true
			}
		}
	}
	return candidates[0], isText
}

// stateLayouts gives a corpus the inputs and outputs that its sources need, and takes away those that the rule would refuse.
func (w *workspace) stateLayouts(p *pkg, corpus *build.Rule, sources []string) {
	// What an entry of one finds may depend on the other.
	if !isEditable(corpus, "inputs") || !isEditable(corpus, "outputs") {
		return
	}
	dropUnusedPlacements(p, corpus)
	byConvention := map[convention][]string{}
	for _, source := range sources {
		if c, ok := p.recognized[source]; ok {
			byConvention[c] = append(byConvention[c], source)
		}
	}
	// The commonest gets the shortest key.
	for _, c := range slices.SortedFunc(maps.Keys(byConvention), func(a, b convention) int {
		return cmp.Or(len(byConvention[b])-len(byConvention[a]), strings.Compare(byConvention[a][0], byConvention[b][0]))
	}) {
		w.state(p, corpus, c, byConvention[c], sources)
	}
	addTextInputs(p, corpus, sources)
	addOddTextInputs(p, corpus, sources)
}

// state adds the entries that give a layout to its followers, and disturb no other source.
func (w *workspace) state(p *pkg, corpus *build.Rule, c convention, followers, sources []string) {
	l := p.layoutOf(corpus)
	taken := setOf(slices.Concat(dictKeys(corpus, "inputs"), dictKeys(corpus, "outputs")))
	mustFail, general := p.mustFail(), newPlacement(c.key, c.output)
	for _, source := range sources {
		if p.recognized[source] == c || general.apply(source) == nil || mustFail.match(source) {
			continue
		}
		_, getsOwnKey := p.recognized[source]
		stated, _ := l.outputs.find(source)
		runs := c.runs(p.data, source)
		if stated != nil || !getsOwnKey && (hasInput(runs) || hasExpected(runs) || !hasExpected(l.runs(source))) {
			for folder := folderOf(source); ; folder = folder[strings.IndexByte(folder, '/')+1:] {
				taken[folder+c.key], taken[folder+plainName(path.Base(source))] = true, true
				if folder == "" {
					break
				}
			}
		}
	}
	for _, source := range followers {
		if stated, _ := l.outputs.find(source); stated != nil && stated.value == c.output {
			continue
		}
		choices := c.narrowings(source)
		i := slices.IndexFunc(choices, func(choice convention) bool { return !taken[choice.key] })
		if i < 0 {
			w.warnf("%s seems to go with %s and %s, but no pattern can tell it from its neighbors: rename it", p.fromRoot(source), c.input, c.output)
			continue
		}
		chosen := choices[i]
		l.outputs.add(newPlacement(chosen.key, chosen.output))
		appendEntry(corpus, "outputs", chosen.key, literal(chosen.output))
		if !isTextSource(source) {
			appendEntry(corpus, "inputs", chosen.key, literal(chosen.input))
		}
	}
}

// narrowings returns the convention for any source, for those in a source's folder, and for that source alone.
// A pattern cannot spell a brace or a star.
func (c convention) narrowings(source string) []convention {
	found := []convention{c}
	if !strings.ContainsAny(folderOf(source), "{}*") {
		found = append(found, convention{folderOf(source) + c.key, c.input, c.output})
	}
	if !strings.ContainsAny(source, "{}*") && !isTextSource(source) {
		fill := strings.NewReplacer("{task}", stem(path.Base(source))).Replace
		found = append(found, convention{plainName(source), fill(c.input), fill(c.output)})
	}
	return found
}

// addTextInputs adds an entry of inputs once a source has that file. Until then the rule would take it for a misspelling.
func addTextInputs(p *pkg, corpus *build.Rule, sources []string) {
	l := p.layoutOf(corpus)
	present := setOf(dictKeys(corpus, "inputs"))
	needed := map[*placement]string{}
	for _, source := range sources {
		if !isTextSource(source) {
			continue
		}
		stated, _ := l.outputs.find(source)
		if stated == nil || needed[stated] != "" || present[stated.key] || hasInput(l.runs(source)) {
			continue
		}
		if c, ok := p.data.textInput(source, stated); ok {
			needed[stated] = c.input
		}
	}
	for _, stated := range slices.SortedFunc(maps.Keys(needed), func(a, b *placement) int { return a.position - b.position }) {
		appendEntry(corpus, "inputs", stated.key, literal(needed[stated]))
	}
}

// addOddTextInputs adds an entry for each source whose input is not named as those of its like are.
func addOddTextInputs(p *pkg, corpus *build.Rule, sources []string) {
	l := p.layoutOf(corpus)
	taken := setOf(dictKeys(corpus, "inputs"))
	var odd []convention
	for _, source := range sources {
		stated, _ := l.outputs.find(source)
		if stated == nil || !isTextSource(source) {
			continue
		}
		if hasInput(l.runs(source)) {
			// A key matches the end of a path.
			for rest, found := plainName(source), true; found; _, rest, found = strings.Cut(rest, "/") {
				taken[rest] = true
			}
		} else if c, ok := p.data.textInput(source, stated); ok {
			odd = append(odd, c.narrowings(source)[1:]...)
		}
	}
	for _, c := range odd {
		if !taken[c.key] {
			taken[c.key] = true
			appendEntry(corpus, "inputs", c.key, literal(c.input))
		}
	}
}

// textInput returns the convention by which a source has an input, given its entry of outputs.
func (d *dataFiles) textInput(source string, stated *placement) (convention, bool) {
	for _, c := range conventionsFor(source, false) {
		if c.output == stated.value && hasInput(d.stated(newPlacement(stated.key, c.input).apply(source), nil)) {
			return c, true
		}
	}
	return convention{}, false
}

// dropUnusedPlacements removes each entry that applies to no file, or that finds no input.
func dropUnusedPlacements(p *pkg, corpus *build.Rule) {
	l := p.layoutOf(corpus)
	usedInputs, usedOutputs := map[string]bool{}, map[string]bool{}
	for _, source := range p.possibleSources(corpus) {
		inputEntry, input := l.inputs.find(source)
		outputEntry, output := l.outputs.find(source)
		findsInput := inputEntry != nil && hasInput(l.stated(input, output))
		if findsInput {
			usedInputs[inputEntry.key] = true
		}
		// The patterns of a source's several cases come and go together.
		if outputEntry != nil && (len(output) == 1 || findsInput) {
			usedOutputs[outputEntry.key] = true
		}
	}
	for attribute, used := range map[string]map[string]bool{"inputs": usedInputs, "outputs": usedOutputs} {
		dropEntries(corpus, attribute, func(key string) bool { return !used[key] })
	}
}
