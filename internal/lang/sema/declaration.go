package sema

import (
	"strconv"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

const wrongMain = "main must be declared 'int main()'"

// function is the state of checking one function's body.
type function struct {
	*defined
	flow
	hidden         map[string]int // how many Hidden locals have had each name
	arrayArguments []arrayArgument
	firstReturn    *syntax.Return // of a tensor function: the one that gave its shape
	hasReturn      bool
}

func (c *checker) checkChunk() {
	c.tables, c.folded = &Tables{facts: make([]Fact, c.chunk.Nodes)}, 0
	for i, decl := range c.chunk.Decls {
		if c.log.Full() || c.ctx.Err() != nil {
			return
		}
		switch decl := decl.(type) {
		case *syntax.FuncDecl:
			c.functionDecl(decl, i)
		case *syntax.VarDecl:
			for j := range decl.Vars {
				c.globalVariable(decl, i, j)
			}
		}
		c.reportWideLiterals()
	}
}

func (c *checker) newVariable(decl *syntax.VarDecl, v *syntax.Var) *Symbol {
	s := &Symbol{Name: c.own(v.Name), Static: decl.Static, Type: c.arrayType(v.Pos(), Type{Basic: basicOf(decl.Type), IsTensor: decl.Tensor}, v.Dims)}
	if decl.Const {
		s.Kind = Constant
		if v.Init == nil {
			c.log.Errorf(v.Pos(), "the constant '%s' needs an initializer", v.Name)
		}
	}
	return s
}

func (c *checker) globalVariable(decl *syntax.VarDecl, declIndex, index int) {
	v := &decl.Vars[index]
	s := c.newVariable(decl, v)
	s.Home, s.Link = TopLevel, s.Name
	if s.Name == "main" {
		c.log.Errorf(v.Pos(), wrongMain)
	}
	if c.mayDefine(v.Pos(), s) {
		c.define(&defined{Symbol: s, decl: declIndex, variable: index}, new(binding))
	}
	c.initialize(s, v.Init)
}

func (c *checker) localVariable(decl *syntax.VarDecl, v *syntax.Var) {
	s := c.newVariable(decl, v)
	if decl.Static || decl.Const {
		s.Home = Hidden
		if s.HasStorage() {
			s.Link = c.function.hiddenLink(s.Name)
		}
	}
	l := c.declareLocal(v.Node, s)
	if s.Home == Frame && !s.Type.IsArray() && !isLiteral(v.Init) {
		c.function.declaredUnset(l)
	}
	if v.Init != nil {
		c.initialize(s, v.Init)
		c.function.assigned(l)
	}
}

func isLiteral(init *syntax.Init) bool {
	if init == nil {
		return false
	}
	_, ok := init.Expr.(*syntax.Number)
	return ok
}

// HasStorage reports whether uses of s need memory. Those of a scalar constant are folded.
func (s *Symbol) HasStorage() bool { return s.Kind != Constant || s.Type.IsArray() }

func (f *function) hiddenLink(name string) string {
	if f.hidden == nil {
		f.hidden = map[string]int{}
	}
	link := f.Symbol.Link + "." + name
	if f.hidden[name]++; f.hidden[name] > 1 {
		link += "." + strconv.Itoa(f.hidden[name])
	}
	return link
}

// arrayType evaluates dimensions, which follow those of t. A tensor with none is a scalar.
func (c *checker) arrayType(pos source.Pos, t Type, lengths []syntax.Expr) Type {
	for _, e := range lengths {
		length := c.number(e)
		switch {
		case length.Basic == invalid:
		case !length.isConstant:
			c.notConstant(e, "an array's length")
		case length.Basic != Int:
			c.log.Errorf(e.Pos(), "an array's length must be an int, not a float")
		case length.int() < 0:
			c.log.Errorf(e.Pos(), "an array's length cannot be negative, and this is %d", length.int())
		default:
			t.Dims = append(t.Dims, length.int())
			continue
		}
		t.Basic = invalid
	}
	if !t.WithinLimits() {
		c.log.Errorf(pos, "the array is too large: it must be smaller than 2 GiB, with at most %d dimensions", maxDimensions)
		return Type{}
	}
	return t.Part(0)
}

// mayDefine reports whether a top-level name is free for s, or has only its prototype. It gives an overload its link.
func (c *checker) mayDefine(pos source.Pos, s *Symbol) bool {
	first := c.global(s.Name)
	if first == nil || first.symbol.Home != TopLevel {
		return true
	}
	if declared := first.redeclaredBy(s); declared != nil {
		return c.redeclare(pos, s, declared)
	}
	count := 0
	for b := first; b != nil; b = b.earlier {
		detail := ""
		switch count++; {
		case s.Kind != Function || b.symbol.Kind != Function || s.Name == "main":
		case s.hasParams(b.symbol.Params):
			detail = " with these parameters"
		case !c.dialect.Has(lang.Overloads) && b.symbol.IsPrototype:
			c.conflicts(pos, s, b)
			return false
		case !c.dialect.Has(lang.Overloads):
			detail = "; " + c.dialect.Forbids("overloading")
		case count == maxOverloads:
			detail = " " + strconv.Itoa(maxOverloads) + " times, which is the limit"
		default:
			continue
		}
		c.redefined(pos, s.Name, c.declaredAt(b), detail)
		return false
	}
	s.Link = overloadLink(s.Name, s.Params)
	return true
}

func (c *checker) functionDecl(decl *syntax.FuncDecl, index int) {
	name := c.own(decl.Name)
	s := &Symbol{Name: name, Link: name, Kind: Function, Home: TopLevel, Static: decl.Static, IsPrototype: decl.Body == nil}
	s.Type = Type{Basic: basicOf(decl.Result), IsTensor: decl.Tensor}
	c.function = &function{defined: &defined{Symbol: s, decl: index}}
	if !s.IsPrototype && len(decl.Body.Stmts) >= len(c.names) {
		c.names = make(map[string]*localName, len(decl.Body.Stmts)) // growing a large map costs more
	}
	c.openScope() // which the parameters share with the body
	for _, param := range decl.Params {
		s.Params = append(s.Params, c.parameter(param))
	}
	if name == "main" && (s.Type.Basic != Int || s.Type.IsTensor || len(s.Params) > 0 || s.Static) {
		c.log.Errorf(decl.Pos(), wrongMain)
	}
	c.recallShape(s)
	if c.mayDefine(decl.Pos(), s) {
		c.define(c.function.defined, new(binding))
	}
	if !s.IsPrototype {
		c.body(decl)
	}
	c.closeScope()
	c.function = nil
}

func (c *checker) parameter(param syntax.Param) Type {
	t := Type{Basic: basicOf(param.Type), IsTensor: param.Tensor}
	if param.Array {
		t.Dims = []int32{Unsized}
	}
	if t = c.arrayType(param.Pos(), t, param.Dims); param.Name != "" {
		c.declareLocal(param.Node, &Symbol{Name: c.own(param.Name), Type: t})
	}
	return t
}

func (c *checker) body(decl *syntax.FuncDecl) {
	reachesEnd := c.statements(decl.Body.Stmts)
	c.resolveArrayArguments()
	c.reportUnsetReads()
	switch {
	case decl.Tensor && !c.function.hasReturn:
		c.log.Errorf(decl.Pos(), "'%s' has no return statement to give its result a shape", decl.Name)
	case reachesEnd && decl.Result != syntax.Void && decl.Name != "main":
		c.log.Warnf(decl.Body.End, "'%s' can reach its end without returning a value", decl.Name)
	}
}
