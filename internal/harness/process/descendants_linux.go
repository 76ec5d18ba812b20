package process

import (
	"os"
	"slices"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// clockTick is the unit of times in /proc.
const clockTick = 10 * time.Millisecond

// adoptOrphans makes a descendant whose parent ends a child of this process.
// A process group would do too, but Bazel forbids a test to create one.
func adoptOrphans() {
	// Where a sandbox refuses this, ending the strays is left to that sandbox.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
}

// endDescendants kills and reaps whatever this process still has beneath it.
func endDescendants() {
	for {
		reaped, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if err == unix.ECHILD {
			return
		}
		if reaped != 0 {
			continue
		}
		killed := false
		for _, stray := range descendants() {
			killed = unix.Kill(stray.PID, unix.SIGKILL) == nil || killed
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
		// The last two terms are the children that it has reaped.
		now.computed += time.Duration(int(descendant.UTime+descendant.STime)+descendant.CUTime+descendant.CSTime) * clockTick
		now.resident += descendant.ResidentMemory()
		now.asleep = now.asleep && !slices.ContainsFunc(stats(procfs.AllThreads(descendant.PID)), isActive)
	}
	return now
}

func isActive(thread procfs.ProcStat) bool { return thread.State == "R" || thread.State == "D" }

func descendants() []procfs.ProcStat {
	children := map[int][]procfs.ProcStat{}
	for _, process := range stats(procfs.AllProcs()) {
		children[process.PPID] = append(children[process.PPID], process)
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].PID]...)
	}
	return found
}

// stats reads the tasks that still exist. Without /proc there are none.
func stats(tasks procfs.Procs, _ error) []procfs.ProcStat {
	var found []procfs.ProcStat
	for _, task := range tasks {
		if stat, err := task.Stat(); err == nil {
			found = append(found, stat)
		}
	}
	return found
}
