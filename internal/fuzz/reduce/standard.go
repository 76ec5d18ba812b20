package reduce

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// Case is a source and its standard input.
type Case struct{ Source, Input string }

// Program is a case with what it must do.
type Program struct {
	Case
	check.Result
	// IsChecked says that the checker ran it to its end. If not, the Result is no more than a start.
	IsChecked bool
}

// Original is a case to shrink, with what is wrong with it.
type Original struct {
	Program
	// Errors say why it does not compile. Smaller programs then have the same first error.
	Errors source.Diagnostics
	// Finding says why the checker did not reach its end.
	Finding *check.Finding
	// Unportable is the first thing in it that compilers may differ on.
	Unportable *check.Finding

	standard standard
}

// standard is what a smaller program must live up to: all that the original does.
type standard struct {
	dialect           lang.Dialect
	firstError        string
	doubts            []string
	mustRun, portable bool
}

// specimen is a program that has been read.
type specimen struct {
	Program
	checked *sema.Program // nil if it does not compile
	tree    *node         // nil too if the printer cannot write it
	nodes   map[syntax.Expr]*node
	// doubts are the kinds of its warnings, and of other things that a compiler may fairly dislike even where they never run.
	doubts []string
	unread int // where the input starts that no node is known to read
}

// Examine runs a case for at most a budget of steps. An error is that of the context, or says that there is no main.
func Examine(ctx context.Context, c Case, dialect lang.Dialect, budget int64) (Original, error) {
	c.Input = string(text.Decode([]byte(c.Input)))
	o := Original{standard: standard{dialect: narrowest(ctx, c.Source, dialect), portable: true}}
	s, errs := analyze(ctx, c, o.standard.dialect)
	o.Case, o.Errors, o.standard.doubts = c, errs, s.doubts
	if errs != nil {
		o.standard.firstError = gist(errs[0].Message)
		return o, ctx.Err()
	}
	err := s.run(ctx, check.Options{Portable: true, Budget: budget})
	if f, ok := errors.AsType[*check.Finding](err); ok && slices.Contains([]check.Kind{check.Overflow, check.Order, check.RowOverrun, check.NaNSign}, f.Kind) {
		o.Unportable, o.standard.portable = f, false
		err = s.run(ctx, check.Options{Budget: budget})
	}
	if o.Program = s.Program; errors.As(err, &o.Finding) {
		err = nil
	}
	return o, err
}

// narrowest returns a dialect without the extensions that a source does not use, for the compiler may lack them.
func narrowest(ctx context.Context, text string, dialect lang.Dialect) lang.Dialect {
	compilesWith := func(features lang.Feature) bool {
		_, checked := check.Analyze(ctx, text, lang.NewDialect(dialect.Name(), features), new(source.Log))
		return checked != nil
	}
	features := dialect.Features()
	kept := features & lang.CourseRuntime // It changes what getint does.
	if compilesWith(kept) {
		return lang.NewDialect(dialect.Name(), kept)
	}
	if !compilesWith(features) {
		return dialect
	}
	for feature := lang.Feature(1); feature != 0; feature <<= 1 {
		if features&^kept&feature != 0 && compilesWith(features&^feature) {
			features &^= feature
		}
	}
	return lang.NewDialect(dialect.Name(), features)
}

func analyze(ctx context.Context, c Case, dialect lang.Dialect) (*specimen, source.Diagnostics) {
	var log source.Log
	unit, checked := check.Analyze(ctx, c.Source, dialect, &log)
	s := &specimen{Program: Program{Case: c}, checked: checked}
	if checked == nil {
		return s, slices.DeleteFunc(log.List, func(d source.Diagnostic) bool { return d.Severity != source.Error })
	}
	for _, warning := range log.List {
		s.doubts = append(s.doubts, gist(warning.Message))
	}
	if s.tree, s.nodes = convert(unit, checked); s.tree != nil {
		s.doubts = append(s.doubts, s.tree.doubts(dialect)...)
	}
	return s, nil
}

// gist returns a message without its numbers, and without the names that it quotes.
func gist(message string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(message), func(word string) bool {
		return strings.ContainsFunc(word, func(r rune) bool { return r == '\'' || unicode.IsDigit(r) })
	}), " ")
}

func (n *node) doubts(dialect lang.Dialect) (found []string) {
	isAssigned := map[*node]bool{}
	for x := range n.all() {
		switch {
		case x.kind == assignment:
			isAssigned[x.last()] = true
		case x.kind == call && x.symbol.Home == sema.External:
			found = append(found, "a function is called, and never defined")
		case x.kind == call && x.symbol.Home == sema.Runtime && dialect.Has(lang.CourseRuntime) && x.isNumber() && !isAssigned[x]:
			found = append(found, x.text+" stands elsewhere than in an assignment, which the grammar of most years forbids")
		case x.kind == function && x.text == "main" && x.finalReturn() == nil:
			found = append(found, "main does not end in a return")
		case x.kind == variable && x.symbol != nil && slices.Contains(x.symbol.Type.Dims, 0):
			found = append(found, "an array is empty")
		}
	}
	return found
}

// read reports whether a case is as valid as the original.
func (st standard) read(ctx context.Context, c Case) (*specimen, bool) {
	s, errs := analyze(ctx, c, st.dialect)
	if s.checked == nil {
		return s, len(errs) > 0 && st.firstError != "" && gist(errs[0].Message) == st.firstError
	}
	isNew := func(doubt string) bool { return !slices.Contains(st.doubts, doubt) }
	return s, st.firstError == "" && s.checked.HasMain() && !slices.ContainsFunc(s.doubts, isNew)
}

// run reports whether a valid program is as defined as it has to be.
func (st standard) run(ctx context.Context, s *specimen, budget int64) bool {
	return s.checked == nil || s.run(ctx, check.Options{Portable: st.portable, Budget: budget}) == nil || !st.mustRun
}

func (s *specimen) run(ctx context.Context, options check.Options) (err error) {
	options.ReadInput = func() ([]byte, error) { return []byte(s.Input), nil }
	s.Result, err = check.Run(ctx, s.checked, options)
	s.IsChecked = err == nil
	return err
}

// observe notes on each expression the values that it takes, and the input that it reads.
func (s *specimen) observe(ctx context.Context, budget int64) {
	if s.tree == nil {
		return
	}
	scratch := *s
	_ = scratch.run(ctx, check.Options{Budget: budget, Observe: func(e syntax.Expr, seen check.Observation) { // A part of the run helps too.
		n := s.nodes[e]
		if n == nil { // It is the condition that a for statement leaves out.
			return
		}
		if seen.Read > s.unread {
			n.reads, s.unread = append(n.reads, span{s.unread, seen.Read}), seen.Read
		}
		if n.seen == nil {
			n.seen = &values{basic: seen.Basic, first: seen.Bits}
		}
		n.seen.last, n.seen.varies = seen.Bits, n.seen.varies || seen.Bits != n.seen.first
	}})
	if !scratch.IsChecked {
		s.unread = len(s.Input)
	}
}
