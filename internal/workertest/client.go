// Package workertest plays Bazel's part of the worker protocol, for tests and
// benchmarks. It shares no code with package worker: it has its own
// description of Bazel's whole schema, so that it would catch a wrong field number there.
package workertest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"testing"

	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/prototext"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
	"google.golang.org/protobuf/types/dynamicpb"
)

const schemaText = `
name: "worker_protocol.proto" syntax: "proto3"
message_type { name: "Input"
  field { name: "path" number: 1 type: TYPE_STRING }
  field { name: "digest" number: 2 type: TYPE_BYTES } }
message_type { name: "WorkRequest"
  field { name: "arguments" number: 1 type: TYPE_STRING label: LABEL_REPEATED }
  field { name: "inputs" number: 2 type: TYPE_MESSAGE type_name: ".Input" label: LABEL_REPEATED }
  field { name: "request_id" number: 3 type: TYPE_INT32 }
  field { name: "cancel" number: 4 type: TYPE_BOOL }
  field { name: "verbosity" number: 5 type: TYPE_INT32 }
  field { name: "sandbox_dir" number: 6 type: TYPE_STRING } }
message_type { name: "WorkResponse"
  field { name: "exit_code" number: 1 type: TYPE_INT32 }
  field { name: "output" number: 2 type: TYPE_STRING }
  field { name: "request_id" number: 3 type: TYPE_INT32 }
  field { name: "was_cancelled" number: 4 type: TYPE_BOOL } }`

// Request is a WorkRequest.
type Request struct {
	ID         int32
	Arguments  []string
	Cancel     bool
	Verbosity  int32
	SandboxDir string
}

// Response is a WorkResponse.
type Response struct {
	ID, ExitCode int32
	Output       string
	Cancelled    bool
}

// Client talks to one worker. Its methods end the test when the worker misbehaves.
type Client struct {
	// Process is the worker, if Start started it.
	Process *os.Process

	t        testing.TB
	json     bool
	messages protoreflect.MessageDescriptors
	sending  sync.Mutex
	toWorker io.Writer
	answers  *bufio.Reader
}

// Connect returns a client on a worker's two streams, in JSON or protobuf.
func Connect(t testing.TB, toWorker io.Writer, fromWorker io.Reader, json bool) *Client {
	c := &Client{t: t, json: json, toWorker: toWorker, answers: bufio.NewReader(fromWorker)}
	var file descriptorpb.FileDescriptorProto
	c.check(prototext.Unmarshal([]byte(schemaText), &file))
	schema, err := protodesc.NewFile(&file, nil)
	c.check(err)
	c.messages = schema.Messages()
	return c
}

// Start runs command as a protobuf worker until the test ends, and then expects it to exit cleanly.
func Start(t testing.TB, command *exec.Cmd) *Client {
	stdin, inErr := command.StdinPipe()
	stdout, outErr := command.StdoutPipe()
	c := Connect(t, stdin, stdout, false)
	c.check(inErr)
	c.check(outErr)
	command.Stderr = os.Stderr
	c.check(command.Start())
	c.Process = command.Process
	t.Cleanup(func() {
		c.check(stdin.Close())
		c.check(command.Wait())
	})
	return c
}

func (c *Client) check(err error) {
	if err != nil {
		c.t.Helper()
		c.t.Fatalf("talking to the worker: %v", err)
	}
}

// Send writes a request, with an input for the worker to ignore.
func (c *Client) Send(r Request) {
	message := dynamicpb.NewMessage(c.messages.ByName("WorkRequest"))
	field := message.Descriptor().Fields().ByName
	for _, argument := range r.Arguments {
		message.Mutable(field("arguments")).List().Append(protoreflect.ValueOf(argument))
	}
	input := message.Mutable(field("inputs")).List().AppendMutable().Message()
	input.Set(input.Descriptor().Fields().ByName("digest"), protoreflect.ValueOf([]byte("c0ffee")))
	message.Set(field("request_id"), protoreflect.ValueOf(r.ID))
	message.Set(field("cancel"), protoreflect.ValueOf(r.Cancel))
	message.Set(field("verbosity"), protoreflect.ValueOf(r.Verbosity))
	message.Set(field("sandbox_dir"), protoreflect.ValueOf(r.SandboxDir))
	c.sending.Lock()
	defer c.sending.Unlock()
	if !c.json {
		_, err := protodelim.MarshalTo(c.toWorker, message)
		c.check(err)
		return
	}
	line, err := protojson.Marshal(message)
	c.check(err)
	_, err = fmt.Fprintf(c.toWorker, "%s\n", line)
	c.check(err)
}

// Receive waits for the next response.
func (c *Client) Receive() Response {
	message := dynamicpb.NewMessage(c.messages.ByName("WorkResponse"))
	if c.json {
		line, err := c.answers.ReadBytes('\n')
		c.check(err)
		c.check(protojson.Unmarshal(line, message))
	} else {
		c.check(protodelim.UnmarshalFrom(c.answers, message))
	}
	get := func(name protoreflect.Name) protoreflect.Value {
		return message.Get(message.Descriptor().Fields().ByName(name))
	}
	return Response{int32(get("request_id").Int()), int32(get("exit_code").Int()), get("output").String(), get("was_cancelled").Bool()}
}

// Do sends one request and waits for its response.
func (c *Client) Do(r Request) Response {
	c.Send(r)
	return c.Receive()
}

// ExpectEnd waits for the worker to close its output, with no further response.
func (c *Client) ExpectEnd() {
	if rest, err := io.ReadAll(c.answers); err != nil || len(rest) > 0 {
		c.t.Fatalf("the worker ended with %q and %v", rest, err)
	}
}
