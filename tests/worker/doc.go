// Package worker holds the tests and benchmarks that drive real sysy processes
// as Bazel does: warm against cold, under load, and under faults.
package worker
