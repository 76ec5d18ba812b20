package foreign

import (
	"errors"
	"fmt"
	"io/fs"
	"os/exec"
	"regexp"
	"strings"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
)

// A status is cached under the content of the job's inputs. So whatever depends
// on more than that, such as free memory, must be an error.

// A shell reports a command's death by signal N as exit code 128+N.
const shellSignalBase, lastSignal = 128, 64

// shellSays starts a shell's own complaint: the script's name, which is no source's, and a line number.
const shellSays = `^(.*\.(ba)?sh|/.*/[^./\n]+|(ba|da)?sh): (line )?\d+: `

// crashReports are what runtimes print as they crash. They, or a script around
// them, may then exit with the same code as a rejection.
var crashReports = []string{
	`Exception in thread "`, `^# A fatal error has been detected by the Java Runtime`,
	`^Error: (Could not find or load|Unable to initialize) main class`, `^Error: Invalid or corrupt jarfile`,
	`^no main manifest attribute`,
	`^java\.lang\.((NullPointer|ClassCast|\w*IndexOutOfBounds)Exception|(StackOverflow|OutOfMemory)Error)`, // Caught, and printed
	`^Traceback \(most recent call last\)`, `^Fatal Python error`, `^  File ".*", line \d+\n(.*\n){0,3}(Syntax|Indentation|Tab)Error: `,
	`^thread '.*' (\(\d+\) )?(panicked at |has overflowed its stack)`, `^memory allocation of \d+ bytes failed`, // Rust
	`^goroutine \d+ (gp=.* )?\[.*\]:$`,
	`^==\d+==\s?(ERROR|WARNING): \w+Sanitizer`, `^(SUMMARY|WARNING): \w+Sanitizer`, `^\S+:\d+:\d+: runtime error: `,
	`^\*\*\* .* detected \*\*\*`, `^(free|malloc|realloc|munmap_chunk|malloc_consolidate)\(\): `, // glibc
	`^(double free or corruption|corrupted (size|double-linked)|Fatal glibc error)`, "Assertion [`'].*' failed\\.$",
	`^terminate called `, `^libc\+\+abi: terminating`, `internal compiler error`, `^PLEASE submit a bug report`,
	`^Fatal error: exception `, `^Unhandled [eE]xception[.:] `, `^Node\.js v\d+`, // OCaml, .NET, JavaScript
	`^(\S+: line \d+: +\d+ )?(Segmentation fault|Aborted|Bus error|Illegal instruction|Floating point exception)( +\(core dumped\).*| {2,}.*)?$`, // A shell
	shellSays + `([Ss]yntax error|unexpected EOF|.*: (parameter not set|unbound variable)$)`,
}

// missingReports are what loaders and launchers print when this machine lacks a part of the compiler.
var missingReports = []string{
	`error while loading shared libraries`, `version .\w+_[\d.]+' not found`, `^dyld.*Library not loaded`,
	`^ERROR: JAVA_HOME is `, `^Error: LinkageError occurred while loading main class`,
	`^Error: Unable to access jarfile`, `java\.lang\.NoClassDefFoundError: \S+$`,
	`^ModuleNotFoundError: `, `^\S*(python|pypy)[\d.]*: can't open file `,
	`^Error: Cannot find module `, `^Can't locate \S+ in @INC`, `cannot load such file -- .*\(LoadError\)`, // JavaScript, Perl, Ruby
	shellSays + `(.*: (command )?not found$|.*: No such file|.*: Permission denied$|cd: can't cd|(\.: )?Can't open )`,
}

// starvedReports are what the JVM prints when the machine refuses it memory, and a shell when the kernel kills its command.
var starvedReports = []string{
	`insufficient memory for the Java Runtime Environment`, `Could not reserve enough space for`,
	`^(.*: line \d+: +\d+ )?Killed( {2,}.*)?$`,
}

