package emulator

import (
	"debug/elf"
	"slices"
)

// largeStack is for a program that runs on qemu's stack, as one with libc does. The default is too small for the contest's cases.
const largeStack = "QEMU_STACK_SIZE=1024M"

// mapsItsOwnStack reports whether a program starts in the built-in runtime, whose _start is weak and leaves
// qemu's stack at once. Reserving a large one for such a program would take a third of a short run's time.
func mapsItsOwnStack(program string) bool {
	file, err := elf.Open(program)
	if err != nil {
		return false
	}
	defer file.Close()
	symbols, _ := file.Symbols() // A stripped program has none.
	return slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "_start" && elf.ST_BIND(s.Info) == elf.STB_WEAK }) &&
		slices.ContainsFunc(symbols, func(s elf.Symbol) bool { return s.Name == "__sysy_process_stack" })
}
