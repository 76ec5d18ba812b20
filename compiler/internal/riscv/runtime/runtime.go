// Package runtime holds the SysY library, ready-made, and links programs with it.
// The sources are in src. After a change to them or to the back end, run go generate.
package runtime

//go:generate go run ./generate

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/rules-sysy/rules_sysy/compiler/internal/object"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/link"
)

const name = "the SysY runtime"

var (
	//go:embed built/runtime.elf
	objectBytes []byte
	//go:embed built/runtime.s
	assemblyText string
)

// Object returns the library. Every symbol in it is weak, so a program's own definitions win.
// Callers must not change it.
func Object() (*object.File, error) { return readOnce() }

var readOnce = sync.OnceValues(func() (*object.File, error) { return object.Read(name, objectBytes) })

// Assembly returns the statements that Object was assembled from.
func Assembly() (*asm.Unit, error) { return asm.Parse(name, assemblyText, asm.Options{}) }

// Link returns the executable made of the program's objects and the library.
// If the program defines counter tables, it writes them out when it exits.
func Link(program []*object.File) ([]byte, error) {
	library, err := Object()
	if err != nil {
		return nil, err
	}
	files, err := AddCounterWriter(append(slices.Clip(program), library))
	if err != nil {
		return nil, err
	}
	executable, err := link.Link(files, link.Options{})
	if err != nil {
		return nil, err
	}
	return executable.Bytes(), nil
}
