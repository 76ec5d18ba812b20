package coverage

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// unit has a header's function with one test on line 2, and a line after it.
func unit(key string) *Unit {
	return &Unit{Key: key, Counters: 4, Functions: []Function{{
		Name:     "f",
		Entry:    Point{"a.h", 1, 0},
		Lines:    []Point{{"a.h", 2, 0}, {"a.h", 2, 3}, {"a.h", 3, 3}},
		Branches: []Branch{{"a.h", 2, 1}},
	}}}
}

func TestLCOV(t *testing.T) {
	m, err := ReadMap(Map{[]*Unit{unit("a"), unit("b")}}.Encode())
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		tables map[string][]uint64
		want   string
	}{
		{
			map[string][]uint64{"a": {2, 0, 2, 0}, "b": {3, 0, 3, 0}},
			"SF:a.h\nFN:1,f\nFNDA:5,f\nFNF:1\nFNH:1\nBRDA:2,0,0,0\nBRDA:2,0,1,5\nBRF:2\nBRH:1\nDA:1,5\nDA:2,5\nDA:3,0\nLF:3\nLH:2\nend_of_record\n",
		},
		{
			nil,
			"SF:a.h\nFN:1,f\nFNDA:0,f\nFNF:1\nFNH:0\nBRDA:2,0,0,-\nBRDA:2,0,1,-\nBRF:2\nBRH:0\nDA:1,0\nDA:2,0\nDA:3,0\nLF:3\nLH:0\nend_of_record\n",
		},
	} {
		got, err := m.LCOV(c.tables)
		if diff := cmp.Diff(c.want, string(got)); err != nil || diff != "" {
			t.Errorf("%v: %v\n%s", c.tables, err, diff)
		}
	}
	if _, err := m.LCOV(map[string][]uint64{"a": {1}}); err == nil {
		t.Error("the counters of another build are accepted")
	}
}

// The file is the map of a main with one if, and stands for what users have kept.
func TestVersion1StillOpens(t *testing.T) {
	m, err := ReadMap([]byte(tooltest.Read(t, "testdata/version1.json")))
	if err != nil {
		t.Fatal(err)
	}
	const want = "SF:x.sy\nFN:1,main\nFNDA:1,main\nFNF:1\nFNH:1\nBRDA:3,0,0,0\nBRDA:3,0,1,1\nBRF:2\nBRH:1\n" +
		"DA:1,1\nDA:2,1\nDA:3,1\nDA:4,0\nDA:5,1\nDA:6,1\nLF:6\nLH:5\nend_of_record\n"
	got, err := m.LCOV(map[string][]uint64{"program": {1, 0, 1, 0, 1}})
	if diff := cmp.Diff(want, string(got)); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestBadMaps(t *testing.T) {
	short := unit("a")
	short.Counters = 3
	for _, data := range []string{"", `{"version":2}`, `{"version":1,"units":[null]}`, string(Map{[]*Unit{short}}.Encode())} {
		if _, err := ReadMap([]byte(data)); err == nil {
			t.Errorf("%s is accepted", data)
		}
	}
}
