package main

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks Linux to supply the next few megabytes of the heap in huge pages,
// which spares a short compile most of its page faults. Failure costs only that time.
func preferHugePages() {
	// Go maps its heap in steps. A block just over one step, never touched, makes it map two more.
	const step = 4 << 20
	block := make([]byte, step+1)
	// The advice goes on past the block, to the heap that follows it. It changes no byte.
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, uintptr(unsafe.Pointer(&block[0])), 3*step, unix.MADV_HUGEPAGE)
}
