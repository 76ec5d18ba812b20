package syntax

import (
	"context"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Parse reads the input. If it logs an error, the result is nil.
func Parse(ctx context.Context, input Input, log *source.Log) *Unit {
	segments := preprocess(ctx, input, false, log)
	if log.Failed() {
		return nil
	}
	unit := &Unit{Dialect: input.Dialect}
	if len(segments) > 0 {
		unit.End = segments[len(segments)-1].end.pos()
	}
	for i, s := range segments {
		chunk := s.chunk
		if chunk == nil {
			chunk = input.parseAlone(s)
		}
		if chunk != nil {
			unit.Chunks = append(unit.Chunks, chunk)
			continue
		}
		// A declaration spans an #include, or is wrong.
		rest := segment{end: segments[len(segments)-1].end}
		for _, s := range segments[i:] {
			if len(s.tokens) > 0 {
				rest.tokens, rest.end = append(rest.tokens, s.tokens...), s.end
			}
		}
		unit.Chunks = append(unit.Chunks, input.parse(&rest, log))
		break
	}
	if log.Failed() {
		return nil
	}
	return unit
}

// parseAlone returns the tree of a segment, or nil unless it is whole, correct declarations.
func (input Input) parseAlone(s *segment) *Chunk {
	var log source.Log
	if chunk := input.parse(s, &log); !log.Failed() {
		return chunk
	}
	return nil
}

func (input Input) parse(s *segment, log *source.Log) *Chunk {
	p := parser{tokens: s.tokens, end: s.end, dialect: input.Dialect, log: log}
	p.token = p.peek(0)
	decls := p.unit()
	return &Chunk{Decls: decls, Nodes: int(p.nodes)}
}

// parser has one method for each rule of the grammar, which its comment gives.
// It never backs up, and the grammar needs three tokens of lookahead.
//
// It recovers from an error in panic mode. It takes no token and reports nothing, so every
// rule returns at once, until a list of statements or declarations skips to the next one.
type parser struct {
	tokens []token
	index  int
	token  token // tokens[index]
	end    token

	dialect    lang.Dialect
	log        *source.Log // nil to parse on through any number of errors
	recovering bool
	lastError  source.Pos // a second error there would only follow from the first
	nodes      ID
	depth      int
	context    expressionContext

	// Allocators for the most common nodes.
	varDecls slab[VarDecl]
	vars     slab[Var]
	inits    slab[Init]
	numbers  slab[Number]
	refs     slab[Ref]
	chains   slab[Chain]
	steps    slab[Step]
}

func (p *parser) peek(ahead int) token {
	if i := p.index + ahead; i < len(p.tokens) {
		return p.tokens[i]
	}
	return p.end
}

// behind returns an earlier token, or the end of the input if there is none that far back.
func (p *parser) behind(back int) token {
	if back > p.index {
		return p.end
	}
	return p.tokens[p.index-back]
}

func (p *parser) previous() token { return p.behind(1) }

func (p *parser) take() token {
	t := p.token
	if t.kind != endOfInput {
		p.index++
		p.token = p.peek(0)
	}
	return t
}

func (p *parser) at(kind Kind) bool { return p.token.kind == kind && !p.recovering }

func (p *parser) accept(kind Kind) bool {
	if !p.at(kind) {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(kind Kind) token {
	t := p.token
	if !p.accept(kind) {
		p.expected(kind.String())
	}
	return t
}

func (p *parser) node(t token) Node {
	p.nodes++
	return Node{t.origin, t.offset, p.nodes - 1}
}

// list parses  [ item { "," item } ] closer.
func list[T any](p *parser, item func(*parser) T, closer Kind) []T {
	var items []T
	for more := !p.at(closer); more; more = p.accept(comma) {
		items = append(items, item(p))
	}
	p.expect(closer)
	return items
}

// enter counts a level of nesting; the caller takes it off again with leave.
func (p *parser) enter() {
	if p.depth++; p.depth > maxNesting {
		p.fail(p.token.pos(), "statements and expressions nest more than %d deep", maxNesting)
		p.abort()
	}
}

func (p *parser) leave() { p.depth-- }

// report logs an error that needs no recovery.
func (p *parser) report(pos source.Pos, format string, args ...any) {
	if p.log == nil {
		return
	}
	if !p.recovering && pos != p.lastError {
		p.log.Errorf(pos, format, args...)
		p.lastError = pos
	}
	if p.log.Full() {
		p.abort()
	}
}

// fail logs an error and enters panic mode.
func (p *parser) fail(pos source.Pos, format string, args ...any) {
	p.report(pos, format, args...)
	p.recovering = true
}

func (p *parser) abort() {
	p.index, p.token, p.recovering = len(p.tokens), p.end, true
}

// require refuses a construct unless the dialect has the feature that it needs.
func (p *parser) require(feature lang.Feature, at token, construct string) {
	if !p.dialect.Has(feature) {
		p.report(at.pos(), "%s", p.dialect.Forbids(construct))
	}
}

// expected reports that the present token is not what the grammar needs.
func (p *parser) expected(what string) {
	if p.recovering {
		return
	}
	p.refuseUnsupportedOperator()
	switch t := p.token; {
	case p.isForeign(t):
		p.fail(t.pos(), "%s", explain(t))
	case t.kind == endOfInput:
		p.fail(t.pos(), "expected %s at the end of the input", what)
	default:
		p.fail(t.pos(), "expected %s, found '%s'", what, abbreviate(t.text()))
	}
}

// endStatement takes a ';'. One that is missing at the end of a line is reported there, and assumed.
func (p *parser) endStatement() {
	if p.recovering || p.accept(semicolon) {
		return
	}
	if t := p.token; !p.isForeign(t) && (t.startsLine || t.kind == rightBrace || t.kind == kwElse) {
		p.report(p.previous().end(), "expected ';'")
		return
	}
	p.expected("';'")
}

// recover skips the rest of the statement or declaration that began at start:
// through a ';' or a block, or up to a '}' or a line that starts another.
func (p *parser) recover(start int) {
	for depth := 0; p.recovering && p.token.kind != endOfInput; {
		t := p.token
		startsAnother := t.startsLine && t.kind > identifier && t.kind <= kwReturn && t.kind != kwElse
		if depth == 0 && p.index > start && (t.kind == rightBrace && !p.closesInitializer() || startsAnother) {
			p.recovering = false
			return
		}
		switch p.take().kind {
		case leftBrace:
			depth++
		case rightBrace:
			depth = max(depth-1, 0)
			p.recovering = depth > 0 || p.token.kind == kwElse || p.token.kind == semicolon || p.token.kind == comma
		case stray: // perhaps a full-width ';'
			p.recovering = depth > 0 || !p.token.startsLine
		case semicolon:
			p.recovering = depth > 0 || p.token.kind == kwElse
		}
	}
}

// closesInitializer guesses that the present '}' is not a block's.
func (p *parser) closesInitializer() bool {
	next := p.peek(1)
	return next.kind == semicolon || next.kind == comma || next.kind == rightBrace && !next.startsLine
}
