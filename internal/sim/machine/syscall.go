package machine

import (
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// process is what the kernel would keep.
type process struct {
	isCalling          bool // an ecall has run, and its system call is due
	heapStart, heapEnd uint64
	handlers           map[signal]uint64
	buffer             [1 << 16]byte
}

// What a program can do about a signal, besides naming a handler.
const defaultAction, ignoreSignal = 0, 1

// processID stands for the one process and its one thread.
const processID = 1000

// Linux's system calls on RISC-V.
const (
	sysIoctl, sysOpenat, sysClose, sysLseek                     = 29, 56, 57, 62
	sysRead, sysWrite, sysReadv, sysWritev                      = 63, 64, 65, 66
	sysReadlinkat, sysFstatat, sysFstat                         = 78, 79, 80
	sysExit, sysExitGroup, sysSetTidAddress, sysFutex           = 93, 94, 96, 98
	sysSetRobustList, sysClockGettime, sysSchedYield            = 99, 113, 124
	sysKill, sysTgkill, sysSigaction, sysSigprocmask            = 129, 131, 134, 135
	sysUname, sysGetrlimit, sysSetrlimit, sysGettimeofday       = 160, 163, 164, 169
	sysGetpid, sysGetuid, sysGeteuid, sysGetgid, sysGetegid     = 172, 174, 175, 176, 177
	sysGettid, sysSysinfo, sysBrk, sysMunmap, sysMremap         = 178, 179, 214, 215, 216
	sysClone, sysMmap, sysMprotect, sysMadvise                  = 220, 222, 226, 233
	sysHwprobe, sysFlushCode, sysPrlimit, sysGetrandom, sysRseq = 258, 259, 261, 278, 293
	sysClone3                                                   = 435
)

// The results of calls that fail.
const (
	noSuchFile, ioError, badFile, noMemory, badAddress             = -2, -5, -9, -12, -14
	alreadyMapped, badArgument, noTerminal, cannotSeek, noSuchCall = -17, -22, -25, -29, -38
)

// systemCall answers the ecall that has just run. The kernel's own time is not modelled.
func (m *Machine) systemCall() {
	m.isCalling = false
	resume := m.pc
	m.pc -= 4
	result := m.answer(m.registers[isa.A7], [6]uint64(m.registers[isa.A0:]))
	if m.End == nil && m.memory.isFull() {
		m.badAccess("", 0)
	}
	m.registers[isa.A0], m.pc = uint64(result), resume
}

func (m *Machine) answer(call uint64, a [6]uint64) int64 {
	switch call {
	case sysExit, sysExitGroup:
		m.End = &End{Outcome: cycles.Exited, ExitCode: int(a[0] & 0xff), PC: m.pc}
	case sysRead:
		return m.read(a[0], a[1], a[2])
	case sysWrite:
		return m.write(a[0], a[1], a[2])
	case sysReadv:
		return m.eachBuffer(m.read, a[0], a[1], a[2])
	case sysWritev:
		return m.eachBuffer(m.write, a[0], a[1], a[2])
	case sysFstat:
		return m.describeStream(a[0], a[1])
	case sysFstatat:
		return m.describeStream(a[0], a[2])
	case sysIoctl:
		return noTerminal
	case sysLseek:
		return cannotSeek
	case sysReadlinkat:
		return noSuchFile

	case sysBrk:
		return m.moveBreak(a[0])
	case sysMmap:
		return m.mapPages(a[0], a[1], a[2], a[3])
	case sysMunmap, sysMprotect, sysMadvise:
		return m.changePages(call, a[0], a[1], a[2])
	case sysMremap: // A C library then copies the block.
		return noMemory
	case sysFlushCode:
		m.synchronizeCode()

	case sysClockGettime:
		_, now := m.world.Clock()
		return m.give(a[1], now/1e9, now%1e9)
	case sysGettimeofday:
		_, now := m.world.Clock()
		return m.give(a[0], now/1e9, now%1e9/1e3)
	case sysGetpid, sysGettid, sysSetTidAddress, sysGetuid, sysGeteuid, sysGetgid, sysGetegid:
		return processID
	case sysGetrlimit:
		return m.give(a[1], stackSize, stackSize)
	case sysPrlimit:
		return m.give(a[3], stackSize, stackSize)
	case sysSysinfo: // qsort asks how much memory there is.
		return m.give(a[0], 0, 0, 0, 0, memoryLimit, memoryLimit, 0, 0, 0, 0, 1, 0, 0, 1)
	case sysUname:
		const fieldSize = 65
		var fields [6 * fieldSize]byte
		for i, field := range [...]string{"Linux", "board", "6.1.0", "1", "riscv64"} {
			copy(fields[i*fieldSize:], field)
		}
		return outcome(m.memory.transfer(a[0], fields[:], mayWrite), 0)
	case sysGetrandom: // The same each time.
		size := min(a[1], 256)
		return outcome(m.memory.transfer(a[0], make([]byte, size), mayWrite), int64(size))

	case sysSigaction:
		return m.setHandler(signal(a[0]), a[1], a[2])
	case sysKill:
		m.raise(signal(a[1]), "it sent itself the signal")
	case sysTgkill:
		m.raise(signal(a[2]), "it sent itself the signal")
	case sysClose, sysSigprocmask, sysSetrlimit, sysSchedYield, sysSetRobustList:
	case sysRseq, sysHwprobe: // A C library does without these.
		return noSuchCall
	case sysFutex:
		const operationMask, wake = 0x7f, 1
		if a[1]&operationMask != wake {
			m.refuse("it waits for another thread")
		}
	case sysClone, sysClone3:
		m.refuse("it starts a thread or a process")
	case sysOpenat:
		m.refuse("it opens a file")
	default:
		m.refuse("it makes the system call %d", call)
	}
	return 0
}

// give stores a call's results where the program wants them, if it does.
func (m *Machine) give(address uint64, words ...uint64) int64 {
	return outcome(address == 0 || m.memory.storeWords(address, words...), 0)
}

func outcome(accessible bool, result int64) int64 {
	if !accessible {
		return badAddress
	}
	return result
}

func (m *Machine) setHandler(s signal, action, oldAction uint64) int64 {
	const lastSignal = 64
	if s == 0 || s > lastSignal || s == sigKill {
		return badArgument
	}
	old := m.handlers[s]
	if action != 0 {
		handler, ok := m.memory.load(action, 8, mayRead)
		if !ok {
			return badAddress
		}
		m.handlers[s] = handler
	}
	return m.give(oldAction, old, 0, 0)
}

func (m *Machine) raise(s signal, cause string) {
	const lastFatal = 16 // Linux's later signals stop a process, or pass it by.
	switch {
	case s == 0 || m.handlers[s] == ignoreSignal:
	case s > lastFatal:
		m.refuse("it sends itself %v", s)
	default:
		m.kill(s, "%s", cause)
	}
}
