package irgen

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
)

// names decides the symbol and the linkage of each name.
type names struct {
	library                string
	hasMain                bool
	keep                   map[string]bool
	mentioned, runtimeUsed map[string]bool   // by link
	prefixes               map[string]string // by library
}

func newNames(program *sema.Program, options Options) names {
	n := names{library: options.Library, hasMain: program.HasMain(), keep: map[string]bool{}, prefixes: map[string]string{}}
	for _, name := range options.Keep {
		n.keep[name] = true
	}
	return n
}

func (n *names) isMain(s *sema.Symbol) bool { return n.hasMain && s.Link == "main" }

// isExported reports whether other objects may use a top-level name, inline assembly aside.
func (n *names) isExported(s *sema.Symbol) bool {
	switch {
	case s.Static:
		return false
	case n.library != "":
		return s.HasStorage()
	}
	return !n.hasMain || n.isMain(s) || n.keep[s.Link]
}

func (n *names) linkage(s *sema.Symbol) ir.Linkage {
	if n.isExported(s) || n.mentioned[s.Link] {
		return ir.External
	}
	return ir.Internal
}

// symbol returns the name of s in the IR and in object files.
func (n *names) symbol(s *sema.Symbol) string {
	switch {
	case s.Home == sema.Runtime || s.Home == sema.External:
	case s.Home == sema.Imported:
		return n.prefix(s.Library) + s.Link
	case n.isMain(s):
	case n.library != "":
		return n.prefix(n.library) + s.Link
	case n.runtimeUsed[s.Link] || isReserved(s.Link) && n.linkage(s) == ir.Internal:
		return s.Link + "..own"
	}
	return s.Link
}

// isReserved reports whether the code of a SysY program may need the runtime's symbol of this name.
func isReserved(symbol string) bool {
	f := lang.FindRuntime(symbol)
	return f != nil && (f.Builtin || f.Implicit)
}

// prefix returns what qualifies a library's symbols. A name that is not an
// identifier, such as a Bazel label, is turned into one, with a digest to keep it unique.
func (n *names) prefix(library string) string {
	prefix, ok := n.prefixes[library]
	if ok {
		return prefix
	}
	prefix = strings.TrimLeft(strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, library), "_0123456789")
	if prefix != library {
		digest := sha256.Sum256([]byte(library))
		prefix = "_" + prefix + "." + hex.EncodeToString(digest[:6])
	}
	n.prefixes[library] = prefix + "$"
	return prefix + "$"
}
