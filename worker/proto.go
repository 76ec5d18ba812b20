package worker

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/rules-sysy/rules_sysy/worker/internal/protocol"
	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
)

// protoCodec reads and writes messages that each follow their length.
type protoCodec struct{ in *bufio.Reader }

func (c protoCodec) decode() (request, error) {
	r := request{WorkRequest: new(protocol.WorkRequest)}
	options := protodelim.UnmarshalOptions{UnmarshalOptions: proto.UnmarshalOptions{DiscardUnknown: true}, MaxSize: maxRequestBytes}
	err := options.UnmarshalFrom(c.in, r.WorkRequest)
	if oversized, ok := errors.AsType[*protodelim.SizeTooLargeError](err); ok && oversized.Size <= math.MaxInt32 {
		r.refusal = errOversized
		if err = skim(io.LimitReader(c.in, int64(oversized.Size)), r.WorkRequest); errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
	}
	return r, err
}

// skim reads the numbers of a message and skips its strings, so that a request too large to keep still has an id to answer.
func skim(in io.Reader, into proto.Message) error {
	message := bufio.NewReader(in)
	for {
		tag, err := binary.ReadUvarint(message)
		if errors.Is(err, io.EOF) {
			return nil
		}
		value, valueErr := binary.ReadUvarint(message)
		if err = errors.Join(err, valueErr); err != nil {
			return err
		}
		switch number, kind := protowire.DecodeTag(tag); kind {
		case protowire.VarintType:
			err = proto.UnmarshalOptions{Merge: true, DiscardUnknown: true}.Unmarshal(protowire.AppendVarint(protowire.AppendVarint(nil, tag), value), into)
		case protowire.BytesType:
			_, err = message.Discard(int(value))
		default:
			err = fmt.Errorf("field %d has the unexpected wire type %d", number, kind)
		}
		if err != nil {
			return err
		}
	}
}

func (protoCodec) encode(out io.Writer, response *protocol.WorkResponse) error {
	_, err := protodelim.MarshalTo(out, response)
	return err
}
