// Package scratch reuses the memory of slices. A short run never collects
// garbage, so each fresh page costs it a fault.
package scratch

import "math/bits"

// Zeroed returns count zero values, in the memory of old if they fit. New memory is for a power
// of two, which leaves room to grow, and keeps to few of the allocator's size classes.
func Zeroed[T any](old []T, count int) []T {
	if cap(old) < count {
		return make([]T, count, 1<<bits.Len(uint(count-1)|15))
	}
	clear(old[:count])
	return old[:count]
}

// Push is append, but doubles the capacity however large it is.
func Push[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = append(make([]T, 0, 2*len(list)+16), list...)
	}
	return append(list, item)
}

// maxClearedEntries bounds the maps that are cleared. That takes time for all the room that a map ever had.
const maxClearedEntries = 256

// Emptied returns an empty map, which is old unless that is large. old must not have shrunk.
func Emptied[K comparable, V any](old map[K]V) map[K]V {
	if old == nil || len(old) > maxClearedEntries {
		return map[K]V{}
	}
	clear(old)
	return old
}
