package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// lane is one outer iteration of a jammed group.
type lane struct {
	values map[*ir.Value]*ir.Value // its copies of the outer loop's phis and of the lead
	body   *ir.Copier              // of the jammed inner loop
}

func (l *lane) value(v *ir.Value) *ir.Value {
	if copied := l.values[v]; copied != nil {
		return copied
	}
	return v
}

func (l *lane) newCopier(f *ir.Func) *ir.Copier {
	copier := ir.NewCopier(f, f)
	for v, copied := range l.values {
		copier.Bind(v, copied)
	}
	return copier
}

// jammer builds a second way round the outer loop, which does a whole group:
//
//	header: all leads; one inner loop; all tails
//
// Leads only read, so if one of them finds that the group cannot be formed, it
// falls back on the old body, which does a single iteration.
type jammer struct {
	*jam
	f          *ir.Func
	at         *ir.Block // unterminated
	single     *ir.Block // the start of the old body
	phis, next []*ir.Value
	steps      []int64
	latch      *ir.Block
}

func (j *jam) build() {
	outer := j.outer
	b := jammer{jam: j, f: outer.Func.Func, phis: outer.Phis(), latch: outer.Latch()}
	for _, phi := range b.phis {
		b.next, b.steps = append(b.next, outer.Next(phi)), append(b.steps, j.stepOf(phi))
	}
	b.raiseShared()
	assumed := j.oracle.assumptions()
	b.single = outer.Header.FirstNonPhi().SplitBefore()
	if j.skips == outer.Header {
		j.skips = b.single
	}
	j.lead[0], b.at = b.single, outer.Header
	outer.Header.ClearTerminator()
	b.require(assumed, true, b.single)

	lanes := make([]*lane, j.lanes)
	for i := range lanes {
		lanes[i] = b.copyLead(lanes[:i])
	}
	b.copyInner(lanes)
	b.copyTails(lanes)
}

// raiseShared moves the shared loads that are conditional to the top of the inner loop.
func (b *jammer) raiseShared() {
	inner := b.inner
	start := inner.Header.FirstNonPhi()
	var raise func(v *ir.Value)
	raised := map[*ir.Value]bool{}
	raise = func(v *ir.Value) {
		if !inner.Defines(v) || v.Op == ir.OpPhi || raised[v] {
			return
		}
		raised[v] = true
		for _, arg := range v.Args {
			raise(arg)
		}
		if v == start {
			start = v.Next()
		}
		v.MoveBefore(start)
	}
	for _, load := range b.shared {
		if !inner.Dom.Dominates(load.Block, inner.Latch()) {
			raise(load)
		}
	}
}

// require goes on if the condition is as wanted, and otherwise to the block given.
func (b *jammer) require(condition *ir.Value, wanted bool, otherwise *ir.Block) {
	next := b.f.NewBlock()
	if end := ir.AtEnd(b.at).At(b.latch.Last().Pos); wanted {
		end.Branch(condition, next, otherwise)
	} else {
		end.Branch(condition, otherwise, next)
	}
	b.at = next
}

// copyLead starts the lane that follows the earlier ones.
func (b *jammer) copyLead(earlier []*lane) *lane {
	l := &lane{values: map[*ir.Value]*ir.Value{}}
	counter := b.outer.phi
	var search *ir.Value // the counter before this lane's, while looking for one that does not skip
	if len(earlier) > 0 {
		previous := earlier[len(earlier)-1].value
		if b.skips != nil {
			from := b.at
			b.at = b.f.NewBlock()
			ir.AtEnd(from).Jump(b.at)
			search = b.at.NewPhi(ir.I32, previous(counter))
			previous = func(*ir.Value) *ir.Value { return search }
		}
		for i, phi := range b.phis {
			if b.steps[i] != 0 {
				l.values[phi] = ir.AtEnd(b.at).BinaryConst(ir.OpAdd, previous(phi), b.steps[i])
			}
		}
		b.require(ir.AtEnd(b.at).ICmp(b.outer.Pred, l.value(counter), b.outer.Bound), true, b.single)
	}
	for i, block := range b.lead {
		for v := range block.Values() {
			if v.Op == ir.OpPhi {
				l.values[v] = l.value(v.Args[0])
			} else if !v.Op.IsTerminator() {
				l.values[v] = b.f.CopyValue(v, l.value)
				b.at.Append(l.values[v])
			}
		}
		if len(block.Succs) < 2 {
			continue
		}
		condition, wanted := l.value(block.Last().Args[0]), block.Succs[0] == b.lead[i+1]
		if from := b.at; block == b.skips && search != nil {
			b.require(condition, wanted, search.Block)
			form.SetPhis(from, search.Block, []*ir.Value{l.value(counter)})
		} else {
			b.require(condition, wanted, b.single)
		}
	}
	if b.ragged && len(earlier) > 0 {
		reaches := ir.SGE
		if !b.inner.Rises() {
			reaches = ir.SLE
		}
		b.require(ir.AtEnd(b.at).ICmp(reaches, l.value(b.inner.Bound), earlier[0].value(b.inner.Bound)), true, b.single)
	}
	return l
}