func reports(run process.Result, patterns []string) bool {
	pattern := regexp.MustCompile("(?m)" + strings.Join(patterns, "|"))
	return pattern.Match(run.Stderr) || pattern.Match(run.Stdout)
}

// errMachine says that the machine, not the tool, decided the outcome.
var errMachine = errors.New("that says nothing about the case, so the action fails and no cache keeps it; " +
	"--keep_going lets the other cases run")

// Cause returns the text of an error of Tool.Run, without what it says of actions and caches.
func Cause(err error) string {
	return strings.TrimRight(strings.TrimSuffix(err.Error(), errMachine.Error()), ": \n")
}

// classifyStart judges a tool that could not be started.
func (t Tool) classifyStart(cause error, message string) (status.Status, error) {
	switch {
	case errors.Is(cause, exec.ErrNotFound):
		return t.incomplete("", message+"\nInstall it, or if it is on your own PATH, pass --action_env=PATH")
	case errors.Is(cause, fs.ErrPermission):
		return t.incomplete("", message+"\nMake it executable with chmod +x")
	case errors.Is(cause, fs.ErrNotExist):
		return t.incomplete("", message+"\nThe loader or the #! interpreter that it names is missing, or it is a script with CRLF line ends")
	case errors.Is(cause, syscall.ENOEXEC):
		return crash("", message+"\nIt must be built for this machine, start with #!, or have an interpreter"), nil
	}
	return status.Status{}, fmt.Errorf("%s: %w", message, errMachine)
}

// classify tells a success from a rejection from a crash.
func (t Tool) classify(run process.Result, said string) (status.Status, error) {
	if run.ExitCode > shellSignalBase && run.ExitCode <= shellSignalBase+lastSignal {
		run.Signal = syscall.Signal(run.ExitCode - shellSignalBase)
	}
	exited := fmt.Sprintf("%s exited with code %d", t.subject(), run.ExitCode)
	switch {
	case errors.Is(run.Stopped, process.ErrTimeLimit):
		return status.Status{Outcome: status.Timeout, Diagnostics: fmt.Sprintf("%s%s was stopped at its time limit of %d s\n", said, t.subject(), t.TimeLimitSeconds)}, nil
	case errors.Is(run.Stopped, process.ErrMemoryLimit):
		return crash(said, fmt.Sprintf("%s was stopped at its memory limit of %d MiB", t.subject(), t.MemoryLimitMiB)), nil
	case errors.Is(run.Stopped, process.ErrOutputLimit):
		return crash(said, fmt.Sprintf("%s was stopped after printing %d MiB", t.subject(), outputLimit>>20)), nil
	case run.Stopped != nil:
		return status.Status{}, run.Stopped
	case run.WasKilled():
		return status.Status{}, fmt.Errorf("%s%s was killed by %s, most likely for want of memory: %w", said, t.subject(), process.SignalName(run.Signal), errMachine)
	case run.Signal != 0:
		return crash(said, t.subject()+" was killed by "+process.SignalName(run.Signal)), nil
	case run.ExitCode == 0:
		return status.Status{Outcome: status.OK}, nil
	case reports(run, starvedReports):
		return status.Status{}, fmt.Errorf("%sthe machine had no memory for %s: %w", said, t.subject(), errMachine)
	case run.CouldNotRun() || reports(run, missingReports):
		return t.incomplete(said, exited+"\nIt lacks a program or a library: install that, or if it is your own file, list it in data")
	case reports(run, crashReports):
		return crash(said, exited), nil
	}
	return status.Status{Outcome: status.Error, Diagnostics: said + exited + "\n"}, nil
}

// incomplete judges a compiler that lacks something to run at all.
func (t Tool) incomplete(said, reason string) (status.Status, error) {
	if t.Scoreboard {
		return crash(said, reason), nil
	}
	return status.Status{}, fmt.Errorf("%s%s\n%w", said, reason, errMachine)
}

func crash(said, reason string) status.Status {
	return status.Status{Outcome: status.Crash, Diagnostics: said + reason + "\n"}
}
