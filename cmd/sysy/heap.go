package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// deferCollection tunes the garbage collector for one run: none until the heap
// is large, which most runs never see, and then at a slower pace than usual,
// but fast enough for the largest programs to stay within 1 GiB.
func deferCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const firstCollection, growthPercent, softLimit = 192 << 20, 200, 896 << 20
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The cleanup runs once the first collection has found this object dead.
	runtime.AddCleanup(new(*int), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(softLimit)
	}, growthPercent)
}
