package image

import (
	"debug/elf"
	"testing"
)

func TestAProgramMayHaveTheNamesOfTheCLibrary(t *testing.T) {
	for _, name := range []string{"abs", "malloc", "free"} {
		if (Symbol{Name: name, binding: elf.STB_GLOBAL}).IsRuntime() {
			t.Errorf("a program's own %s counts as the runtime's", name)
		}
		if !(Symbol{Name: name, binding: elf.STB_WEAK}).IsRuntime() {
			t.Errorf("the runtime's %s counts as the program's", name)
		}
	}
}
