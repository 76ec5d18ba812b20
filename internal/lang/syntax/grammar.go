package syntax

import "github.com/rules-sysy/rules_sysy/internal/lang"

// Unit = { VarDecl | FuncDecl } .
func (p *parser) unit() []Decl {
	var decls []Decl
	for p.token.kind != endOfInput {
		start := p.index
		p.refuseOutsideFunction()
		decls = append(decls, p.declaration(true))
		p.recover(start)
	}
	return decls
}

// typeAt reports whether a type starts at a token ahead. "tensor" and "char" are names anywhere else.
func (p *parser) typeAt(ahead int) bool {
	return p.peek(ahead).kind.isType() || p.tensorAt(ahead) || p.charAt(ahead)
}

// charAt also takes the likely slips in the name that follows, so that they get the messages that they get after "int".
func (p *parser) charAt(ahead int) bool {
	if !p.peek(ahead).is("char") || !p.dialect.Has(lang.Chars) {
		return false
	}
	next := p.peek(ahead + 1).kind
	return next.isWord() || next == number || next == Mul
}

func (p *parser) tensorAt(ahead int) bool {
	return p.peek(ahead).is("tensor") && (p.peek(ahead+1).kind == Int || p.peek(ahead+1).kind == Float)
}

// atStatic reports whether the present token is "static" as a modifier, not as a name.
func (p *parser) atStatic() bool {
	return p.token.is("static") && (p.typeAt(1) || p.peek(1).kind == kwConst)
}

func (p *parser) acceptStatic() bool {
	if !p.atStatic() {
		return false
	}
	p.require(lang.Static, p.take(), "'static'")
	return true
}

// VarDecl = [ "static" ] [ "const" ] Type Var { "," Var } ";" .
func (p *parser) declaration(topLevel bool) Decl {
	first := p.token
	static := p.acceptStatic()
	constant := p.accept(kwConst)
	static = static || p.acceptStatic()
	typeToken := p.token
	kind, tensor := p.typeName()
	if p.at(identifier) && p.peek(1).kind == leftParen && !constant {
		f := p.function(&FuncDecl{Static: static, Tensor: tensor, Result: kind})
		switch {
		case topLevel:
		case f.Body == nil:
			p.report(f.Pos(), "a prototype cannot be inside a function; move it above")
		default:
			p.report(f.Pos(), "a function cannot be defined inside another; is a '}' missing above?")
		}
		return f
	}
	if kind == Void {
		p.report(typeToken.pos(), "a variable cannot be void")
	}
	d := p.varDecls.new(VarDecl{Node: p.node(first), Static: static, Const: constant, Tensor: tensor, Type: kind})
	for more := true; more; more = p.accept(comma) {
		d.Vars = p.vars.append(d.Vars, p.variable())
	}
	p.endStatement()
	return d
}

// Type = [ "tensor" ] ( "int" | "float" ) | "char" | "void" .
func (p *parser) typeName() (kind Kind, tensor bool) {
	if tensor = p.tensorAt(0); tensor {
		p.require(lang.Tensors, p.take(), "'tensor'")
	}
	if p.token.is("char") && p.dialect.Has(lang.Chars) && p.accept(identifier) {
		return Char, false
	}
	if kind = p.token.kind; !kind.isType() || !p.accept(kind) {
		p.notAType()
	}
	return kind, tensor
}

func (p *parser) declaredName() (Node, string) {
	t := p.token
	if !p.accept(identifier) {
		p.notAName()
	}
	return p.node(t), t.text()
}

// Var = name Subscripts [ "=" Init ] .
func (p *parser) variable() (v Var) {
	v.Node, v.Name = p.declaredName()
	if p.at(leftBracket) && p.peek(1).kind == rightBracket {
		p.fail(p.token.pos(), "an array needs its length; only a parameter leaves out the first")
	}
	v.Dims = p.subscripts()
	if p.at(leftBrace) && v.Dims == nil && p.depth == 0 {
		p.fail(p.token.pos(), "expected '=' for a variable, or '()' for a function, before this '{'")
	}
	if p.accept(assign) {
		v.Init = p.inits.new(p.initializer())
	}
	return v
}

// Init = Expr | "{" [ Init { "," Init } ] "}" .
func (p *parser) initializer() Init {
	init := Init{Node: p.node(p.token)}
	if !p.accept(leftBrace) {
		init.Expr = p.expression()
		return init
	}
	p.enter()
	for more := !p.at(rightBrace); more; more = p.accept(comma) {
		if p.at(rightBrace) {
			p.require(lang.TrailingComma, p.previous(), "a ',' at the end of a list")
			break
		}
		init.List = append(init.List, p.initializer())
	}
	p.expect(rightBrace)
	p.leave()
	return init
}

