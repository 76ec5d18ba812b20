package library

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/format/coverage"
)

// Module is a whole library: its interface and its unoptimized IR.
type Module struct {
	Interface *Interface
	IR        *ir.Module
	Coverage  coverage.Map // empty unless the IR counts coverage
	// Quotes are the source lines with inline assembly. Its errors are found only
	// when a program is linked, and the library's source is not an input then.
	Quotes []Quote
}

// Quote is one line of a source file.
type Quote struct {
	File string
	Line int
	Text string
}

// The interface's lines are followed by the coverage map, if there is one, and
// by the IR, which is LLVM text with positions. The quotes are comments at its end.
const (
	coverageHeading = "coverage\n"
	irHeading       = "ir\n"
	quotePrefix     = "; quote "
	quoteFormat     = "%q %d %q\n"
)

// Encode returns the contents of a .sym file.
func (m *Module) Encode() []byte {
	out := m.Interface.appendLines(heading("module"))
	if len(m.Coverage.Units) > 0 {
		out = append(append(out, coverageHeading...), m.Coverage.Encode()...)
	}
	out = append(append(out, irHeading...), llvm.PrintWith(m.IR, llvm.Options{Positions: true, Verbatim: true})...)
	for _, q := range m.Quotes {
		out = fmt.Appendf(out, quotePrefix+quoteFormat, q.File, q.Line, q.Text)
	}
	return append(out, trailer(out)...)
}

// ReadModule decodes the .sym file called name. With a cache, the module is
// shared and must not be changed. The error is a source.Diagnostics.
func ReadModule(name string, data []byte, c *cache.Cache) (*Module, error) {
	return read("module", name, data, c, decodeModule)
}

func decodeModule(body []byte) (*Module, int64, error) {
	lines, text, found := bytes.Cut(body, []byte("\n"+irHeading))
	if !found {
		return nil, 0, errors.New("it has no IR")
	}
	lines, counters, isCovered := bytes.Cut(lines, []byte("\n"+coverageHeading))
	i, size, err := decodeInterface(lines)
	var covered coverage.Map
	if err == nil && isCovered {
		covered, err = coverage.ReadMap(counters)
	}
	if err != nil {
		return nil, 0, err
	}
	// Code without a position of its own is attributed to the library, not to this copy of the file.
	module, err := llvm.Parse(i.Name, text)
	if err != nil {
		return nil, 0, err
	}
	// A clone drops the parser's spare memory, so the cache can estimate its size.
	module = module.Clone()
	const globalSize, datumSize = 128, 48
	size += int64(len(text) + 2*len(counters))
	for _, f := range module.Funcs {
		size += f.MemorySize()
	}
	for _, g := range module.Globals {
		size += int64(globalSize + datumSize*cap(g.Data))
	}
	return &Module{i, module, covered, decodeQuotes(text)}, size, nil
}

// decodeQuotes skips a comment that is not a quote.
func decodeQuotes(text []byte) (quotes []Quote) {
	for _, comment := range bytes.Split(text, []byte("\n"+quotePrefix))[1:] {
		var q Quote
		if _, err := fmt.Sscanf(string(comment), quoteFormat, &q.File, &q.Line, &q.Text); err == nil {
			quotes = append(quotes, q)
		}
	}
	return quotes
}
