package machine

// mostMappings is Linux's default limit.
const mostMappings = 65530

func (m *Machine) moveBreak(end uint64) int64 {
	if end < m.heapStart || end > mappingsEnd {
		return int64(m.heapEnd)
	}
	if oldEnd, newEnd := pageEnd(m.heapEnd), pageEnd(end); newEnd < oldEnd {
		m.memory.unmap(newEnd, oldEnd)
	} else if taken, _ := m.memory.mappedIn(oldEnd, newEnd); taken > 0 {
		return int64(m.heapEnd)
	} else if newEnd > oldEnd {
		m.memory.protect(oldEnd, newEnd, mayWrite)
	}
	m.heapEnd = end
	return int64(end)
}

func isPageRange(start, size uint64) bool {
	return start%pageSize == 0 && start >= lowestAddress && start < AddressLimit && size > 0 && size <= AddressLimit-start
}

func (m *Machine) mapPages(start, size, allowed, flags uint64) int64 {
	const fixed, anonymous, fixedIfFree = 0x10, 0x20, 0x100000
	switch {
	case flags&anonymous == 0:
		m.refuse("it maps a file")
		return 0
	case size == 0:
		return badArgument
	case size > AddressLimit || len(m.memory.mappings) >= mostMappings:
		return noMemory
	}
	size = pageEnd(size)
	if flags&(fixed|fixedIfFree) == 0 {
		start = m.memory.findGap(size, mappingsEnd)
	}
	if !isPageRange(start, size) {
		return noMemory
	}
	if taken, _ := m.memory.mappedIn(start, start+size); taken > 0 && flags&fixed == 0 {
		return alreadyMapped
	}
	m.changePages(sysMunmap, start, size, 0)
	m.memory.protect(start, start+size, protection(allowed))
	return int64(start)
}

// changePages is munmap, mprotect or madvise.
func (m *Machine) changePages(call, start, size, operand uint64) int64 {
	const dropContent = 4
	if !isPageRange(start, size) {
		return badArgument
	}
	end := pageEnd(start + size)
	mapped, protections := m.memory.mappedIn(start, end)
	if protections&mayRun != 0 {
		m.forgetCode()
	}
	switch {
	case call == sysMunmap:
		m.memory.unmap(start, end)
	case mapped < end-start || len(m.memory.mappings) >= mostMappings:
		return noMemory
	case call == sysMprotect:
		m.memory.protect(start, end, protection(operand))
	case operand == dropContent:
		m.memory.forget(start, end, true)
	}
	return 0
}
