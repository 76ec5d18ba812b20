package sema

import (
	"maps"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// whyUndefined returns a hint to append to the error for an undefined name, or "".
func (c *checker) whyUndefined(name string) string {
	if n := c.names[name]; n != nil && n.function == c.function {
		return " here; the block that declares it has ended"
	}
	if what := c.declaredLater(name); what == "function" && c.dialect.Has(lang.Prototypes) {
		return " yet; SysY needs a function to be defined above its first use, or to have a prototype there"
	} else if what != "" {
		return " yet; SysY needs a " + what + " to be defined above its first use"
	}
	const printing, reading = "; SysY prints with putint, putch, putfloat and putf", "; SysY reads with getint, getch and getfloat"
	switch name {
	case "printf":
		return printing + lang.InBUAA
	case "getchar":
		return reading + lang.InBUAA
	case "puts", "putchar":
		return printing
	case "scanf":
		return reading
	case "abs", "fabs", "sqrt", "pow", "rand", "memset", "memcpy", "strlen", "malloc", "exit":
		return "; SysY has no C library"
	case "sizeof":
		return "; SysY has no 'sizeof'"
	case "true", "false":
		return "; SysY has only 1 and 0"
	case syntax.LineMacro:
		return "; " + c.dialect.Forbids("the preprocessor")
	}
	names := slices.AppendSeq([]string{"break", "continue", "return", "while"}, maps.Keys(c.globals))
	for _, l := range c.locals {
		names = append(names, l.Name)
	}
	if nearest := source.Nearest(name, slices.Values(names)); nearest != "" {
		return "; did you mean '" + nearest + "'?"
	}
	return ""
}

// declaredLater returns "function" or "variable" if the present chunk declares name further down, or "".
func (c *checker) declaredLater(name string) string {
	for _, decl := range c.chunk.Decls {
		switch decl := decl.(type) {
		case *syntax.FuncDecl:
			if decl.Name == name {
				return "function"
			}
		case *syntax.VarDecl:
			if slices.ContainsFunc(decl.Vars, func(v syntax.Var) bool { return v.Name == name }) {
				return "variable"
			}
		}
	}
	return ""
}
