// Package limits measures the whole compiler on programs that are extreme in one way each.
// Its tests count allocations and steps, which do not depend on the machine's load. Its benchmarks give the times.
package limits
