package sema

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// This file has the warnings for code that is valid SysY, but probably a mistake.

// doubledSign returns e if it is the sign op, spelt right after the same sign at pos.
func doubledSign(pos source.Pos, op syntax.Kind, e syntax.Expr) *syntax.Unary {
	sign, ok := e.(*syntax.Unary)
	if pos.Offset++; !ok || sign.Op != op || op == syntax.Not || sign.Pos() != pos {
		return nil
	}
	return sign
}

func (c *checker) warnOfPrefixIncrement(e *syntax.Unary) {
	if second := doubledSign(e.Pos(), e.Op, e.X); second != nil {
		if ref, ok := second.X.(*syntax.Ref); ok {
			c.warnOfIncrement(e.Pos(), e.Op, "'"+ref.Name+"'")
		}
	}
}

// warnOfPostfixIncrement catches "x++ + y". The parser refuses an "x++" that no sign follows.
func (c *checker) warnOfPostfixIncrement(step *syntax.Step) {
	y := step.Y
	if product, ok := y.(*syntax.Chain); ok {
		y = product.First
	}
	if second := doubledSign(step.Pos(), step.Op, y); second != nil {
		if _, signFollows := second.X.(*syntax.Unary); signFollows && doubledSign(second.Pos(), second.Op, second.X) == nil {
			c.warnOfIncrement(step.Pos(), step.Op, "the operand")
		}
	}
}

func (c *checker) warnOfIncrement(pos source.Pos, op syntax.Kind, operand string) {
	sign := strings.Trim(op.String(), "'")
	c.log.Warnf(pos, "SysY has no '%s%[1]s': these are two signs, and leave %s as it is; write 'x = x %[1]s 1'", sign, operand)
}

func isEmptyStatement(s syntax.Stmt) bool {
	block, ok := s.(*syntax.Block)
	return ok && block.Pos() == block.End
}

// warnOfEmptyBody catches "while (x); { ... }". A block follows s.
func (c *checker) warnOfEmptyBody(s syntax.Stmt) {
	var body syntax.Stmt
	switch s := s.(type) {
	case *syntax.Block:
		if last := len(s.Stmts) - 1; last >= 0 && s.Stmts[last].Pos() == s.Pos() { // a for statement
			c.warnOfEmptyBody(s.Stmts[last])
		}
	case *syntax.While:
		body = s.Body
	case *syntax.If:
		if body = s.Else; body == nil {
			body = s.Arms[len(s.Arms)-1].Then
		}
	}
	if isEmptyStatement(body) {
		c.log.Warnf(body.Pos(), "this ';' is the whole body, so the block after it always runs, once")
	}
}

// warnOfUnusedEquality catches the statement "x == y;".
func (c *checker) warnOfUnusedEquality(e syntax.Expr) {
	if chain, ok := e.(*syntax.Chain); ok && chain.Steps[0].Op == syntax.Equal {
		c.log.Warnf(chain.Steps[0].Pos(), "the result of this comparison is not used; did you mean '='?")
	}
}

// checkFormat compares the format of a call of putf with its other arguments, which are passed without conversion.
func (c *checker) checkFormat(call *syntax.Call, arguments []Type) {
	format := call.Args[0].(*syntax.String)
	wanted := conversions(format.Value)
	for i, letter := range wanted[:min(len(wanted), len(arguments)-1)] {
		given, pos := arguments[i+1].Basic, call.Args[i+1].Pos()
		switch {
		case given == Float && strings.ContainsRune("diuoxXc*", letter):
			c.log.Warnf(pos, "the format's '%c' needs an int, but this is a float; %%f prints one", letter)
		case given == Int && strings.ContainsRune("aAeEfFgG", letter):
			c.log.Warnf(pos, "the format's '%c' needs a float, but this is an int; %%d prints one", letter)
		}
	}
	if len(wanted) != len(arguments)-1 {
		c.log.Warnf(format.Pos(), "the format takes %d value(s), but is given %d", len(wanted), len(arguments)-1)
	}
}

// conversions returns, for each value that a format takes, the letter or the '*' that takes it.
func conversions(format string) (letters []rune) {
	open := false
	for _, r := range format {
		switch {
		case r == '%':
			open = !open
		case open && !strings.ContainsRune("0123456789+-#. hlLjzt", r):
			letters, open = append(letters, r), r == '*'
		}
	}
	return letters
}
