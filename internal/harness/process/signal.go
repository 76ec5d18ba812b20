package process

import (
	"fmt"
	"syscall"
)

// SignalName describes a signal as people know it, such as "SIGSEGV (segmentation fault)".
func SignalName(signal syscall.Signal) string {
	name, known := map[syscall.Signal]string{
		syscall.SIGABRT: "SIGABRT",
		syscall.SIGALRM: "SIGALRM",
		syscall.SIGBUS:  "SIGBUS",
		syscall.SIGFPE:  "SIGFPE",
		syscall.SIGHUP:  "SIGHUP",
		syscall.SIGILL:  "SIGILL",
		syscall.SIGINT:  "SIGINT",
		syscall.SIGKILL: "SIGKILL",
		syscall.SIGPIPE: "SIGPIPE",
		syscall.SIGSEGV: "SIGSEGV",
		syscall.SIGSYS:  "SIGSYS",
		syscall.SIGTERM: "SIGTERM",
		syscall.SIGTRAP: "SIGTRAP",
		syscall.SIGXCPU: "SIGXCPU",
	}[signal]
	if !known {
		return fmt.Sprintf("signal %d", int(signal))
	}
	return fmt.Sprintf("%s (%v)", name, signal)
}
