package subject

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// HelperFlag is the argument with which a Pool starts this program, which must then call Serve.
const HelperFlag = "--fuzz-helper"

// A Pool judges several jobs at once. The limits and the clean-up of package process
// cover all children of a process, so each job goes to a helper process that has no other.
type Pool struct {
	compiler Compiler
	helpers  chan *helper // the idle ones; nil for one that has not been started
}

type helper struct {
	command  *exec.Cmd
	requests io.WriteCloser
	answers  *json.Decoder
}

// NewPool returns a pool of up to size helpers, which the caller must close.
func NewPool(compiler Compiler, size int) *Pool {
	p := &Pool{compiler, make(chan *helper, size)}
	for range size {
		p.helpers <- nil
	}
	return p
}

// Close waits for the helpers to end.
func (p *Pool) Close() {
	for range cap(p.helpers) {
		(<-p.helpers).stop()
	}
}

// Judge gives a job's verdict. What says nothing about the compiler's work on the case is an error.
func (p *Pool) Judge(ctx context.Context, job Job) (outcome Outcome, err error) {
	h := <-p.helpers
	defer func() { p.helpers <- h }()
	if ctx.Err() != nil {
		return outcome, ctx.Err()
	}
	if h == nil {
		if h, err = p.start(); err != nil {
			return outcome, fmt.Errorf("cannot start a helper process: %w", err)
		}
	}
	requests := h.requests
	keep := context.AfterFunc(ctx, func() { requests.Close() })
	if err = json.NewEncoder(requests).Encode(job); err == nil {
		err = h.answers.Decode(&outcome)
	}
	if !keep() || err != nil {
		h.stop()
		if h = nil; ctx.Err() != nil {
			return outcome, ctx.Err()
		}
		return outcome, fmt.Errorf("a helper process has ended: %w", err)
	}
	switch outcome.Verdict {
	case trial.MachineFault, trial.Interrupted, trial.BrokenCase, trial.MissingCompiler, trial.WrongMachine:
		return outcome, errors.New(strings.TrimSpace(outcome.Detail))
	}
	return outcome, nil
}

func (p *Pool) start() (*helper, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	command := exec.Command(self, HelperFlag)
	command.Dir, command.Stderr = p.compiler.Root, os.Stderr
	// Ctrl-C must not reach the compiler, whose death would be a finding.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return &helper{command, requests, json.NewDecoder(answers)}, json.NewEncoder(requests).Encode(p.compiler)
}

func (h *helper) stop() {
	if h != nil {
		h.requests.Close()
		_ = h.command.Wait() // It has nothing more to say.
	}
}

// Serve is a helper: it reads a compiler, and then answers jobs. The end of the requests
// stops the job in hand, so no compiler outlives the pool's process, however that ends.
func Serve(requests io.Reader, answers io.Writer) error {
	decoder := json.NewDecoder(requests)
	var compiler Compiler
	if err := decoder.Decode(&compiler); err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	jobs := make(chan Job)
	go func() {
		defer close(jobs)
		defer cancel()
		for job := (Job{}); decoder.Decode(&job) == nil; job = (Job{}) {
			jobs <- job
		}
	}()
	for job := range jobs {
		if outcome := compiler.judge(ctx, job); ctx.Err() == nil {
			if err := json.NewEncoder(answers).Encode(outcome); err != nil {
				return err
			}
		}
	}
	return nil
}
