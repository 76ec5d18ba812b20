package main

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages asks Linux to supply the next dozen megabytes of the heap in huge pages,
// which spares a short compile most of its page faults. Failure costs only that time.
func preferHugePages() {
	// Advice holds only for memory that is mapped, and Go maps its heap in steps. A block
	// that does not fit, and is just over a whole number of steps, leaves one more step to spare.
	const step, spareSteps = 4 << 20, 3
	var block []byte
	for steps := 1; steps <= spareSteps; steps++ {
		block = make([]byte, steps*step+1) // never touched
	}
	// The advice goes on past the last block, to the heap that follows it. It changes no byte.
	lastStep := uintptr(unsafe.Pointer(&block[len(block)-1])) &^ (step - 1)
	_, _, _ = unix.RawSyscall(unix.SYS_MADVISE, lastStep, (spareSteps+2)*step, unix.MADV_HUGEPAGE)
}
