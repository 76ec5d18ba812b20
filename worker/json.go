package worker

import (
	"encoding/json"
	"errors"
	"io"
)

// jsonCodec reads a stream of JSON objects, and writes one to a line.
type jsonCodec struct{ decoder *json.Decoder }

func newJSONCodec(in io.Reader) jsonCodec { return jsonCodec{json.NewDecoder(in)} }

func (c jsonCodec) decode() (request, error) {
	var r request
	start := c.decoder.InputOffset()
	err := c.decoder.Decode(&r)
	// After a value of the wrong type the decoder has read the other fields, the id among them.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		r.refusal, err = mismatch, nil
	}
	if c.decoder.InputOffset()-start > maxRequestBytes {
		r.Arguments, r.refusal = nil, errOversized
	}
	return r, err
}

func (jsonCodec) encode(r response) []byte {
	line, _ := json.Marshal(r) // numbers and a string always marshal
	return append(line, '\n')
}
