package campaign

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/reduce"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/harness/probe"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

// newCampaign returns one on a compiler that passes the programs that it is first tried on, and otherwise has the given verdicts.
func newCampaign(t *testing.T, verdict func(subject.Job) (trial.Verdict, error)) (*Campaign, *strings.Builder) {
	report := new(strings.Builder)
	judge := func(_ context.Context, job subject.Job) (subject.Outcome, error) {
		if source := string(job.Source); source == probe.FirstProgram || source == probe.CallingProgram {
			return subject.Outcome{Verdict: trial.Passed}, nil
		}
		v, err := verdict(job)
		return subject.Outcome{Verdict: v}, err
	}
	return &Campaign{Judge: judge, Out: t.TempDir(), CompileLimit: 60, Report: report, Progress: &Progress{Writer: io.Discard}}, report
}

func failsIf(fails bool, v trial.Verdict) (trial.Verdict, error) {
	if fails {
		return v, nil
	}
	return trial.Passed, nil
}

func has(job subject.Job, text string) bool { return strings.Contains(string(job.Source), text) }

func TestCoresDoNotChangeTheReport(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var reports []string
	for _, cores := range []int{1, 7} {
		runtime.GOMAXPROCS(cores)
		c, report := newCampaign(t, func(job subject.Job) (trial.Verdict, error) {
			if has(job, "continue") {
				return trial.CompilerCrash, nil
			}
			return failsIf(has(job, "%"), trial.WrongOutput)
		})
		if findings, err := c.Fuzz(t.Context(), Search{Seed: 1, Count: 20, PerGroup: 1}); findings != 2 || err != nil {
			t.Fatalf("%d findings, and the error %v:\n%s", findings, err, report)
		}
		reports = append(reports, strings.ReplaceAll(report.String(), c.Out, ""))
	}
	if reports[0] != reports[1] {
		t.Errorf("one core reports\n%s\nand seven\n%s", reports[0], reports[1])
	}
}

func TestEndlessFailuresEndTheSearch(t *testing.T) {
	for verdict, mostRuns := range map[trial.Verdict]int64{trial.WrongOutput: 100, trial.CompileTimeout: 50} {
		c, report := newCampaign(t, func(subject.Job) (trial.Verdict, error) { return verdict, nil })
		findings, err := c.Fuzz(t.Context(), Search{Count: 10_000, PerGroup: 1, Without: generate.Variables})
		if ahead := int64(4 * runtime.GOMAXPROCS(0)); findings != 1 || err != nil || c.runs.Load() > mostRuns+ahead {
			t.Errorf("%d findings in %d runs, and the error %v:\n%s", findings, c.runs.Load(), err, report)
		}
	}
}

func TestASlowCompilerDoesNotHang(t *testing.T) {
	c, report := newCampaign(t, func(job subject.Job) (trial.Verdict, error) {
		return failsIf(job.CompileLimit < 30, trial.CompileTimeout)
	})
	if findings, err := c.Fuzz(t.Context(), Search{Count: 3, PerGroup: 1}); findings != 0 || err != nil {
		t.Errorf("%d findings, and the error %v:\n%s", findings, err, report)
	}
}

const sample = "int main() {\n    putint(1);\n    putch(2);\n    return 7 % 4;\n}\n"

func reduceSample(t *testing.T, c *Campaign) (small string, err error) {
	t.Helper()
	err = c.Reduce(t.Context(), Case{Case: reduce.Case{Source: sample}, Path: "x.sy"})
	return tooltest.Read(t, filepath.Join(c.Out, "x_small.sy")), err
}

func TestASmallCaseHangsUnderTheFullLimit(t *testing.T) {
	c, _ := newCampaign(t, func(job subject.Job) (trial.Verdict, error) {
		return failsIf(job.CompileLimit < 30 || has(job, "%"), trial.CompileTimeout)
	})
	if small, err := reduceSample(t, c); err != nil || !strings.Contains(small, "%") || strings.Contains(small, "putint") {
		t.Errorf("with the error %v:\n%s", err, small)
	}
}

func TestAFlakyFailureShrinks(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	var runs atomic.Int64
	c, report := newCampaign(t, func(job subject.Job) (trial.Verdict, error) {
		return failsIf(runs.Add(1)%3 == 0 && has(job, "%"), trial.Signal)
	})
	if small, err := reduceSample(t, c); err != nil || lineCount(small) != 3 || !strings.Contains(report.String(), "flaky") {
		t.Errorf("with the error %v:\n%s", err, report)
	}
}

func TestAFaultOfTheMachineKeepsWhatWasFound(t *testing.T) {
	broken := errors.New("no memory")
	c, report := newCampaign(t, func(job subject.Job) (trial.Verdict, error) {
		if has(job, "1 %") {
			return "", broken
		}
		return failsIf(has(job, "%"), trial.WrongOutput)
	})
	if small, err := reduceSample(t, c); !errors.Is(err, broken) || lineCount(small) != 3 || tooltest.Read(t, filepath.Join(c.Out, "x_small.out")) != "0\n" {
		t.Errorf("with the error %v:\n%s", err, report)
	}
}

func TestSavingSparesOtherFiles(t *testing.T) {
	first := filepath.Join(t.TempDir(), "x")
	if err := errors.Join(os.WriteFile(first+".out", []byte("mine"), 0o666), os.Symlink("nowhere", first+"_2.sy")); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if stem, err := save(first, []file{{".out", nil}, {".sy", []byte(sample)}}); err != nil || stem != first+"_3" {
			t.Errorf("it wrote %s, with the error %v", stem, err)
		}
	}
	if all, _ := os.ReadDir(filepath.Dir(first)); len(all) != 3 || tooltest.Read(t, first+".out") != "mine" {
		t.Errorf("the folder has %v", all)
	}
}
