package worker_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/workertest"
	"github.com/rules-sysy/rules_sysy/worker"
)

type (
	request  = workertest.Request
	response = workertest.Response
)

// obey does what a request's first argument says.
func obey(ctx context.Context, r worker.Request) (int, string) {
	switch strings.Join(r.Arguments, " ") {
	case "block":
		<-ctx.Done()
		return 1, "interrupted"
	case "panic":
		panic("on purpose")
	case "fail":
		return 1, "bad \xff byte"
	}
	return 0, fmt.Sprint(r)
}

func inBothFormats(t *testing.T, test func(*testing.T, *workertest.Client)) {
	for _, format := range []string{"proto", "json"} {
		t.Run(format, func(t *testing.T) {
			requests, toWorker := io.Pipe()
			fromWorker, responses := io.Pipe()
			served := make(chan error)
			go func() { served <- worker.Serve(t.Context(), requests, responses, obey) }()
			test(t, workertest.Connect(t, toWorker, fromWorker, format == "json"))
			_ = toWorker.Close()
			if err := <-served; err != nil {
				t.Error(err)
			}
		})
	}
}

func expect(t *testing.T, got, want response) {
	t.Helper()
	if got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestRequestReachesHandler(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c *workertest.Client) {
		expect(t, c.Do(request{ID: 7, Arguments: []string{"a b", "", "表"}, Verbosity: 10, SandboxDir: "box"}),
			response{ID: 7, Output: "{[a b  表] box true}"})
		expect(t, c.Do(request{Arguments: []string{"fail"}}), response{ExitCode: 1, Output: "bad \uFFFD byte"})
	})
}

func TestOverlapAndCancellation(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c *workertest.Client) {
		c.Send(request{ID: 1, Arguments: []string{"block"}})
		expect(t, c.Do(request{ID: 2}), response{ID: 2, Output: "{[]  false}"})
		c.Send(request{ID: 2, Cancel: true}) // too late, so it gets no answer
		expect(t, c.Do(request{ID: 1, Cancel: true}), response{ID: 1, Cancelled: true})
		expect(t, c.Do(request{ID: 1}), response{ID: 1, Output: "{[]  false}"})
	})
}

func TestSurvivesPanicAndOversizedRequest(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c *workertest.Client) {
		for cause, argument := range map[string]string{"on purpose": "panic", "larger than 64 MiB": strings.Repeat("x", 64<<20)} {
			if got := c.Do(request{ID: 5, Arguments: []string{argument}}); got.ID != 5 || got.ExitCode != 2 || !strings.Contains(got.Output, cause) {
				t.Errorf("got %+v, want a failure that says %q", got, cause)
			}
		}
		expect(t, c.Do(request{ID: 6}), response{ID: 6, Output: "{[]  false}"})
	})
}

func TestRawStreams(t *testing.T) {
	const success = "\x06\x08\x00\x12\x00\x18" // Exit code 0, no output, and then the id.
	silent := func(context.Context, worker.Request) (int, string) { return 0, "" }
	for _, test := range []struct{ name, in, out, err string }{
		{name: "empty"},
		{name: "silent success", in: "\x00\x00", out: success + "\x00" + success + "\x00"},
		{name: "length that looks like JSON", in: "{\n\x79" + strings.Repeat("x", 0x79), out: success + "\x00"},
		{name: "unknown fields", in: "\x09\x78\x01\x7d1234\x18\x03", out: success + "\x03"},
		{name: "name that is not UTF-8", in: "\x03\x0a\x01\xff", out: success + "\x00"},
		{name: "truncated and oversized", in: "\xff\xff\xff\x7f\x0a\x7fa", err: "unexpected EOF"},
		{name: "unknown key", in: `{"later":[1],"requestId":3}`, out: `{"exitCode":0,"output":"","requestId":3}` + "\n"},
		{name: "truncated", in: "\x05\x0a\x03a", err: "unexpected EOF"},
		{name: "overrun", in: "\x02\x0a\x03abc", err: "invalid wire-format"},
		{name: "broken JSON", in: `{"arguments":]`, err: "invalid character"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var out bytes.Buffer
			err := worker.Serve(t.Context(), strings.NewReader(test.in), &out, silent)
			if out.String() != test.out || (err == nil) != (test.err == "") || !strings.Contains(fmt.Sprint(err), test.err) {
				t.Errorf("wrote %q and returned %v, want %q and %q", &out, err, test.out, test.err)
			}
		})
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	requests, toWorker := io.Pipe()
	go func() { _, _ = io.WriteString(toWorker, `{"arguments":["block"]}`) }()
	var out bytes.Buffer
	err := worker.Serve(ctx, requests, &out, func(ctx context.Context, r worker.Request) (int, string) {
		stop()
		return obey(ctx, r)
	})
	if err != nil || !strings.Contains(out.String(), "interrupted") || strings.Contains(out.String(), "wasCancelled") {
		t.Errorf("wrote %q and returned %v, want a plain failure", &out, err)
	}
}

func FuzzServe(f *testing.F) {
	f.Add([]byte("\x09\x0a\x05panic\x18\x01\x04\x18\x01\x20\x01"))
	f.Add([]byte(`{"arguments":["a"],"requestId":1,"sandboxDir":"s"} {"cancel":true} {"arguments":3}`))
	f.Fuzz(func(t *testing.T, stream []byte) {
		var out bytes.Buffer
		handled := make(chan struct{}, len(stream))
		_ = worker.Serve(t.Context(), bytes.NewReader(stream), &out, func(context.Context, worker.Request) (int, string) {
			handled <- struct{}{}
			return 1, "done"
		})
		if out.Len() < len(handled) {
			t.Errorf("%d bytes cannot answer %d requests", out.Len(), len(handled))
		}
	})
}
