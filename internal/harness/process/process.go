// Package process runs one program under limits on its time,
// memory and output, and leaves none of its descendants behind. It guards against
// mistakes, not against malice.
//
// Run adopts and ends every child of the calling process, so calls must not overlap.
package process

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

const sampleInterval = 100 * time.Millisecond

// Why a program was stopped.
var (
	ErrTimeLimit   = errors.New("time limit exceeded")
	ErrMemoryLimit = errors.New("memory limit exceeded")
	ErrOutputLimit = errors.New("output limit exceeded")
)

// Command is a program to run.
type Command struct {
	Args  []string
	Dir   string
	Env   []string // Added to this process's environment.
	Stdin *os.File // nil for an empty input.

	// TimeLimit bounds the time that the program and its descendants spend
	// computing or asleep. Waiting for a core is free, so a busy machine gives
	// the same verdict as an idle one. Zero means no limit.
	TimeLimit time.Duration
	// MemoryLimit bounds the resident bytes of the program and its descendants, on Linux. Zero means no limit.
	MemoryLimit int
	// OutputLimit bounds the bytes of each of stdout and stderr.
	OutputLimit int
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr []byte
	ExitCode       int            // Meaningful when Signal and Stopped are unset.
	Signal         syscall.Signal // The signal that ended it, or 0.
	// Stopped is the error of a limit, or the cause of the context's end,
	// if the program did not end by itself within its limits.
	Stopped error
}

// CouldNotRun reports whether the exit code is one by which a shell, env or the
// dynamic loader says that a program is missing or cannot be started.
func (r Result) CouldNotRun() bool { return r.ExitCode == 126 || r.ExitCode == 127 }

// WasKilled reports whether something outside ended it. When memory runs out, the kernel sends SIGKILL, and earlyoom SIGTERM.
func (r Result) WasKilled() bool { return r.Signal == syscall.SIGKILL || r.Signal == syscall.SIGTERM }

// Run runs the command to its end. An error means that it could not be started.
func Run(ctx context.Context, command Command) (Result, error) {
	if err := prepare(); err != nil {
		return Result{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	cmd := exec.Command(command.Args[0], command.Args[1:]...)
	cmd.Dir = command.Dir
	cmd.Env = append(cmd.Environ(), command.Env...)
	if command.Stdin != nil {
		cmd.Stdin = command.Stdin
	}
	overflow := func() { stop(ErrOutputLimit) }
	stdout, err := newCapture(command.OutputLimit, overflow)
	if err != nil {
		return Result{}, err
	}
	stderr, err := newCapture(command.OutputLimit, overflow)
	if err != nil {
		stdout.finish()
		return Result{}, err
	}
	cmd.Stdout, cmd.Stderr = stdout.writer, stderr.writer

	if err = cmd.Start(); err == nil {
		supervise(ctx, stop, cmd, command)
		endDescendants()
	}
	result := Result{Stdout: stdout.finish(), Stderr: stderr.finish(), Stopped: context.Cause(ctx)}
	if err != nil {
		return Result{}, err
	}
	result.ExitCode = cmd.ProcessState.ExitCode()
	if ended := cmd.ProcessState.Sys().(syscall.WaitStatus); ended.Signaled() && result.Stopped == nil {
		result.Signal = ended.Signal()
	}
	return result, nil
}

// prepare keeps crashing programs from writing core files, and orphans from escaping.
func prepare() error {
	if err := syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}); err != nil {
		return err
	}
	adoptOrphans()
	return nil
}

// A sample describes the descendants of this process at one moment.
type sample struct {
	computed time.Duration // CPU time so far.
	resident int           // Bytes.
	asleep   bool          // No thread is running, or waiting for a core or a disk.
}

// supervise returns once cmd has ended, having killed it if the context ended first.
func supervise(ctx context.Context, stop context.CancelCauseFunc, cmd *exec.Cmd, limits Command) {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // The outcome is in cmd.ProcessState.
		close(ended)
	}()
	var samples <-chan time.Time
	if limits.TimeLimit > 0 || limits.MemoryLimit > 0 {
		ticker := time.NewTicker(sampleInterval)
		defer ticker.Stop()
		samples = ticker.C
	}
	var charged, computed time.Duration
	for {
		select {
		case <-ended:
			return
		case <-ctx.Done():
			_ = cmd.Process.Kill() // It may have just ended.
			<-ended
			return
		case <-samples:
			now := sampleDescendants()
			spent := max(now.computed-computed, 0)
			computed += spent
			if now.asleep {
				spent = max(spent, sampleInterval)
			}
			if charged += spent; limits.TimeLimit > 0 && charged > limits.TimeLimit {
				stop(ErrTimeLimit)
			}
			if limits.MemoryLimit > 0 && now.resident > limits.MemoryLimit {
				stop(ErrMemoryLimit)
			}
		}
	}
}

// A capture collects what is written to a pipe, up to a limit.
type capture struct {
	reader, writer *os.File
	data           bytes.Buffer
	drained        chan struct{}
}

func newCapture(limit int, overflow func()) (*capture, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	c := &capture{reader: reader, writer: writer, drained: make(chan struct{})}
	go func() {
		defer close(c.drained)
		// An error is the deadline of finish: what came before it stands.
		if count, _ := io.CopyN(&c.data, reader, int64(limit)+1); count > int64(limit) {
			c.data.Truncate(limit)
			overflow()
		}
	}()
	return c, nil
}

// finish returns all that was written.
func (c *capture) finish() []byte {
	c.writer.Close()
	// A process that is no descendant, such as ssh's control master, may hold the pipe for ever.
	_ = c.reader.SetReadDeadline(time.Now().Add(10 * time.Second))
	<-c.drained
	c.reader.Close()
	return c.data.Bytes()
}
