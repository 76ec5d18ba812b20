package call

import "github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"

// InlineRecursion copies a small function that recurses more than once into
// itself, so that every other level of the recursion makes no call.
var InlineRecursion = &pass.Pass{
	Name:     "inline-recursion",
	Doc:      "inline small recursive functions into themselves",
	Family:   pass.Call,
	Exposes:  pass.Everything,
	OnModule: inlineRecursion,
}

const (
	// maxUnfoldedSize bounds a function with its own copies in it.
	maxUnfoldedSize = 160
	// With more parameters that vary, saving the state of two levels costs more than the call did.
	maxUnfoldedParams = 4
)

func inlineRecursion(m *pass.Module) (changed bool) {
	for _, f := range m.Funcs {
		calls := selfCalls(f)
		if !isKnown(f) || !recursesTwice(calls) || len(varyingParams(f, calls)) > maxUnfoldedParams {
			continue
		}
		if shape := measure(f); shape.frame > 0 || shape.size*(1+len(calls)) > maxUnfoldedSize {
			continue
		}
		original := f.Clone()
		for _, call := range calls {
			inlineCall(call, original)
		}
		changed = true
	}
	return changed
}
