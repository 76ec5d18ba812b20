//go:build !linux

package process

import "time"

// Without /proc descendants cannot be found: only the program itself is ended,
// and counting it as always asleep makes the time limit one of wall time.

func adoptOrphans() {}

func endDescendants() {}

func sampleDescendants() (computed time.Duration, asleep bool) { return 0, true }
