package llvm

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

// lifetime says how long an address may be held once the instruction that made it runs again.
type lifetime uint8

const (
	notKept      lifetime = iota
	keptInCall            // by a phi or a variable of its function
	keptPastCall          // by other memory, or by code that the module lacks
)

// keptSearch walks back from each place that keeps a value to all that the value may be computed from.
// It follows variables, because a front end stores every parameter in one, which keeps nothing for the caller.
type keptSearch struct {
	kept      map[*ir.Value]lifetime
	work      []*ir.Value
	variables map[*ir.Value]bool
	arguments map[*ir.Value][]*ir.Value // by parameter
}

// findKeptValues returns the lifetime of each value of m that may be an address.
func findKeptValues(m *ir.Module) map[*ir.Value]lifetime {
	s := keptSearch{kept: map[*ir.Value]lifetime{}, variables: map[*ir.Value]bool{}, arguments: map[*ir.Value][]*ir.Value{}}
	for _, f := range m.Funcs {
		for v := range f.Values() {
			if isVariable(v) {
				s.variables[v] = true
			}
		}
		for v := range f.Values() {
			s.start(m, v)
		}
	}
	followed := map[*ir.Value]lifetime{} // by variable
	for len(s.work) > 0 {
		v := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		switch life := s.kept[v]; {
		case v.Op == ir.OpParam && life == keptPastCall:
			s.keep(life, s.arguments[v]...)
		case v.Op != ir.OpLoad: // a call too, which may return an argument
			s.keep(life, v.Args...)
		case s.variables[v.Args[0]] && followed[v.Args[0]] < life:
			followed[v.Args[0]] = life
			for _, use := range v.Args[0].Uses() {
				s.keep(life, use.User.Args[1:]...)
			}
		}
	}
	return s.kept
}

// isVariable reports whether v is an alloca that is only loaded and stored.
func isVariable(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && !slices.ContainsFunc(v.Uses(), func(use ir.Use) bool {
		return use.User.Op != ir.OpLoad && (use.User.Op != ir.OpStore || use.Index != 0)
	})
}

// start notes what v itself keeps.
func (s *keptSearch) start(m *ir.Module, v *ir.Value) {
	switch {
	case v.Op == ir.OpPhi:
		s.keep(keptInCall, v)
	case v.Op == ir.OpStore && s.variables[v.Args[0]]:
		s.keep(keptInCall, v.Args[1])
	case v.Op == ir.OpStore:
		s.keep(keptPastCall, v.Args[1])
	case v.Op == ir.OpCall:
		callee := m.Func(v.Sym)
		for i, arg := range v.Args {
			switch {
			case callee != nil && callee.HasBody() && callee.Linkage != ir.Weak && i < len(callee.Params) && v.Flags&ir.Variadic == 0:
				s.arguments[callee.Params[i]] = append(s.arguments[callee.Params[i]], arg)
			case callee != nil && !callee.HasBody() && lang.FindRuntime(v.Sym) != nil: // none of which keeps an address
			default:
				s.keep(keptPastCall, arg)
			}
		}
	}
}

func (s *keptSearch) keep(life lifetime, values ...*ir.Value) {
	for _, v := range values {
		if (v.Type == ir.Ptr || v.Type == ir.I64) && s.kept[v] < life {
			s.kept[v], s.work = life, append(s.work, v)
		}
	}
}
