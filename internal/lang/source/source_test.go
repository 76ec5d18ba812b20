package source

import (
	"slices"
	"strings"
	"testing"
)

func TestLocateAndOffsetAreInverse(t *testing.T) {
	f := NewFile("a", "ab\r\nc\rd\n\ne")
	for offset, want := range map[int][2]int{0: {1, 1}, 1: {1, 2}, 4: {2, 1}, 6: {3, 1}, 8: {4, 1}, 10: {5, 2}} {
		line, column := f.Locate(offset)
		if [2]int{line, column} != want || f.Offset(line, column) != offset {
			t.Errorf("offset %d: at %d:%d and back at %d, want %v", offset, line, column, f.Offset(line, column), want)
		}
	}
}

func TestDecode(t *testing.T) {
	for _, saved := range []string{"a\nb", "a\r\nb", "a\rb", "\xEF\xBB\xBFa\nb", "\xFF\xFEa\x00\n\x00b\x00", "\xFE\xFF\x00a\x00\r\x00b"} {
		if got, err := Decode([]byte(saved)); got != "a\nb" || err != nil {
			t.Errorf("Decode(%q) = %q, %v", saved, got, err)
		}
	}
	for _, unmarked := range []string{"a\x00\n\x00b\x00", "\x00a\x00\n\x00b"} {
		if got, err := Decode([]byte(unmarked)); err == nil {
			t.Errorf("Decode(%q) = %q", unmarked, got)
		}
	}
}

func TestText(t *testing.T) {
	long := strings.Repeat("a", 500)
	for _, c := range []struct{ text, want string }{
		{"x\n\ta @", "f:2:4: error: bad\n\ta @\n\t  ^\n"},
		{"/*中文*/@", "f:1:7: error: bad\n/*中文*/@\n        ^\n"},
		{"e\u0301🚀@", "f:1:4: error: bad\ne\u0301🚀@\n   ^\n"},
		{"\xD6\x1b@", "f:1:3: error: bad\n\uFFFD\uFFFD@\n  ^\n"},
		{long + "@" + long, "f:1:501: error: bad\n..." + long[:80] + "@" + long[:79] + "...\n" + strings.Repeat(" ", 83) + "^\n"},
	} {
		list := Diagnostics{NewFile("f", c.text).Errorf(strings.Index(c.text, "@"), "bad")}
		if got := list.Text(false); got != c.want {
			t.Errorf("got\n%swant\n%s", got, c.want)
		}
		if !strings.Contains(list.Text(true), "\x1b[1;31merror") {
			t.Errorf("no colour in %q", list.Text(true))
		}
	}
}

func TestJSON(t *testing.T) {
	d := NewFile("f", "ab").Diagnose(Warning, 1, "odd")
	d.Notes = []Diagnostic{{Severity: Note, Message: "why"}}
	want := `[{"severity":"warning","file":"f","line":1,"column":2,"message":"odd","notes":[{"severity":"note","message":"why"}]}]` + "\n"
	if got := (Diagnostics{d}).JSON(); got != want {
		t.Errorf("got %swant %s", got, want)
	}
	if err := (Diagnostics{d}).Err(); err != nil {
		t.Errorf("a warning is an error: %v", err)
	}
}

func TestNearest(t *testing.T) {
	names := []string{"putint", "putch", "count", "N", "x"}
	for name, want := range map[string]string{"putnit": "putint", "cout": "count", "n": "N", "y": "", "elephant": ""} {
		if got := Nearest(name, slices.Values(names)); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}
