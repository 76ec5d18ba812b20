package asm

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
	"strings"
	"unicode"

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
	// GNU as lets a number begin with 0 and any letter, so it reads 0x10 as ten.
	if err != nil && len(text) > 2 && text[0] == '0' && unicode.IsLetter(rune(text[1])) {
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
	} else {
		p.add(repeatedBytes(string(appendInteger(nil, uint8(size), int64(pattern))), count))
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

// align heeds a limit on the padding only in data. Code is not laid out yet, and more nops do no harm.
func (p *parser) align(bytes int64) {
	stmt := Align(bytes)
	stmt.Width = uint8(p.optional(0, -128, 255))
	if limit := p.optional(0, 0, math.MaxInt64); limit > 0 && !p.inCode && p.spot.anchored && -p.spot.offset&(bytes-1) > limit {
		return
	}
	p.add(stmt)
}

// repeatData runs the body of a .rept once, and returns how many runs are left. If the body gives
// the same few bytes each time, as an array's elements do, one statement stands for all the others.
func (p *parser) repeatData(body input, count int64) int64 {
	p.add(Bytes("")) // which keeps zeros from joining an earlier statement
	first, spotReads, macroCalls := len(p.stmts), p.spotReads, p.macroCalls
	p.nest(&body)
	data := constantData(p.stmts[first:])
	if data == "" || p.spotReads != spotReads || p.macroCalls != macroCalls || p.exitingMacro || !p.charge(int64(len(data))) {
		return count - 1
	}
	p.add(repeatedBytes(data, count-1))
	return 0
}

// constantData returns the bytes that stmts emit, or "" if those are many or stmts do anything else.
func constantData(stmts []Stmt) string {
	const maxBytes = 4096
	var data []byte
	for i := range stmts {
		switch stmt := &stmts[i]; {
		case stmt.dataSize() > int64(maxBytes-len(data)):
			return ""
		case stmt.Kind == KindInteger && stmt.Sym == "" && stmt.Minus == "":
			data = appendInteger(data, stmt.Width, stmt.Imm)
		case stmt.Kind == KindBytes:
			data = append(data, strings.Repeat(stmt.Sym, int(stmt.Imm))...)
		case stmt.Kind == KindFill:
			data = append(data, bytes.Repeat([]byte{stmt.Width}, int(stmt.Imm))...)
		default:
			return ""
		}
	}
	return string(data)
}
