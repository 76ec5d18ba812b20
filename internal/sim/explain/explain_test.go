package explain

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

var update = flag.Bool("update", false, "rewrite the explanations in testdata")

// link gives a program the small runtime of testdata, so that the addresses in an explanation stay as they are.
func link(t testing.TB, text []byte) []byte {
	t.Helper()
	return tooltest.Build(t, tooltest.GNU+"gcc", "-march=rv64g", "-static", "-nostdlib", "-Wl,-Ttext=0x10000,-Tdata=0x20000,--build-id=none",
		tooltest.Temp(t, "x.s", append([]byte(".globl main\n"), text...)), "testdata/runtime.s")
}

// Each archive holds programs, each followed by its explanation. Those of innocent.txtar must not be blamed.
func TestExplanations(t *testing.T) {
	for name, faulty := range map[string]bool{"faults.txtar": true, "innocent.txtar": false} {
		path := filepath.Join("testdata", name)
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(archive.Files); i += 2 {
			program, want := archive.Files[i], &archive.Files[i+1]
			t.Run(program.Name, func(t *testing.T) {
				got, err := Run(t.Context(), link(t, program.Data), Options{Budget: 3_000_000, Stdin: strings.NewReader("")})
				if err != nil || got.Faulty != faulty {
					t.Errorf("error %v, faulty %t:\n%s", err, got.Faulty, got.Text)
				}
				if *update {
					want.Data = []byte(got.Text)
				}
				if difference := cmp.Diff(string(want.Data), got.Text); difference != "" {
					t.Error(difference)
				}
			})
		}
		if *update {
			if err := os.WriteFile(path, txtar.Format(archive), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAnInterruptShowsWhereTheProgramIs(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	got, err := Run(ctx, link(t, []byte("main: j main\n")), Options{Budget: 1 << 62, Stdin: strings.NewReader("")})
	if err != nil || !strings.Contains(got.Text, "was interrupted") || !strings.Contains(got.Text, "It spins in main") {
		t.Errorf("error %v:\n%s", err, got.Text)
	}
}

// Whatever the code does, a replay ends in an explanation.
func FuzzExplain(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/innocent.txtar")
	if err != nil {
		f.Fatal(err)
	}
	executable := link(f, archive.Files[0].Data)
	const text, textSize = 0x1000, 256 // in the file
	f.Add(executable[text : text+textSize])
	f.Fuzz(func(t *testing.T, code []byte) {
		changed := slices.Clone(executable)
		copy(changed[text:text+textSize], code)
		wrongAtOnce := func([]byte, bool, int) (string, int) { return "at once", 0 }
		if got, err := Run(t.Context(), changed, Options{Budget: 20_000, Stdin: strings.NewReader(""), Compare: wrongAtOnce}); err != nil || !got.Faulty {
			t.Errorf("error %v:\n%s", err, got.Text)
		}
	})
}
