package nest

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/loop/form"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Block cuts an inner loop into strips and runs the whole outer loop over one strip at a time,
// so that the cache lines that one outer iteration loads are still there for the next.
// It works on the reuse that Interchange has left, and that Jam, which comes next, will leave.
var Block = &pass.Pass{
	Name:      "loop-block",
	Doc:       "run a nest over strips of its inner loop that fit the data cache",
	NeedsLoop: true,
	Requires:  form.Simplified,
	OnFunc:    func(f *pass.Func) bool { return form.Each(f, 1, block) },
}

const (
	cacheLine  = 64
	cacheSize  = 32 << 10
	stripBytes = cacheSize * 15 / 16 // the rest is for lines that collide
	stripUnit  = 16                  // iterations: whole lines, and no remainder when a strip is unrolled

	restartCost = 16  // of entering and leaving an unrolled inner loop, its pointers aside
	stripWork   = 100 // a strip must cost this many times what it costs to start one
)

func block(l *form.Loop) bool {
	// Branches in the body are for the passes that decide them from the bounds of the loop.
	if len(l.Children) != 1 || len(l.Children[0].Blocks) != 1 {
		return false
	}
	n, ok := asPerfect(l)
	if !ok || analysis.Magnitude(n.inner.Step) != 1 || !n.inner.Guarded || n.outer.isShort(2) {
		return false
	}
	length := n.stripLength()
	if length == 0 || !n.makePermutable() {
		return false
	}
	n.stripMine(length)
	return true
}

// stream stands for the accesses of an inner loop that move through the same cache lines.
type stream struct {
	address      analysis.Address
	inner, outer int64 // how many bytes an iteration of each loop moves it
}

func (n perfect) streams() (found []stream) {
	stride := func(l counted) func(*ir.Value) int64 {
		varies := l.ForwardSlice(l.phi)
		return func(access *ir.Value) int64 {
			return int64(analysis.Magnitude(strideBy(l.Loop, access, l.phi, varies) * l.Step))
		}
	}
	inner, outer := stride(n.inner), stride(n.outer)
	for _, access := range n.all {
		s := stream{n.inner.Scev.Address(access.Args[0], access.Block), inner(access), outer(access)}
		if s.inner != 0 && !slices.ContainsFunc(found, s.sharesLines) {
			found = append(found, s)
		}
	}
	return found
}

func (s stream) sharesLines(other stream) bool {
	distance, constant := s.address.Distance(other.address)
	return constant && analysis.Magnitude(distance) < cacheLine
}

// isReused reports whether blocking saves misses of s, when the outer loop does lanes iterations at once.
func (s stream) isReused(lanes int64) bool {
	if s.outer == 0 {
		return lanes == 1 && s.inner < farStride // lanes share the range already, and a table lookup has none
	}
	return s.outer*lanes < cacheLine && s.inner >= cacheLine
}

// footprint returns the bytes of cache that an inner iteration of all lanes takes for s.
func (s stream) footprint(lanes int64) int64 {
	return min(s.inner, cacheLine) * max(min(s.outer, cacheLine)*lanes/cacheLine, 1)
}

// mostTrips estimates how long the inner loop can be, from its bounds and the extents of the arrays that it walks.
func (n perfect) mostTrips(streams []stream) int64 {
	most, _ := n.inner.Scev.MaxTrips(n.inner.Loop.Loop)
	for _, s := range streams {
		for _, subscript := range s.address.Subscripts {
			if subscript.Extent > 0 && subscript.Poly.Mentions(func(v *ir.Value) bool { return v == n.inner.phi }) {
				most = min(most, subscript.Extent)
			}
		}
	}
	return most
}

