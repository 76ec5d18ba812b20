package analysis

import (
	"crypto/sha256"
	"encoding/binary"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// AppendFingerprint appends every fact that optimizing f can read. It is part of
// the key under which the result is cached.
func (p *Program) AppendFingerprint(out []byte, f *ir.Func) []byte {
	own := p.funcFacts(f.Name)
	out = appendNumbers(appendFlags(out, own.isEntry, own.recurses), int64(len(own.pointers)))
	for _, param := range own.pointers {
		out = appendNumbers(p.appendObjects(out, param.objects), int64(param.shares), param.dereferenceable, param.align)
		out = appendFlags(out, param.writable)
	}
	seen := map[string]bool{}
	for sym := range f.Symbols() {
		if seen[sym] {
			continue
		}
		seen[sym] = true
		if global := p.globalNames[sym]; global != nil {
			out = p.appendGlobal(out, global, own.isEntry)
		} else {
			out = p.appendSummary(out, p.Summary(sym))
		}
	}
	return out
}

func (p *Program) appendGlobal(out []byte, g *globalFacts, inEntry bool) []byte {
	out = appendNumbers(append(out, 'g', byte(g.access), byte(g.Linkage)), g.Size, g.Align)
	dataIsKnown := len(g.Data) > 0 && (inEntry || p.Constant(g.Name) != nil)
	out = appendFlags(out, g.ReadOnly, g.Declared, dataIsKnown)
	if !dataIsKnown {
		return out
	}
	g.digestOnce.Do(func() { g.digest = sha256.Sum256(g.AppendFingerprint(nil)) })
	return append(out, g.digest[:]...)
}

func (p *Program) appendSummary(out []byte, s *Summary) []byte {
	out = appendNumbers(append(out, 'f', byte(s.traits), byte(s.extraArgs)), int64(len(s.params)))
	for _, access := range s.params {
		out = append(out, byte(access))
	}
	return p.appendObjects(p.appendObjects(out, s.reads), s.writes)
}

// appendObjects writes names, because ids change when a global is added or removed.
func (p *Program) appendObjects(out []byte, set objectSet) []byte {
	out = appendNumbers(appendFlags(out, set.all), int64(len(set.ids)))
	for _, id := range set.ids {
		name := ""
		if id != exposedMemory {
			name = p.globals[id-1].Name
		}
		out = append(appendNumbers(out, int64(len(name))), name...)
	}
	return out
}

func appendNumbers(out []byte, numbers ...int64) []byte {
	for _, x := range numbers {
		out = binary.AppendVarint(out, x)
	}
	return out
}

func appendFlags(out []byte, flags ...bool) []byte {
	var packed byte
	for i, flag := range flags {
		if flag {
			packed |= 1 << i
		}
	}
	return append(out, packed)
}
