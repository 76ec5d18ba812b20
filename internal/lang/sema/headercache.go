package sema

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

const checkedKind cache.Kind = "checked header"

// Upper estimates of the memory that cached values retain, in bytes.
const (
	factSize       = 16
	symbolSize     = 192
	definedSize    = 144
	readSize       = 64
	diagnosticSize = 512
)

// checkedChunk is the outcome of checking a header's chunk. It is valid wherever
// the top-level names that the chunk reads resolve to equivalent symbols. The chunk's key covers the dialect.
type checkedChunk struct {
	reads    []read
	tables   *Tables
	defined  []*defined
	warnings source.Diagnostics
}

type read struct {
	name    string
	symbols []*Symbol
}

// cachedChunk is checkChunk, through the cache if the chunk has a key.
func (c *checker) cachedChunk(chunk *syntax.Chunk) {
	c.chunk = chunk
	if chunk.Key == nil || len(chunk.Decls) == 0 {
		c.checkChunk()
		return
	}
	checked, ok := cache.Get[*checkedChunk](c.Cache, checkedKind, *chunk.Key)
	if ok && c.readsAreCurrent(checked.reads) {
		c.tables = checked.tables
		bindings := make([]binding, len(checked.defined))
		for i, d := range checked.defined {
			c.define(d, &bindings[i])
		}
	} else if checked = c.recordChunk(); !checked.warnings.HasErrors() && c.shapeless == nil && c.ctx.Err() == nil {
		c.Cache.Put(checkedKind, *chunk.Key, checked, checked.size())
	}
	for _, d := range checked.warnings {
		c.log.Add(d)
	}
}

func (c *checker) readsAreCurrent(reads []read) bool {
	for _, r := range reads {
		b := c.globals[r.name]
		for _, s := range r.symbols {
			if b == nil || !s.sameToUsers(b.symbol, c.dialect) {
				return false
			}
			b = b.earlier
		}
		if b != nil {
			return false
		}
	}
	return true
}

func (c *checker) recordChunk() *checkedChunk {
	log := c.log
	c.log, c.reads, c.recorded = new(source.Log), map[string][]*Symbol{}, nil
	c.checkChunk()
	checked := &checkedChunk{tables: c.tables, defined: c.recorded, warnings: c.log.List}
	for name, symbols := range c.reads {
		checked.reads = append(checked.reads, read{strings.Clone(name), symbols})
	}
	c.log, c.reads = log, nil
	return checked
}

// own copies a name if its symbol may be cached. A substring would retain the whole source file.
func (c *checker) own(name string) string {
	if c.Cache != nil && (c.reads != nil || c.function == nil) {
		return strings.Clone(name)
	}
	return name
}

func (checked *checkedChunk) size() int64 {
	size := factSize*len(checked.tables.facts) + diagnosticSize*len(checked.warnings) + readSize*len(checked.tables.changesEarlier)
	for _, r := range checked.reads {
		size += readSize + len(r.name)
		for _, s := range r.symbols {
			size += s.Size()
		}
	}
	for _, d := range checked.defined {
		size += definedSize + d.Symbol.Size() + 8*(cap(d.uses)+cap(d.foldedArrays)) + readSize*(len(d.mentions)+len(d.writtenConstants))
	}
	locals := map[*Symbol]bool{}
	for _, fact := range checked.tables.facts {
		if s := fact.Symbol; s != nil && s.Home < TopLevel && !locals[s] {
			locals[s] = true
			size += s.Size()
		}
	}
	for _, asm := range checked.tables.asms {
		size += diagnosticSize + 2*len(asm.Template) + readSize*(len(asm.Outputs)+len(asm.Inputs)+len(asm.Clobbers))
	}
	return int64(size)
}

// Size estimates the bytes that s keeps alive.
func (s *Symbol) Size() int {
	size := symbolSize + len(s.Name) + len(s.Link) + 4*len(s.Type.Dims) + 8*cap(s.Values)
	for _, t := range s.Params {
		size += 33 + 4*len(t.Dims)
	}
	return size
}