// FuncDecl = [ "static" ] Type name "(" [ Param { "," Param } ] ")" ( Block | ";" ) .
func (p *parser) function(f *FuncDecl) *FuncDecl {
	name := p.token
	f.Node, f.Name = p.declaredName()
	p.expect(leftParen)
	if p.at(Void) && p.peek(1).kind == rightParen {
		p.require(lang.VoidParameters, p.take(), "'void' for no parameters")
	}
	f.Params = list(p, (*parser).parameter, rightParen)
	if p.at(semicolon) && p.peek(1).kind == leftBrace {
		p.report(p.take().pos(), "no ';' comes between a function's parameters and its body")
	} else if p.accept(semicolon) {
		p.require(lang.Prototypes, name, "a prototype")
		return f
	}
	for _, param := range f.Params {
		if param.Name == "" && p.at(leftBrace) {
			p.report(param.Pos(), "the parameter needs a name; only a prototype may leave it out")
		}
	}
	p.enter()
	f.Body = p.block()
	p.leave()
	return f
}

// Param = Type [ name ] [ "[" "]" Subscripts ] .
func (p *parser) parameter() (param Param) {
	first := p.token
	if p.accept(kwConst) {
		p.report(first.pos(), "a parameter cannot be const; one without it takes a const array too")
	}
	if param.Type, param.Tensor = p.typeName(); param.Type == Void {
		p.report(first.pos(), "a parameter cannot be void")
	}
	if p.at(comma) || p.at(rightParen) || p.at(leftBracket) && p.peek(2).kind != identifier {
		param.Node = p.node(p.token)
	} else {
		param.Node, param.Name = p.declaredName()
	}
	if param.Array = p.accept(leftBracket); param.Array {
		if p.at(number) || p.at(identifier) {
			p.fail(p.token.pos(), "the first dimension of an array parameter must be empty: '%s[]'", param.Name)
		}
		p.expect(rightBracket)
		param.Dims = p.subscripts()
	}
	return param
}

// Block = "{" { VarDecl | Stmt } "}" .
func (p *parser) block() *Block {
	b := &Block{Node: p.node(p.expect(leftBrace))}
	for !p.recovering && !p.at(rightBrace) && !p.at(endOfInput) {
		start := p.index
		if p.atDeclaration() {
			b.Stmts = append(b.Stmts, p.declaration(false))
		} else {
			b.Stmts = append(b.Stmts, p.statement())
		}
		p.recover(start)
	}
	if p.at(endOfInput) {
		p.fail(b.Pos(), "this '{' has no matching '}'")
	}
	b.End = p.expect(rightBrace).pos()
	return b
}

func (p *parser) atDeclaration() bool {
	return p.typeAt(0) || p.token.kind == kwConst || p.atStatic()
}

// Stmt = Block | If | While | For | Return | Asm | Simple ";" | "break" ";" | "continue" ";" | ";" .
func (p *parser) statement() Stmt {
	p.enter()
	defer p.leave()
	switch t := p.token; {
	case p.recovering:
		return nil
	case t.kind == leftBrace:
		return p.block()
	case t.kind == kwIf:
		return p.ifStatement()
	case t.kind == kwWhile:
		return p.whileStatement()
	case t.is("for") && p.peek(1).kind == leftParen && p.dialect.Has(lang.ForLoops):
		return p.forStatement()
	case t.kind == kwReturn:
		return p.returnStatement()
	case p.accept(kwBreak):
		p.endStatement()
		return &Break{p.node(t)}
	case p.accept(kwContinue):
		p.endStatement()
		return &Continue{p.node(t)}
	case p.accept(semicolon):
		return &Block{Node: p.node(t), End: t.pos()}
	case p.atAsm():
		return p.asmStatement()
	case p.refuseUnsupportedStatement():
		return nil
	}
	return p.simpleStatement()
}

// If = "if" Condition Stmt [ "else" Stmt ] .
func (p *parser) ifStatement() Stmt {
	s := &If{Node: p.node(p.token)}
	for p.accept(kwIf) {
		s.Arms = append(s.Arms, Arm{Cond: p.condition(), Then: p.statement()})
		if !p.accept(kwElse) {
			break
		}
		if !p.at(kwIf) {
			s.Else = p.statement()
			break
		}
	}
	return s
}

// While = "while" Condition Stmt .
func (p *parser) whileStatement() Stmt {
	return &While{Node: p.node(p.take()), Cond: p.condition(), Body: p.statement()}
}

