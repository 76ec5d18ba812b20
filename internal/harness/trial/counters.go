package trial

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
)

// ReadCounters reads what an instrumented program left in the folder where it ran.
func ReadCounters(folder string) (counters.Tables, error) {
	dump, err := os.ReadFile(filepath.Join(folder, "sysy.counts"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errors.New("the program left no sysy.counts: it must return from main, and an emulator script must copy the file back")
	} else if err != nil {
		return nil, err
	}
	return counters.Read(dump)
}