// stripLength returns how many inner iterations fit the cache, or 0 if blocking does not pay.
func (n perfect) stripLength() int64 {
	streams := n.streams()
	most := n.mostTrips(streams)
	overflows := func(lanes int64) (bytes int64, ok bool) {
		for _, s := range streams {
			bytes += s.footprint(lanes)
		}
		return bytes, most*bytes > cacheSize && slices.ContainsFunc(streams, func(s stream) bool { return s.isReused(lanes) })
	}
	if _, ok := overflows(1); !ok {
		return 0
	}
	lanes := int64(1)
	if j := planJam(n.outer.Loop); j != nil {
		lanes = int64(j.lanes)
	}
	bytes, ok := overflows(lanes)
	if !ok {
		return 0
	}
	length := stripBytes / bytes / stripUnit * stripUnit
	setup, work := n.costs()
	if length*lanes*work < stripWork*(restartCost+lanes*(setup+int64(len(streams)))) {
		return 0
	}
	return length
}

// costs estimates the lead, and an inner iteration without the counting that unrolling spreads out.
func (n perfect) costs() (setup, work int64) {
	for _, v := range n.lead {
		setup += int64(n.inner.Cost(v))
	}
	for v := range n.inner.Values() {
		if v.Op != ir.OpPhi && v.Op != ir.OpIndex && v.Op != ir.OpICmp && !v.Op.IsTerminator() && v != n.inner.Tested {
			work += int64(n.inner.Cost(v))
		}
	}
	return setup, work
}

// stripMine puts a loop over the strips around the nest. The last iteration
// of the nest is still the last, so the values that leave it stay the same.
func (n perfect) stripMine(length int64) {
	outer, inner := n.outer, n.inner
	first := inner.First(inner.phi)
	entry := outer.AtEntry()
	limit := entry.OpConst(ir.OpAdd, inner.Bound, inner.Slack())
	// What is left may exceed the largest int, so it is unsigned.
	exceedsStrip := func(e form.Emitter, from *ir.Value) *ir.Value {
		if inner.Step < 0 {
			return e.CompareConst(ir.UGT, e.Op(ir.OpSub, from, limit), length)
		}
		return e.CompareConst(ir.UGT, e.Op(ir.OpSub, limit, from), length)
	}
	if long := exceedsStrip(entry, first); !long.IsInt(1) {
		outer.Version(long) // a short nest would feel even the cost of one strip
	}
	header := outer.Preheader().SplitEdge(outer.Header)
	latch := outer.Exiting.SplitEdge(outer.Exit)
	start := header.NewPhi(ir.I32, first)
	carried := []*ir.Value{nil}
	for _, sum := range n.sums {
		carried = append(carried, outer.Next(sum))
		sum.SetArg(outer.Header.PredIndex(header), header.NewPhi(ir.I32, sum.PhiArg(header)))
	}

	e, toward := outer.At(ir.Before(header.Last())), ir.SLT
	if inner.Step < 0 {
		toward = ir.SGT
	}
	end := e.Select(exceedsStrip(e, start), e.OpConst(ir.OpAdd, start, length*inner.Step), limit)
	inner.phi.SetArg(inner.Header.PredIndex(inner.Preheader()), start)
	inner.SetTest(inner.Exiting, toward, inner.Tested, end)

	latch.AddBranch(ir.Before(latch.Last()).ICmp(ir.NE, end, limit), header)
	carried[0] = end
	form.SetPhis(latch, header, carried)

	notPast := toward.Swap().Not()
	promise(header, e.Compare(notPast, first, start), e.Compare(notPast, end, limit), e.Compare(toward, start, end))
}

// promise tells later passes that the conditions hold when b jumps on, by tests
// that lead nowhere if they fail. Simplifying the graph removes them.
func promise(b *ir.Block, conditions ...*ir.Value) {
	for _, condition := range conditions {
		next, never := b.SplitEdge(b.Succs[0]), b.Func.NewBlock()
		ir.AtEnd(never).Emit(ir.OpUnreachable, ir.Void)
		b.AddBranch(condition, never)
		b.SwapSuccs()
		b = next
	}
}
