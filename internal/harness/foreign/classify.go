package foreign

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"regexp"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

// A status is cached under the content of the job's inputs. So whatever depends
// on more than that, such as free memory or a file's mode, must be an error.

// A shell reports a command's death by signal N as exit code 128+N.
const shellSignalBase, lastSignal = 128, 64

// Runtimes and loaders that crash or fail to start with an ordinary exit code say one of these.
const crashReport = `Exception in thread "|Traceback \(most recent call last\)|' (\(\d+\) )?panicked at |` +
	`goroutine \d+ \[running\]|internal compiler error|ERROR: \w+Sanitizer|Fatal error: exception |` +
	`Error: (Could not find or load|LinkageError occurred while loading|Unable to initialize) main class|` +
	`Error: (Invalid or corrupt|Unable to access) jarfile|no main manifest attribute|ERROR: JAVA_HOME is |` +
	`version .GLIBC\w*_[\d.]+' not found`

// The JVM says one of these, on stdout, when the machine refuses it memory.
const starvedReport = `insufficient memory for the Java Runtime Environment|Could not reserve enough space for`

// errUnsettled says that the machine, not the tool, decided the outcome.
var errUnsettled = errors.New("that says nothing about the case, so the action fails and no cache keeps it; " +
	"--keep_going lets the other cases run")

// classifyStart judges a tool that could not be started. Only a fault of the file itself is a status.
func classifyStart(cause error, message string) (status.Status, error) {
	switch {
	case errors.Is(cause, exec.ErrNotFound):
		return status.Status{}, errors.New(message + "\nInstall it, or if it is on your own PATH, pass --action_env=PATH")
	case errors.Is(cause, fs.ErrPermission):
		return status.Status{}, errors.New(message + "\nMake it executable with chmod +x, or give its sysy_compiler an interpreter")
	case errors.Is(cause, fs.ErrNotExist):
		return crash("", message+"\nThe loader or the #! interpreter that it names is missing, or it is a script with CRLF line ends"), nil
	case errors.Is(cause, syscall.ENOEXEC):
		return crash("", message+"\nIt must be built for this machine, start with #!, or have an interpreter"), nil
	}
	return status.Status{}, fmt.Errorf("%s: %w", message, errUnsettled)
}

// classify tells a success from a rejection from a crash.
func (j Job) classify(run process.Result, said string) (status.Status, error) {
	signal := run.Signal
	if run.ExitCode > shellSignalBase && run.ExitCode <= shellSignalBase+lastSignal {
		signal = syscall.Signal(run.ExitCode - shellSignalBase)
	}
	switch {
	case errors.Is(run.Stopped, process.ErrTimeLimit):
		return crash(said, fmt.Sprintf("the compiler was stopped at its time limit of %d s", j.TimeLimitSeconds)), nil
	case errors.Is(run.Stopped, process.ErrMemoryLimit):
		return crash(said, fmt.Sprintf("the compiler was stopped at its memory limit of %d MiB", j.MemoryLimitMiB)), nil
	case errors.Is(run.Stopped, process.ErrOutputLimit):
		return crash(said, fmt.Sprintf("the compiler was stopped after printing %d MiB", outputLimit>>20)), nil
	case run.Stopped != nil:
		return status.Status{}, run.Stopped
	case signal == syscall.SIGKILL || signal == syscall.SIGTERM:
		// The kernel sends the one when memory runs out, and earlyoom the other.
		return status.Status{}, fmt.Errorf("%sthe compiler was killed by %s, most likely for want of memory: %w", said, process.SignalName(signal), errUnsettled)
	case signal != 0:
		return crash(said, "the compiler was killed by "+process.SignalName(signal)), nil
	case run.ExitCode == 0:
		return status.Status{Outcome: status.OK}, nil
	case regexp.MustCompile(starvedReport).MatchString(said):
		return status.Status{}, fmt.Errorf("%sthe machine had no memory for the compiler: %w", said, errUnsettled)
	}
	outcome := crash(said, fmt.Sprintf("the compiler exited with code %d", run.ExitCode))
	if !run.CouldNotRun() && !regexp.MustCompile(crashReport).Match(run.Stderr) {
		outcome.Outcome = status.Error
	}
	return outcome, nil
}

func crash(said, reason string) status.Status {
	return status.Status{Outcome: status.Crash, Diagnostics: said + reason + "\n"}
}
