package buildgen

import (
	"bytes"
	"slices"
	"strings"
	"text/scanner"
)

// outline is what a source file offers and needs. It comes from tokens alone, so
// a file with errors has one too, and every branch of an #if counts.
type outline struct {
	includes []string
	defines  map[string]bool // top-level names, true unless static
	uses     map[string]bool // names with no declaration in scope
}

// outliner follows just enough of SysY to tell a declaration from a use.
type outliner struct {
	outline
	scanner scanner.Scanner
	scopes  [][]string     // the names of each open block
	visible map[string]int // how many open declarations a name has
	params  []string       // of the function whose body comes next
	nesting int            // open parentheses, brackets and initializer braces

	declaring, static, expectName bool
}

func readOutline(text []byte) outline {
	o := &outliner{outline: outline{defines: map[string]bool{}, uses: map[string]bool{}}, visible: map[string]int{}}
	// The compiler takes a CR for a line end; dropping NULs makes do for UTF-16.
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte{0}, nil), []byte("\r\n"), []byte("\n"))
	o.scanner.Init(bytes.NewReader(bytes.ToValidUTF8(bytes.ReplaceAll(text, []byte("\r"), []byte("\n")), []byte(" "))))
	o.scanner.Mode &^= scanner.ScanChars | scanner.ScanRawStrings
	o.scanner.Error = func(*scanner.Scanner, string) {} // the compiler reports these better
	for token, previous := o.scanner.Scan(), rune(0); token != scanner.EOF; token, previous = o.scanner.Scan(), token {
		switch token {
		case '#':
			o.directive()
		case scanner.Ident:
			o.word(o.scanner.TokenText())
		default:
			o.punctuation(token, previous)
		}
	}
	return o.outline
}

func (o *outliner) word(word string) {
	switch {
	case word == "int" || word == "float" || word == "void":
		o.declaring, o.expectName = true, true
	case o.expectName && o.nesting > 0:
		o.params, o.expectName = append(o.params, word), false
		o.visible[word]++
	case o.expectName:
		o.declare(word)
		o.expectName = false
	case word == "static":
		o.static = true
	case o.visible[word] == 0:
		o.uses[word] = true
	}
}

func (o *outliner) declare(name string) {
	o.visible[name]++
	if last := len(o.scopes) - 1; last >= 0 {
		o.scopes[last] = append(o.scopes[last], name)
	} else {
		o.defines[name] = !o.static
	}
}

func (o *outliner) punctuation(token, previous rune) {
	o.expectName = token == ',' && o.declaring && o.nesting == 0
	switch {
	case token == '(' || token == '[' || token == '{' && (previous == '=' || o.nesting > 0):
		o.nesting++
	case o.nesting > 0 && (token == ')' || token == ']' || token == '}'):
		o.nesting--
	case token == '{':
		o.scopes, o.params, o.declaring, o.static = append(o.scopes, o.params), nil, false, false
	case token == '}' && len(o.scopes) > 0:
		for _, name := range o.scopes[len(o.scopes)-1] {
			o.visible[name]--
		}
		o.scopes = o.scopes[:len(o.scopes)-1]
	case token == ';':
		o.nesting, o.declaring, o.static = 0, false, false
	}
}

// directive reads the rest of a preprocessor line.
func (o *outliner) directive() {
	o.scanner.Whitespace &^= 1 << '\n'
	defer func() { o.scanner.Whitespace |= 1 << '\n' }()
	var words []string
	for token, previous := o.scanner.Scan(), rune(0); token != scanner.EOF && (token != '\n' || previous == '\\'); token, previous = o.scanner.Scan(), token {
		words = append(words, o.scanner.TokenText())
	}
	switch {
	case len(words) < 2:
	case words[0] == "include":
		o.includes = append(o.includes, strings.Trim(strings.Join(words[1:], ""), `"<>`))
	case words[0] == "define":
		o.defines[words[1]] = false
		body, params := words[2:], []string(nil)
		if end := slices.Index(body, ")"); end > 0 && body[0] == "(" && !slices.Contains(body[1:end], "(") {
			params, body = body[:end], body[end:]
		}
		for _, word := range body {
			if !slices.Contains(params, word) {
				o.uses[word] = true
			}
		}
	}
}
