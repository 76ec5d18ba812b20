package library

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// Interface is what a library shows to its dependents: signatures and constant
// values, with no bodies and no positions. It is immutable.
type Interface struct {
	Name    string
	Symbols []*sema.Symbol // sorted by link, so moving a definition changes nothing
}

// NewInterface returns the interface of a program that is compiled as the library name.
func NewInterface(name string, program *sema.Program) *Interface {
	i := &Interface{Name: name}
	for _, d := range program.Definitions {
		s := *d.Symbol
		if s.Static || s.Kind == sema.Function && s.Name == "main" {
			continue
		}
		if s.Home, s.Library, s.Writes, s.ChangesArrays = sema.Imported, name, nil, false; s.Kind != sema.Constant {
			s.Values = nil
		}
		i.Symbols = append(i.Symbols, &s)
	}
	slices.SortFunc(i.Symbols, func(a, b *sema.Symbol) int { return cmp.Compare(a.Link, b.Link) })
	return i
}

const tensorPrefix = "tensor_"

var kindWords = [...]string{sema.Variable: "variable", sema.Constant: "constant", sema.Function: "function"}

// Encode returns the contents of a .syi file.
func (i *Interface) Encode() []byte {
	out := i.appendLines(heading("interface"))
	return append(out, trailer(out)...)
}

// appendLines writes the library's name, then a line for each symbol:
//
//	function LINK RESULT PARAMETER...
//	variable LINK TYPE
//	constant LINK TYPE INDEX=BITS...
func (i *Interface) appendLines(out []byte) []byte {
	out = fmt.Appendf(out, "library %+q\n", i.Name)
	for _, s := range i.Symbols {
		out = fmt.Appendf(out, "%s %s %s", kindWords[s.Kind], s.Link, typeWord(s.Type))
		for _, t := range s.Params {
			out = fmt.Appendf(out, " %s", typeWord(t))
		}
		for _, e := range s.Values {
			out = fmt.Appendf(out, " %d=%x", e.Index, e.Bits)
		}
		out = append(out, '\n')
	}
	return out
}

func typeWord(t sema.Type) string { return strings.Replace(t.String(), "tensor ", tensorPrefix, 1) }

// ReadInterface decodes the .syi file called name. Its error is a source.Diagnostics.
func ReadInterface(name string, data []byte, c *cache.Cache) (*Interface, error) {
	return read("interface", name, data, c, decodeInterface)
}

func decodeInterface(body []byte) (*Interface, int64, error) {
	first, rest, _ := strings.Cut(string(body), "\n")
	quoted, isNamed := strings.CutPrefix(first, "library ")
	name, err := strconv.Unquote(quoted)
	if !isNamed || err != nil || name == "" {
		return nil, 0, errors.New("it has no name")
	}
	i, size := &Interface{Name: name}, len(body)
	for line := range strings.Lines(rest) {
		s := decodeSymbol(strings.Fields(line))
		if s == nil || !i.mayFollow(s) {
			return nil, 0, fmt.Errorf("bad line %.60q", strings.TrimSpace(line))
		}
		s.Library = name
		i.Symbols = append(i.Symbols, s)
		size += s.Size()
	}
	return i, int64(size), nil
}

// mayFollow reports whether s keeps the symbols sorted, with only functions sharing a name.
func (i *Interface) mayFollow(s *sema.Symbol) bool {
	if len(i.Symbols) == 0 {
		return true
	}
	last := i.Symbols[len(i.Symbols)-1]
	return last.Link < s.Link && (last.Name != s.Name || last.Kind == sema.Function)
}

// decodeSymbol returns nil unless the words describe a symbol that the checker could have made.
func decodeSymbol(words []string) *sema.Symbol {
	if len(words) < 3 {
		return nil
	}
	kind := slices.Index(kindWords[:], words[0])
	s := &sema.Symbol{Kind: sema.Kind(kind), Home: sema.Imported, Link: words[1]}
	name, _, overloaded := strings.Cut(s.Link, ".")
	s.Name = name
	if kind < 0 || name == "" || strings.ContainsFunc(s.Link, isNotLinkRune) || overloaded && s.Kind != sema.Function {
		return nil
	}
	var ok bool
	if s.Kind == sema.Function && words[2] == "void" {
		s.Type.Basic = sema.Void
	} else if s.Type, ok = decodeType(words[2], false); !ok || s.Kind == sema.Function && s.Type.IsArray() != s.Type.IsTensor {
		return nil
	}
	for _, word := range words[3:] {
		switch s.Kind {
		case sema.Function:
			var t sema.Type
			t, ok = decodeType(word, true)
			s.Params = append(s.Params, t)
		case sema.Constant:
			ok = appendValue(s, word)
		default:
			ok = false
		}
		if !ok {
			return nil
		}
	}
	return s
}

func isNotLinkRune(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.", r)
}

func decodeType(word string, isParameter bool) (sema.Type, bool) {
	parts := strings.Split(word, "[")
	basic, isTensor := strings.CutPrefix(parts[0], tensorPrefix)
	t := sema.Type{Basic: sema.Int, IsTensor: isTensor && len(parts) > 1}
	if basic == "float" {
		t.Basic = sema.Float
	} else if parts[0] == "char" {
		t.Basic = sema.Char
	}
	for i, part := range parts[1:] {
		// An invalid length fails the comparison below.
		length, _ := strconv.ParseUint(strings.TrimSuffix(part, "]"), 10, 31)
		if t.Dims = append(t.Dims, int32(length)); isParameter && i == 0 {
			t.Dims[0] = sema.Unsized
		}
	}
	return t, t.WithinLimits() && typeWord(t) == word
}

func appendValue(s *sema.Symbol, word string) bool {
	before, after, _ := strings.Cut(word, "=")
	index, indexErr := strconv.ParseUint(before, 10, 31)
	bits, bitsErr := strconv.ParseUint(after, 16, 32)
	ascending := len(s.Values) == 0 || s.Values[len(s.Values)-1].Index < int32(index)
	s.Values = append(s.Values, sema.Element{Index: int32(index), Bits: uint32(bits)})
	return indexErr == nil && bitsErr == nil && ascending && int64(index) < s.Type.Elements()
}
