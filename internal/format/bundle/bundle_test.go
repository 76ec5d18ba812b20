package bundle

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
)

func TestProgramsComeBackAsTheyWent(t *testing.T) {
	ok := status.Status{Outcome: status.OK}
	programs := []Program{
		{Source: "功能/a b.sy", Extension: ".elf", Product: []byte("\x7fELF\x00"), Statuses: []status.Status{ok, ok}, CoverageMap: []byte("{}")},
		{Source: "bad.sy", Extension: ".elf", Statuses: []status.Status{ok, {Outcome: status.Error, Diagnostics: "not text: \xff\n"}}},
	}
	data, err := Encode(programs)
	if err != nil {
		t.Fatal(err)
	}
	decoded, err := Decode(data)
	if difference := cmp.Diff(programs, decoded, cmpopts.EquateEmpty()); err != nil || difference != "" {
		t.Fatal(err, difference)
	}
	if decoded[0].Failed() || !decoded[1].Failed() {
		t.Error("only the second has failed")
	}
	if _, err := Decode(data[:len(data)/2]); err == nil {
		t.Error("half a bundle was read")
	}
}
