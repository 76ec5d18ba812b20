package main

import "runtime"

// How much garbage may pile up before the first collection. Most one-shot runs
// then never collect; a worker lives long, and keeps closer to its cache bound.
const (
	oneShotHeadroom = 48 << 20
	workerHeadroom  = 24 << 20
)

// ballast counts as live heap, but is never touched and so takes no memory.
var ballast []byte

// deferCollection raises the heap's floor, for which Go has no setting. Unlike
// a higher GOGC, that leaves the peak of a large compile nearly as it was.
func deferCollection(headroom int) {
	ballast = make([]byte, headroom)
	runtime.KeepAlive(ballast)
}
