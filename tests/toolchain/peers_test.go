package toolchain

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/sim"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// ratioTable collects ratios under the names of their figures.
type ratioTable map[string][]float64

// measureContestBenchmarks calls measure once for each of them, and then prints each figure's summary.
// A ratio counts as at most bound, or at least its inverse.
func measureContestBenchmarks(b *testing.B, bound float64, measure func(*testing.B, program) map[string]float64) {
	sources, _ := filepath.Glob(filepath.Join(tooltest.Corpus(b), "performance/*.sy"))
	if len(sources) == 0 {
		b.Fatal("the corpus has no performance/*.sy")
	}
	table := ratioTable{}
	for _, source := range sources {
		b.Run(strings.TrimSuffix(filepath.Base(source), ".sy"), func(b *testing.B) {
			var ratios map[string]float64
			for b.Loop() {
				ratios = measure(b, newProgram(b, source))
			}
			for figure, ratio := range ratios {
				b.ReportMetric(ratio, figure)
				table[figure] = append(table[figure], ratio)
			}
		})
	}
	table.print(bound)
}

func (table ratioTable) print(bound float64) {
	for _, figure := range slices.Sorted(maps.Keys(table)) {
		ratios, logarithms, clamped := table[figure], 0.0, 0
		for _, ratio := range ratios {
			bounded := min(max(ratio, 1/bound), bound)
			if logarithms += math.Log(bounded); bounded != ratio {
				clamped++
			}
		}
		mean := math.Exp(logarithms / float64(len(ratios)))
		fmt.Printf("%s: the mean is %.3f over %d programs, %d of them clamped; the worst is %.3f\n", figure, mean, len(ratios), clamped, slices.Max(ratios))
	}
}

// BenchmarkCyclesAgainstPeers gives our code's cycles over those of gcc's and clang's. Run it with -benchtime 1x.
func BenchmarkCyclesAgainstPeers(b *testing.B) {
	measureContestBenchmarks(b, 4, func(b *testing.B, p program) map[string]float64 {
		ours, ratios := cyclesByCore(b, p, p.source), map[string]float64{}
		for peer, assembly := range map[string]string{"gcc": gccAssembly(b, p.source), "clang": clangAssembly(b, p.source)} {
			for i, theirs := range cyclesByCore(b, p, assembly) {
				ratios[core.All()[i].Name+"/"+peer] = ours[i] / theirs
			}
		}
		return ratios
	})
}

// cyclesByCore builds p from input, checks what it prints, and returns the cycles that the contest would score.
func cyclesByCore(b *testing.B, p program, input string) []float64 {
	executable, stdin := []byte(tooltest.Read(b, step(b, "x", tooltest.Sysy(b), "-w", input))), tooltest.Read(b, p.stdin)
	spent := make([]float64, len(core.All()))
	var runs errgroup.Group
	for i, c := range core.All() {
		runs.Go(func() error {
			var printed strings.Builder
			options := sim.Options{Core: c, Budget: sim.DefaultBudget, Stdin: strings.NewReader(stdin), Stdout: &printed, Stderr: io.Discard}
			profile, err := sim.Run(b.Context(), executable, options)
			if err != nil {
				return err
			}
			spent[i] = float64(cmp.Or(profile.Timed.Cycles, profile.Whole.Cycles))
			return p.compare(printed.String(), profile.ExitCode)
		})
	}
	if err := runs.Wait(); err != nil {
		b.Fatalf("%s: %v", filepath.Base(input), err)
	}
	return spent
}

// BenchmarkCompilingAgainstPeers gives our processor time from source to assembly over gcc's and clang's at -O2.
func BenchmarkCompilingAgainstPeers(b *testing.B) {
	measureContestBenchmarks(b, math.Inf(1), func(b *testing.B, p program) map[string]float64 {
		ours := compileTime(b, p, tooltest.Sysy(b), "-w")
		return map[string]float64{
			"time/gcc":   ours / compileTime(b, p, tooltest.GNU+"g++", asSysY+"-fsingle-precision-constant -fpermissive"),
			"time/clang": ours / compileTime(b, p, "clang-19", asSysY+"--target=riscv64-linux-gnu -cl-single-precision-constant -Wno-narrowing"),
		}
	})
}

// compileTime returns the least processor time of three runs.
func compileTime(b *testing.B, p program, compiler, flags string) float64 {
	var times []time.Duration
	for range 3 {
		command := exec.CommandContext(b.Context(), tooltest.Need(b, compiler), append(strings.Fields(flags), "-O2", "-S", "-o", "-", p.source)...)
		if _, err := command.Output(); err != nil {
			b.Fatalf("%s: %v", compiler, err)
		}
		times = append(times, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
	}
	return slices.Min(times).Seconds()
}
