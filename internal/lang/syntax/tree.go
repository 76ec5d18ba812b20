package syntax

import (
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Unit is a parsed translation unit. Nothing in it changes after parsing.
type Unit struct {
	Chunks  []*Chunk
	End     source.Pos
	Dialect lang.Dialect
}

// Chunk is a run of whole top-level declarations.
type Chunk struct {
	Decls []Decl
	Nodes int        // the IDs in Decls are below it
	Key   *cache.Key // set if the chunk is a header's, and equal keys mean equal chunks and dialects
}

// ID numbers the nodes of a chunk densely, so that side tables are slices.
type ID int32

// Node is embedded in every node.
type Node struct {
	origin *source.Origin
	offset int32
	id     ID
}

// Pos returns where the node starts; for a declared name, where the name is.
func (n Node) Pos() source.Pos { return source.Pos{Origin: n.origin, Offset: n.offset} }

// ID returns the node's index in side tables.
func (n Node) ID() ID { return n.id }

// Any is a node of any type.
type Any interface {
	Pos() source.Pos
	ID() ID
}

// Decl is a *VarDecl or a *FuncDecl.
type Decl interface{ Any }

// Stmt is a *VarDecl, *Block, *Assign, *ExprStmt, *If, *While, *Break, *Continue, *Return or *Asm.
type Stmt interface{ Any }

// Expr is a *Number, *String, *Ref, *Call, *Unary or *Chain. Parentheses leave no node.
type Expr interface{ Any }

// VarDecl declares variables or constants of one base type.
type VarDecl struct {
	Node
	Static, Const, Tensor bool
	Type                  Kind
	Vars                  []Var
}

// Var is one declared name.
type Var struct {
	Node
	Name string
	Dims []Expr
	Init *Init // or nil
}

// Init is an expression or, if Expr is nil, a list in braces.
type Init struct {
	Node
	Expr Expr
	List []Init
}

// FuncDecl defines a function or, if Body is nil, is its prototype.
type FuncDecl struct {
	Node
	Static, Tensor bool
	Result         Kind
	Name           string
	Params         []Param
	Body           *Block
}

// Param is a parameter. An array's Dims leave out the first, empty dimension.
type Param struct {
	Node
	Type          Kind
	Tensor, Array bool
	Name          string // which a prototype may leave empty
	Dims          []Expr
}

// Block is statements in braces. The empty statement is an empty block.
type Block struct {
	Node
	Stmts []Stmt
	End   source.Pos
}

// Assign stores Value in Target.
type Assign struct {
	Node
	Target *Ref
	Value  Expr
}

// ExprStmt evaluates an expression for its effects.
type ExprStmt struct {
	Node
	X Expr
}

// If is a whole chain of "if ... else if ...", kept flat so that a long chain needs no deep recursion.
type If struct {
	Node
	Arms []Arm
	Else Stmt // or nil
}

// Arm is one condition of an If, and what it guards.
type Arm struct {
	Cond Expr
	Then Stmt
}

// While is a loop. A for statement is a Block that holds its first clause and then a While.
type While struct {
	Node
	Cond  Expr
	Body  Stmt
	Step  []Stmt // the last clause of a for statement
	IsFor bool
}

// Break leaves the innermost loop.
type Break struct{ Node }

// Continue goes to the innermost loop's step, and then to its condition.
type Continue struct{ Node }

// Return leaves the function.
type Return struct {
	Node
	Value Expr // or nil
}

// Asm is inline assembly. A basic statement has no colon, and takes its template literally.
type Asm struct {
	Node
	Basic, Volatile bool
	Template        *String
	Outputs, Inputs []AsmOperand
	Clobbers        []*String
}

// AsmOperand is an output or input of an Asm.
type AsmOperand struct {
	Name       string // or empty
	Constraint *String
	Value      Expr
}

// Number is a literal, as the bits of a float, or of an integer that may not fit in an int. A character is its code.
type Number struct {
	Node
	Bits      uint64
	IsFloat   bool
	IsDecimal bool // of an integer; in C, the base decides the type of a large one
}

// String is a literal, or several that are adjacent, with escapes replaced.
type String struct {
	Node
	Value string
}

// Ref names a variable or constant, with any subscripts.
type Ref struct {
	Node
	Name    string
	Indices []Expr
}

// Call calls a function.
type Call struct {
	Node
	Name string
	Args []Expr
}

// Unary applies Add, Sub or Not.
type Unary struct {
	Node
	Op Kind
	X  Expr
}

// Chain applies operators of one precedence from left to right. It is flat so
// that a long chain needs no deep recursion.
type Chain struct {
	Node
	First Expr
	Steps []Step
}

// Step combines the value so far with Y. Its Node is the operator's.
type Step struct {
	Node
	Op Kind
	Y  Expr
}
