"""The rules for SysY. See docs/rules.md."""

load("//rules/private:benchmark.bzl", _sysy_benchmark = "sysy_benchmark")
load("//rules/private:benchmark_test.bzl", _sysy_benchmark_test = "sysy_benchmark_test")
load("//rules/private:binary.bzl", _sysy_binary = "sysy_binary")
load("//rules/private:compiler.bzl", _sysy_compiler = "sysy_compiler_with_folder")
load("//rules/private:corpus.bzl", _sysy_corpus = "sysy_corpus")
load("//rules/private:emulator.bzl", _sysy_emulator = "sysy_emulator")
load("//rules/private:library.bzl", _sysy_library = "sysy_library")
load("//rules/private:providers.bzl", _SysyInfo = "SysyInfo")
load("//rules/private:target.bzl", _sysy_target = "sysy_target")
load("//rules/private:test.bzl", _sysy_test = "sysy_test")
load("//rules/private:toolchain.bzl", _sysy_toolchain = "sysy_toolchain")

visibility("public")

SysyInfo = _SysyInfo
sysy_benchmark = _sysy_benchmark
sysy_benchmark_test = _sysy_benchmark_test
sysy_binary = _sysy_binary
sysy_compiler = _sysy_compiler
sysy_corpus = _sysy_corpus
sysy_emulator = _sysy_emulator
sysy_library = _sysy_library
sysy_target = _sysy_target
sysy_test = _sysy_test
sysy_toolchain = _sysy_toolchain
