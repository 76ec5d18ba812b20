package analysis

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// Summary is what a call of one function may do.
type Summary struct {
	traits        traits
	params        []Access
	extraArgs     Access // to the arguments beyond params
	reads, writes objectSet
}

// traits are the things that a function may do, itself or through a callee.
type traits uint8

const (
	interacts traits = 1 << iota // input, output, or a volatile access
	diverges                     // it is not known to return
	iterates                     // it has a loop or recurses

	allTraits = interacts | diverges | iterates
)

func unknownSummary() Summary {
	return Summary{traits: allTraits, extraArgs: anyAccess, reads: objectSet{all: true}, writes: objectSet{all: true}}
}

// declaredSummary describes a function whose body is elsewhere. The SysY runtime touches only its arguments,
// but a weak declaration may stand for any function.
func declaredSummary(f *ir.Func) Summary {
	switch builtin := lang.FindRuntime(f.Name); {
	case f.HasBody() || f.Linkage == ir.Weak || builtin == nil || !builtin.Builtin:
		return unknownSummary()
	case builtin.WritesArray:
		return Summary{traits: interacts, extraArgs: Write}
	}
	return Summary{traits: interacts, extraArgs: Read}
}

// paramAccess returns what the function may do with its pointer argument i.
func (s *Summary) paramAccess(i int) Access {
	if i < len(s.params) {
		return s.params[i]
	}
	return s.extraArgs
}

func (s *Summary) argumentAccess() Access {
	access := s.extraArgs
	for _, param := range s.params {
		access |= param
	}
	return access
}

// Interacts reports whether a call may do input or output, or anything else that shows outside memory.
func (s *Summary) Interacts() bool { return s.traits&interacts != 0 }

// readsMemory reports whether a call may read memory that its caller can see.
func (s *Summary) readsMemory() bool { return !s.reads.isEmpty() || s.argumentAccess()&Read != 0 }

// writesMemory reports whether a call may write memory that its caller can see.
func (s *Summary) writesMemory() bool { return !s.writes.isEmpty() || s.argumentAccess()&Write != 0 }

// ReadOnly reports whether a call does nothing but compute its result, from its
// arguments and from memory. It need not return.
func (s *Summary) ReadOnly() bool { return !s.Interacts() && !s.writesMemory() }

// Pure reports whether a call is ReadOnly and depends on its arguments alone.
func (s *Summary) Pure() bool { return s.ReadOnly() && !s.readsMemory() }

// Removable reports whether a call is ReadOnly and sure to return, so that it may go if its result is unused.
func (s *Summary) Removable() bool { return s.ReadOnly() && s.traits&diverges == 0 }

// Iterates reports whether a ReadOnly call may loop or recurse, and so take long.
func (s *Summary) Iterates() bool { return s.traits&iterates != 0 }

// summarizer computes a Program.
type summarizer struct {
	*Program
	graph *CallGraph
	uses  []*pointerUses // by node; nil where the body is not known
}

// findAccesses finds what the functions of one component do with their pointers.
func (s *summarizer) findAccesses(component []*CallNode) {
	for _, node := range component {
		summary := &s.funcs[node.Index].Summary
		if f := node.Func; f.HasBody() && f.Linkage != ir.Weak {
			summary.params = make([]Access, len(f.Params))
		} else {
			*summary = declaredSummary(f)
		}
	}
	const preciseRounds = 4
	for round, changed := 0, true; changed; round++ {
		changed = false
		for _, node := range component {
			if !node.Func.HasBody() {
				continue
			}
			uses := s.findPointerUses(node.Func)
			s.uses[node.Index] = uses
			for i, known := range s.funcs[node.Index].params {
				param := node.Func.Params[i]
				access := known | uses.access[param.ID]
				if round >= preciseRounds && param.Type == ir.Ptr {
					access = anyAccess
				}
				s.funcs[node.Index].params[i] = access
				changed = changed || access != known && node.Recursive
			}
		}
	}
	for _, node := range component {
		if uses := s.uses[node.Index]; uses != nil {
			for _, root := range uses.roots {
				if root.Op == ir.OpGlobal {
					s.markGlobal(root.Sym, uses.access[root.ID])
				}
			}
		}
	}
}

// findEffects completes the summaries of one component, whose functions all share them.
func (s *summarizer) findEffects(component []*CallNode) {
	var sum Summary
	for _, node := range component {
		if node.Func.HasBody() {
			s.addOwnEffects(&sum, node)
		}
		for _, callee := range node.Callees {
			summary := &s.funcs[callee.Index].Summary
			sum.traits |= summary.traits
			sum.reads.add(summary.reads)
			sum.writes.add(summary.writes)
		}
	}
	for _, node := range component {
		summary := &s.funcs[node.Index].Summary
		summary.traits |= sum.traits
		summary.reads.add(sum.reads)
		summary.writes.add(sum.writes)
		// Proving termination is costly, so it is tried only if some call could be removed.
		if node.Recursive || !summary.ReadOnly() || !slices.ContainsFunc(node.Sites, s.mayBeDropped) {
			summary.traits |= diverges | iterates
		} else {
			summary.traits |= loopTraits(node.Func)
		}
	}
}

func (s *summarizer) addOwnEffects(sum *Summary, node *CallNode) {
	uses := s.uses[node.Index]
	for _, v := range uses.opaque {
		switch {
		case v.Op == ir.OpAsm && v.Asm.TouchesMemory():
			*sum = unknownSummary()
		case v.Flags&ir.Volatile != 0:
			sum.traits |= interacts
		case v.Op == ir.OpUnreachable:
			sum.traits |= diverges
		}
	}
	var reads, writes []objectID
	for _, root := range uses.roots {
		if root.Op == ir.OpParam || root.Op == ir.OpAlloca {
			continue
		}
		id := exposedMemory
		if root.Op == ir.OpGlobal {
			if s.Constant(root.Sym) != nil {
				continue
			}
			id = s.globalObjects(root.Sym).ids[0]
		}
		if uses.access[root.ID]&Read != 0 {
			reads = append(reads, id)
		}
		if uses.access[root.ID]&Write != 0 {
			writes = append(writes, id)
		}
	}
	sum.reads.add(newObjectSet(reads))
	sum.writes.add(newObjectSet(writes))
}
