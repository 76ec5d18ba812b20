package output

import (
	"strings"
	"testing"
)

func TestTranscript(t *testing.T) {
	for stdout, want := range map[string]string{"": "7\n", "a": "a\n7\n", "a\n": "a\n7\n", "\n": "\n7\n"} {
		if got := string(Transcript([]byte(stdout), 7)); got != want {
			t.Errorf("Transcript(%q) = %q, want %q", stdout, got, want)
		}
	}
}

func TestWhatIsIgnored(t *testing.T) {
	const actual = "1 2\n\n3\n0\n"
	for expected, equal := range map[string]bool{
		"1 2\n\n3\n0":            true,
		"1 2\r\n\r\n3\r\n0\r\n":  true,
		"1 2 \t\r\n \n3\n0 \n\n": true,
		"1  2\n\n3\n0\n":         false,
		" 1 2\n\n3\n0\n":         false,
		"1 2\n3\n0\n":            false,
		"1 2\n\n3\n\n0\n":        false,
		"\n1 2\n\n3\n0\n":        false,
		"1 2\r\r3\r0\r":          false,
		"1 2\n\n3\v\n0\n":        false,
		"1 2\n\n3\x00\n0\n":      false,
		"1 2\n\n3\n":             false,
		"1 2\n\n3\n0\n0\n":       false,
		"":                       false,
	} {
		if got := Difference([]byte(expected), []byte(actual)); (got == "") != equal {
			t.Errorf("Difference(%q, %q) = %q, want equal = %v", expected, actual, got, equal)
		}
	}
}

func TestDifferenceShowsContext(t *testing.T) {
	got := Difference([]byte("a\nb\nc\nd\nxy\n0\n"), []byte("a\nb\nc\nd\nx\tz\n0\n"))
	want := `first difference at line 5, column 2:
         2  "b"
         3  "c"
         4  "d"
  expected  "xy"
    actual  "x\tz"
`
	if got != want {
		t.Errorf("got:\n%swant:\n%s", got, want)
	}
}

func TestDifferenceNamesTheExitCode(t *testing.T) {
	for _, expected := range []string{"a\n1\n", "a\n"} {
		if got := Difference([]byte(expected), []byte("a\n0\n")); !strings.Contains(got, "holds the exit code") {
			t.Errorf("against %q:\n%s", expected, got)
		}
	}
}

func TestDifferenceInALongLine(t *testing.T) {
	padding := strings.Repeat("x", 100000)
	got := Difference([]byte(padding+"A"+padding+"\n0"), []byte(padding+"B"+padding+"\n0"))
	if len(got) > 400 || !strings.Contains(got, "xAx") || !strings.Contains(got, "xBx") || !strings.Contains(got, "column 100001") {
		t.Errorf("got %.500s", got)
	}
}

func TestExcerptKeepsBothEnds(t *testing.T) {
	got := Excerpt([]byte("first" + strings.Repeat(".", 1<<20) + "last"))
	if len(got) > 3*excerptSize || !strings.HasPrefix(got, "first") || !strings.HasSuffix(got, "last\n") {
		t.Errorf("got %d bytes: %.20q", len(got), got)
	}
}

func TestFirstWrongByte(t *testing.T) {
	for _, c := range []struct{ expected, right, rest string }{
		{"1 2\n3\n", "1 2 \r\n", "4\n"},
		{"1 2 3\n", "1 2 ", ""},
		{"1 2 3\n", "1 2", "\n3"},
		{"1 2\n", "1 2 ", "3\n"},
		{"1\n", "1\n\n ", "2"},
		{"1\n2\n", "1\n", ""},
		{"1\n", "1 \n\n", ""},
	} {
		if got := FirstWrongByte([]byte(c.expected), []byte(c.right+c.rest)); got != len(c.right) {
			t.Errorf("%q parts from %q at %d, want %d", c.right+c.rest, c.expected, got, len(c.right))
		}
	}
}
