// Package startup spares a short run a part of the Go runtime's fixed cost.
//
// Its initializer must run before those of the libraries, which it serves too. That holds as
// long as it imports nothing but runtime.
package startup

import "runtime"

func init() {
	runtime.MemProfileRate = 0 // each sample walks the stack, and nothing reads them
	growStack(false)
}

// growStack takes the stack that a typical compile needs at once. Growing it later means walking every frame.
// The call alone takes the room: clearing it would cost a fault for each page.
//
//go:noinline
func growStack(clears bool) {
	if clears {
		var frame [112 << 10]byte
		runtime.KeepAlive(&frame)
	}
}
