package process

import (
	"cmp"
	"fmt"
	"syscall"

	"golang.org/x/sys/unix"
)

// SignalName describes a signal as people know it, such as "SIGSEGV (segmentation fault)".
func SignalName(signal syscall.Signal) string {
	return fmt.Sprintf("%s (%v)", cmp.Or(unix.SignalName(signal), "a signal"), signal)
}
