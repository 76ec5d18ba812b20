package process

import (
	"os"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
)

// AncestorHas reports whether this process, or one above it, was started with a variable. Without /proc none was.
func AncestorHas(variable string) bool {
	return anyAncestor(func(ancestor procfs.Proc) bool {
		environment, _ := ancestor.Environ() // Another user's is empty.
		return slices.ContainsFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, variable+"=") })
	})
}

// AncestorRuns reports whether a process above this one is the interpreter of a script with that name.
func AncestorRuns(script string) bool {
	return anyAncestor(func(ancestor procfs.Proc) bool {
		args, _ := ancestor.CmdLine() // It may have ended.
		return len(args) > 1 && strings.HasSuffix(args[1], "/"+script)
	})
}

func anyAncestor(matches func(procfs.Proc) bool) bool {
	for id := os.Getpid(); id > 0; {
		ancestor, err := procfs.NewProc(id)
		if err != nil {
			break
		}
		if matches(ancestor) {
			return true
		}
		stat, _ := ancestor.Stat()
		id = stat.PPID
	}
	return false
}
