package worker

import (
	"encoding/json"
	"io"

	"github.com/rules-sysy/rules_sysy/worker/internal/protocol"
	"google.golang.org/protobuf/encoding/protojson"
)

// jsonCodec reads a stream of JSON objects, and writes one to a line.
type jsonCodec struct{ decoder *json.Decoder }

func newJSONCodec(in io.Reader) jsonCodec { return jsonCodec{json.NewDecoder(in)} }

func (c jsonCodec) decode() (request, error) {
	var object json.RawMessage
	if err := c.decoder.Decode(&object); err != nil {
		return request{}, err
	}
	r := request{WorkRequest: new(protocol.WorkRequest), refusal: errOversized}
	if len(object) <= maxRequestBytes {
		r.refusal = protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(object, r.WorkRequest)
	}
	if r.refusal != nil {
		var header struct{ RequestID int32 }
		_ = json.Unmarshal(object, &header) // Without a good id, the refusal goes to id 0.
		r.WorkRequest = &protocol.WorkRequest{RequestId: &header.RequestID}
	}
	return r, nil
}

func (jsonCodec) encode(out io.Writer, response *protocol.WorkResponse) error {
	line, err := protojson.Marshal(response)
	if err != nil {
		return err
	}
	return json.NewEncoder(out).Encode(json.RawMessage(line))
}
