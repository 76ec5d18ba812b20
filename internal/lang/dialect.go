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
)

const defaultFeatures = Preprocessor | Overloads | Static | InlineAssembly | BooleanValues |
	VoidParameters | TrailingComma | AdjacentStrings | ParenthesizedTarget | OptionalMain

// Dialect is a named set of features. The zero Dialect is the one that applies without -std.
type Dialect struct {
	name    string
	toggled Feature // where it differs from the default
}

// NewDialect returns the dialect that has just the given features.
func NewDialect(name string, features Feature) Dialect {
	return Dialect{name, features ^ defaultFeatures}
}

// SysY2022 is the contest's language, with no extension.
var SysY2022 = NewDialect("sysy2022", 0)

// Dialects returns the dialects that -std selects, by name.
func Dialects() map[string]Dialect { return map[string]Dialect{SysY2022.name: SysY2022} }

// Features returns all that d allows. It belongs in the key of any cached result that d affects.
func (d Dialect) Features() Feature { return d.toggled ^ defaultFeatures }

// Has reports whether d allows a feature.
func (d Dialect) Has(f Feature) bool { return d.Features()&f == f }

// Forbids returns the message for a construct that needs a feature which d lacks.
func (d Dialect) Forbids(construct string) string {
	return construct + " is an extension, which -std=" + d.name + " forbids"
}
