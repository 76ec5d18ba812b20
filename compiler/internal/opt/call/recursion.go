package call

import "github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"

// InlineRecursion copies a small function that recurses more than once into
// itself, so that every other level of the recursion makes no call.
var InlineRecursion = &pass.Pass{
	Name:     "inline-recursion",
	Doc:      "inline small recursive functions into themselves",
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
		if !hasKnownBody(f) || !recursesTwice(calls) {
			continue
		}
		if varying := len(varyingParams(f, calls)); varying > maxUnfoldedParams {
			m.Refuse(f, "%d of its parameters vary, over the limit of %d", varying, maxUnfoldedParams)
			continue
		}
		if shape := measure(f); shape.frame > 0 || shape.size*(1+len(calls)) > maxUnfoldedSize {
			m.Refuse(f, "it has an array, or would grow past %d instructions", maxUnfoldedSize)
			continue
		}
		if !m.Grow(f, f.Size()*len(calls)) {
			continue
		}
		m.Accept(f, "inline it into itself")
		original := f.Clone()
		for _, call := range calls {
			inlineCall(call, original)
		}
		changed = true
	}
	return changed
}
