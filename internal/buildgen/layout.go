package buildgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// Which files go with a source, as rules/private/layout.bzl and stated_layout.bzl decide it.

// x.sysu.c is x.sy written as C, and has the same files.
const twinSuffix = ".sysu"

// anyPart stands for one part of a folder's path. No label can hold it.
const anyPart = ":/"

// dataFiles are a package's files that may be inputs or expected outputs.
type dataFiles struct {
	byName map[string]string // Paths by their plain names.
	sorted []string          // The plain names.
	// strays has each .in, .out and .err file that lies beside no source of its name: under its
	// plain name, and under that with any one folder left open.
	strays  map[string]string
	owned   map[string]bool // The files that have a source's name.
	matches map[string][]map[string]string
}

// A run is the files of one case. A file that is not there is "".
type run struct{ input, expected string }

func twinStem(source string) string { return strings.TrimSuffix(stem(source), twinSuffix) }

func newDataFiles(p *pkg) *dataFiles {
	d := &dataFiles{byName: map[string]string{}, strays: map[string]string{}, owned: map[string]bool{}, matches: map[string][]map[string]string{}}
	claimed := map[string]bool{}
	for _, source := range p.code.names {
		claimed[twinStem(source)] = claimed[twinStem(source)] || !isHeader(source)
	}
	for _, file := range p.all.names {
		if p.code.has[file] {
			continue
		}
		name := plainName(file)
		if d.byName[name] == "" || name == file {
			d.byName[name] = file
		}
		switch {
		case !slices.Contains(companionExtensions, extensionOf(name)):
		case claimed[twinStem(name)]:
			d.owned[file] = true
		default:
			d.strays[name] = file
			for folder := folderOf(name); folder != ""; folder = parentOf(folder) {
				d.strays[parentOf(folder)+anyPart+name[len(folder):]] = file
			}
		}
	}
	d.sorted = slices.Sorted(maps.Keys(d.byName))
	return d
}

// companion returns the file of a source's name: beside it, or else in a folder whose path differs in one part.
func (d *dataFiles) companion(source, extension string) string {
	name := twinStem(source) + extension
	for _, beside := range []string{stem(source) + extension, name} {
		if file := d.byName[beside]; file != "" {
			return file
		}
	}
	for folder := folderOf(name); len(d.strays) > 0; folder = parentOf(folder) {
		rest, parent := name[len(folder):], parentOf(folder)
		for _, key := range []string{folder + anyPart + rest, parent + anyPart + rest, parent + rest} {
			if file := d.strays[key]; file != "" {
				return file
			}
		}
		if folder == "" {
			break
		}
	}
	return ""
}

// values returns what a pattern's placeholders stand for in each file that it matches.
func (d *dataFiles) values(p pattern) []map[string]string {
	key := fmt.Sprintf("%q", p)
	if found, isKnown := d.matches[key]; isKnown {
		return found
	}
	var found []map[string]string
	for _, name := range withPrefix(d.sorted, p[0].text) {
		if values, ok := p.match(name); ok && !d.owned[d.byName[name]] {
			found = append(found, values)
		}
	}
	d.matches[key] = found
	return found
}

// stated returns the cases that the patterns of a source's files give it. Either may be nil.
func (d *dataFiles) stated(input, output pattern) []run {
	file := func(p pattern, values map[string]string) string {
		if p = p.fill("", values); len(p) == 1 {
			return d.byName[p[0].text]
		}
		return ""
	}
	if len(input) <= 1 || len(output) <= 1 {
		return []run{{file(input, nil), file(output, nil)}}
	}
	var runs []run
	isOutput := map[string]bool{}
	for _, values := range d.values(output) {
		runs = append(runs, run{file(input, values), file(output, values)})
		isOutput[file(output, values)] = true
	}
	for _, values := range d.values(input) {
		if !isOutput[file(input, values)] && file(output, values) == "" {
			runs = append(runs, run{input: file(input, values)})
		}
	}
	return runs
}

// A layout is the inputs and outputs of a corpus.
type layout struct {
	*dataFiles
	inputs, outputs *placements
}

func (p *pkg) layoutOf(corpus *build.Rule) layout {
	return layout{p.data, readPlacements(corpus, "inputs"), readPlacements(corpus, "outputs")}
}

// runs returns a source's cases, of which there is at least one.
func (l layout) runs(source string) []run {
	_, input := l.inputs.find(source)
	_, output := l.outputs.find(source)
	runs := l.stated(input, output)
	if len(runs) == 0 {
		runs = []run{{}}
	} else if len(output) > 1 {
		return runs
	}
	if runs[0].input == "" {
		runs[0].input = l.companion(source, ".in")
	}
	if runs[0].expected == "" {
		runs[0].expected = l.companion(source, ".out")
	}
	return runs
}

func hasExpected(runs []run) bool {
	return slices.ContainsFunc(runs, func(r run) bool { return r.expected != "" })
}

func hasInput(runs []run) bool {
	return slices.ContainsFunc(runs, func(r run) bool { return r.input != "" })
}
