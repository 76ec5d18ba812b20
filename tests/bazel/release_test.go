//go:build end_to_end

package bazel

import (
	"debug/elf"
	"debug/macho"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestReleaseForEveryMachine(t *testing.T) {
	tooltest.Slow(t)
	w := &workspace{t: t, folder: t.TempDir(), env: os.Environ()}
	w.run(filepath.Join(checkout, "tools/release"), "1.2.3", ".")
	w.run("sha256sum", "--check", "SHA256SUMS")
	contents := w.run("tar", "-tzf", "rules_sysy-1.2.3.tar.gz")
	for _, machine := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64"} {
		w.expect(contents, "/"+machine+"/sysy\n")
		w.expect(contents, "/"+machine+"/runner\n")
		w.expect(contents, "/"+machine+"/simulator\n")
	}
	for arch, cpu := range map[string]macho.Cpu{"amd64": macho.CpuAmd64, "arm64": macho.CpuArm64} {
		file, err := macho.Open(filepath.Join(w.folder, "sysy-1.2.3-darwin_"+arch))
		if err != nil || file.Cpu != cpu {
			t.Fatalf("no macOS program for %s: %v", arch, err)
		}
		file.Close()
	}

	// Go fuses float operations on arm64 and not on amd64, which must not show in what the compiler writes.
	benchmarks, _ := filepath.Glob(filepath.Join(checkout, "benchmarks/*.sy"))
	for arch, emulator := range map[string]string{"amd64": "qemu-x86_64", "arm64": "qemu-aarch64"} {
		program := filepath.Join(w.folder, "sysy-1.2.3-linux_"+arch)
		checkStatic(t, program)
		command := []string{program}
		if arch != runtime.GOARCH {
			command = []string{emulator, program}
		}
		run := func(args ...string) string { return w.run(command[0], slices.Concat(command[1:], args)...) }
		w.expect(run("version"), `1\.2\.3`)
		for _, source := range benchmarks {
			run(source, "-o", "released")
			w.run(sysy, source, "-o", "native")
			if tooltest.Read(t, filepath.Join(w.folder, "released")) != tooltest.Read(t, filepath.Join(w.folder, "native")) {
				t.Errorf("on %s, %s compiles to other bytes", arch, source)
			}
		}
	}
}

func checkStatic(t *testing.T, program string) {
	file, err := elf.Open(program)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if slices.ContainsFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Errorf("%s needs a dynamic linker", program)
	}
}