// For = "for" "(" ( VarDecl | Clause ";" ) [ Chain ] ";" Clause ")" Stmt .
func (p *parser) forStatement() Stmt {
	length, _ := p.afterParentheses()
	keyword, afterHeading := p.token, p.index+length
	block, loop := &Block{Node: p.node(keyword)}, &While{Node: p.node(p.take()), IsFor: true}
	p.take()
	if p.atDeclaration() {
		block.Stmts = append(block.Stmts, p.declaration(false))
	} else {
		block.Stmts = p.clause(semicolon)
	}
	if p.at(semicolon) {
		loop.Cond = &Number{Node: p.node(keyword), Bits: 1}
	} else {
		loop.Cond = p.test()
	}
	p.expect(semicolon)
	loop.Step = p.clause(rightParen)
	for p.recovering && p.index < afterHeading && p.token.kind != endOfInput {
		p.take() // The heading's semicolons end no statement.
	}
	loop.Body = p.statement()
	block.Stmts, block.End = append(block.Stmts, loop), p.previous().end()
	return block
}

// Clause = [ Simple { "," Simple } ] .
func (p *parser) clause(closer Kind) []Stmt { return list(p, (*parser).simple, closer) }

// Return = "return" [ Expr ] ";" .
func (p *parser) returnStatement() Stmt {
	s := &Return{Node: p.node(p.take())}
	if !p.at(semicolon) && !p.at(rightBrace) {
		s.Value = p.expression()
	}
	p.endStatement()
	return s
}

func (p *parser) simpleStatement() Stmt {
	start := p.index
	s := p.simple()
	if !p.recovering && !p.at(semicolon) {
		p.refuseStatementEnd(start)
	}
	p.endStatement()
	return s
}

// Simple = [ Ref "=" ] Expr .
func (p *parser) simple() Stmt {
	first := p.token
	x := p.expression()
	if !p.at(assign) {
		return &ExprStmt{p.node(first), x}
	}
	target, ok := x.(*Ref)
	switch {
	case !ok:
		p.report(first.pos(), "only a variable or an array element can be assigned to")
	case first.kind == leftParen:
		p.require(lang.ParenthesizedTarget, first, "an assignment's target in parentheses")
	}
	p.take()
	s := &Assign{p.node(first), target, p.expression()}
	if p.at(assign) {
		p.fail(p.token.pos(), "assignment is a statement in SysY and has no value; write each on its own")
	}
	return s
}

// atAsm reports whether inline assembly starts here. No SysY2022 statement
// starts with two names, or passes a string to a function called asm.
func (p *parser) atAsm() bool {
	if !p.token.is("asm") && !p.token.is("__asm__") && !p.token.is("__asm") {
		return false
	}
	return p.peek(1).kind == identifier || p.peek(1).kind == leftParen && p.peek(2).kind == stringLiteral
}

// Asm = "asm" [ "volatile" ] "(" String [ ":" Operands [ ":" Operands [ ":" Clobbers ] ] ] ")" ";" .
func (p *parser) asmStatement() Stmt {
	p.require(lang.InlineAssembly, p.token, "inline assembly")
	s := &Asm{Node: p.node(p.take())}
	for p.at(identifier) {
		switch t := p.take(); t.text() {
		case "volatile", "__volatile__", "__volatile":
			s.Volatile = true
		case "inline", "__inline__":
		default:
			p.fail(t.pos(), "'asm %s' is not supported; expected 'volatile' or '('", t.text())
		}
	}
	p.expect(leftParen)
	s.Template = p.stringLiteral()
	s.Basic = !p.at(colon)
	s.Outputs = asmSection(p, (*parser).asmOperand)
	s.Inputs = asmSection(p, (*parser).asmOperand)
	s.Clobbers = asmSection(p, (*parser).stringLiteral)
	p.expect(rightParen)
	p.endStatement()
	return s
}

// asmSection parses  [ ":" [ item { "," item } ] ].
func asmSection[T any](p *parser, item func(*parser) T) []T {
	var items []T
	for more := p.accept(colon) && !p.at(colon) && !p.at(rightParen); more; more = p.accept(comma) {
		items = append(items, item(p))
	}
	return items
}

// Operand = [ "[" name "]" ] String "(" Expr ")" .
func (p *parser) asmOperand() (operand AsmOperand) {
	if p.accept(leftBracket) {
		operand.Name = p.expect(identifier).text()
		p.expect(rightBracket)
	}
	operand.Constraint = p.stringLiteral()
	p.expect(leftParen)
	operand.Value = p.expression()
	p.expect(rightParen)
	return operand
}
