package packed

import (
	"bytes"
	"compress/gzip"
	"errors"
	"testing"
)

func TestUnpackKeepsToItsLimit(t *testing.T) {
	const input = "1 2 3\n"
	var file bytes.Buffer
	writer := gzip.NewWriter(&file)
	if _, err := writer.Write([]byte(input)); errors.Join(err, writer.Close()) != nil {
		t.Fatal("cannot pack the input")
	}
	var got bytes.Buffer
	if err := Unpack(&got, bytes.NewReader(file.Bytes()), int64(len(input))); err != nil || got.String() != input {
		t.Errorf("at the limit: %q, %v", got.String(), err)
	}
	if Unpack(&got, &file, int64(len(input)-1)) == nil {
		t.Error("an input past the limit is accepted")
	}
}
