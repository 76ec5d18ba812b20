package buildgen

import (
	"maps"
	"path"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// The patterns of a corpus's inputs and outputs, as rules/private/stated_layout.bzl reads them.

// A pattern is a name with placeholders, such as input{n}.txt.
type pattern []piece

// A piece is literal text, and the name of the placeholder that follows it. The last piece has none.
type piece struct{ text, placeholder string }

func parsePattern(text string) pattern {
	var p pattern
	for {
		before, rest, _ := strings.Cut(text, "{")
		name, after, isClosed := strings.Cut(rest, "}")
		if !isClosed {
			return append(p, piece{text: plainName(text)})
		}
		p, text = append(p, piece{before, name}), after
	}
}

// plainName returns a path as it is compared: its extension in lower case, and without .gz.
func plainName(name string) string {
	if extensionOf(name) == ".gz" {
		name = stem(name)
	}
	if extension := extensionOf(name); extension != path.Ext(name) {
		return stem(name) + extension
	}
	return name
}

// fill returns the pattern after a prefix, with the placeholders that have values made literal.
func (p pattern) fill(prefix string, values map[string]string) pattern {
	var filled pattern
	for _, piece := range p {
		prefix += piece.text
		if value, isBound := values[piece.placeholder]; isBound {
			prefix += value
		} else {
			piece.text, prefix = prefix, ""
			filled = append(filled, piece)
		}
	}
	return filled
}

// match returns the values of the placeholders, of which the earlier are as short as can be.
func (p pattern) match(name string) (map[string]string, bool) {
	rest, ok := strings.CutPrefix(name, p[0].text)
	if !ok || len(p) == 1 || !strings.HasSuffix(rest, p[len(p)-1].text) {
		return nil, ok && len(p) == 1 && rest == ""
	}
	for end := 1; end <= len(rest) && rest[end-1] != '/'; end++ {
		if !strings.HasPrefix(rest[end:], p[1].text) {
			continue
		}
		values := map[string]string{p[0].placeholder: rest[:end]}
		if later, ok := p[1:].fill("", values).match(rest[end:]); ok {
			maps.Copy(values, later)
			return values, true
		}
	}
	return nil, false
}

// A placement is an entry of inputs or outputs.
type placement struct {
	key, value   string
	source, file pattern
	ups          int // How many ../ the value starts with.
	position     int
}

func newPlacement(key, value string) *placement {
	p := &placement{key: key, value: value, source: parsePattern(key)}
	for value = strings.TrimPrefix(value, "./"); strings.HasPrefix(value, "../"); p.ups++ {
		value = value[len("../"):]
	}
	p.file = parsePattern(value)
	return p
}

// apply returns the pattern of a source's files within the package, or nil if the key does not match.
func (p *placement) apply(source string) pattern {
	name := plainName(source)
	before := name + "/"
	for range strings.Count(p.key, "/") + 1 {
		before = parentOf(before)
	}
	values, ok := p.source.match(name[len(before):])
	if !ok {
		return nil
	}
	folder := folderOf(source)
	for range p.ups {
		folder = parentOf(folder)
	}
	return p.file.fill(folder, values)
}

func parentOf(folder string) string { return folderOf(strings.TrimSuffix(folder, "/")) }

// placements is inputs or outputs. They are filed by the literal parts of their keys, so that a source tries few of them.
type placements struct {
	count   int
	byShape map[string]map[string][]*placement // A shape has l for each literal part, and p for any other.
}

// readPlacements returns what an attribute of a corpus says, as far as it is a plain dict.
func readPlacements(corpus *build.Rule, attribute string) *placements {
	table := &placements{byShape: map[string]map[string][]*placement{}}
	if dict := dictAttr(corpus, attribute); dict != nil {
		for _, e := range dict.List {
			key, isText := e.Key.(*build.StringExpr)
			if value, ok := e.Value.(*build.StringExpr); ok && isText {
				table.add(newPlacement(key.Value, value.Value))
			}
		}
	}
	return table
}

func (t *placements) add(p *placement) {
	p.position = t.count
	t.count++
	parts, shape := strings.Split(plainName(p.key), "/"), ""
	for _, part := range parts {
		if strings.Contains(part, "{") {
			shape += "p"
		} else {
			shape += "l"
		}
	}
	if t.byShape[shape] == nil {
		t.byShape[shape] = map[string][]*placement{}
	}
	key := literalParts(parts, shape)
	t.byShape[shape][key] = append(t.byShape[shape][key], p)
}

func literalParts(parts []string, shape string) (joined string) {
	for i, part := range parts[len(parts)-len(shape):] {
		if shape[i] == 'l' {
			joined += part + "/"
		}
	}
	return joined
}

// find returns the last entry whose key matches a source, and the pattern of that source's files; or nil.
func (t *placements) find(source string) (best *placement, files pattern) {
	if t.count == 0 {
		return nil, nil
	}
	parts := strings.Split(plainName(source), "/")
	for shape, filed := range t.byShape {
		if len(shape) > len(parts) {
			continue
		}
		for _, p := range filed[literalParts(parts, shape)] {
			if applied := p.apply(source); applied != nil && (best == nil || p.position > best.position) {
				best, files = p, applied
			}
		}
	}
	return best, files
}
