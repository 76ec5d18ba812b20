// Package image reads what an executable says of itself: its symbols, functions and source lines.
package image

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

// An Executable is an ELF file with what it says about its code. Addresses are those of the run.
type Executable struct {
	File    *elf.File
	size    uint64    // of the file
	Symbols []Symbol  // of code, by address
	Data    []Symbol  // the others, in the order of the file
	rows    []lineRow // by address
}

// A Symbol names an address.
type Symbol struct {
	Name          string
	Address, Size uint64
	isFunction    bool
	binding       elf.SymBind
}

// StartsFunction reports whether a symbol of code is surely no label within a function.
func (s Symbol) StartsFunction() bool { return s.isFunction || !s.IsLocal() }

// IsLocal reports whether only its own object can name the symbol.
func (s Symbol) IsLocal() bool { return s.binding == elf.STB_LOCAL }

// A lineRow gives the place of the code from its address up to the next row's.
type lineRow struct {
	address uint64
	place   cycles.Place
}

// Read reads an ELF file for any machine.
func Read(content []byte) (*Executable, error) {
	exe := &Executable{size: uint64(len(content))}
	// The library's readers may panic on a damaged file.
	if fault.Guard("reading", "", func() (err error) {
		exe.File, err = elf.NewFile(bytes.NewReader(content))
		return err
	}) != nil {
		return nil, errors.New("it is no ELF executable, or it is cut short or damaged")
	}
	// Without symbols or lines the program still runs, and its profile has addresses only.
	_ = fault.Guard("reading", "", exe.readSymbols)
	_ = fault.Guard("reading", "", exe.readLines)
	slices.SortStableFunc(exe.Symbols, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
	slices.SortStableFunc(exe.rows, func(a, b lineRow) int { return cmp.Compare(a.address, b.address) })
	return exe, nil
}

func (e *Executable) readSymbols() error {
	symbols, err := e.File.Symbols()
	for _, s := range symbols {
		// The assembler marks where code and data start with $x and $d.
		if int(s.Section) >= len(e.File.Sections) || s.Name == "" || strings.HasPrefix(s.Name, "$") {
			continue
		}
		flags, kind := e.File.Sections[s.Section].Flags, elf.ST_TYPE(s.Info)
		symbol := Symbol{s.Name, machine.Base(e.File) + s.Value, s.Size, kind == elf.STT_FUNC, elf.ST_BIND(s.Info)}
		if flags&elf.SHF_EXECINSTR != 0 && kind != elf.STT_OBJECT {
			e.Symbols = append(e.Symbols, symbol)
		} else if flags&elf.SHF_ALLOC != 0 && kind != elf.STT_TLS {
			e.Data = append(e.Data, symbol)
		}
	}
	return err
}

func (e *Executable) readLines() error {
	data, err := e.File.DWARF()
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
			address := machine.Base(e.File) + entry.Address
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

// PlaceOf returns the source line of an instruction, if that is known.
func (e *Executable) PlaceOf(address uint64) cycles.Place {
	if i := sort.Search(len(e.rows), func(i int) bool { return e.rows[i].address > address }); i > 0 {
		return e.rows[i-1].place
	}
	return cycles.Place{}
}

// Describe says where an instruction is, for a message.
func (e *Executable) Describe(address uint64, all Functions) string {
	text := fmt.Sprintf("at %#x", address)
	if f := all.At(address); f != nil && f.symbol != "" {
		text += " in " + f.Name()
	}
	if place := e.PlaceOf(address); place.Line > 0 {
		text += fmt.Sprintf(" (%s:%d)", place.File, place.Line)
	}
	return text
}
