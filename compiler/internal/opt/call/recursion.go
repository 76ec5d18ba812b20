package call

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// InlineRecursion copies a small function that recurses more than once into
// itself, so that every other level of the recursion makes no call.
var InlineRecursion = &pass.Pass{
	Name:     "inline-recursion",
	Doc:      "inline small recursive functions into themselves",
	Family:   pass.Call,
	Exposes:  pass.Everything,
	OnModule: inlineRecursion,
}

// maxUnfoldedSize bounds a function with its own copies in it.
const maxUnfoldedSize = 160

func inlineRecursion(m *pass.Module) (changed bool) {
	for _, f := range m.Funcs {
		calls := selfCalls(f)
		if !isKnown(f) || !recursesTwice(calls) || isMemoizable(analysis.NewCache(f, m.Program()), calls) {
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
