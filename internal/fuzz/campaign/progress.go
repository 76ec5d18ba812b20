package campaign

import (
	"fmt"
	"io"
	"time"
)

// Progress shows what is going on: on a terminal in one line that changes, and elsewhere in a line now and then.
type Progress struct {
	Writer     io.Writer
	IsTerminal bool
	shown      time.Time
}

const (
	logInterval = 10 * time.Second
	clearLine   = "\r\x1b[K"
)

func (p *Progress) show(format string, arguments ...any) {
	switch {
	case p.IsTerminal:
		fmt.Fprintf(p.Writer, clearLine+format, arguments...)
	case p.shown.IsZero():
		p.shown = time.Now()
	case time.Since(p.shown) >= logInterval:
		p.shown = time.Now()
		fmt.Fprintf(p.Writer, format+"\n", arguments...)
	}
}

// Clear makes way for other text.
func (p *Progress) Clear() {
	if p.IsTerminal {
		fmt.Fprint(p.Writer, clearLine)
	}
}

func (c *Campaign) say(format string, arguments ...any) {
	c.Progress.Clear()
	fmt.Fprintf(c.Report, format, arguments...)
}
