package asm

import (
	"math"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A spot is an offset in a run of statements whose sizes are all known.
type spot struct {
	run      int // from 1
	offset   int64
	anchored bool // the run starts where its section does, so its alignment is known too
}

// distances lets the parser work out how far apart two labels are, when
// neither the assembler nor the linker can change that.
type distances struct {
	spot      spot
	runs      int
	spotReads int    // how often an expression has used "."
	current   string // the section
	inCode    bool
	resumeAt  map[string]spot // by section
	complete  bool            // the parser sees every statement of the unit

	inData          bool // a literal may have more than 64 bits, of which the low ones count
	keepDifferences bool // do not fold
	lookingAhead    bool // symbols not yet defined are as the earlier pass found them
	earlier         *parser
	postponed       bool // some data needs a second pass
}

func startOfFile(earlier *parser) distances {
	return distances{spot: spot{run: 1}, runs: 1, current: ".text", inCode: true, resumeAt: map[string]spot{}, complete: true, earlier: earlier}
}

// forgetSpots drops the known offsets, after statements that the parser has not seen.
func (d *distances) forgetSpots() {
	d.resumeAt = map[string]spot{}
	d.startRun(false)
}

func (d *distances) startRun(anchored bool) {
	d.runs++
	d.spot = spot{run: d.runs, anchored: anchored}
}

// track moves the present spot past a statement.
func (p *parser) track(stmt *Stmt) {
	switch stmt.Kind {
	case KindSection:
		p.resumeAt[p.current] = p.spot
		p.current, p.inCode, p.spot = stmt.Name, stmt.EntersCode(), p.resumeAt[stmt.Name]
		if p.spot.run == 0 {
			p.startRun(p.complete)
		}
	case KindAlign:
		if p.spot.offset += -p.spot.offset & (stmt.Imm - 1); p.inCode || !p.spot.anchored {
			p.startRun(false)
		}
	case KindInstruction:
		p.inCode = true
		p.spot.offset += 4
		if stmt.IsMacro() || stmt.Sym != "" || targetOperand(stmt.Op) != 0 {
			p.startRun(false)
		} else if _, ok := stmt.Compress(); ok && p.arch.Has(isa.ExtC) {
			p.spot.offset -= 2
		}
	default:
		p.spot.offset += stmt.dataSize()
	}
}

func (p *parser) locate(name string) spot {
	if name == here {
		p.spotReads++
		return p.spot
	}
	at, defined := p.labels[name]
	if !defined && p.lookingAhead {
		return p.earlier.labels[name]
	}
	return at
}

func (p *parser) constantNamed(name string) (int64, bool) {
	number, ok := p.constants[name]
	if !ok && p.lookingAhead {
		number, ok = p.earlier.constants[name]
	}
	return number, ok
}

// dataValue reads the value of an integer directive. A plain difference of labels is left to the
// assembler, so that a jump table stays right when counters are put between them. Anything more,
// such as (end-start)/4, is worked out here, in a second pass if it may need later symbols.
func (p *parser) dataValue() value {
	if p.atItemEnd() {
		return value{}
	}
	start := p.cursor
	p.inData, p.keepDifferences = true, true
	defer func() { p.inData = false }()
	v := p.expression()
	if p.keepDifferences = false; p.failure == "" {
		return v
	}
	p.cursor, p.lookingAhead = start, p.earlier != nil
	v = p.expression()
	if p.lookingAhead = false; p.failure == "" || p.earlier != nil || !p.complete {
		return v
	}
	p.postpone(start)
	return value{}
}

// postpone skips the item of a list at start, and asks for a second pass.
func (p *parser) postpone(start cursor) {
	p.cursor, p.postponed = start, true
	for !p.atItemEnd() {
		p.position = skipToken(p.text, p.position)
	}
}

// dataCount reads the size or repeat count of a directive, which may name a later constant.
// GNU as takes a missing or negative one for zero.
func (p *parser) dataCount() int64 {
	if p.atItemEnd() {
		return 0
	}
	start := p.cursor
	p.lookingAhead = p.earlier != nil
	count := p.constant(math.MinInt64, maxZeroed)
	if p.lookingAhead = false; p.failure != "" && p.earlier == nil && p.complete {
		p.postpone(start)
		p.startRun(false) // no distance across the directive is known
	}
	return max(count, 0)
}
