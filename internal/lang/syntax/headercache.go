package syntax

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// A cached segment is valid while the macros that it looked up are unchanged, but which
// macros those are is known only after reading it. So a lookup has two steps. The file and
// the offset give the sets of names that earlier readings looked up. Each set, with the
// current definitions of its names, gives a key to try for the segment.
const (
	headerTextKind  cache.Kind = "header text"
	headerReadsKind cache.Kind = "header macro names"
	headerKind      cache.Kind = "header"
)

// maxNameSets bounds the sets kept for one segment. Each path through its conditionals may have its own.
const maxNameSets = 8

// Upper estimates of the memory that cached values retain, in bytes.
const (
	tokenSize     = 24
	bodyTokenSize = 32
	treeSize      = 64  // for each token
	expansionSize = 32  // for each unit of a macro's work
	nameSize      = 64  // an entry of a set of names
	macroSize     = 320 // without its text and body
)

// nameSet is the names that one reading looked up as macros, defined or not.
type nameSet struct {
	names  map[string]struct{}
	digest cache.Key
	size   int64
}

// macroReads records what a reading depends on.
type macroReads struct {
	names       map[string]struct{}
	definitions cache.Key // the XOR of the digests of the macros that came from outside
	size        int64     // of those macros
}

func (r *macroReads) add(name string, m *macro) {
	if _, seen := r.names[name]; seen {
		return
	}
	r.names[strings.Clone(name)] = struct{}{}
	if m != nil {
		mix(&r.definitions, m)
		r.size += m.size()
	}
}

func mix(sum *cache.Key, m *macro) { subtle.XORBytes(sum[:], sum[:], m.digest[:]) }

func (r *macroReads) nameSet() *nameSet {
	text := strings.Join(slices.Sorted(maps.Keys(r.names)), " ")
	return &nameSet{r.names, sha256.Sum256([]byte(text)), int64(len(text) + nameSize*len(r.names))}
}

// definitionsOf returns the XOR of the digests of the macros that a set's names have at this point.
func (p *preprocessor) definitionsOf(set *nameSet) (sum cache.Key) {
	if len(p.macros) < len(set.names) {
		for name, m := range p.macros {
			if _, read := set.names[name]; read {
				mix(&sum, m)
			}
		}
		return sum
	}
	for name := range set.names {
		if m := p.macros[name]; m != nil {
			mix(&sum, m)
		}
	}
	return sum
}

func segmentKey(place cache.Key, set *nameSet, definitions cache.Key) cache.Key {
	return sha256.Sum256(slices.Concat(place[:], set.digest[:], definitions[:]))
}

// cachedHeader returns a header with its digest. It looks the header up by CRC and
// compares the text, which is many times faster than computing the digest again.
func (p *preprocessor) cachedHeader(path, text string) header {
	data := []byte(text)
	// Every key of the header's segments and chunks derives from this one.
	identity := append(appendNumber(nil, int(p.Dialect.Features())), path...)
	guess := cache.Key(sha256.Sum256(binary.LittleEndian.AppendUint32(identity, crc32.ChecksumIEEE(data))))
	h, ok := cache.Get[header](p.Cache, headerTextKind, guess)
	if !ok || h.file.Text != text {
		content := sha256.Sum256(data)
		h = header{source.NewFile(strings.Clone(path), text), new(cache.Key(sha256.Sum256(append(content[:], identity...))))}
		p.Cache.Put(headerTextKind, guess, h, fileSize(h.file))
	}
	return h
}

// cachedSegment is readSegment, through the cache if the file has a key.
func (p *preprocessor) cachedSegment(origin *source.Origin, previous *segment, file *cache.Key) *segment {
	if file == nil {
		return p.readSegment(origin, previous)
	}
	place := cache.Key(sha256.Sum256(appendNumber(slices.Clone(file[:]), previous.offset)))
	sets, _ := cache.Get[[]*nameSet](p.Cache, headerReadsKind, place)
	for _, set := range sets {
		if s, ok := cache.Get[*segment](p.Cache, headerKind, segmentKey(place, set, p.definitionsOf(set))); ok {
			for _, d := range s.definitions {
				p.apply(d)
			}
			p.spend(s.end, s.work)
			return s
		}
	}

	// A segment with diagnostics is not cached, so they go to a separate log first.
	reads, log := &macroReads{names: map[string]struct{}{}}, p.log
	p.reads, p.log = reads, new(source.Log)
	s := p.readSegment(origin, previous)
	found := p.log.List
	p.reads, p.log = nil, log
	for _, d := range found {
		log.Add(d)
	}
	if len(found) > 0 {
		return s
	}
	set := reads.nameSet()
	key := segmentKey(place, set, reads.definitions)
	if s.chunk = p.parseAlone(s); s.chunk != nil {
		s.chunk.Key = &key
	}
	p.Cache.Put(headerKind, key, s, s.size()+reads.size+fileSize(origin.File))
	p.rememberNames(place, set, sets)
	return s
}

func (p *preprocessor) rememberNames(place cache.Key, set *nameSet, known []*nameSet) {
	sets, size := []*nameSet{set}, set.size
	for _, other := range known {
		if other.digest != set.digest && len(sets) < maxNameSets {
			sets, size = append(sets, other), size+other.size
		}
	}
	p.Cache.Put(headerReadsKind, place, sets, size)
}

func fileSize(f *source.File) int64 {
	return int64(len(f.Name) + len(f.Text) + 4*strings.Count(f.Text, "\n"))
}

func (m *macro) size() int64 {
	return int64(macroSize+len(m.name)+bodyTokenSize*len(m.body)) + fileSize(m.file)
}

func (s *segment) size() int64 {
	size := int64(macroSize + tokenSize*cap(s.tokens) + treeSize*len(s.tokens) + expansionSize*max(s.work-len(s.tokens), 0))
	for _, d := range s.definitions {
		if size += nameSize; d.macro != nil {
			size += d.macro.size()
		}
	}
	return size
}

func appendNumber(key []byte, n int) []byte { return binary.AppendVarint(key, int64(n)) }

func appendFlags(key []byte, flags ...bool) []byte {
	for _, flag := range flags {
		key = append(key, byte(truth(flag).bits))
	}
	return key
}
