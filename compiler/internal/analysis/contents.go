package analysis

import (
	"sort"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// InitialBits returns the constant of type t that g starts with at offset. It
// fails outside g, for an address, and across the bounds of a datum.
func InitialBits(g *ir.Global, offset int64, t ir.Type) (int64, bool) {
	if offset < 0 || offset > g.Size-t.Size() {
		return 0, false
	}
	i := sort.Search(len(g.Data), func(i int) bool { return g.Data[i].Offset+g.Data[i].Type.Size() > offset })
	if i == len(g.Data) || g.Data[i].Offset >= offset+t.Size() {
		return 0, true
	}
	datum := g.Data[i]
	return t.Wrap(datum.Bits), datum.Offset == offset && datum.Type.Size() == t.Size() && datum.Sym == ""
}

// FilledBits returns the constant of type t whose every byte is fill.
func FilledBits(t ir.Type, fill int64) int64 { return t.Wrap(int64(uint8(fill)) * 0x0101010101010101) }

// GlobalLeaves lists, by name, the value that stands for a global in each function that uses it.
func GlobalLeaves(m *ir.Module) map[string][]*ir.Value {
	leaves := map[string][]*ir.Value{}
	for _, f := range m.Funcs {
		for v := range f.Values() {
			for i, arg := range v.Args {
				if arg.Op == ir.OpGlobal && arg.Uses()[0] == (ir.Use{User: v, Index: i}) {
					leaves[arg.Sym] = append(leaves[arg.Sym], arg)
				}
			}
		}
	}
	return leaves
}
