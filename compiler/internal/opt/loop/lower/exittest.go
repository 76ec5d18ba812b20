package lower

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis/scev"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
)

// replaceTest makes an exit test compare a pointer, if that leaves its counter unused.
func replaceTest(l *form.Loop, c *scev.Counter, streams []*stream) bool {
	if c.Start.Type != ir.I32 || c.Tested.Block == nil {
		return false
	}
	var chosen *stream
	var stride int64
	for _, s := range streams {
		bytes, constant := scev.SumOf(s.steps)
		if constant && c.Finite && bytes != 0 && bytes == ir.I32.Wrap(bytes) && bytes%c.Step == 0 && (chosen == nil || bytes*bytes < stride*stride) {
			chosen, stride = s, bytes
		}
	}
	if chosen == nil || !onlyCounts(l, c) {
		return false
	}
	e := l.AtEntry()
	tested, ahead := chosen.phi, int64(0)
	if c.Exiting == l.Latch() {
		tested, ahead = l.Next(chosen.phi), stride
	}
	ratio, pred := stride/c.Step, c.Pred
	var end *ir.Value
	if pred == ir.NE {
		end = advance(e, l.First(chosen.phi), e.Cast(ir.OpZExt, ir.I64, e.Poly(e.BackEdges(c))), stride, l)
		pred, ratio = ir.SLT, stride
	} else if start, constant := c.Start.Int(); constant {
		end, ahead = advance(e, l.First(chosen.phi), c.Bound, ratio, l), ahead-start*ratio
	} else if base, lead, ok := withoutCounter(e, chosen, c, l); ok {
		end, ahead = advance(e, base, c.Bound, ratio, l), ahead+lead*ratio
	} else {
		distance := e.Op(ir.OpSub, e.Cast(ir.OpSExt, ir.I64, c.Bound), e.Cast(ir.OpSExt, ir.I64, e.Poly(c.Start)))
		end = advance(e, l.First(chosen.phi), distance, ratio, l)
	}
	if ratio < 0 {
		pred = pred.Swap()
	}
	end = e.Advance(end, e.Const(ir.I64, ahead), 1)
	l.SetTest(c.Exiting, pred, tested, end)
	return true
}

// advance emits p + count * scale, with the product apart if it takes an instruction, so that it can be hoisted.
func advance(e form.Emitter, p, count *ir.Value, scale int64, l *form.Loop) *ir.Value {
	if l.Func.Target.Zba && (scale == 4 || scale == 8) {
		return e.Advance(p, count, scale)
	}
	return e.Advance(p, e.OpConst(ir.OpMul, e.Cast(ir.OpSExt, ir.I64, count), scale), 1)
}

// withoutCounter emits the address of a stream less its one moving subscript, which must be the tested value plus lead.
func withoutCounter(e form.Emitter, s *stream, c *scev.Counter, l *form.Loop) (base *ir.Value, lead int64, ok bool) {
	for i, subscript := range s.address.Subscripts {
		lead, near := subscript.Poly.Distance(l.Scev.Poly(c.Tested))
		// An access proves that adding lead does not wrap only if it runs before the exit test.
		accessed := s.access == scev.Always && c.Exiting == l.Latch()
		small := lead == 0 || accessed && subscript.IsSmallIfAccessed() && analysis.Magnitude(lead) <= analysis.SmallOffset
		if near && len(s.steps) == 1 && (small || c.Guarded && lead == -c.Step) {
			rest := s.address
			rest.Subscripts = slices.Delete(slices.Clone(rest.Subscripts), i, i+1)
			return e.FirstAddress(rest), lead, true
		}
	}
	return nil, 0, false
}

// onlyCounts reports whether the variable behind a counter serves nothing but its test.
func onlyCounts(l *form.Loop, c *scev.Counter) bool {
	phi := l.Scev.Poly(c.Tested).ShiftedAtom()
	if phi == nil || phi.Block != l.Header {
		return false
	}
	branch := c.Exiting.Last()
	for v := range l.ForwardSlice(phi) {
		if v != phi && v != l.Next(phi) && v != c.Tested && v != branch && v != branch.Args[0] || l.IsLiveOut(v) {
			return false
		}
	}
	return true
}