// copyInner builds the inner loop of the group, which runs as long as that of the first lane.
func (b *jammer) copyInner(lanes []*lane) {
	inner := b.inner
	phis, latch, entry := inner.Phis(), inner.Latch(), b.lead[len(b.lead)-1]
	common := slices.DeleteFunc(slices.Clone(phis), func(phi *ir.Value) bool { return !b.isCommon(phi) })
	header := b.f.NewBlock()
	ir.AtEnd(b.at).Jump(header)
	b.at = header
	var next []*ir.Value
	for i, l := range lanes {
		l.body = l.newCopier(b.f)
		var own []*ir.Value
		for _, phi := range phis {
			if i > 0 && slices.Contains(common, phi) {
				l.body.Bind(phi, lanes[0].body.Value(phi))
			} else {
				l.body.Bind(phi, header.NewPhi(phi.Type, l.value(phi.PhiArg(entry))))
				own = append(own, phi)
			}
		}
		for _, load := range b.shared {
			if i > 0 {
				l.body.Bind(load, lanes[0].body.Value(load))
			}
		}
		l.body.Copy(inner.Blocks)
		for _, phi := range own {
			next = append(next, l.body.Value(phi.PhiArg(latch)))
		}
		ir.AtEnd(b.at).Jump(l.body.Block(inner.Header))
		b.at = l.body.Block(latch)
		b.at.ClearTerminator()
	}
	from := b.at
	b.require(b.continues(lanes[0]), false, header)
	form.SetPhis(from, header, next)
}

// continues emits the inner loop's test for a lane, after the jammed body.
func (b *jammer) continues(l *lane) *ir.Value {
	return ir.AtEnd(b.at).ICmp(b.inner.Pred, l.body.Value(b.inner.Tested), l.value(b.inner.Bound))
}

func (b *jammer) copyTails(lanes []*lane) {
	inner := b.inner
	state := b.phis
	for i, l := range lanes {
		copier := l.newCopier(b.f)
		for k, phi := range b.phis {
			if b.steps[k] == 0 {
				copier.Bind(phi, state[k])
			}
		}
		results := slices.Collect(inner.Exit.Phis())
		values := make([]*ir.Value, len(results))
		for k, result := range results {
			values[k] = l.body.Value(result.PhiArg(inner.Exiting))
		}
		if b.ragged && i > 0 {
			values = b.finishAlone(l, results, values)
		}
		for k, result := range results {
			copier.Bind(result, values[k])
		}
		copier.Copy(b.tail)
		ir.AtEnd(b.at).Jump(copier.Block(inner.Exit))
		if i < len(lanes)-1 {
			b.at = copier.Block(b.latch)
			b.at.ClearTerminator()
		}
		state = make([]*ir.Value, len(b.phis))
		for k, next := range b.next {
			state[k] = copier.Value(next)
		}
	}
}

// finishAlone runs what is left of a lane's inner loop, and returns its results.
func (b *jammer) finishAlone(l *lane, results, values []*ir.Value) []*ir.Value {
	inner, from := b.inner, b.at
	rest := l.newCopier(b.f)
	rest.Copy(inner.Blocks)
	header, latch := rest.Block(inner.Header), rest.Block(inner.Exiting)
	b.require(b.continues(l), false, header)
	from.Last().Aux, from.Last().Flags = ir.HintUnlikely, ir.FallbackIfTrue
	var state []*ir.Value
	for _, phi := range inner.Phis() {
		state = append(state, l.body.Value(phi.PhiArg(inner.Exiting)))
	}
	form.SetPhis(from, header, state)
	latch.ReplaceSucc(inner.Exit, b.at)
	merged := make([]*ir.Value, len(results))
	for k, result := range results {
		merged[k] = b.at.NewPhi(result.Type, values[k], rest.Value(result.PhiArg(inner.Exiting)))
	}
	return merged
}
