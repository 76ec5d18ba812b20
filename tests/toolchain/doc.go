// Package toolchain tests the sysy command together with other compilers, linkers and the debugger.
package toolchain
