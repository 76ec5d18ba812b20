package sema

import "github.com/rules-sysy/rules_sysy/internal/lang/syntax"

// statements checks a list, and reports whether control can run off its end.
func (c *checker) statements(list []syntax.Stmt) bool {
	completes := true
	for i, s := range list {
		if _, isBlock := s.(*syntax.Block); isBlock && i > 0 && !isEmptyStatement(s) {
			c.warnOfEmptyBody(list[i-1])
		}
		completes = c.statement(s) && completes
	}
	return completes
}

// statement checks s, and reports whether control can go on to the next.
func (c *checker) statement(s syntax.Stmt) bool {
	switch s := s.(type) {
	case *syntax.VarDecl:
		for i := range s.Vars {
			c.localVariable(s, &s.Vars[i])
		}
	case *syntax.Block:
		c.openScope()
		defer c.closeScope()
		return c.statements(s.Stmts)
	case *syntax.Assign:
		c.assignment(s)
	case *syntax.ExprStmt:
		if x := c.expression(s.X); x.Basic == text {
			c.requireNumber(s.X, x)
		}
		c.warnOfUnusedEquality(s.X)
	case *syntax.If:
		return c.ifStatement(s)
	case *syntax.While:
		return c.whileStatement(s)
	case *syntax.Break:
		if loop := c.innermostLoop(s, "break"); loop != nil {
			loop.broken = true
		}
		return false
	case *syntax.Continue:
		c.innermostLoop(s, "continue")
		return false
	case *syntax.Return:
		c.returnStatement(s)
		return false
	case *syntax.Asm:
		c.asmStatement(s)
	}
	return true
}

func (c *checker) assignment(s *syntax.Assign) {
	x := c.target(s.Target)
	switch {
	case x.IsTensor:
		c.tensorAs(c.requireShape(s.Target, x).Type, s.Value)
	case x.IsArray():
		c.log.Errorf(s.Pos(), "cannot assign to a whole array, %s; assign to its elements", x.Type)
		c.expression(s.Value)
	case x.Basic == invalid:
		c.expression(s.Value)
	default:
		c.numberAs(x.Basic, s.Value)
	}
	c.function.assigned(c.local(s.Target.Name))
}

func (c *checker) ifStatement(s *syntax.If) bool {
	completes, exhausted := false, false
	for _, arm := range s.Arms {
		condition := c.number(arm.Cond)
		c.function.guards++
		completes = c.statement(arm.Then) && !exhausted || completes
		exhausted = exhausted || condition.isConstant && condition.isTrue()
	}
	completes = (s.Else == nil || c.statement(s.Else)) && !exhausted || completes
	c.function.guards -= len(s.Arms)
	return completes
}

func (c *checker) whileStatement(s *syntax.While) bool {
	f := c.function
	loop := &loop{guards: f.guards}
	f.loops = append(f.loops, loop)
	condition := c.number(s.Cond)
	c.statement(s.Body)
	c.statements(s.Step)
	f.loops, loop.closed = f.loops[:len(f.loops)-1], true
	return loop.broken || !condition.isConstant || !condition.isTrue()
}

func (c *checker) innermostLoop(s syntax.Stmt, keyword string) *loop {
	loops := c.function.loops
	if len(loops) == 0 {
		c.log.Errorf(s.Pos(), "'%s' is not inside a loop", keyword)
		return nil
	}
	return loops[len(loops)-1]
}

func (c *checker) returnStatement(s *syntax.Return) {
	c.function.hasReturn = true
	switch f := c.function.Symbol; {
	case s.Value == nil && f.Type.Basic != Void:
		c.log.Errorf(s.Pos(), "'%s' must return a value of type %s", f.Name, f.Type)
	case s.Value == nil:
	case f.Type.Basic == Void:
		c.log.Errorf(s.Value.Pos(), "'%s' is void, so it cannot return a value", f.Name)
	case f.Type.IsTensor:
		c.returnTensor(s)
	default:
		c.numberAs(f.Type.Basic, s.Value)
	}
}
