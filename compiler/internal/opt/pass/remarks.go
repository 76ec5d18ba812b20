package pass

import (
	"fmt"
	"log/slog"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// Remarks lets a pass explain its decisions under -log=debug. Otherwise a remark
// only tests a pointer: its arguments are pointers and ints, so none is allocated.
// A pass cannot tell whether remarks are on, so they never change its result. The zero value is off.
//
// The subject of a remark is an *ir.Func, an *analysis.Loop or an instruction.
// The text has a %d for each of the numbers.
type Remarks struct {
	log  *remarkLog
	pass *Pass
}

// remarkLog prints each remark once, though a pass may run many times.
type remarkLog struct {
	*slog.Logger
	seen map[remark]bool
}

type remark struct{ verdict, pass, function, at, subject, text string }

func (e *engine) remarks(p *Pass) Remarks { return Remarks{e.remarkLog, p} }

// Refuse says why the pass leaves the subject alone. It returns false, for the caller to return.
func (r Remarks) Refuse(subject any, reason string, numbers ...int) bool {
	if r.log != nil {
		r.write("refused", subject, reason, numbers)
	}
	return false
}

// Accept says what the pass is about to do to the subject.
func (r Remarks) Accept(subject any, action string, numbers ...int) {
	if r.log != nil {
		r.write("accepted", subject, action, numbers)
	}
}

func (r Remarks) write(verdict string, subject any, text string, numbers []int) {
	if len(numbers) > 0 {
		args := make([]any, len(numbers))
		for i, n := range numbers {
			args[i] = n
		}
		text = fmt.Sprintf(text, args...)
	}
	name, f, pos := locate(subject)
	m := remark{verdict, r.pass.Name, f.Name, "unknown", name, text}
	if pos.File != nil {
		m.at = fmt.Sprintf("%s:%d:%d", pos.File.Name, pos.Line, pos.Column)
	}
	if !r.log.seen[m] {
		r.log.seen[m] = true
		r.log.Debug(verdict, "pass", m.pass, "function", m.function, "at", m.at, "subject", m.subject, "note", m.text)
	}
}

func locate(subject any) (name string, f *ir.Func, pos ir.Pos) {
	switch s := subject.(type) {
	case *ir.Func:
		return "function", s, s.Pos
	case *analysis.Loop:
		return "loop", s.Header.Func, loopPos(s)
	case *ir.Value:
		if s.Op == ir.OpCall {
			return "call of " + s.Sym, s.Block.Func, s.Pos
		}
		return s.Op.String(), s.Block.Func, s.Pos
	}
	panic(fmt.Sprintf("a %T is no subject for a remark", subject))
}

// loopPos returns the position of the exit test that comes first in the source, which is the
// condition of the while statement. Without such a test it returns that of the header's end.
func loopPos(l *analysis.Loop) ir.Pos {
	pos, found := l.Header.Last().Pos, false
	for _, exit := range l.Exits() {
		if at := exit.From.Last().Pos; at.File != nil && (!found || at.Line < pos.Line) {
			pos, found = at, true
		}
	}
	return pos
}
