package runtime

import (
	"debug/elf"
	_ "embed"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/format/counters"
)

// CounterPrefix starts the name of a global array of 64-bit counters; the rest of the name is its key.
const CounterPrefix = "__sysy_counters."

//go:embed src/counters.s
var counterWriter string

// AddCounterWriter adds to files, if they define counter tables, the
// code that writes those out in the format of counters.Read.
func AddCounterWriter(files []*object.File) ([]*object.File, error) {
	var tables []object.Symbol
	for _, file := range files {
		for _, symbol := range file.Symbols {
			if strings.HasPrefix(symbol.Name, CounterPrefix) && symbol.Bind != elf.STB_LOCAL && symbol.Section != object.Undefined {
				tables = append(tables, symbol)
			}
		}
	}
	if len(tables) == 0 {
		return files, nil
	}
	unit, err := asm.Parse(name, counterWriter, asm.Options{})
	if err != nil {
		return nil, err
	}
	chunks := []asm.Stmt{asm.Align(8), asm.Label(".Lchunks")}
	addChunk := func(symbol string, size int) {
		chunks = append(chunks, asm.Address(symbol, 0), asm.Integer(8, int64(size)))
	}
	addText := func(text []byte) {
		label := ".Lheader" + strconv.Itoa(len(chunks))
		unit.Stmts = append(unit.Stmts, asm.Label(label), asm.Bytes(string(text)))
		addChunk(label, len(text))
	}
	addText(counters.Header(len(tables)))
	for _, table := range tables {
		count := int(table.Size / 8)
		addText(counters.TableHeader(strings.TrimPrefix(table.Name, CounterPrefix), count))
		addChunk(table.Name, 8*count)
	}
	addChunk("", 0)
	unit.Stmts = append(unit.Stmts, chunks...)
	writer, err := asm.Assemble(unit)
	return append(slices.Clip(files), writer), err
}
