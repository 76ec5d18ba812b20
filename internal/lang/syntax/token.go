package syntax

import "github.com/rules-sysy/rules_sysy/internal/lang/source"

// Kind is the kind of a token. In the tree it names a type or an operator.
type Kind uint8

// The kinds that appear in the tree are exported.
const (
	endOfInput Kind = iota
	stray           // a character that starts no token
	unclosed        // a string or comment without its end
	number
	stringLiteral
	charLiteral

	identifier
	Int
	Float
	Char // The scanner reads it as a name.
	Void
	kwConst
	kwIf
	kwElse
	kwWhile
	kwBreak
	kwContinue
	kwReturn

	Add
	Sub
	Mul
	Div
	Rem
	Product // of matrices
	Less
	LessEqual
	Greater
	GreaterEqual
	Equal
	NotEqual
	And
	Or
	Not
	assign
	comma
	semicolon
	colon
	leftParen
	rightParen
	leftBracket
	rightBracket
	leftBrace
	rightBrace

	// The preprocessor's tokens, and C's that SysY lacks.
	hash
	paste
	ellipsis
	question
	bitAnd
	bitOr
	bitXor
	bitNot
	shiftLeft
	shiftRight
	compoundAssign
	kindCount
)

var spellings = [kindCount]string{
	endOfInput: "the end of the input", identifier: "a name", stringLiteral: "a string",
	Int: "int", Float: "float", Char: "char", Void: "void", kwConst: "const", kwIf: "if", kwElse: "else",
	kwWhile: "while", kwBreak: "break", kwContinue: "continue", kwReturn: "return",
	Add: "+", Sub: "-", Mul: "*", Div: "/", Rem: "%", Product: "@", Less: "<", LessEqual: "<=", Greater: ">",
	GreaterEqual: ">=", Equal: "==", NotEqual: "!=", And: "&&", Or: "||", Not: "!",
	assign: "=", comma: ",", semicolon: ";", colon: ":", leftParen: "(", rightParen: ")",
	leftBracket: "[", rightBracket: "]", leftBrace: "{", rightBrace: "}",
}

// String returns the kind as a message names it.
func (k Kind) String() string {
	if k > identifier {
		return "'" + spellings[k] + "'"
	}
	return spellings[k]
}

// precedence ranks the binary operators, C's too, loosest first. Other tokens have 0.
var precedence = [kindCount]uint8{
	Or:     1,
	And:    2,
	bitOr:  3,
	bitXor: 4,
	bitAnd: 5,
	Equal:  6, NotEqual: 6,
	Less: 7, LessEqual: 7, Greater: 7, GreaterEqual: 7,
	shiftLeft: 8, shiftRight: 8,
	Add: 9, Sub: 9,
	Mul: 10, Div: 10, Rem: 10, Product: 10,
}

// IsComparison reports whether k is one of the six comparison operators.
func (k Kind) IsComparison() bool { return Less <= k && k <= NotEqual }

// IsLogical reports whether k is && or ||.
func (k Kind) IsLogical() bool { return k == And || k == Or }

// isWord reports whether k may name a macro: keywords may too.
func (k Kind) isWord() bool { return identifier <= k && k <= kwReturn }

func (k Kind) isType() bool { return Int <= k && k <= Void }

func wordKind(word string) Kind {
	switch word {
	case "int":
		return Int
	case "float":
		return Float
	case "void":
		return Void
	case "const":
		return kwConst
	case "if":
		return kwIf
	case "else":
		return kwElse
	case "while":
		return kwWhile
	case "break":
		return kwBreak
	case "continue":
		return kwContinue
	case "return":
		return kwReturn
	}
	return identifier
}

type token struct {
	origin         *source.Origin
	offset, length int32
	tokenFlags
}

// tokenFlags is a separate struct because Go keeps only structs of up to four fields in registers.
type tokenFlags struct {
	kind       Kind
	startsLine bool
	afterSpace bool
	noExpand   bool // names a macro that was being expanded, so it never expands
}

func (t token) text() string    { return t.origin.File.Text[t.offset : t.offset+t.length] }
func (t token) pos() source.Pos { return source.Pos{Origin: t.origin, Offset: t.offset} }
func (t token) end() source.Pos { return source.Pos{Origin: t.origin, Offset: t.offset + t.length} }

// is reports whether t is the name word. Extensions reserve no words.
func (t token) is(word string) bool { return t.kind == identifier && t.text() == word }

// touches reports whether next was spelt right after t.
func (t token) touches(next token) bool { return t.end() == next.pos() }
