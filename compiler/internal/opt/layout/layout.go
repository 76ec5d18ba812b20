// Package layout changes how large arrays lie in memory, where the module holds all the code that can reach them.
//
// Each pass works on families: arrays that meet in a parameter or a phi, and so must be laid out alike.
package layout

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/core"
)

// program is the module as one pass sees it.
type program struct {
	*pass.Module
	graph    *analysis.CallGraph
	leaves   map[string][]*ir.Value
	pointers map[*ir.Value]*pointer
	facts    map[*ir.Func]*analysis.Cache
	movers   map[string]string    // the names of the row movers added so far, by kind
	written  map[*family]*sources // each is found once, since many arrays may copy from one table
	heat     heat
	room     int64 // for globals to grow by
	// joinsCopies puts the two sides of a block copy in one family.
	joinsCopies bool
}

// largeFamilies lists the closed families that have an array beyond the first-level cache.
func (p *program) largeFamilies() (families []*family) {
	large := int64(p.Target.Tuning.Least(func(c *core.Core) int { return c.Memory.L1.Entries() * core.LineSize }))
	add := func(root *ir.Value) {
		if p.pointers[root] != nil {
			return
		}
		if f := p.familyOf(root.Uses()[0].User.Block.Func, root); f.isClosed(p.Remarks) {
			families = append(families, f)
		}
	}
	for _, g := range p.Globals {
		if g.Size >= large && g.Linkage == ir.Internal {
			if p.prepare(); len(p.leaves[g.Name]) > 0 {
				add(p.leaves[g.Name][0])
			}
		}
	}
	for _, f := range p.Funcs {
		if !f.HasBody() {
			continue
		}
		for v := range f.Entry().Values() {
			if v.Op == ir.OpAlloca && v.Aux >= large && v.NumUses() > 0 {
				p.prepare()
				add(v)
			}
		}
	}
	return families
}

// prepare does the work that a program without large arrays is spared.
func (p *program) prepare() {
	if p.graph == nil {
		p.graph, p.leaves, p.room = p.CallGraph(), analysis.GlobalLeaves(p.Module.Module), p.Room()
		p.pointers, p.facts = map[*ir.Value]*pointer{}, map[*ir.Func]*analysis.Cache{}
		p.movers, p.written = map[string]string{}, map[*family]*sources{}
	}
}

func (p *program) factsOf(f *ir.Func) *analysis.Cache {
	if p.facts[f] == nil {
		p.facts[f] = analysis.NewCache(f, p.Program())
	}
	return p.facts[f]
}

// reserve reports whether the globals may grow by so many bytes, and counts them if so.
func (p *program) reserve(subject *ir.Value, bytes int64) bool {
	if bytes > p.room {
		return p.Refuse(subject, "there is no room for its array to grow")
	}
	p.room -= bytes
	return true
}
