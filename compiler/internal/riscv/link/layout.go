package link

import (
	"cmp"
	"debug/elf"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
)

const (
	// firstAddress leaves room in the first page of the file for its headers.
	firstAddress = 0x10100
	// maxImage is far beyond what code can address; it keeps sums from overflowing.
	maxImage = 1 << 36
	gpSymbol = "__global_pointer$"
	gpReach  = 0x800
)

// The outputs that are loaded, in the order of their addresses. Debugging sections follow.
const (
	text = iota
	rodata
	initArray
	finiArray
	data
	smallData
	smallBSS
	bss
)

var linkerSymbols = [...]string{"__init_array_start", "__init_array_end", "__fini_array_start", "__fini_array_end", "__bss_start", "_end", gpSymbol}

// An output is a section of the executable.
type output struct {
	object.Section
	pieces []*piece
	index  int
}

func (l *linker) addOutput(name string, kind elf.SectionType, flags elf.SectionFlag) *output {
	out := &output{Section: object.Section{Name: name, Type: kind, Flags: flags, Align: 1}}
	l.outputs = append(l.outputs, out)
	return out
}

// assignOutputs puts each live piece in its output.
func (l *linker) assignOutputs() {
	const writable = elf.SHF_ALLOC | elf.SHF_WRITE
	l.addOutput(".text", elf.SHT_PROGBITS, elf.SHF_ALLOC|elf.SHF_EXECINSTR)
	l.addOutput(".rodata", elf.SHT_PROGBITS, elf.SHF_ALLOC)
	l.addOutput(".init_array", elf.SHT_INIT_ARRAY, writable)
	l.addOutput(".fini_array", elf.SHT_FINI_ARRAY, writable)
	l.addOutput(".data", elf.SHT_PROGBITS, writable)
	l.addOutput(".sdata", elf.SHT_PROGBITS, writable)
	l.addOutput(".sbss", elf.SHT_NOBITS, writable)
	l.addOutput(".bss", elf.SHT_NOBITS, writable)
	unloaded := map[string]*output{}
	for _, in := range l.inputs {
		for i := range in.pieces {
			p := &in.pieces[i]
			switch {
			case !p.live:
				continue
			case p.Flags&elf.SHF_TLS != 0:
				l.errorf(in.Name, "section '%s' is thread-local, which is not supported", p.Name)
				continue
			case p.Flags&elf.SHF_ALLOC != 0:
				p.output = l.outputs[outputFor(p.Section)]
				p.output.Flags |= p.Flags & elf.SHF_EXECINSTR
			default:
				if unloaded[p.Name] == nil {
					unloaded[p.Name] = l.addOutput(p.Name, elf.SHT_PROGBITS, 0)
				}
				p.output = unloaded[p.Name]
			}
			p.output.pieces = append(p.output.pieces, p)
			p.output.Align = max(p.output.Align, p.Align)
		}
	}
	if len(l.outputs) > object.MaxSections {
		l.errorf("", "the program has more than %d sections", object.MaxSections)
	}
	for _, array := range l.outputs[initArray : finiArray+1] {
		slices.SortStableFunc(array.pieces, func(a, b *piece) int { return cmp.Compare(priority(a), priority(b)) })
	}
	// The largest piece goes last, so that gp reaches more of the others, and only its start has to be within 2 GiB.
	slices.SortStableFunc(l.outputs[bss].pieces, func(a, b *piece) int { return cmp.Compare(a.Size, b.Size) })
}

func outputFor(section *object.Section) int {
	writable := section.Flags&elf.SHF_WRITE != 0
	switch {
	case section.Type == elf.SHT_INIT_ARRAY || section.Type == elf.SHT_PREINIT_ARRAY:
		return initArray
	case section.Type == elf.SHT_FINI_ARRAY:
		return finiArray
	case section.Type == elf.SHT_NOBITS && strings.HasPrefix(section.Name, ".sbss"):
		return smallBSS
	case section.Type == elf.SHT_NOBITS:
		return bss
	case section.IsCode() && !writable:
		return text
	case strings.HasPrefix(section.Name, ".sdata") || strings.HasPrefix(section.Name, ".srodata"):
		return smallData
	case writable:
		return data
	}
	return rodata
}

// priority orders constructors: .preinit_array, .init_array.N by N, and the rest.
func priority(p *piece) int {
	if p.Type == elf.SHT_PREINIT_ARRAY {
		return -1
	}
	if number, err := strconv.Atoi(p.Name[strings.LastIndexByte(p.Name, '.')+1:]); err == nil {
		return number
	}
	return 1 << 16
}

// layOut gives every piece its address. Written data starts on a page of its own, because an
// emulator retranslates a page of code that is stored to, and at its strictest alignment, so
// that distances from gp do not depend on the size of the code.
func (l *linker) layOut() {
	dataAlign := uint64(object.PageSize)
	for _, out := range l.outputs[initArray : bss+1] {
		dataAlign = max(dataAlign, out.Align)
	}
	address, contents := uint64(firstAddress), uint64(0)
	for i, out := range l.outputs {
		if i == initArray {
			address = object.AlignUp(address, dataAlign)
		} else if i > bss {
			address = 0
		}
		out.Address = object.AlignUp(address, out.Align)
		address = out.Address
		for _, p := range out.pieces {
			p.address = object.AlignUp(address, p.Align)
			if p.Size > maxImage || p.address+p.Size > maxImage {
				l.errorf(p.input.Name, "section '%s' makes the program larger than %d GiB", p.Name, maxImage>>30)
				return
			}
			address = p.addressOf(p.Size)
		}
		out.Size = address - out.Address
		if out.Type != elf.SHT_NOBITS {
			contents += out.Size
		}
	}
	if contents > object.MaxContents {
		l.errorf("", "the program has more than %d MiB of code and initialized data", object.MaxContents>>20)
	}
	l.placeLinkerSymbols()
}

func (l *linker) placeLinkerSymbols() {
	start := func(i int) uint64 { return l.outputs[i].Address }
	end := func(i int) uint64 { return start(i) + l.outputs[i].Size }
	// gp covers the small data, then as much as it can of the data before, then of the zeros after.
	gp := max(start(data), min(start(smallData), end(smallBSS)-2*gpReach)) + gpReach
	for i, value := range [len(linkerSymbols)]uint64{start(initArray), end(initArray), start(finiArray), end(finiArray), start(smallBSS), end(bss), gp} {
		if s := l.globals[linkerSymbols[i]]; s.input == nil {
			s.Value = value
		}
	}
}
