package codegen

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"strings"
	"unsafe"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/cache"
)

const cacheKind cache.Kind = "code"

// generate sets fn.code, from the cache if it can.
func (p *program) generate(ctx context.Context, fn *function) (err error) {
	if p.Cache == nil {
		fn.code, err = p.compile(ctx, fn)
		return err
	}
	key := p.key(fn)
	if cached, ok := cache.Get[*code](p.Cache, cacheKind, key); ok {
		fn.code = cached
		return nil
	}
	if fn.code, err = p.compile(ctx, fn); err == nil {
		p.Cache.Put(cacheKind, key, fn.code, fn.code.detach())
	}
	return err
}

// key digests all that compile reads.
func (p *program) key(fn *function) cache.Key {
	data := fn.source.AppendFingerprint(make([]byte, 0, 8*fn.source.NumValues()), p.Debug)
	flags := func(flags ...bool) {
		for _, flag := range flags {
			data = strconv.AppendBool(data, flag)
		}
	}
	data = append(binary.AppendUvarint(data, uint64(p.Arch)), byte(p.Tuning))
	flags(p.Optimize, p.Debug, p.Verify, fn.private, fn.recursive, fn.mutual)
	for name := range fn.source.Symbols() {
		callee := p.callee(fn, name)
		data = binary.AppendUvarint(data, uint64(callee.Clobbers))
		flags(callee.Private, p.near[name])
	}
	if facts := p.factsFor(fn); facts != nil {
		data = facts.AppendFingerprint(data, fn.source)
	}
	return sha256.Sum256(data)
}

// detach gives c its own copy of each string, since those may be parts of a source file. It returns c's size.
func (c *code) detach() int64 {
	size := int64(cap(c.stmts)) * int64(unsafe.Sizeof(asm.Stmt{}))
	copies := map[string]string{"": ""}
	for i := range c.stmts {
		for _, text := range [...]*string{&c.stmts[i].Sym, &c.stmts[i].Name, &c.stmts[i].Minus} {
			copied, ok := copies[*text]
			if !ok {
				copied = strings.Clone(*text)
				copies[copied], size = copied, size+int64(len(copied))
			}
			*text = copied
		}
	}
	return size
}
