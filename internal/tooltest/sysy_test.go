package tooltest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// The test cache knows a test's inputs from this log.
func TestTheCacheSeesTheCompilersSources(t *testing.T) {
	if os.Getenv("IS_LOGGED") != "" {
		Sysy(t)
		return
	}
	t.Setenv("IS_LOGGED", "1")
	log := filepath.Join(t.TempDir(), "log")
	Run(t, os.Args[0], "-test.run", t.Name(), "-test.testlogfile", log)
	for _, source := range []string{"/go.mod", "/compiler/internal/opt/scalar", "/internal/lang/sema", "/built/runtime.elf"} {
		if !strings.Contains(Read(t, log), source+"\n") {
			t.Errorf("a change to %s would rerun no test", source)
		}
	}
}
