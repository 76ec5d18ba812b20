package asm

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A place is a position in a section whose pieces do not have their sizes yet.
type place struct {
	offset int64 // counting fixed bytes only
	pieces int   // how many pieces come before it
}

// A section collects fixed bytes, and between them the pieces whose size depends on the layout.
type section struct {
	object.Section // until finish, Size counts the fixed bytes, and Data holds those that are in no gap
	index          int
	gaps           []gap
	pieces         []piece
	fixups         []fixup
	growth         []int64 // growth[n] is the size of the first n pieces
	shrinks        bool    // the linker may remove bytes from it
}

// A gap is a run of copies of some bytes, or of nops. It takes no memory until the whole
// unit is known to be within the limits, because a short source can ask for any amount.
type gap struct {
	at      int // an index in Data
	size    int64
	pattern string
	nops    bool
}

func (s *section) here() place { return place{int64(s.Size), len(s.pieces)} }

func (s *section) offsetOf(at place) int64 { return at.offset + s.growth[at.pieces] }

// extend replaces Data with data, which is Data with more bytes after it.
func (s *section) extend(data []byte) {
	s.Size += uint64(len(data) - len(s.Data))
	s.Data = data
}

func (s *section) addGap(g gap) {
	if g.size > 0 {
		g.at = len(s.Data)
		s.gaps, s.Size = append(s.gaps, g), s.Size+uint64(g.size)
	}
}

// fillGaps makes Data hold all the fixed bytes.
func (s *section) fillGaps() {
	if len(s.gaps) == 0 {
		return
	}
	data, copied := make([]byte, 0, s.Size), 0
	for _, g := range s.gaps {
		data, copied = append(data, s.Data[copied:g.at]...), g.at
		if g.nops {
			data = isa.AppendNops(data, int(g.size))
			continue
		}
		start := len(data)
		data = data[:start+int(g.size)]
		for end := start + copy(data[start:], g.pattern); g.pattern != "\x00" && end < len(data); {
			end += copy(data[end:], data[start:end])
		}
	}
	s.Data, s.gaps = append(data, s.Data[copied:]...), nil
}
