package main

import (
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestBuiltFilesAreFresh(t *testing.T) {
	t.Chdir("..")
	stamp, err := sourceStamp()
	if err != nil {
		t.Fatal(err)
	}
	assembly, object, err := compile()
	if err != nil {
		t.Fatal(err)
	}
	if !strings.HasPrefix(tooltest.Read(t, irPath), stamp) || tooltest.Read(t, assemblyPath) != string(assembly) || tooltest.Read(t, objectPath) != string(object) {
		t.Error("the runtime is stale: run go generate ./compiler/internal/riscv/runtime")
	}
}
