package worker

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
	"github.com/rules-sysy/rules_sysy/internal/workertest"
)

type request = workertest.Request

func TestSandboxDirPrefixesEveryPathAndShowsNowhere(t *testing.T) {
	worker := startWorker(t)
	var outputs []string
	for id := range int32(2) {
		box := t.TempDir()
		tooltest.Write(t, box, "include/n.h", "const int N = 3;\n")
		tooltest.Write(t, box, "src/a.sy", "#include \"n.h\"\nint main() { return N; }\n")
		tooltest.Write(t, box, "flags", "-g\n-Iinclude\nsrc/a.sy\n-o\na.elf\n")
		if got := worker.Do(request{ID: id + 1, SandboxDir: box, Arguments: []string{"--flagfile=flags"}}); got.ExitCode != 0 || got.Output != "" {
			t.Fatalf("got %+v", got)
		}
		outputs = append(outputs, tooltest.Read(t, filepath.Join(box, "a.elf")))
		if got := worker.Do(request{SandboxDir: box, Arguments: []string{"gone.sy"}}); got.ExitCode != 1 || strings.Contains(got.Output, box) {
			t.Errorf("got %+v, want an error that does not name the sandbox", got)
		}
	}
	if outputs[0] != outputs[1] {
		t.Error("the executable depends on the sandbox")
	}
}

func TestVerboseResponseCountsHitsAndMisses(t *testing.T) {
	worker, folder := startWorker(t), t.TempDir()
	for name, text := range headers() {
		tooltest.Write(t, folder, name, text)
	}
	build := request{Verbosity: 10, SandboxDir: folder, Arguments: []string{tooltest.Write(t, folder, "a.sy", headerUser(0))}}
	first, second := worker.Do(build).Output, worker.Do(build).Output
	if lines := strings.Count(second, "\n"); lines < 3 || strings.Count(second, " 0 missed\n") != lines || strings.Contains(first, " 0 missed") {
		t.Errorf("want misses of every kind, then none; got\n%s\nthen\n%s", first, second)
	}
}

func TestMixedStreamIsAnsweredInFull(t *testing.T) {
	worker, folder := startWorker(t), t.TempDir()
	tooltest.Write(t, folder, "good.sy", "int main() { return getint() * 3; }\n")
	tooltest.Write(t, folder, "bad.sy", "int main() { return x; }\n")
	tooltest.Write(t, folder, "deep.sy", "int main() { return "+strings.Repeat("(", 3_000_000))
	tooltest.Write(t, folder, "slow.sy", largeProgram(nil))
	kinds := []struct {
		argument string
		cancel   bool
		exitCode int32
	}{{"good.sy", false, 0}, {"bad.sy", false, 1}, {"slow.sy", true, 0}, {"deep.sy", false, 1}, {"-nonsense", false, 2}}
	const count = 40
	sent := make(chan struct{})
	go func() {
		defer close(sent)
		for id := range int32(count) {
			kind := kinds[int(id)%len(kinds)]
			worker.Send(request{ID: id + 1, SandboxDir: folder, Arguments: []string{kind.argument, "-o", fmt.Sprint("out", id)}})
			if kind.cancel {
				worker.Send(request{ID: id + 1, Cancel: true})
			}
		}
		worker.Send(request{ID: count + 1, Arguments: []string{strings.Repeat("x", 65<<20)}})
	}()
	answers := map[int32]workertest.Response{}
	for range count + 1 {
		answer := worker.Receive()
		answers[answer.ID] = answer
	}
	<-sent
	for id := range int32(count) {
		kind := kinds[int(id)%len(kinds)]
		answer, answered := answers[id+1]
		_, err := os.Stat(filepath.Join(folder, fmt.Sprint("out", id)))
		if !answered || answer.ExitCode != kind.exitCode || answer.Cancelled != kind.cancel || (err == nil) != (kind.argument == "good.sy") {
			t.Errorf("%s: got %+v, and for its output %v", kind.argument, answer, err)
		}
	}
	if answer := answers[count+1]; answer.ExitCode != 2 {
		t.Errorf("the oversized request got %+v", answer)
	}
}

func TestExitsOnSIGTERM(t *testing.T) {
	worker := workertest.Start(t, exec.Command(tooltest.Sysy(t), "--persistent_worker"))
	worker.Do(request{Arguments: []string{"version"}})
	if err := worker.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	worker.ExpectEnd()
}

func TestMemoryStaysNearTheCacheBound(t *testing.T) {
	requests, boundMiB := 300, 4
	if tooltest.IsFull() {
		requests, boundMiB = 20_000, 64
	}
	worker, folder := startWorker(t, fmt.Sprint("--cache-bytes=", boundMiB<<20)), t.TempDir()
	for i := range requests {
		tooltest.Write(t, folder, "a.h", prologue+routine(i%5, i))
		tooltest.Write(t, folder, "a.sy", "#include \"a.h\"\n"+mainCalling([]int{i % 5}))
		if got := worker.Do(request{SandboxDir: folder, Arguments: []string{"a.sy"}}); got.ExitCode != 0 {
			t.Fatalf("got %+v", got)
		}
	}
	_, status, _ := strings.Cut(tooltest.Read(t, fmt.Sprintf("/proc/%d/status", worker.Process.Pid)), "VmHWM:")
	var peakKiB int
	if _, err := fmt.Sscan(status, &peakKiB); err != nil {
		t.Fatal(err)
	}
	t.Logf("%d requests under a bound of %d MiB peaked at %d MiB", requests, boundMiB, peakKiB>>10)
	if limit := 2*boundMiB + 100; peakKiB>>10 > limit {
		t.Errorf("that is over %d MiB", limit)
	}
}

func TestKillLeavesNoHalfWrittenOutput(t *testing.T) {
	const old, dataBytes = "the old output", 40_000_000
	source := tooltest.Write(t, t.TempDir(), "a.sy", fmt.Sprintf("int a[%d] = {1}; int main() { putarray(1, a); }", dataBytes/4))
	folder := t.TempDir()
	output := tooltest.Write(t, folder, "out", old)
	command := exec.Command(tooltest.Sysy(t), source, "-o", output)
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	writing := func() bool {
		entries, _ := os.ReadDir(folder)
		info, err := os.Stat(output)
		return len(entries) != 1 || err != nil || info.Size() != int64(len(old))
	}
	for deadline := time.Now().Add(time.Minute); !writing(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Error("nothing was written")
			break
		}
	}
	_ = command.Process.Kill() // it may have just finished
	_ = command.Wait()
	if got := tooltest.Read(t, output); got != old && len(got) < dataBytes {
		t.Errorf("the output has %d bytes", len(got))
	}
}
