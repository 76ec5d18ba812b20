package machine

import (
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/rules-sysy/rules_sysy/internal/isa"
)

const (
	stackSize = 1 << 30 // as under qemu in the tests
	stackEnd  = AddressLimit - pageSize
	// mappingsEnd leaves a gap below the stack, so that an overflow is caught.
	mappingsEnd = stackEnd - stackSize - 1<<30
	// lowestAddress keeps a null pointer with an offset from reaching anything.
	lowestAddress = pageSize
	pieBase       = 1 << 32
)

// Base returns what is added to the addresses in an executable when it is loaded.
func Base(file *elf.File) uint64 {
	if file.Type == elf.ET_DYN {
		return pieBase
	}
	return 0
}

// New loads an executable, whose bytes are content.
func New(file *elf.File, content []byte, world World) (*Machine, error) {
	switch {
	case file.Machine != elf.EM_RISCV || file.Class != elf.ELFCLASS64 || file.Data != elf.ELFDATA2LSB:
		return nil, fmt.Errorf("it is for %v and %v, not for RV64", file.Machine, file.Class)
	case file.Type != elf.ET_EXEC && file.Type != elf.ET_DYN:
		return nil, errors.New("it is no executable; link it first")
	}
	m := &Machine{world: world, pc: Base(file) + file.Entry}
	m.memory.init()
	m.watched, m.handlers = map[uint64]bool{}, map[signal]uint64{}
	m.forgetCode()
	headers, err := m.loadSegments(file, content)
	if err != nil {
		return nil, err
	}
	m.buildStack(headers, uint64(len(file.Progs)))
	return m, nil
}

// loadSegments returns the address of the program headers, or 0 if they are not loaded.
func (m *Machine) loadSegments(file *elf.File, content []byte) (headers uint64, err error) {
	const headersField = 32
	headersOffset := binary.LittleEndian.Uint64(content[headersField:])
	for _, segment := range file.Progs {
		start := Base(file) + segment.Vaddr
		switch {
		case segment.Type == elf.PT_INTERP:
			return 0, errors.New("it needs shared libraries; link it with -static")
		case segment.Type != elf.PT_LOAD || segment.Memsz == 0:
			continue
		case segment.Filesz > segment.Memsz || segment.Filesz > 0 && (segment.Off > uint64(len(content)) || segment.Filesz > uint64(len(content))-segment.Off):
			return 0, errors.New("it is cut short or damaged")
		case start < lowestAddress || start > mappingsEnd || segment.Memsz > mappingsEnd-start:
			return 0, fmt.Errorf("its segment at %#x lies outside a program's addresses", start)
		}
		first, end := pageStart(start), pageEnd(start+segment.Memsz)
		m.memory.protect(first, end, mayWrite)
		if segment.Filesz > 0 && !m.memory.transfer(start, content[segment.Off:segment.Off+segment.Filesz], mayWrite) {
			return 0, fmt.Errorf("it needs more than %d GiB of memory", memoryLimit>>30)
		}
		m.memory.protect(first, end, protectionOf(segment.Flags))
		if headersOffset-segment.Off < segment.Filesz {
			headers = start + headersOffset - segment.Off
		}
		m.heapStart = max(m.heapStart, end)
	}
	if m.heapEnd = m.heapStart; m.heapStart == 0 {
		return 0, errors.New("it has nothing to load")
	}
	return headers, nil
}

func protectionOf(flags elf.ProgFlag) (p protection) {
	for flag, allowed := range map[elf.ProgFlag]protection{elf.PF_R: mayRead, elf.PF_W: mayWrite, elf.PF_X: mayRun} {
		if flags&flag != 0 {
			p |= allowed
		}
	}
	return p
}

// buildStack gives the program one fixed argument and no environment.
func (m *Machine) buildStack(headers, headerCount uint64) {
	const (
		atHeaders, atHeaderSize, atHeaderCount, atPageSize, atEntry, atRandom = 3, 4, 5, 6, 9, 25

		headerSize   = 56
		name, random = stackEnd - 16, stackEnd - 32
		sp           = stackEnd - 256
	)
	m.memory.protect(stackEnd-stackSize, stackEnd, mayWrite)
	m.memory.transfer(random, []byte("fixed, no secretprogram"), mayWrite)
	m.memory.storeWords(sp, 1, name, 0, 0,
		atHeaders, headers, atHeaderSize, headerSize, atHeaderCount, headerCount, atPageSize, pageSize, atEntry, m.pc, atRandom, random, 0, 0)
	m.registers[isa.SP] = sp
}
