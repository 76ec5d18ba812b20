package trial

import (
	"fmt"
	"regexp"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

// What qemu and ssh print when they give up. They then exit with a code that a program could return too.
const ownReport = `(?m)^(qemu-[\w-]+: |mmap stack: |Could not allocate dynamic translator buffer|qemu: qemu_thread_create|` +
	`.*GLib-ERROR|QEMU internal SIG|qemu-\w.*: error while loading|ssh: |kex_exchange_identification|client_loop: |` +
	`Connection to \S+ closed by remote host|Host key verification failed|\S+: Permission denied \(publickey).*`

// What a shell prints, with the exit code 126 or 127, when a script lacks a program.
const shellReport = `(?m)^.*(not found|No such file or directory|Permission denied|error while loading shared libraries).*`

// neededAddressSpace holds qemu, its stack and the runtime's. With less, the runtime takes a smaller stack.
const neededAddressSpace = 3 << 30

// emulatorFailure returns a line that says how the emulator or the machine ended a run, or "" if the program did.
func emulatorFailure(run process.Result) string {
	if run.ExitCode == 0 && run.Signal == 0 {
		return ""
	}
	report := regexp.MustCompile(ownReport).Find(run.Stderr)
	if report == nil && run.CouldNotRun() {
		report = regexp.MustCompile(shellReport).Find(run.Stderr)
	}
	var limit syscall.Rlimit
	isLimited := syscall.Getrlimit(syscall.RLIMIT_AS, &limit) == nil && limit.Cur < neededAddressSpace
	advice := ""
	if isLimited {
		advice = fmt.Sprintf("; the address space is limited to %d MiB (ulimit -v), and a run needs %d", limit.Cur>>20, neededAddressSpace>>20)
	}
	switch {
	case report != nil:
		return fmt.Sprintf("the emulator failed: %s%s", report, advice)
	case run.WasKilled():
		return "the emulator was killed by " + process.SignalName(run.Signal)
	case run.Signal == syscall.SIGSEGV && isLimited:
		return "the program may have had too small a stack" + advice
	}
	return ""
}
