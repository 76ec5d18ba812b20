#!/bin/sh
# Bazel's test wrapper runs this in place of a test whose path has a space. See test.bzl.
exec "$TEST_SRCDIR/$TEST_WORKSPACE/$TEST_BINARY" "$@"
