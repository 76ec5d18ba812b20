//go:build end_to_end

package bazel

import (
	"bytes"
	"net"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// startServer starts a remote execution server on loopback, and returns the flag that names it.
func startServer(t *testing.T) string {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()

	storage := t.TempDir()
	var log bytes.Buffer
	server := exec.CommandContext(t.Context(), filepath.Join(checkout, "tools/remote-server"), strconv.Itoa(address.Port), storage)
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = server.Wait() // It ends by being killed.
		close(ended)
	}()
	t.Cleanup(func() { <-ended })
	for {
		select {
		case <-ended:
			t.Fatalf("the server ended:\n%s", &log)
		case <-time.After(200 * time.Millisecond):
		}
		if connection, err := net.Dial("tcp", address.String()); err == nil {
			connection.Close()
			return "--remote_executor=grpc://" + address.String()
		}
	}
}

// executables returns the checksum of each program that the last build made.
func (w *workspace) executables() string {
	w.t.Helper()
	sums := w.run("sh", "-c", "cd bazel-bin/ && find . -name '*.elf*' ! -name '*.params' -type f | sort | xargs -r sha256sum")
	w.expect(sums, `\.elf`)
	return sums
}

// testRemotely tests targets with every action remote, then again from another
// checkout, which must execute nothing. It returns that second workspace.
func testRemotely(t *testing.T, server string, fill func(*workspace), targets ...string) *workspace {
	args := append([]string{"test", "--config=remote", server}, targets...)
	first, second := newWorkspace(t), newWorkspace(t)
	fill(first)
	first.expect(first.bazel(args...), `processes: (\d+ remote cache hit, )?\d+ internal, \d+ remote\.`)
	first.bazel("shutdown")

	fill(second)
	output := second.bazel(args...)
	second.expect(output, `processes: \d+ remote cache hit, \d+ internal\.`)
	second.expect(output, `Executed 0 out of \d\d+ tests`)
	return second
}

func TestRemoteExecution(t *testing.T) {
	const page = "docs/remote-execution.md"
	server := startServer(t)
	processor := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH]
	w := testRemotely(t, server, func(w *workspace) {
		w.copyExamples(consumerModule() + w.example(page, "bazel_dep"))
		w.copySources("benchmarks")
		w.run("sh", "-c", `cat >>own_compiler/BUILD.bazel <<END
sysy_corpus(name = "batched", srcs = ["cases/answer.sy", "cases/sum.sy"], batches = 2)
sysy_corpus(name = "batched_own", srcs = ["cases/answer.sy"], batches = 1, compiler = ":first_day")
END`)
		w.write(".bazelrc", w.example(page, "--remote_executor")+
			w.example(page, "--extra_execution_platforms")+"common --sandbox_add_mount_pair=/tmp\n")
		w.write("BUILD.bazel", strings.Replace(w.example(page, "platform("), "x86_64", processor, 1))
	}, "//...")

	// What the server built is what a local worker builds.
	w.bazel("build", "//...", "--config=remote", server, "--remote_download_all")
	remote := w.executables()
	w.bazel("clean")
	w.expect(w.bazel("build", "//..."), `\d+ worker`)
	if local := w.executables(); local != remote {
		t.Errorf("built remotely:\n%sbuilt locally:\n%s", remote, local)
	}

	// The host's compilers run here, and the tests of their programs on the server.
	w.write("host/BUILD.bazel", `load("@rules_sysy//rules:defs.bzl", "sysy_test")
sysy_test(name = "gcc", srcs = ["zero.sy"], compiler = "@rules_sysy//toolchains:gcc")`)
	w.write("host/zero.sy", "int main() { return 0; }")
	w.expect(w.bazel("test", "//host:gcc", "--config=remote", server, "--spawn_strategy=remote,sandboxed,local"), `, 1 (\w+-sandbox|local), \d+ remote\.`)

	// Another target links here too. The server has no qemu but the test's own.
	output := w.bazel("test", "//arm_team:corpus", "--config=remote", server, "--spawn_strategy=remote,sandboxed,local")
	w.expect(output, `, 2 (\w+-sandbox|local), \d+ remote\.`) // The runtime, and the link.

	explainAfterRemoteRun(w, server)

	// Dynamic execution races the two. Another -march keeps the cache out of it.
	w.bazel("test", "//libraries/...", server, "--@rules_sysy//toolchains:march=rv64gc_zba_zbb",
		"--internal_spawn_scheduler", "--spawn_strategy=dynamic", "--dynamic_local_strategy=worker,sandboxed",
		"--experimental_worker_multiplex_sandboxing", "--experimental_worker_cancellation", "--experimental_remote_mark_tool_inputs")
}

// explainAfterRemoteRun types the command of a log, although the program stayed on the server.
func explainAfterRemoteRun(w *workspace, server string) {
	w.write("wrong/BUILD.bazel", `load("@rules_sysy//rules:defs.bzl", "sysy_corpus")
sysy_corpus(name = "cases", srcs = ["one.sy"], batches = 1)`)
	w.write("wrong/one.sy", "int main() { putint(1); return 0; }")
	w.write("wrong/one.out", "2\n0\n")
	const typed = `PATH=$1:$PATH; eval "$(bazel test //wrong:cases --config=remote --test_output=errors "$0" | sed -n 's/^explain: //p')"; true`
	w.expect(w.run("sh", "-c", typed, server, filepath.Join(scratch, "bin")), "printed by this call of putint")
}

func TestRemoteExecutionFromSource(t *testing.T) {
	tooltest.Slow(t)
	testRemotely(t, startServer(t), func(w *workspace) { w.copySources(".") }, "//benchmarks/...")
}
