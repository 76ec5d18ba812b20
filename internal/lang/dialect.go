// Package lang defines the language: its dialects, and the functions of its runtime.
// The packages below it read and check programs.
package lang

// Feature is a set of extensions of SysY2022. Each constant is a set of one.
type Feature uint32

// The features.
const (
	Preprocessor        Feature = 1 << iota // directives, -D, __LINE__ and a backslash that joins lines
	Overloads                               // functions that share a name
	Static                                  // the modifier 'static'
	InlineAssembly                          // the asm statement
	BooleanValues                           // comparisons, '!', '&&' and '||' in any expression
	VoidParameters                          // f(void)
	TrailingComma                           // {1, 2,}
	AdjacentStrings                         // "a" "b"
	ParenthesizedTarget                     // (x) = 1
	OptionalMain                            // a unit without main that is no library
	Prototypes                              // a function declared without its body
	Tensors                                 // the types 'tensor int' and 'tensor float', and '@'
	ForLoops                                // the for statement
	Chars                                   // the type char, its literals, and a string as an initializer
	GlobalReads                             // a global's initializer reads earlier globals
	CourseRuntime                           // printf, getchar, and a getint that takes the end of its line
)

const defaultFeatures = Preprocessor | Overloads | Static | InlineAssembly | BooleanValues |
	VoidParameters | TrailingComma | AdjacentStrings | ParenthesizedTarget | OptionalMain | Prototypes | Tensors

// Dialect is a named set of features. The zero Dialect is the one that applies without -std.
type Dialect struct {
	name    string
	toggled Feature // where it differs from the default
}

// NewDialect returns the dialect that has just the given features.
func NewDialect(name string, features Feature) Dialect {
	return Dialect{name, features ^ defaultFeatures}
}

// The dialects that -std selects.
var (
	// SysY2022 is the contest's language, with no extension.
	SysY2022 = NewDialect("sysy2022", 0)
	// SysY2026 adds the tensors of that year's finals.
	SysY2026 = NewDialect("sysy2026", Tensors)
	// BUAA is the union of the languages of Beihang's course, with the extensions that C has too.
	BUAA = NewDialect("buaa", defaultFeatures&^(Overloads|Tensors)|ForLoops|Chars|GlobalReads|CourseRuntime)
)

// InBUAA ends the message for a form that only the dialect BUAA has.
const InBUAA = " (-std=buaa allows this)"

// Dialects returns the dialects that -std selects, by name.
func Dialects() map[string]Dialect {
	return map[string]Dialect{SysY2022.name: SysY2022, SysY2026.name: SysY2026, BUAA.name: BUAA}
}

// Name returns what -std calls d, which is nothing for the default.
func (d Dialect) Name() string { return d.name }

// Features returns all that d allows. It belongs in the key of any cached result that d affects.
func (d Dialect) Features() Feature { return d.toggled ^ defaultFeatures }

// Has reports whether d allows a feature.
func (d Dialect) Has(f Feature) bool { return d.Features()&f == f }

// Forbids returns the message for a construct that needs a feature which d lacks.
func (d Dialect) Forbids(construct string) string {
	return construct + " is an extension, which -std=" + d.name + " forbids"
}
