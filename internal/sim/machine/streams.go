package machine

import (
	"errors"
	"io"
)

// The files that a program has.
const stdin, stdout, stderr = 0, 1, 2

// mostTransferred is Linux's limit for one read or write.
const mostTransferred = 0x7ffff000

func (m *Machine) read(file, address, size uint64) int64 {
	if uint32(file) != stdin {
		return badFile
	}
	size, done := min(size, mostTransferred), uint64(0)
	for done < size {
		part := m.buffer[:min(size-done, uint64(len(m.buffer)))]
		least := len(part)
		if m.world.Interactive {
			least = 1
		}
		count, err := io.ReadAtLeast(m.world.Stdin, part, least)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return ioError
		}
		if !m.memory.transfer(address+done, part[:count], mayWrite) {
			return badAddress
		}
		if done += uint64(count); count < len(part) {
			break
		}
	}
	return int64(done)
}

func (m *Machine) write(file, address, size uint64) int64 {
	stream := map[uint32]io.Writer{stdout: m.world.Stdout, stderr: m.world.Stderr}[uint32(file)]
	if stream == nil {
		return badFile
	}
	size = min(size, mostTransferred)
	for done := uint64(0); done < size; done += uint64(len(m.buffer)) {
		part := m.buffer[:min(size-done, uint64(len(m.buffer)))]
		if !m.memory.transfer(address+done, part, mayRead) {
			return badAddress
		}
		if _, err := stream.Write(part); err != nil {
			m.raise(sigPipe, "its output was refused: "+err.Error())
			return ioError
		}
	}
	return int64(size)
}

// eachBuffer reads or writes the buffers of a list, as readv and writev do.
func (m *Machine) eachBuffer(transfer func(file, address, size uint64) int64, file, list, count uint64) (total int64) {
	const mostBuffers = 1024
	if count > mostBuffers {
		return badArgument
	}
	for i := range count {
		address, hasAddress := m.memory.load(list+16*i, 8, mayRead)
		size, hasSize := m.memory.load(list+16*i+8, 8, mayRead)
		if !hasAddress || !hasSize {
			return badAddress
		}
		done := transfer(file, address, size)
		if done < 0 {
			return done
		}
		if total += done; uint64(done) < size {
			break
		}
	}
	return total
}

// describeStream calls each stream a pipe, so that a C library buffers it alike on every host.
func (m *Machine) describeStream(file, address uint64) int64 {
	const modeWord, blockSizeWord, pipe = 2, 7, 0o010600
	if uint32(file) > stderr {
		return badFile
	}
	status := [16]uint64{modeWord: pipe, blockSizeWord: pageSize}
	return m.give(address, status[:]...)
}
