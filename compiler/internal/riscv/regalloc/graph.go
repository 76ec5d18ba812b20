package regalloc

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/mir"
	"github.com/rules-sysy/rules_sysy/internal/isa"
	"github.com/rules-sysy/rules_sysy/internal/scratch"
)

// node is a virtual register in the interference graph.
type node struct {
	forbidden mir.RegSet // the physical registers that it interferes with
	cost      float64    // of spilling it, weighted by frequency
	// favourite is the register that it would like best while it has no colour, and longing by how much.
	longing   float64
	favourite mir.Reg
	colour    mir.Reg
	degree    int32
	// follows holds values that die just before it is defined. With another colour than theirs, it can be scheduled earlier.
	follows   [2]mir.Reg
	frameless bool // it is mentioned where the function might do without a frame
}

// affinity is a copy to or from another register, which the same colour would remove.
type affinity struct {
	other  mir.Reg
	weight float64
}

type graph struct {
	f          *mir.Func
	nodes      []node // by register; the physical ones have themselves as colours
	neighbours groups[mir.Reg]
	affinities groups[affinity]
	used       mir.RegSet
	saveCost   float64 // of the first use of a preserved register

	// These are kept only for their memory. Each edge is listed once or more, in either direction.
	edges  []keyed[mir.Reg]
	copies []keyed[affinity]
}

type graphBuilder struct {
	*graph
	alive     classSet
	constants *constants
}

// build also drops the copies and constants that nothing reads. callRegion is as findCallRegion returns it.
func (g *graph) build(live *liveness, callRegion []mir.RegSet) {
	g.nodes, g.used = scratch.Zeroed(g.nodes, g.f.NumRegs()), 0
	g.edges, g.copies = g.edges[:0], g.copies[:0]
	for r := range mir.FirstVirtual {
		g.nodes[r].colour = r
	}
	builder := graphBuilder{graph: g, alive: newClassSet(g.f), constants: findConstants(g.f)}
	for _, b := range g.f.Blocks {
		builder.alive.resetToLiveOut(b, live)
		builder.scan(b, callRegion != nil && callRegion[b.Index] == 0)
	}
	g.affinities.fill(g.copies, len(g.nodes))
	g.listNeighbours()
}

// listNeighbours gives each node its neighbours, once each.
func (g *graph) listNeighbours() {
	lists := &g.neighbours
	lists.reset(len(g.nodes))
	for _, edge := range g.edges {
		lists.count(edge.key)
		lists.count(int32(edge.item))
	}
	lists.reserve()
	for _, edge := range g.edges {
		lists.put(edge.key, edge.item)
		lists.put(int32(edge.item), mir.Reg(edge.key))
	}
	seenFrom := make([]int32, len(g.nodes))
	kept := int32(0)
	for key := range g.nodes {
		list := lists.at(key)
		lists.starts[key] = kept
		for _, r := range list {
			if seenFrom[r] != int32(key) {
				seenFrom[r], lists.items[kept] = int32(key), r
				kept++
			}
		}
	}
	lists.starts[len(g.nodes)] = kept
}

func (g *graphBuilder) scan(b *mir.Block, frameless bool) {
	var physical mir.RegSet
	for i := len(b.Insts) - 1; i >= 0; i-- {
		in := &b.Insts[i]
		if in.Dst.IsVirtual() && !g.alive.has(in.Dst) && (in.Op == isa.MV || in.IsConstant()) {
			in.Op = mir.Deleted
			continue
		}
		source := mir.Zero
		if in.Op == isa.MV {
			source = in.Src[0]
			g.relate(in.Dst, source, b.Freq)
		}
		for def := range in.Defs() {
			if r := *def; r.IsVirtual() {
				g.define(r, source, physical)
				g.mention(r, g.constants.store*b.Freq, frameless && in.Op != isa.MV)
			}
		}
		g.overwrite(in, source)
		for _, r := range in.Uses() {
			if r.IsVirtual() {
				if b.Freq > 1 && !g.alive.has(r) {
					g.noteDeath(r, b.Insts[i+1:])
				}
				g.alive.insert(r)
				g.mention(r, float64(g.constants.costOfReload(r)*b.Freq), frameless && in.Op != isa.MV)
			}
		}
		physical = in.LiveBefore(physical)
	}
	b.Sweep()
}

// noteDeath tells the values that the next few instructions define that r has just died.
func (g *graphBuilder) noteDeath(r mir.Reg, next []mir.Inst) {
	const reach = 4
	for i := range next[:min(len(next), reach)] {
		if dst := next[i].Dst; dst.IsVirtual() && g.f.ClassOf(dst) == g.f.ClassOf(r) {
			follows := &g.nodes[dst].follows
			if at := slices.Index(follows[:], mir.Zero); at >= 0 {
				follows[at] = r
			}
		}
	}
}

func (g *graphBuilder) mention(r mir.Reg, cost float64, frameless bool) {
	g.nodes[r].cost += cost
	g.nodes[r].frameless = g.nodes[r].frameless || frameless
}

func (g *graphBuilder) relate(x, y mir.Reg, weight float64) {
	if x != y {
		g.copies = append(g.copies, keyed[affinity]{int32(x), affinity{y, weight}}, keyed[affinity]{int32(y), affinity{x, weight}})
	}
}

// define makes r interfere with all that is live after its definition, but the source that it copies.
func (g *graphBuilder) define(r, source mir.Reg, physical mir.RegSet) {
	g.alive.delete(r)
	g.nodes[r].forbidden |= physical &^ source.Set()
	for _, other := range g.alive.parts[g.f.ClassOf(r)] {
		if other != source {
			g.edges = scratch.Push(g.edges, keyed[mir.Reg]{int32(r), other})
		}
	}
}

// overwrite keeps the values that live across in out of the physical registers that it writes.
func (g *graphBuilder) overwrite(in *mir.Inst, source mir.Reg) {
	if written := in.Writes(); written != 0 {
		g.used |= written
		for _, members := range g.alive.parts {
			for _, r := range members {
				if r != source {
					g.nodes[r].forbidden |= written
				}
			}
		}
	}
	if in.Effects == nil {
		return
	}
	for _, r := range in.Uses() {
		g.nodes[r].forbidden |= in.Effects.Clobbers
	}
	if asm := in.Effects.Asm; asm != nil {
		for _, output := range asm.Outputs {
			g.nodes[output.Reg].forbidden |= in.Effects.Clobbers | in.Effects.Reads
			if output.Tied >= 0 {
				g.relate(output.Reg, asm.Inputs[output.Tied], 1)
			}
		}
		forEachAsmConflict(asm, func(x, y mir.Reg) {
			if g.f.ClassOf(x) == g.f.ClassOf(y) && x != y {
				g.edges = scratch.Push(g.edges, keyed[mir.Reg]{int32(x), y})
			}
		})
	}
}

// rewrite replaces the virtual registers by their colours.
func (g *graph) rewrite() {
	colours := make([]mir.Reg, len(g.nodes))
	for r := range g.nodes {
		colours[r] = g.nodes[r].colour
	}
	renameAll(g.f, colours)
}
