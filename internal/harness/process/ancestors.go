package process

import (
	"os"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
)

// AncestorHas reports whether this process, or one above it, was started with a variable. Without /proc none was.
func AncestorHas(variable string) bool {
	for id := os.Getpid(); id > 0; {
		ancestor, err := procfs.NewProc(id)
		if err != nil {
			break
		}
		environment, _ := ancestor.Environ() // Another user's is empty.
		if slices.ContainsFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, variable+"=") }) {
			return true
		}
		stat, _ := ancestor.Stat()
		id = stat.PPID
	}
	return false
}
