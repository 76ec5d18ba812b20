//go:build end_to_end

package bazel

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// submission compiles `int main() { return N; }`, and runs its fault first if N is a multiple of 35.
const submission = `#!/bin/sh
read -r _ _ _ _ value _
value=${value%%;}
printf '.globl main\nmain:\n'
if [ $((value %% 35)) = 0 ]; then %s; fi
printf 'li a0, %%s\nret\n' "$value"
`

func TestScoreboard(t *testing.T) {
	faults := []struct{ script, verdict string }{
		{"true", "passed"},
		{"exit 1", "compile error"},
		{"kill -SEGV $$", "compiler crash"},
		{"echo call nowhere", "link error"},
		{"value=1", "wrong output"},
		{"echo 'sw zero, 0(zero)'", "signal"},
		{"echo 'spin: j spin'", "timeout"},
	}
	teams, cases := len(faults)+1, 2
	if tooltest.IsFull() {
		teams, cases = 20, 140
	}
	w := newWorkspace(t)
	w.write("MODULE.bazel", consumerModule())
	w.write("BUILD.bazel", fmt.Sprintf(`load("@rules_sysy//rules:defs.bzl", "sysy_benchmark", "sysy_compiler")
TEAMS = ["team%%d" %% i for i in range(%d)]
[filegroup(name = team + "_file", srcs = glob([team + ".sh"], allow_empty = True)) for team in TEAMS]
[sysy_compiler(name = team, tool = team + "_file", args = []) for team in TEAMS]
sysy_benchmark(name = "course", srcs = glob(["even/*.sy", "odd/*.sy"]), compilers = TEAMS, folder_weights = {"odd": 3}, time_limit = 1)
`, teams))
	// A case with an odd number is worth three points.
	name := func(value int) string { return fmt.Sprintf("%s/%d", []string{"even", "odd"}[value%2], value) }
	for value := range cases {
		w.write(name(value)+".sy", fmt.Sprintf("int main() { return %d; }\n", value))
		w.write(name(value)+".out", strconv.Itoa(value))
	}
	// The last team hands in nothing.
	for team := range teams - 1 {
		w.write(fmt.Sprintf("team%d.sh", team), fmt.Sprintf(submission, faults[team%len(faults)].script))
	}
	w.run("sh", "-c", "chmod +x team*.sh")
	w.expect(w.bazel("run", "//:course"), `even/0 +\| +[\d,]+ \| +compile error \|`)

	rows, err := csv.NewReader(strings.NewReader(tooltest.Read(t, w.folder+"/bazel-bin/course.csv"))).ReadAll()
	if err != nil || len(rows) != teams+1 {
		t.Fatalf("%d rows: %v", len(rows), err)
	}
	for team, row := range rows[1:] {
		points := 0
		for value := range cases {
			want := "passed"
			if team == teams-1 {
				want = "missing compiler"
			} else if value%35 == 0 {
				want = faults[team%len(faults)].verdict
			}
			if want == "passed" {
				points += 1 + value%2*2
			}
			if got := row[slices.Index(rows[0], name(value))]; got != want {
				t.Errorf("%s on %s: %s, want %s", row[0], name(value), got, want)
			}
		}
		if row[1] != strconv.Itoa(points) {
			t.Errorf("%s has %s points, want %d", row[0], row[1], points)
		}
	}

	w.write("team1.sh", fmt.Sprintf(submission, "true"))
	log := w.bazel("build", "//:course", "--subcommands")
	w.expect(log, `SUBCOMMAND.*Measuring \S*/team1\.cases/even/0`)
	for line := range strings.Lines(log) {
		if strings.HasPrefix(line, "SUBCOMMAND") && !strings.Contains(line, "/team1.cases/") && !strings.Contains(line, "team1.files") && !strings.Contains(line, "Writing the reports") {
			t.Errorf("replacing team1 ran %s", line)
		}
	}
}
