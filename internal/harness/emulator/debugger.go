package emulator

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Debug runs gdb on this process's streams, with a program that waits under qemu at its first instruction.
// The program runs in folder, and gdb in sourceFolder if that is set.
func (e Emulator) Debug(ctx context.Context, program string, stdin *os.File, folder, sourceFolder string, gdbArgs []string) error {
	// The path of a socket must be short, so both ends name it from its folder.
	const socket = "gdb.socket"
	args, settings, err := e.Command(program)
	if err != nil {
		return err
	}
	if !e.Qemu {
		return errors.New("gdb needs qemu, and another emulator runs this program")
	}
	gdb, err := exec.LookPath("gdb-multiarch")
	if err != nil {
		return errors.New("gdb-multiarch is not on PATH: install the package gdb-multiarch")
	}
	qemu := exec.Command(args[0], args[1:]...)
	qemu.Dir, qemu.Env = folder, slices.Concat(os.Environ(), settings, []string{"QEMU_GDB=" + socket})
	qemu.Stdin, qemu.Stdout, qemu.Stderr = stdin, os.Stdout, os.Stderr
	if err := qemu.Start(); err != nil {
		return fmt.Errorf("cannot start the emulator: %w", err)
	}
	ended := make(chan struct{})
	go func() {
		_ = qemu.Wait() // gdb tells how the program ends.
		close(ended)
	}()
	defer func() {
		_ = qemu.Process.Kill() // It may have ended.
		<-ended
	}()
	for _, err := os.Stat(filepath.Join(folder, socket)); err != nil; _, err = os.Stat(filepath.Join(folder, socket)) {
		select {
		case <-ended:
			return errors.New("the emulator ended before gdb could start")
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
	start := []string{"-q", args[len(args)-1], "-ex", "target remote " + socket}
	if sourceFolder != "" {
		start = append(start, "-ex", "cd "+sourceFolder)
	}
	debugger := exec.Command(gdb, append(start, gdbArgs...)...)
	debugger.Dir = folder
	return runInForeground(debugger)
}

// runInForeground lends a command the terminal, if there is one. So Ctrl-C reaches it alone, and
// it can read the keyboard under Bazel 7, which starts a test in the background.
func runInForeground(command *exec.Cmd) error {
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if owner, err := unix.IoctlGetInt(unix.Stdin, unix.TIOCGPGRP); err == nil {
		command.SysProcAttr = &syscall.SysProcAttr{Foreground: true, Ctty: unix.Stdin}
		defer func() {
			signal.Ignore(syscall.SIGTTOU)
			_ = unix.IoctlSetPointerInt(unix.Stdin, unix.TIOCSPGRP, owner) // A shell takes it back anyway.
		}()
	}
	return command.Run()
}
