package sim

import (
	"bytes"
	"cmp"
	"debug/dwarf"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// An executable is an ELF file with what it says about its code. Addresses are those of the run.
type executable struct {
	file    *elf.File
	size    uint64       // of the file
	symbols []codeSymbol // by address
	rows    []lineRow    // by address
}

type codeSymbol struct {
	name          string
	address, size uint64
	isFunction    bool
	binding       elf.SymBind
}

// A lineRow gives the place of the code from its address up to the next row's.
type lineRow struct {
	address uint64
	place   cycles.Place
}

func readExecutable(content []byte) (*executable, error) {
	exe := &executable{size: uint64(len(content))}
	// The library's readers may panic on a damaged file.
	if fault.Guard("reading", "", func() (err error) {
		exe.file, err = elf.NewFile(bytes.NewReader(content))
		return err
	}) != nil {
		return nil, errors.New("it is no ELF executable, or it is cut short or damaged")
	}
	// Without symbols or lines the program still runs, and its profile has addresses only.
	_ = fault.Guard("reading", "", exe.readSymbols)
	_ = fault.Guard("reading", "", exe.readLines)
	slices.SortStableFunc(exe.symbols, func(a, b codeSymbol) int { return cmp.Compare(a.address, b.address) })
	slices.SortStableFunc(exe.rows, func(a, b lineRow) int { return cmp.Compare(a.address, b.address) })
	return exe, nil
}

func (e *executable) readSymbols() error {
	symbols, err := e.file.Symbols()
	for _, s := range symbols {
		isCode := int(s.Section) < len(e.file.Sections) && e.file.Sections[s.Section].Flags&elf.SHF_EXECINSTR != 0
		// The assembler marks where code and data start with $x and $d.
		if isCode && s.Name != "" && !strings.HasPrefix(s.Name, "$") && elf.ST_TYPE(s.Info) != elf.STT_OBJECT {
			e.symbols = append(e.symbols, codeSymbol{s.Name, machine.Base(e.file) + s.Value, s.Size, elf.ST_TYPE(s.Info) == elf.STT_FUNC, elf.ST_BIND(s.Info)})
		}
	}
	return err
}

func (e *executable) readLines() error {
	data, err := e.file.DWARF()
	if err != nil {
		return err
	}
	var ends, rows []lineRow
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		if unit == nil || unit.Tag == 0 {
			e.rows = append(ends, rows...) // Where one sequence ends and another starts, the start must come last.
			return err
		}
		lines, _ := data.LineReader(unit)
		for entry := new(dwarf.LineEntry); lines != nil && lines.Next(entry) == nil; {
			address := machine.Base(e.file) + entry.Address
			switch {
			case entry.EndSequence:
				for len(rows) > 0 && rows[len(rows)-1].address == address { // Those rows have no code.
					rows = rows[:len(rows)-1]
				}
				ends = append(ends, lineRow{address: address})
			case entry.File == nil || entry.Line == 0:
				rows = append(rows, lineRow{address: address})
			default:
				rows = append(rows, lineRow{address, cycles.Place{File: entry.File.Name, Line: entry.Line}})
			}
		}
	}
}

func (e *executable) placeOf(address uint64) cycles.Place {
	if i := sort.Search(len(e.rows), func(i int) bool { return e.rows[i].address > address }); i > 0 {
		return e.rows[i-1].place
	}
	return cycles.Place{}
}

// describe says where an instruction is, for a message.
func (e *executable) describe(address uint64, all functions) string {
	text := fmt.Sprintf("at %#x", address)
	if f := all.at(address); f != nil && f.symbol != "" {
		text += " in " + f.name()
	}
	if place := e.placeOf(address); place.Line > 0 {
		text += fmt.Sprintf(" (%s:%d)", place.File, place.Line)
	}
	return text
}
