// Package symbol names functions as their source does.
package symbol

import (
	"cmp"
	"strings"

	"github.com/ianlancetaylor/demangle"
)

// SourceName returns the name of the function that a symbol was made from. Compilers name a
// copy of f with a suffix, as in f.memo or f.constprop.0. What tells functions of the source
// apart stays: the library in math$f, and the parameters of the overload f.2iF3_.
func SourceName(symbol string) string {
	// gcc and clang compile SysY as C++.
	if name, err := demangle.ToString(symbol, demangle.NoParams, demangle.NoClones); err == nil {
		return name
	}
	if strings.HasPrefix(symbol, ".") || strings.HasPrefix(symbol, "__") { // not from the source
		return symbol
	}
	start := strings.LastIndexByte(symbol, '$') + 1
	parts := strings.SplitN(symbol[start:], ".", 3)
	name := symbol[:start] + parts[0]
	if len(parts) > 1 && isSignature(parts[1]) {
		name += "." + parts[1]
	}
	return name
}

// BareName returns what the source calls a function: its SourceName without library or parameters, which others may share.
func BareName(symbol string) string {
	name := SourceName(symbol)
	if strings.HasPrefix(name, "__") {
		return name
	}
	bare, _, _ := strings.Cut(name[strings.LastIndexByte(name, '$')+1:], ".")
	return cmp.Or(bare, name)
}

// isSignature reports whether text is a count of parameters, and then their types.
func isSignature(text string) bool {
	types := strings.TrimLeft(text, digits)
	return types != text && !strings.HasPrefix(types, "_") && strings.Trim(types, "ifIF_"+digits) == ""
}

const digits = "0123456789"
