package process

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	setChildSubreaper = 36                    // PR_SET_CHILD_SUBREAPER
	clockTick         = 10 * time.Millisecond // The unit of times in /proc.
)

// adoptOrphans makes a descendant whose parent ends a child of this process.
// A process group would do too, but Bazel forbids a test to create one.
func adoptOrphans() {
	// Where a sandbox refuses this, ending the strays is left to that sandbox.
	_, _, _ = syscall.RawSyscall(syscall.SYS_PRCTL, setChildSubreaper, 1, 0)
}

// endDescendants kills and reaps whatever this process still has beneath it.
func endDescendants() {
	for {
		reaped, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if err == syscall.ECHILD {
			return
		}
		if reaped != 0 {
			continue
		}
		killed := false
		for _, stray := range descendants() {
			killed = syscall.Kill(stray.id, syscall.SIGKILL) == nil || killed
		}
		if !killed {
			return
		}
		time.Sleep(time.Millisecond)
	}
}

func sampleDescendants() sample {
	now := sample{asleep: true}
	for _, descendant := range descendants() {
		now.computed += descendant.computed
		now.resident += descendant.pages * os.Getpagesize()
		now.asleep = now.asleep && !hasActiveThread(descendant.id)
	}
	return now
}

func hasActiveThread(id int) bool {
	threads, _ := filepath.Glob("/proc/" + strconv.Itoa(id) + "/task/*/stat") // The pattern is well formed.
	for _, path := range threads {
		if thread, ok := readTask(path); ok && (thread.state == "R" || thread.state == "D") {
			return true
		}
	}
	return false
}

// A task is a process or a thread.
type task struct {
	id, parent int
	state      string
	pages      int           // Resident.
	computed   time.Duration // Includes the children that it has reaped.
}

func descendants() []task {
	children := map[int][]task{}
	entries, _ := os.ReadDir("/proc") // Without /proc there is nothing to find.
	for _, entry := range entries {
		id, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		if process, ok := readTask("/proc/" + entry.Name() + "/stat"); ok {
			process.id = id
			children[process.parent] = append(children[process.parent], process)
		}
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].id]...)
	}
	return found
}

// readTask parses a stat file, as proc(5) describes it. It fails if the task is gone.
func readTask(path string) (task, bool) {
	text, err := os.ReadFile(path)
	fields := strings.Fields(string(text[bytes.LastIndexByte(text, ')')+1:]))
	if err != nil || len(fields) < 22 {
		return task{}, false
	}
	found := task{state: fields[0]}
	found.parent, _ = strconv.Atoi(fields[1])
	found.pages, _ = strconv.Atoi(fields[21])
	for _, field := range fields[11:15] {
		ticks, _ := strconv.Atoi(field)
		found.computed += time.Duration(ticks) * clockTick
	}
	return found, true
}
