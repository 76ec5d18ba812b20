package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxSources bounds the values that are followed back from the stores of one family, besides constants.
const maxSources = 200

// contentSearch collects all that may flow into some arrays. What is only copied adds nothing,
// so cycles through phis, calls and other arrays need no fixed point.
type contentSearch struct {
	*program
	found    analysis.Range
	families map[*family]bool
	values   map[*ir.Value]bool
	work     []ir.Use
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
	if f.opening != "" || slices.ContainsFunc(f.transfers, isInput) {
		return false
	}
	for _, g := range f.globals {
		for _, datum := range g.Data {
			s.found = s.found.Union(analysis.Exactly(datum.Bits))
		}
	}
	for _, block := range f.blocks {
		if fill := block.User; fill.Op == ir.OpMemset {
			if !fill.Args[1].IsInt(0) && !fill.Args[1].IsInt(-1) {
				return false
			}
			s.follow(fill, 1)
		}
	}
	for _, v := range f.accesses {
		if v.Op == ir.OpStore {
			s.follow(v, 1)
		}
	}
	return widthFor(s.found) != nil
}

func (s *contentSearch) follow(user *ir.Value, operand int) {
	if v := user.Args[operand]; v.IsConst() {
		s.found = s.found.Union(analysis.Exactly(v.Aux))
	} else if v.Op != ir.OpUndef {
		s.work = append(s.work, ir.Use{User: user, Index: operand})
	}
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
