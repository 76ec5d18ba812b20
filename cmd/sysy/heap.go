package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
)

// deferCollection tunes the garbage collector for one run: none until the heap
// is large, which most runs never see, and then at a slower pace than usual.
func deferCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstCollection, growthPercent = 192 << 20, 200
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The cleanup runs once the first collection has found this object dead.
	runtime.AddCleanup(new(*int), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(math.MaxInt64)
	}, growthPercent)
}
