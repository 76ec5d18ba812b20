package counters

import (
	"slices"
	"testing"
)

func TestBadFilesAreRefused(t *testing.T) {
	whole := slices.Concat(Header(1), TableHeader("key", 1), le.AppendUint64(nil, 9))
	if got, err := Read(whole); err != nil || got["key"][0] != 9 {
		t.Fatalf("got %v, %v", got, err)
	}
	for length := range whole {
		if _, err := Read(whole[:length]); err == nil {
			t.Errorf("the first %d bytes were accepted", length)
		}
	}
	if _, err := Read(slices.Concat(Header(1<<60), TableHeader("key", 1<<61))); err == nil {
		t.Error("impossible sizes were accepted")
	}
	if _, err := ReadMap([]byte(`{"version": 2}`)); err == nil {
		t.Error("a newer map was accepted")
	}
}
