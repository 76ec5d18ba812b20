package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxSources bounds the values that are followed back from the stores of one family, besides constants.
const maxSources = 200

// sources is where some ints come from: a range, and operands that are yet to be traced.
type sources struct {
	found analysis.Range
	work  []ir.Use
}

func (s *sources) follow(user *ir.Value, operand int) {
	if v := user.Args[operand]; v.IsConst() {
		s.found = s.found.Union(analysis.Exactly(v.Aux))
	} else if v.Op != ir.OpUndef {
		s.work = append(s.work, ir.Use{User: user, Index: operand})
	}
}

// written returns what the arrays start with and are given, or nil if that is unknown or too much to trace.
func (f *family) written() *sources {
	if f.opening != "" || slices.ContainsFunc(f.transfers, isInput) {
		return nil
	}
	s := &sources{}
	for _, g := range f.globals {
		for _, datum := range g.Data {
			s.found = s.found.Union(analysis.Exactly(datum.Bits))
		}
	}
	for _, block := range f.blocks {
		if fill := block.User; fill.Op == ir.OpMemset {
			if !fill.Args[1].IsInt(0) && !fill.Args[1].IsInt(-1) {
				return nil
			}
			s.follow(fill, 1)
		}
	}
	for _, v := range f.accesses {
		if v.Op == ir.OpStore {
			s.follow(v, 1)
		}
	}
	if len(s.work) > maxSources {
		return nil
	}
	return s
}

// contentSearch collects all that may flow into some arrays. What is only copied adds nothing,
// so cycles through phis, calls and other arrays need no fixed point.
type contentSearch struct {
	*program
	sources
	families map[*family]bool
	values   map[*ir.Value]bool
}

// smallContents returns the range of the ints in a family's arrays, if some width holds it.
func (p *program) smallContents(f *family) (analysis.Range, bool) {
	s := contentSearch{program: p, families: map[*family]bool{}, values: map[*ir.Value]bool{}}
	ok := s.addFamily(f)
	for i := 0; ok && i < len(s.work); i++ {
		ok = i < maxSources && s.trace(s.work[i])
	}
	return s.found, ok && widthFor(s.found) != nil
}

func (s *contentSearch) addFamily(f *family) bool {
	if s.families[f] {
		return true
	}
	s.families[f] = true
	written, known := s.written[f]
	if !known {
		written = f.written()
		s.written[f] = written
	}
	if written == nil {
		return false
	}
	s.found, s.work = s.found.Union(written.found), append(s.work, written.work...)
	return widthFor(s.found) != nil
}

// trace adds the range of an operand where that is small, and otherwise what the operand is a copy of.
func (s *contentSearch) trace(use ir.Use) bool {
	v, function := use.User.Args[use.Index], use.User.Block.Func
	if v.Op == ir.OpCall && v.Sym == "getch" && !s.Func(v.Sym).HasBody() {
		s.found = s.found.Union(analysis.Range{Lo: -128, Hi: 255}) // a C char, signed or not
		return true
	}
	if v.Op == ir.OpCall && v.NumUses() == 1 && !s.Func(v.Sym).HasBody() {
		return false // an input, which spares the analysis
	}
	ranges := s.factsOf(function).Ranges()
	if r := ranges.At(v, use.Block()); widthFor(r) != nil {
		s.found = s.found.Union(r)
		return true
	}
	if s.values[v] {
		return true
	}
	s.values[v] = true
	switch v.Op {
	case ir.OpLoad:
		return s.addFamily(s.familyOf(function, v.Args[0]))
	case ir.OpPhi, ir.OpSelect, ir.OpSMin, ir.OpSMax:
		for i, arg := range v.Args {
			if arg.Type == v.Type {
				s.follow(v, i)
			}
		}
		return true
	case ir.OpParam:
		node := s.graph.Node(function.Name)
		for _, call := range node.Sites {
			s.follow(call, int(v.Aux))
		}
		return !node.Open
	case ir.OpCall:
		callee := s.Func(v.Sym)
		for _, b := range callee.Blocks {
			if b.Last().Op == ir.OpReturn {
				s.follow(b.Last(), 0)
			}
		}
		return callee.HasBody() && callee.Linkage != ir.Weak
	}
	return false
}
