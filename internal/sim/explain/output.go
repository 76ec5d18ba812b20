package explain

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/sim/image"
)

const (
	outputLimit   = 256 << 20
	largestBuffer = 1 << 16
)

// A stream holds what a program has written to a file.
type stream []byte

func (s *stream) Write(data []byte) (int, error) {
	if len(*s)+len(data) > outputLimit {
		return 0, fmt.Errorf("it is over %d MiB", outputLimit>>20)
	}
	*s = append(*s, data...)
	return len(data), nil
}

// An outputBuffer gives the addresses of the variables in which a runtime holds back its output. Those that it lacks are 0.
type outputBuffer struct {
	// The built-in runtime has an array, and its end is a count. In glibc, start and end are pointers.
	array, start, end uint64
	isStderr          uint64
}

func findOutputBuffer(exe *image.Executable) (b outputBuffer) {
	const writeBase, writePointer = 32, 40 // in glibc's FILE
	isBuiltIn := slices.ContainsFunc(exe.Symbols, func(s image.Symbol) bool { return s.Name == "__sysy_flush" })
	// The program may have the same names. The runtime is linked last, so its own come last.
	for _, s := range exe.Data {
		switch {
		case s.Name == "_IO_2_1_stdout_":
			return outputBuffer{start: s.Address + writeBase, end: s.Address + writePointer}
		case !isBuiltIn || !s.IsLocal():
		case s.Name == "output":
			b.array = s.Address
		case s.Name == "output_end":
			b.end = s.Address
		case s.Name == "output_is_stderr":
			b.isStderr = s.Address
		}
	}
	return b
}

// variable returns 0 if there is none at the address.
func (p *process) variable(address uint64, size int) uint64 {
	var data [8]byte
	p.Peek(address, data[:size])
	return binary.LittleEndian.Uint64(data[:])
}

// unflushed returns where the output lies that the runtime has not yet written.
func (p *process) unflushed() (address uint64, size int) {
	start, end := p.variable(p.buffer.start, 8), p.variable(p.buffer.end, 8)
	if end-start > largestBuffer || p.variable(p.buffer.isStderr, 1) != 0 {
		return 0, 0
	}
	return p.buffer.array + start, int(end - start)
}

// printed returns the output so far. What an exit leaves in the buffer is lost, as on the real machine.
func (p *process) printed() []byte {
	address, size := p.unflushed()
	rest := make([]byte, size)
	if p.hasExited() || !p.Peek(address, rest) {
		return p.stdout
	}
	return slices.Concat(p.stdout, rest)
}
