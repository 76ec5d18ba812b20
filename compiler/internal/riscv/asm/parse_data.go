package asm

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
)

// This file reads the directives that emit data. As in GNU as, a number that a list leaves out is zero.

func (p *parser) integers(width int) {
	p.list(func() {
		v := p.dataValue()
		if v == (value{}) {
			p.zeros(int64(width))
			return
		}
		stmt := distanceBetween(width, v.symbol, v.minus)
		stmt.Imm = v.number
		p.add(stmt)
	})
}

// zeros extends the run of zeros just before it, because some compilers write out each element of a huge array.
func (p *parser) zeros(count int64) {
	stmt := Zero(count)
	if last := len(p.stmts) - 1; last >= 0 && p.stmts[last].Kind == KindFill && p.stmts[last].Width == 0 {
		p.stmts[last].Imm += count
		p.track(&stmt)
		return
	}
	p.add(stmt)
}

// octa reads a 128-bit literal, or a 64-bit expression whose sign is extended.
func (p *parser) octa() {
	start := p.cursor
	negative := p.accept('-')
	high, low, ok := wideInteger(p.word())
	if !ok || !p.atItemEnd() {
		p.cursor = start
		number := p.item(0, math.MinInt64, math.MaxInt64)
		high, low = uint64(number>>63), uint64(number)
	} else if negative {
		var borrow uint64
		low, borrow = bits.Sub64(0, low, 0)
		high = -high - borrow
	}
	p.add(Integer(8, int64(low)))
	p.add(Integer(8, int64(high)))
}

func (p *parser) float(size int) {
	start := p.mark()
	for p.word() != "" || p.accept('-') || p.accept('+') {
	}
	text := strings.Join(strings.Fields(p.text[start:p.position]), "")
	number, err := strconv.ParseFloat(text, size)
	// GNU as lets a number begin with 0 and a letter for its type.
	if err != nil && len(text) > 2 && text[0] == '0' && strings.IndexByte("defrs", text[1]|0x20) >= 0 {
		number, err = strconv.ParseFloat(text[2:], size)
	}
	pattern := int64(math.Float64bits(number))
	if size == 32 {
		pattern = int64(math.Float32bits(float32(number)))
	}
	switch {
	case strings.EqualFold(text, "-nan"):
		pattern = -1
	case math.IsNaN(number):
		pattern = math.MaxInt64 >> (64 - size)
	case err != nil && text != "":
		p.failAt(start, "expected a %d-bit floating-point number, found '%s'", size, text)
	}
	if pattern == 0 {
		p.zeros(int64(size / 8))
	} else {
		p.add(Integer(size/8, pattern))
	}
}

func (p *parser) strings(terminator string) {
	p.list(func() {
		if p.atItemEnd() {
			return
		}
		text := []byte(p.string())
		for p.peek() == '"' {
			text = append(text, p.string()...)
		}
		p.add(Bytes(string(text) + terminator))
	})
}

func (p *parser) unsignedLEB() {
	p.add(Bytes(string(binary.AppendUvarint(nil, uint64(p.anyConstant())))))
}

func (p *parser) signedLEB() { p.add(Bytes(string(appendSigned(nil, p.anyConstant())))) }

func (p *parser) space() {
	stmt := Zero(p.dataCount())
	stmt.Width = uint8(p.optional(0, math.MinInt64, math.MaxInt64))
	p.add(stmt)
}

func (p *parser) fill() {
	count := p.dataCount()
	size := p.optional(1, 0, 8)
	pattern := uint32(p.optional(0, math.MinInt64, math.MaxInt64)) // GNU as keeps four bytes of it
	if pattern == 0 || size == 0 {
		p.add(Zero(count * size))
	} else if p.charge(count * size) {
		p.add(Bytes(strings.Repeat(string(appendInteger(nil, uint8(size), int64(pattern))), int(count))))
	}
}

func (p *parser) powerOfTwo() int64 {
	start := p.mark()
	value := max(p.item(0, 0, object.MaxAlign), 1)
	if value&(value-1) != 0 {
		p.failAt(start, "expected a power of two, found %d", value)
	}
	return value
}

// align ignores a limit on the padding, since more alignment does no harm.
func (p *parser) align(bytes int64) {
	stmt := Align(bytes)
	stmt.Width = uint8(p.optional(0, -128, 255))
	p.optional(0, 0, math.MaxInt64)
	p.add(stmt)
}
