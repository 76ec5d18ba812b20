// Package toolchains gives sysy the commands and the runtimes of the ready-made targets, for use without Bazel.
// It is no public interface: it lies here because Go embeds only what is beneath a package.
package toolchains

import "embed"

// Files holds them by their paths in this folder.
//
//go:embed private/commands.bzl host/sylib.c targets/riscv32_runtime.c
var Files embed.FS
