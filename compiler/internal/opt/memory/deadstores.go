package memory

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// DeadStores removes the writes that nothing reads before they are overwritten
// or their object dies, and trims the overwritten ends of a memset.
var DeadStores = &pass.Pass{
	Name:         "dead-stores",
	Doc:          "remove writes to memory that is not read afterwards",
	PreservesCFG: true,
	OnFunc:       removeDeadStores,
}

// livenessSearch walks forward from a write, looking for a read of it.
type livenessSearch struct {
	*accessIndex
	isEntry bool

	search int32
	seenIn [][2]int32 // by block id and staleness: the last search to queue it
	work   []livePath
}

// livePath is a block still to be searched. Once a path has computed the
// address anew it is stale, and stands for the whole object.
type livePath struct {
	block *ir.Block
	stale bool
}

func removeDeadStores(f *pass.Func) (changed bool) {
	s := livenessSearch{accessIndex: newAccessIndex(f.Facts), isEntry: f.Facts.Program.IsEntry(f.Func)}
	if len(s.all) == 0 {
		return false
	}
	s.seenIn = make([][2]int32, f.NumBlocks())
	for _, b := range f.Facts.Order() {
		accesses := s.blocks[b.ID]
		for i := range accesses {
			write := &accesses[i]
			if !isWrite(write.Value) || write.Flags&ir.Volatile != 0 {
				continue
			}
			if l := s.subjectAt(write); l.Size == 0 || !s.isLive(b, i, l) {
				write.Remove()
				changed = true
			} else if write.Op == ir.OpMemset && l.Size != analysis.AnySize && s.trim(write, accesses[i+1:]) {
				changed = true
			}
		}
	}
	return changed
}

// isLive reports whether what access i of b writes to l may be read.
func (s *livenessSearch) isLive(b *ir.Block, i int, l *analysis.Location) bool {
	objectAccess := s.memory.ObjectAccess(l.Root)
	if objectAccess&analysis.Read == 0 {
		return false
	}
	diesOnReturn := l.Root != nil && l.Root.Op == ir.OpAlloca || s.isEntry && objectAccess&analysis.Capture == 0
	// Around a cycle the pointer may be computed again, so compare addresses only by their form.
	exact, object := *l, *l
	exact.Address, object.Size = nil, analysis.AnySize
	s.startSearch()
	s.search++
	s.work = append(s.work[:0], livePath{block: b})
	for from, at := i+1, l; len(s.work) > 0; from, at = 0, &exact {
		path := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		if path.stale {
			at = &object
		}
		read, overwritten := s.scan(s.blocks[path.block.ID][from:], at)
		if read || !overwritten && !diesOnReturn && path.block.Last().Op == ir.OpReturn {
			return true
		}
		if !overwritten {
			s.queueSuccs(path, l)
		}
	}
	return false
}

func (s *livenessSearch) queueSuccs(path livePath, l *analysis.Location) {
	for _, succ := range path.block.Succs {
		stale, seen := path.stale || l.DependsOn(succ), &s.seenIn[succ.ID][0]
		if stale {
			seen = &s.seenIn[succ.ID][1]
		}
		if *seen != s.search {
			*seen = s.search
			s.work = append(s.work, livePath{succ, stale})
		}
	}
}

func (s *livenessSearch) scan(accesses []access, l *analysis.Location) (read, overwritten bool) {
	for i := range accesses {
		a := &accesses[i]
		if !s.step() || s.reads(a, l) {
			return true, false
		}
		if isWrite(a.Value) && a.root == l.Root && s.locate(a).Covers(l) {
			return false, true
		}
	}
	return !s.step(), false
}

func (s *livenessSearch) reads(a *access, l *analysis.Location) bool {
	if a.Op == ir.OpLoad {
		return s.mayOverlap(a, l) && s.memory.Alias(s.locate(a), l) != analysis.NoAlias
	}
	return s.memory.MayRead(a.Value, l)
}

// trim shortens a memset whose first or last bytes the following stores overwrite.
func (s *livenessSearch) trim(memset *access, following []access) bool {
	l := s.locate(memset)
	type span struct{ start, end int64 }
	var spans []span
	s.startSearch()
	for i := range following {
		a := &following[i]
		if !s.step() || s.reads(a, l) {
			break
		}
		if a.Op == ir.OpStore {
			if start, ok := l.Distance(s.locate(a)); ok {
				spans = append(spans, span{start, start + a.location.Size})
			}
		}
	}
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	start, end := int64(0), l.Size
	for _, written := range spans {
		if written.start <= start {
			start = max(start, written.end)
		}
	}
	for _, written := range slices.Backward(spans) {
		if written.end >= end {
			end = min(end, written.start)
		}
	}
	if start >= end {
		memset.Remove()
		return true
	}
	// Whole words are cheaper to fill than their parts.
	unit := max(memset.Aux, 1)
	start, end = start/unit*unit, min((end+unit-1)/unit*unit, l.Size)
	if end-start == l.Size {
		return false
	}
	build := ir.Before(memset.Value)
	if start > 0 {
		memset.SetArg(0, build.Offset(memset.Args[0], start))
	}
	memset.SetArg(2, build.Const(ir.I64, end-start))
	memset.location = nil
	return true
}
