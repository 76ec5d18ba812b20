// Package emulator starts programs on exactly the instruction set that
// they were built for.
package emulator

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Emulator runs programs. rules/private/case.bzl writes its JSON form.
type Emulator struct {
	// Tool is "" on a RISC-V machine, which runs programs itself.
	Tool string   `json:"tool"`
	Args []string `json:"args"`
	// Qemu says that Tool is qemu itself, and no script or other emulator.
	Qemu bool `json:"qemu"`
	// March is "" for a machine that the rules do not know.
	March string `json:"march"`
	// Problem, if set, says why there is no emulator.
	Problem string `json:"problem"`
}

// OnThisMachine returns the emulator that SYSY_QEMU names, or else the one on PATH.
func OnThisMachine(march string) Emulator {
	qemu := cmp.Or(others[march].qemu, "qemu-riscv64")
	names := []string{qemu, qemu + "-static"}
	problem := qemu + " is not on PATH; install qemu-user (it exists for Linux only), or set SYSY_QEMU"
	if chosen := os.Getenv("SYSY_QEMU"); chosen != "" {
		names, problem = []string{chosen}, "SYSY_QEMU names "+chosen+", which is no program"
	} else if runtime.GOOS == "linux" && runtime.GOARCH == "riscv64" && qemu == "qemu-riscv64" {
		return Emulator{March: march}
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return Emulator{Tool: path, Qemu: strings.HasPrefix(filepath.Base(path), "qemu-"), March: march}
		}
	}
	return Emulator{Problem: problem}
}

// Command returns the command line that runs program from any folder, and what to add to its environment.
// The settings are variables, so that they also reach a qemu that a script starts.
func (e Emulator) Command(program string) (args, env []string, err error) {
	if e.Problem != "" {
		return nil, nil, errors.New(e.Problem)
	}
	if program, err = filepath.Abs(program); err != nil || e.Tool == "" {
		return []string{program}, nil, err
	}
	if e.Tool, err = filepath.Abs(e.Tool); err != nil {
		return nil, nil, err
	}
	if cpu := e.cpu(); cpu != "" {
		env = append(env, "QEMU_CPU="+cpu)
	}
	if !mapsItsOwnStack(program) {
		env = append(env, largeStack)
	}
	return slices.Concat([]string{e.Tool}, e.Args, []string{program}), env, nil
}

// has reports whether the instruction set includes an extension beyond RV64GC, such as "Zba".
func (e Emulator) has(extension string) bool {
	return strings.Contains(e.March, "z"+strings.TrimPrefix(extension, "Z"))
}

// others has the machine, its qemu and that qemu's model for the instruction sets of rules/private/machines.bzl.
var others = map[string]struct{ machine, qemu, cpu string }{
	"armv8-a": {"aarch64", "qemu-aarch64", "cortex-a53"},
	"armv7ve": {"armv7", "qemu-arm", "max"},              // The contest's Cortex-A72 has ARMv8's 32-bit instructions, and no other model of qemu-arm does.
	"rv32im":  {"riscv32", "qemu-riscv32", "sifive-u34"}, // RV32GC, as qemu's default was when PKU's course took it.
}

// MarchOf returns the usual instruction set of a ready-made target's machine.
func MarchOf(machine string) string {
	for march, other := range others {
		if other.machine == machine {
			return march
		}
	}
	return "rv64gc"
}

// IsRV64 reports whether its programs are for riscv64.
func (e Emulator) IsRV64() bool { return strings.HasPrefix(e.March, "rv64") }

// cpu names qemu's model of the instruction set. Its default model gains extensions with each release.
func (e Emulator) cpu() string {
	if !e.IsRV64() {
		return others[e.March].cpu
	}
	if !e.has("Zba") && !e.has("Zbb") {
		return "sifive-u54" // RV64GC in every release, but it cannot be extended.
	}
	var major, minor int
	if e.Qemu {
		// A qemu that cannot start says why when it is given the program.
		banner, _ := exec.Command(e.Tool, "--version").Output()
		_, version, _ := strings.Cut(string(banner), "version ")
		_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	}
	return fmt.Sprintf("%s,zba=%t,zbb=%t", extensibleCPU(major, minor), e.has("Zba"), e.has("Zbb"))
}

// extensibleCPU returns RV64GC as a release of qemu spells it. qemu refuses an extension that it does not know.
func extensibleCPU(major, minor int) string {
	switch {
	case major >= 10:
		return "rv64i,m=true,a=true,f=true,d=true,c=true,zicsr=true,zifencei=true,zicntr=true"
	case major == 9 || major == 8 && minor >= 2:
		return "rv64,zbc=false,zbs=false,zfa=false,zawrs=false,zicbom=false,zicboz=false"
	}
	return "rv64,zbc=false,zbs=false"
}
