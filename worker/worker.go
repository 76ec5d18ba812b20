// Package worker is the tool's side of Bazel's persistent worker protocol:
// framing, multiplexing and cancellation. It knows nothing of the tool.
package worker

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/rules-sysy/rules_sysy/worker/internal/protocol"
)

// Request is one action.
type Request struct {
	Arguments []string
	// SandboxDir, unless empty, is where the relative paths of Arguments start.
	SandboxDir string
	// Verbose is set under --worker_verbose.
	Verbose bool
}

// Handler does one action, and returns its exit code and what to show the user.
// It is called concurrently. ctx ends when Bazel cancels the action.
type Handler func(ctx context.Context, request Request) (exitCode int, output string)

// Serve answers the requests on in, which may be protobuf or JSON, each exactly
// once: a handler that panics fails only its own request. Serve returns when in
// ends or stops making sense, or ctx ends, and the handlers have returned.
func Serve(ctx context.Context, in io.Reader, out io.Writer, handle Handler) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &server{out: out, handle: handle, stop: stop, running: map[int32]*job{}}
	// Reading cannot be interrupted, so it gets a goroutine that may outlive Serve.
	requests := make(chan request)
	var readErr error
	go func() {
		defer close(requests)
		readErr = s.read(ctx, in, requests)
	}()
	for {
		select {
		case r, more := <-requests:
			if !more {
				s.jobs.Wait()
				return errors.Join(readErr, s.writeErr)
			}
			s.dispatch(ctx, r)
		case <-ctx.Done():
			s.jobs.Wait()
			return s.writeErr
		}
	}
}

// The exit code of a request that the handler could not finish or was never given.
const exitBroken = 2

// maxRequestBytes bounds one request. In protobuf, which the rules use, a larger one takes no memory.
const maxRequestBytes = 64 << 20

type request struct {
	*protocol.WorkRequest
	refusal error // why it cannot be run, although the stream goes on
}

var (
	errOversized = fmt.Errorf("the request is larger than %d MiB", maxRequestBytes>>20)
	errCancelled = errors.New("cancelled by Bazel")
)

// codec is one wire format. decode returns io.EOF between requests only.
type codec interface {
	decode() (request, error)
	encode(io.Writer, *protocol.WorkResponse) error
}

// detect tells the formats apart. A protobuf frame may start with '{' too, as a
// length, but no field of a request of that length has one of these tags.
func detect(in *bufio.Reader) codec {
	if first, _ := in.Peek(1); string(first) == "{" {
		if start, _ := in.Peek(2); len(start) == 2 && strings.IndexByte(`"} `, start[1]) >= 0 {
			return newJSONCodec(in)
		}
	}
	return protoCodec{in}
}

type job struct {
	cancel context.CancelCauseFunc
	done   chan struct{}
}

type server struct {
	codec  codec
	handle Handler
	stop   context.CancelCauseFunc
	jobs   sync.WaitGroup

	mu       sync.Mutex // guards what follows
	out      io.Writer
	writeErr error
	running  map[int32]*job
}

func (s *server) read(ctx context.Context, in io.Reader, requests chan<- request) error {
	s.codec = detect(bufio.NewReaderSize(in, 64<<10))
	for {
		r, err := s.codec.decode()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("reading a work request: %w", err)
		}
		select {
		case requests <- r:
		case <-ctx.Done():
			return nil
		}
	}
}

func (s *server) dispatch(ctx context.Context, r request) {
	s.mu.Lock()
	earlier := s.running[r.GetRequestId()]
	s.mu.Unlock()
	if r.GetCancel() {
		if earlier != nil {
			earlier.cancel(errCancelled)
		}
		return
	}
	if earlier != nil {
		// Answers with one id could not be told apart, so they keep their order.
		<-earlier.done
	}
	ctx, cancel := context.WithCancelCause(ctx)
	j := &job{cancel, make(chan struct{})}
	s.mu.Lock()
	s.running[r.GetRequestId()] = j
	s.mu.Unlock()
	s.jobs.Go(func() {
		defer close(j.done)
		defer cancel(nil)
		exitCode, output := s.run(ctx, r)
		response := &protocol.WorkResponse{RequestId: new(r.GetRequestId())}
		if errors.Is(context.Cause(ctx), errCancelled) {
			response.WasCancelled = new(true)
		} else {
			// Bazel refuses output that is not UTF-8.
			response.ExitCode, response.Output = new(int32(exitCode)), new(strings.ToValidUTF8(output, "\uFFFD"))
		}
		s.answer(response)
	})
}

func (s *server) run(ctx context.Context, r request) (exitCode int, output string) {
	if r.refusal != nil {
		return exitBroken, fmt.Sprintf("worker: %v\n", r.refusal)
	}
	defer func() {
		if cause := recover(); cause != nil {
			exitCode, output = exitBroken, fmt.Sprintf("panic: %v\n\n%s", cause, debug.Stack())
		}
	}()
	return s.handle(ctx, Request{r.GetArguments(), r.GetSandboxDir(), r.GetVerbosity() > 0})
}

func (s *server) answer(response *protocol.WorkResponse) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.running, response.GetRequestId())
	if err := s.codec.encode(s.out, response); err != nil && s.writeErr == nil {
		s.writeErr = fmt.Errorf("writing a work response: %w", err)
		s.stop(err)
	}
}
