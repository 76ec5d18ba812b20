// Package bazel holds the tests that run a real Bazel on workspaces that use the
// rules. They need the build tag end_to_end, which tools/check sets.
//
// Most use a release archive, so that Bazel builds no Go, and run one after
// another in one folder, so that they share one Bazel server.
package bazel
