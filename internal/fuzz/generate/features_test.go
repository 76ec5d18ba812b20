package generate_test

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// survey finds the features of a program in its checked tree.
type survey struct {
	found    generate.Features
	program  *sema.Program
	tables   *sema.Tables
	function string
	names    map[string]bool
}

var (
	plainName    = regexp.MustCompile(`^(main|([a-z]{3,6}|in|[gnuK])\d+)$`)
	otherLiteral = regexp.MustCompile(`^0([xX]|\d+([^\d.]|$))`)
)

func featuresOf(t *testing.T, text string) generate.Features {
	t.Helper()
	var log source.Log
	input := syntax.Input{Sources: []string{"case.sy"}, ReadFile: func(string) ([]byte, error) { return []byte(text), nil }, Dialect: lang.SysY2022}
	program := sema.Check(t.Context(), syntax.Parse(t.Context(), input, &log), sema.Options{}, &log)
	s := &survey{program: program, names: map[string]bool{}}
	s.note(generate.Comments, strings.Contains(text, "//") || strings.Contains(text, "/*"))
	for _, d := range program.Definitions {
		if s.tables = d.Tables; d.Func() != nil {
			s.walk(reflect.ValueOf(d.Func()))
		} else {
			s.note(generate.Globals, true)
			s.walk(reflect.ValueOf(d.Var()))
		}
	}
	return s.found
}

// textAt returns the decoded source from a node on. Offsets do not count the CR of a line end.
func textAt(n syntax.Any) string { return n.Pos().Origin.File.Text[n.Pos().Offset:] }

func (s *survey) note(features generate.Features, isThere bool) {
	if isThere {
		s.found |= features
	}
}

func (s *survey) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		s.walk(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			s.walk(v.Index(i))
		}
	case reflect.Struct:
		s.visit(v.Interface())
		for i := range v.NumField() {
			if field := v.Type().Field(i); !field.Anonymous && field.Name != "End" {
				s.walk(v.Field(i))
			}
		}
	}
}

func (s *survey) declare(name string, node syntax.Node) {
	symbol := cmp.Or(s.tables.Fact(node.ID()).Symbol, s.program.Lookup(name))
	s.note(generate.Variables, true)
	s.note(generate.Floats, symbol.Type.Basic == sema.Float)
	s.note(generate.Arrays, symbol.Type.IsArray())
	s.note(generate.Matrices, len(symbol.Type.Dims) > 1)
	s.note(generate.Large, symbol.Type.Elements() > 500)
	s.note(generate.Constants, symbol.Kind == sema.Constant)
	s.name(name)
}

func (s *survey) name(name string) {
	s.note(generate.Names, !plainName.MatchString(name))
	s.note(generate.Scopes, s.names[name])
	s.names[name] = true
}

func (s *survey) visit(node any) {
	switch n := node.(type) {
	case syntax.FuncDecl:
		s.function = n.Name
		s.name(n.Name)
		s.note(generate.Functions, n.Name != "main")
		s.note(generate.Floats, n.Result == syntax.Float)
		s.note(generate.ManyArguments, len(n.Params) > 8)
		s.note(generate.Variables, len(n.Body.Stmts) > 1)
	case syntax.Param:
		s.declare(n.Name, n.Node)
		s.note(generate.ArrayParameters, n.Array)
	case syntax.Var:
		s.declare(n.Name, n.Node)
	case syntax.Block:
		s.note(generate.Large, len(n.Stmts) >= 200)
		s.note(generate.Scopes, slices.ContainsFunc(n.Stmts, func(inner syntax.Stmt) bool { return textAt(inner)[0] == '{' }))
	case syntax.If:
		s.note(generate.Branches, true)
	case syntax.While:
		s.note(generate.Loops, true)
	case syntax.Break, syntax.Continue:
		s.note(generate.Jumps, true)
	case syntax.Number:
		s.note(generate.Floats, n.IsFloat)
		s.note(generate.Literals, otherLiteral.MatchString(textAt(n)))
	case syntax.Chain:
		isFloat := s.tables.Fact(n.First.ID()).Basic == sema.Float
		for _, step := range n.Steps {
			isFloat = isFloat || s.tables.Fact(step.Y.ID()).Basic == sema.Float
			s.note(generate.FloatProducts, isFloat && step.Op == syntax.Mul)
			s.note(generate.Logic, step.Op == syntax.And || step.Op == syntax.Or)
		}
	case syntax.Call:
		s.note(generate.Recursion, n.Name == s.function)
		s.note(generate.Input, strings.HasPrefix(n.Name, "get"))
		s.note(generate.Output, strings.HasPrefix(n.Name, "put"))
		s.note(generate.Timers, strings.HasSuffix(n.Name, "time"))
		s.note(generate.Floats, slices.Contains([]string{"getfloat", "putfloat", "getfarray", "putfarray", "putf"}, n.Name))
	}
}

func TestEveryFeatureAppears(t *testing.T) {
	var found generate.Features
	for _, c := range cases(t, 1, 100, 0) {
		found |= featuresOf(t, c.Source)
	}
	if missing := (^found).String(); missing != "" {
		t.Errorf("no program has %s", missing)
	}
}

func TestALeftOutFeatureNeverAppears(t *testing.T) {
	count := uint64(12)
	if tooltest.IsFull() {
		count = 200
	}
	// The lists are the stages of a course's compiler.
	lists := []string{"floats,arrays,functions,globals,input,output", "floats,arrays,functions,globals,input,output,loops,branches,scopes"}
	for _, f := range generate.AllFeatures {
		lists = append(lists, f.Name)
	}
	for i, list := range lists {
		var without generate.Features
		if err := without.Set(list); err != nil {
			t.Fatal(err)
		}
		for seed, c := range cases(t, uint64(i)*count, count, without) {
			if found := featuresOf(t, c.Source) & without; found != 0 {
				t.Errorf("without %s, seed %d has %v", list, seed, found)
			}
		}
	}
}

func TestAnUnknownFeatureIsRefused(t *testing.T) {
	if err := new(generate.Features).Set("floats,pointers"); err == nil || !strings.Contains(err.Error(), `"pointers"`) || !strings.Contains(err.Error(), "arrays") {
		t.Errorf("got %v", err)
	}
}
