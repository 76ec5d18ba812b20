package syntax

import (
	"context"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Outline is what one file defines and needs, for tools that work out dependencies.
type Outline struct {
	Includes []string
	Defines  map[string]bool // top-level names and macros; true for those that other units can import
	Uses     map[string]bool // the names that it mentions outside the scope of a local
}

// ReadOutline parses a text on its own. It opens no header, expands no macro, and reads every
// branch of an #if. It ignores errors: each name in the text that the parser skips counts as used.
// So it reads every dialect: what BUAA forbids is an error that the parser reads on through.
func ReadOutline(text string) Outline {
	o := outliner{Outline{Defines: map[string]bool{}, Uses: map[string]bool{}}, map[int32]int32{}}
	s := o.scan(text[:min(len(text), maxFileBytes)])
	for _, decl := range (Input{Dialect: lang.BUAA}).parse(s, nil).Decls {
		o.declarations(decl, nil)
	}
	visibleUntil := map[string]int32{}
	for _, t := range s.tokens {
		if t.kind != identifier {
			continue
		}
		if end, isLocal := o.scopeEnds[t.offset]; isLocal {
			visibleUntil[t.text()] = max(visibleUntil[t.text()], end)
		} else if t.offset >= visibleUntil[t.text()] {
			o.Uses[t.text()] = true
		}
	}
	return o.Outline
}

type outliner struct {
	Outline
	scopeEnds map[int32]int32 // by the offset of a local's name in its declaration
}

// scan records the #include and #define lines, and returns the tokens outside directives.
func (o *outliner) scan(text string) *segment {
	s := new(segment)
	p := newPreprocessor(context.Background(), Input{}, new(source.Log))
	p.current, p.scanner = s, newScanner(source.Included(source.NewFile("", text), source.Pos{}))
	for s.end = p.scanner.next(false); s.end.kind != endOfInput && len(s.tokens) < maxTokens; s.end = p.scanner.next(false) {
		if s.end.kind != hash || !s.end.startsLine {
			s.tokens = append(s.tokens, s.end)
			continue
		}
		switch name := p.scanner.next(true); name.text() {
		case "define":
			p.define(s.end)
		case "include":
			if line := p.parseInclusion(name); line != nil {
				o.Includes = append(o.Includes, line.name)
			}
		}
		p.scanner.skipLine()
	}
	s.end.kind = endOfInput
	for _, d := range s.definitions {
		o.Defines[d.name] = false
		for _, t := range d.macro.body {
			if t.kind == identifier && t.parameter < 0 {
				o.Uses[t.text()] = true
			}
		}
	}
	return s
}

// declarations records the names that a statement declares. scope is the block around it, or nil at the top level.
func (o *outliner) declarations(s Stmt, scope *Block) {
	switch s := s.(type) {
	case *VarDecl:
		for _, v := range s.Vars {
			switch {
			case !s.Type.isType(): // the parser found no declaration here
			case scope == nil:
				o.Defines[v.Name] = !s.Static
			default:
				o.scopeEnds[v.offset] = scope.End.Offset
			}
		}
	case *FuncDecl:
		for _, param := range s.Params {
			o.scopeEnds[param.offset] = param.offset
			if s.Body != nil {
				o.scopeEnds[param.offset] = s.Body.End.Offset
			}
		}
		if s.Body != nil {
			o.Defines[s.Name] = !s.Static
			o.declarations(s.Body, nil)
		}
	case *Block:
		for _, inner := range s.Stmts {
			o.declarations(inner, s)
		}
	case *If:
		for _, arm := range s.Arms {
			o.declarations(arm.Then, scope)
		}
		o.declarations(s.Else, scope)
	case *While:
		o.declarations(s.Body, scope)
	}
}
