// Package syntax reads SysY: a scanner with the preprocessor inside it, a
// recovering parser, and the immutable tree that they produce.
//
// Text is read in segments, the stretches of a file between its #include lines.
// A header's segment depends only on its text and on the macros that it reads,
// so its tokens and its tree can be shared between compilations.
package syntax

import (
	"context"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Input says what to read, and how.
type Input struct {
	Sources     []string // read in order, as one unit
	ReadFile    func(path string) ([]byte, error)
	IncludeDirs []string
	Defines     []string // NAME or NAME=VALUE
	Dialect     lang.Dialect

	// If Target is set, only Headers and Sources may be included.
	Target  string
	Headers []string

	// With a Cache, positions in headers have no chain of includes, and may
	// name another compilation's copy of a macro. Errors need a run without it.
	Cache *cache.Cache
}

// segment is the outcome of reading a file up to its next #include or its end.
type segment struct {
	tokens []token
	end    token // the end of the input, as the parser sees it
	chunk  *Chunk

	// Where the next segment starts.
	include    *inclusion
	offset     int
	conditions []condition

	// The segment's effects on the preprocessor, which a cache hit replays.
	definitions []definition
	once        bool
	work        int
}

// definition is a #define, or an #undef if macro is nil.
type definition struct {
	name  string
	macro *macro
}

type preprocessor struct {
	Input
	ctx      context.Context
	log      *source.Log
	stopped  bool // by a fatal error
	printing bool // the tokens are for -E, not for the parser
	segments []*segment

	macros map[string]*macro
	expansions
	includes
	work int // tokens made so far

	// The segment being read.
	scanner    scanner
	conditions []condition
	current    *segment
	reads      *macroReads // nil unless the segment is to be cached
}

func newPreprocessor(ctx context.Context, input Input, log *source.Log) *preprocessor {
	p := &preprocessor{Input: input, ctx: ctx, log: log, macros: map[string]*macro{}, includes: newIncludes(input)}
	p.active = map[*macro]bool{}
	return p
}

func preprocess(ctx context.Context, input Input, printing bool, log *source.Log) []*segment {
	p := newPreprocessor(ctx, input, log)
	p.printing = printing
	p.defineFromCommandLine()
	for _, path := range input.Sources {
		text, err := p.read(path)
		if err != nil {
			log.Add(source.Errorf(path, "%v", err))
			break
		}
		p.readFile(source.Included(source.NewFile(path, text), source.Pos{}), nil)
	}
	return p.segments
}

func (p *preprocessor) defineFromCommandLine() {
	for _, define := range p.Defines {
		if !p.Dialect.Has(lang.Preprocessor) {
			p.log.Add(source.Errorf("", "-D%s: %s", define, p.Dialect.Forbids("the preprocessor")))
			return
		}
		define, _, _ = strings.Cut(define, "\n")
		name, value, hasValue := strings.Cut(define, "=")
		if !hasValue {
			value = "1"
		}
		file := source.NewFile("<command line>", "#define "+name+" "+value)
		p.readFile(source.Included(file, source.Pos{}), nil)
	}
}

// readFile reads a file and all that it includes. key is its digest, if it is to be cached.
func (p *preprocessor) readFile(origin *source.Origin, key *cache.Key) {
	for previous := new(segment); !p.stopped; {
		s := p.cachedSegment(origin, previous, key)
		p.segments = append(p.segments, s)
		if s.once {
			p.once[cleanPath(origin.File.Name)] = true
		}
		if s.include == nil || p.stopped {
			return
		}
		p.include(origin, s.include)
		previous = s
	}
}

// readSegment reads the segment that follows previous.
func (p *preprocessor) readSegment(origin *source.Origin, previous *segment) *segment {
	s := new(segment)
	p.current, p.conditions = s, slices.Clone(previous.conditions)
	p.scanner = newScanner(origin)
	p.scanner.offset, p.scanner.noSplices = previous.offset, !p.Dialect.Has(lang.Preprocessor)
	workBefore := p.work
	t := p.next()
	for ; t.kind != endOfInput; t = p.next() {
		if len(s.tokens) == cap(s.tokens) {
			// Unlike slices.Grow, make does not write to the room that may stay unused.
			s.tokens = append(make([]token, 0, len(s.tokens)+p.tokensAhead(previous.offset)), s.tokens...)
		}
		s.tokens = append(s.tokens, t)
	}
	if len(s.tokens) > 0 {
		end := s.tokens[len(s.tokens)-1].end()
		t.origin, t.offset = end.Origin, end.Offset
	}
	s.end, s.offset, s.conditions, s.work = t, p.scanner.offset, p.conditions, p.work-workBefore
	if s.include == nil && len(p.conditions) > 0 && !p.stopped {
		p.fail(source.Pos{Origin: origin, Offset: p.conditions[len(p.conditions)-1].offset}, "this conditional has no #endif")
	}
	return s
}

// tokensAhead guesses how many more tokens the segment that began at start
// holds, so that a large file's tokens are not copied again and again.
func (p *preprocessor) tokensAhead(start int) int {
	have := len(p.current.tokens)
	atSameDensity := have * (len(p.scanner.text) - p.scanner.offset) / (p.scanner.offset - start + 1)
	return 64 + min(max(min(atSameDensity, 15*have), have/2), maxTokens-have)
}

// scan returns the next token of the segment's active text, carrying out directives.
func (p *preprocessor) scan() token {
	for !p.stopped && p.current.include == nil {
		t := p.scanner.next(false)
		if t.kind != hash || !t.startsLine {
			p.spend(t, 1)
			return t
		}
		p.directive(t)
	}
	return token{origin: p.scanner.origin, offset: int32(p.scanner.offset)}
}

// spend counts tokens against the limit.
func (p *preprocessor) spend(at token, tokens int) {
	if p.work += tokens; p.work > maxTokens {
		p.tooManyTokens(at)
	}
}

func (p *preprocessor) tooManyTokens(at token) {
	p.fail(at.pos(), "the program has more than %d tokens, counting those of macro expansions", maxTokens)
}

// fail reports an error and stops reading.
func (p *preprocessor) fail(pos source.Pos, format string, args ...any) {
	if !p.stopped {
		p.log.Errorf(pos, format, args...)
	}
	p.stopped = true
}

// Preprocess returns the input as text, with directives carried out and macros expanded.
func Preprocess(ctx context.Context, input Input, log *source.Log) []byte {
	input.Cache = nil
	var text []byte
	var previous token
	for _, s := range preprocess(ctx, input, true, log) {
		for _, t := range s.tokens {
			if t.kind == unclosed {
				log.Errorf(t.pos(), "%s", explain(t))
			}
			text = append(appendSeparator(text, previous, t), t.text()...)
			previous = t
		}
	}
	if len(text) > 0 {
		text = append(text, '\n')
	}
	return text
}

// appendSeparator keeps the source's lines and indentation, and keeps tokens from running together.
func appendSeparator(text []byte, previous, t token) []byte {
	standsAlone := func(k Kind) bool { return comma <= k && k <= rightBrace }
	switch {
	case len(text) == 0:
	case t.startsLine:
		site := t.pos().Site()
		before := site.Origin.File.Text[:site.Offset]
		return append(append(text, '\n'), before[len(strings.TrimRight(before, " \t")):]...)
	case t.afterSpace || !previous.touches(t) && !standsAlone(previous.kind) && !standsAlone(t.kind):
		return append(text, ' ')
	}
	return text
}
