package worker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// Field numbers from Bazel's worker_protocol.proto.
const (
	requestArguments  = 1
	requestID         = 3
	requestCancel     = 4
	requestVerbosity  = 5
	requestSandboxDir = 6

	responseExitCode  = 1
	responseOutput    = 2
	responseID        = 3
	responseCancelled = 4
)

// protoCodec reads length-prefixed messages a field at a time. Unlike generated
// code, that finds the id of a request too large to keep, so it can be answered,
// and adds nothing to the start-up of a one-shot run.
type protoCodec struct{ in *bufio.Reader }

func (c protoCodec) decode() (request, error) {
	var r request
	size, err := binary.ReadUvarint(c.in)
	if err != nil {
		return r, err
	}
	if size > math.MaxInt32 {
		return r, fmt.Errorf("%d bytes is no length for a protobuf message", size)
	}
	message := &frame{c.in, int64(size)}
	kept := 0
	for message.left > 0 {
		if err := message.field(&r, &kept); errors.Is(err, io.EOF) {
			return r, io.ErrUnexpectedEOF
		} else if err != nil {
			return r, err
		}
	}
	return r, nil
}

// frame is the unread part of one message.
type frame struct {
	in   *bufio.Reader
	left int64
}

var errOverrun = errors.New("a field runs past the end of its message")

func (f *frame) ReadByte() (byte, error) {
	if f.left == 0 {
		return 0, errOverrun
	}
	f.left--
	return f.in.ReadByte()
}

// field reads one field into r. kept counts the bytes of memory that r holds.
func (f *frame) field(r *request, kept *int) error {
	tag, err := binary.ReadUvarint(f)
	if err != nil {
		return err
	}
	number, kind := protowire.DecodeTag(tag)
	switch kind {
	case protowire.Fixed32Type:
		return f.skip(4)
	case protowire.Fixed64Type:
		return f.skip(8)
	case protowire.VarintType, protowire.BytesType:
	default:
		return fmt.Errorf("field %d has the unknown wire type %d", number, kind)
	}
	value, err := binary.ReadUvarint(f)
	if err != nil {
		return err
	}
	if kind == protowire.BytesType {
		return f.bytesField(r, number, value, kept)
	}
	switch number {
	case requestID:
		r.ID = int32(value)
	case requestCancel:
		r.Cancel = value != 0
	case requestVerbosity:
		r.Verbosity = int32(value)
	}
	return nil
}

func (f *frame) bytesField(r *request, number protowire.Number, size uint64, kept *int) error {
	if number != requestArguments && number != requestSandboxDir || size > uint64(f.left) {
		return f.skip(size)
	}
	const stringHeader = 16
	if *kept += int(size) + stringHeader; *kept > maxRequestBytes {
		r.refusal = errOversized
		return f.skip(size)
	}
	text := make([]byte, size)
	f.left -= int64(size)
	_, err := io.ReadFull(f.in, text)
	if number == requestArguments {
		r.Arguments = append(r.Arguments, string(text))
	} else {
		r.SandboxDir = string(text)
	}
	return err
}

func (f *frame) skip(size uint64) error {
	if size > uint64(f.left) {
		return errOverrun
	}
	f.left -= int64(size)
	_, err := f.in.Discard(int(size))
	return err
}

func (protoCodec) encode(r response) []byte {
	var message []byte
	varint := func(number protowire.Number, value uint64) {
		if value != 0 {
			message = protowire.AppendVarint(protowire.AppendTag(message, number, protowire.VarintType), value)
		}
	}
	varint(responseExitCode, uint64(r.ExitCode))
	if r.Output != "" {
		message = protowire.AppendString(protowire.AppendTag(message, responseOutput, protowire.BytesType), r.Output)
	}
	varint(responseID, uint64(r.ID))
	varint(responseCancelled, protowire.EncodeBool(r.Cancelled))
	return protowire.AppendBytes(nil, message)
}
