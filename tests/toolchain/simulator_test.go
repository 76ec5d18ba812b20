package toolchain

import (
	"encoding/csv"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/sim"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// besideCorpus returns a path in the folder that holds the public corpus, the judge and the board's figures.
func besideCorpus(t testing.TB, path string) string {
	return filepath.Join(tooltest.Corpus(t), "..", path)
}

func inputOf(source string) string {
	input, _ := os.ReadFile(strings.TrimSuffix(source, filepath.Ext(source)) + ".in") // Some cases have none.
	return string(input)
}

func simulate(t testing.TB, c *core.Core, executable, input string, budget uint64) (profile *cycles.Profile, stdout string) {
	t.Helper()
	var printed strings.Builder
	options := sim.Options{Core: c, Budget: budget, Stdin: strings.NewReader(input), Stdout: &printed, Stderr: io.Discard}
	profile, err := sim.Run(t.Context(), []byte(tooltest.Read(t, executable)), options)
	if err != nil {
		t.Fatal(err)
	}
	return profile, printed.String()
}

// Some cases name things with C++'s keywords.
var renameKeywords = []string{"-Dtrue=true_", "-Dfalse=false_", "-Ddelete=delete_", "-Dnew=new_"}

// linkByGCC compiles a case with gcc, and links it with glibc. It returns "" for SysY that is no C++.
func linkByGCC(t testing.TB, source string, flags ...string) string {
	executable := filepath.Join(t.TempDir(), "by-gcc")
	args := slices.Concat(strings.Fields(asSysY+"-fsingle-precision-constant -fpermissive -static"), renameKeywords, []string{source, "-x", "none", "-o", executable}, flags)
	if tooltest.Try(t, "", tooltest.GNU+"gcc", args...).ExitCode != 0 {
		return ""
	}
	return executable
}

func TestSimulatorRunsEachCaseAsQemuDoes(t *testing.T) {
	folders, budget := []string{"corpus/functional", "corpus/hidden_functional", "corpus/courses", "corpus/lenient", "pitfalls", "wild"}, uint64(20_000_000)
	if tooltest.IsFull() {
		folders, budget = append(folders, "corpus/performance"), sim.DefaultBudget
	}
	var sources []string
	for _, folder := range folders {
		if err := filepath.WalkDir(besideCorpus(t, folder), func(path string, _ fs.DirEntry, err error) error {
			if extension := filepath.Ext(path); extension == ".sy" || extension == ".s" || extension == ".ll" {
				sources = append(sources, path)
			}
			return err
		}); err != nil {
			t.Fatal(err)
		}
	}
	onLibc := step(t, "sylib.o", tooltest.GNU+"gcc", "-O2", "-c", "../../toolchains/host/sylib.c")
	for i, source := range sources {
		t.Run(strings.TrimPrefix(source, besideCorpus(t, "")+"/"), func(t *testing.T) {
			t.Parallel()
			executables := []string{step(t, "by-sysy", tooltest.Sysy(t), "-w", []string{"-march=rv64gc", "-march=rv64gc_zba_zbb"}[i/2%2], source)}
			if filepath.Ext(source) == ".sy" {
				executables = append(executables, linkByGCC(t, source, "-O2", onLibc))
			}
			for _, executable := range executables {
				if executable == "" {
					t.Skip("gcc refuses it")
				}
				profile, stdout := simulate(t, core.All()[i%2], executable, inputOf(source), budget)
				if profile.Outcome == cycles.OverBudget && !tooltest.IsFull() {
					t.Skip("long; tools/check --full runs it")
				}
				want := tooltest.Try(t, inputOf(source), tooltest.Qemu, "-s", "1024M", executable)
				if profile.Outcome == cycles.Killed {
					profile.ExitCode = -1
				}
				if profile.Outcome == cycles.Unsupported || stdout != want.Stdout || profile.ExitCode != want.ExitCode {
					t.Errorf("%s: got %.200q and %d (%s), want %.200q and %d", filepath.Base(executable), stdout, profile.ExitCode, profile.Detail, want.Stdout, want.ExitCode)
				}
			}
		})
	}
}

// medianError returns the median of the ratios' distances from 1.
func medianError(ratios []float64) float64 {
	var distances []float64
	for _, ratio := range ratios {
		distances = append(distances, math.Abs(ratio-1))
	}
	slices.Sort(distances)
	return (distances[len(distances)/2] + distances[(len(distances)-1)/2]) / 2
}

func TestU74IsNearItsBoard(t *testing.T) {
	tooltest.Slow(t)
	table := csv.NewReader(strings.NewReader(tooltest.Read(t, besideCorpus(t, "judge/board/u74.tsv"))))
	table.Comma = '\t'
	rows, err := table.ReadAll()
	u74, _ := core.Find("u74")
	if err != nil {
		t.Fatal(err)
	}
	var ratios []float64
	onLibc := step(t, "sylib.o", tooltest.GNU+"gcc", "-O2", "-c", "../../toolchains/host/sylib.c")
	for _, row := range rows[1:] {
		source := besideCorpus(t, "judge/board/"+row[0]+".sy")
		// The board's programs were compiled as plain C, in which a sum does not wrap.
		profile, _ := simulate(t, u74, linkByGCC(t, source, "-O3", "-funroll-loops", "-fno-wrapv", onLibc), inputOf(source), sim.DefaultBudget)
		onBoard, _ := strconv.ParseFloat(row[slices.Index(rows[0], "board_cycles")], 64)
		ratio := float64(profile.Timed.Cycles) / onBoard
		t.Logf("%-32s %.3f  %d instructions, %v", row[0], ratio, profile.Timed.Instructions, profile.Timed.Causes)
		if ratios = append(ratios, ratio); max(ratio, 1/ratio) > 1.5 {
			t.Errorf("%s is off by more than 1.5 times", row[0])
		}
	}
	if t.Logf("median error %.3f", medianError(ratios)); medianError(ratios) > 0.1 {
		t.Error("that is over a tenth")
	}
}
