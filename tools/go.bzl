"""The Go rules as this repository's generated BUILD files use them.

Go's standard library is built again for each configuration. Being `manual`
keeps `//...` from building these targets for the target platform, so only the
toolchain's exec configuration is left.
"""

load("@rules_go//go:def.bzl", _go_binary = "go_binary", _go_library = "go_library")

visibility("//...")

def go_library(name, **kwargs):
    _go_library(name = name, tags = ["manual"], **kwargs)

def go_binary(name, **kwargs):
    _go_binary(name = name, tags = ["manual"], **kwargs)
