package sema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// Kind says what a symbol names.
type Kind uint8

// The kinds of symbol.
const (
	Variable Kind = iota
	Constant
	Function
)

// Home says where a symbol is defined.
type Home uint8

// The homes of a symbol.
const (
	Frame    Home = iota // a parameter, or a local that lives on the stack
	Hidden               // a local that lives in static memory
	TopLevel             // of this unit
	Imported             // from Symbol.Library
	Runtime
	External // a function that has only a prototype, and comes from another input
)

// Symbol is a variable, constant or function. It is immutable once checked and has no pointer into the tree, so cached
// results may share it. Two that are not locals are the same if their Home,
// Library and Link are.
type Symbol struct {
	Name    string
	Link    string // unique in its unit; an edit to one function never changes the links of another
	Library string
	Kind    Kind
	Home    Home
	Static  bool
	// A prototype stands for the function that Program.Resolve finds.
	IsPrototype bool
	// ChangesArrays says that a function may write to an array in static memory, itself or through calls.
	ChangesArrays bool
	Used          bool  // in a Frame: some expression names it
	Slot          int32 // in a Frame: its index among the function's locals

	Type   Type // of a function, its result
	Params []Type
	Writes []WriteEffect // by parameter; nil if the function writes to none

	// Values holds the scalars that are not zero, by index, of a constant or of
	// a variable that is initialized before the program starts.
	Values []Element
}

// Element is one scalar of a variable, which is counted in row-major order.
type Element struct {
	Index int32
	Bits  uint32
}

func (s *Symbol) valueAt(index int32) uint32 {
	i, found := slices.BinarySearchFunc(s.Values, index, func(e Element, index int32) int { return cmp.Compare(e.Index, index) })
	if !found {
		return 0
	}
	return s.Values[i].Bits
}

// sameToUsers reports whether code that uses s would be checked and lowered alike with t.
func (s *Symbol) sameToUsers(t *Symbol, dialect lang.Dialect) bool {
	return s == t || s.Link == t.Link && s.Library == t.Library && s.Kind == t.Kind && s.Home == t.Home &&
		s.Static == t.Static && s.IsPrototype == t.IsPrototype && s.mayChangeArrays() == t.mayChangeArrays() &&
		s.Type.equal(t.Type) && s.Type.IsTensor == t.Type.IsTensor && s.hasParams(t.Params) && slices.Equal(s.Writes, t.Writes) &&
		(s.Kind != Constant && !dialect.Has(lang.GlobalReads) || slices.Equal(s.Values, t.Values))
}

func (s *Symbol) hasParams(params []Type) bool { return slices.EqualFunc(s.Params, params, Type.equal) }

// isOpaque reports whether s is a function whose body has not been seen.
func (s *Symbol) isOpaque() bool { return s.Home == Imported || s.IsPrototype }

func (s *Symbol) mayChangeArrays() bool { return s.ChangesArrays || s.isOpaque() }

func (s *Symbol) signature() string { return s.Type.String() + " " + s.Name + typeList(s.Params) }

// overloadLink names an overload that is not the first of its name:
// f(int, float[][3]) is "f.2iF3_". It cannot clash with the link of a
// static local, "f.name", because no name starts with a digit.
func overloadLink(name string, params []Type) string {
	link := name + "." + strconv.Itoa(len(params))
	for _, t := range params {
		letter := t.Basic.String()[:1]
		if !t.IsArray() {
			link += letter
			continue
		}
		link += strings.ToUpper(letter)
		for _, length := range t.Dims[1:] {
			link += strconv.Itoa(int(length)) + "_"
		}
	}
	return link
}
