// Package limits measures the whole compiler, as a process, on programs that
// are extreme in one way each.
package limits
