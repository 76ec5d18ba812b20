package toolchain

import (
	"os"
	"os/exec"
	"regexp"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

const nested = `int inner(int x) {
  putint(x);
  return x + 1;
}
int outer(int x) {
  int a[1000] = {x};
  return inner(a[getint()]) * 2;
}
int main() {
  int result = outer(20);
  return result + 1;
}
`

func TestDebuggerStopsAtALineAndUnwinds(t *testing.T) {
	sysy := tooltest.Sysy(t)
	for name, build := range map[string]func(t *testing.T){
		"directly": func(t *testing.T) { tooltest.Run(t, sysy, "-g", "-O0", "x.sy", "-o", "x") },
		"through GNU as": func(t *testing.T) {
			tooltest.Run(t, sysy, "-g", "-O0", "-S", "x.sy", "-o", "x.s")
			tooltest.Quiet(t, tooltest.GNU+"as", "x.s", "-o", "x.o")
			tooltest.Run(t, sysy, "x.o", "-o", "x")
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			tooltest.Write(t, ".", "x.sy", nested)
			build(t)
			session := debug(t, "break x.sy:2", "continue", "backtrace", "next", "continue")
			want := `(?s)2\s+putint\(x\);\n#0 .*inner \(\) at \S*x.sy:2\n#1 .*outer \(\) at \S*x.sy:7\n#2 .*main \(\) at \S*x.sy:10\n3\s+return x \+ 1;.*exited with code 053`
			if !regexp.MustCompile(want).MatchString(session) {
				t.Errorf("gdb printed\n%s", session)
			}
		})
	}
}

func TestDebuggerUnwindsOptimizedCode(t *testing.T) {
	const recursive = `int depth(int n) {
  if (n == 0) {
    putch(10);
    return getint();
  }
  int below = depth(n - 1 - getint());
  putint(below);
  return below + n;
}
int main() {
  return depth(getint() + 100) - 5045;
}
`
	sysy := tooltest.Sysy(t)
	t.Chdir(t.TempDir())
	tooltest.Run(t, sysy, "-g", tooltest.Write(t, ".", "x.sy", recursive), "-o", "x")
	session := debug(t, "break putch", "continue", "backtrace", "continue")
	want := `(?s)#0 .*putch .*\n#1 .*depth\S* \(\) at \S*x.sy:3\n.*depth\S* \(\) at \S*x.sy:6\n#\d+ .*main \(\) at \S*x.sy:\d+\n.*exited with code 05`
	if !regexp.MustCompile(want).MatchString(session) {
		t.Errorf("gdb printed\n%s", session)
	}
}

func TestDebuggerFindsALibrarysFunctionsByTheirNames(t *testing.T) {
	const library = `static int times(int a, int b) {
  return a * b;
}
int square(int x) {
  return times(x, x);
}
float square(float x) {
  return x * x;
}
`
	sysy := tooltest.Sysy(t)
	t.Chdir(t.TempDir())
	tooltest.Run(t, sysy, "-g", "-emit-module", "-library=//lib:math", tooltest.Write(t, ".", "math.sy", library), "-o", "math.sym")
	tooltest.Run(t, sysy, "-g", "-O0", tooltest.Write(t, ".", "x.sy", "int main() { int n = square(3); return n + square(2.0); }"), "math.sym", "-o", "x")
	session := debug(t, "break square", "break times", "continue", "continue", "backtrace", "continue", "continue")
	want := `(?s)square. \(2 locations\).*#0 +times \(\) at \S*math.sy:\d\n#1 .* square \(\) at \S*math.sy:5\n#2 .* main .* square \(\) at \S*math.sy:[78]\n.*exited with code 015`
	if !regexp.MustCompile(want).MatchString(session) {
		t.Errorf("gdb printed\n%s", session)
	}
}

// debug runs the program x under the emulator, and gdb's commands on it.
func debug(t *testing.T, commands ...string) string {
	startEmulator(t, tooltest.Qemu, "-g", socket, "x")
	args := []string{"-batch", "-nx", "x", "-ex", "target remote " + socket}
	for _, command := range commands {
		args = append(args, "-ex", command)
	}
	return tooltest.Run(t, "gdb-multiarch", args...)
}

// socket is where the emulator waits for gdb, in the working folder.
const socket = "gdb.socket"

// startEmulator starts a command that opens the socket, and waits until it has.
func startEmulator(t *testing.T, name string, args ...string) {
	emulator := exec.CommandContext(t.Context(), tooltest.Need(t, name), args...)
	if err := emulator.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = emulator.Wait() }) // the context has ended it, if gdb has not
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(socket); err == nil {
			return
		}
	}
	t.Fatal("the emulator did not open " + socket)
}
