//go:build !linux

package process

// Without /proc descendants cannot be found: only the program itself is ended,
// and counting it as always asleep makes the time limit one of wall time.

func adoptOrphans() {}

func endDescendants() {}

func sampleDescendants() sample { return sample{asleep: true} }
