package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/junit"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// Verdicts that only a test gives.
const (
	undefined      trial.Verdict = "undefined behavior"
	unexpectedPass trial.Verdict = "unexpected pass"
)

const uncheckedNote = "note: sysy check could not finish:"

func anyResult(trial.Result) bool { return true }

// test judges one case and fills in its report, unless isFinal refuses the result. An error fails this case alone.
func (d declaration) test(ctx context.Context, report *junit.Case, isFinal func(trial.Result) bool) (judged bool) {
	start := time.Now()
	err := d.withFiles(func(d declaration, folder string) error {
		result, err := d.judge(ctx, folder)
		if err != nil {
			return err
		}
		if judged = isFinal(result); !judged {
			return nil
		}
		d.describe(result, report)
		report.Duration = time.Since(start)
		return errors.Join(d.keep(result), d.writeCoverage(result, folder))
	})
	if err != nil {
		report.Skipped = ""
		d.describe(trial.Result{Verdict: trial.MachineFault, Detail: err.Error()}, report)
	}
	return judged || err != nil
}

// judge blames no compiler for a case that is undefined.
func (d declaration) judge(ctx context.Context, folder string) (trial.Result, error) {
	checked, err := d.checkStatus()
	if err != nil || checked.Outcome == status.Undefined && d.Problem == "" {
		return trial.Result{Verdict: undefined, Detail: checked.Diagnostics}, err
	}
	result := d.Judge(ctx, folder)
	if checked.Outcome != status.OK && checked.Outcome != status.Undefined {
		result.Detail += uncheckedNote + "\n" + checked.Diagnostics
	}
	return result, nil
}

// isExcusable reports whether a known failure covers a verdict. It excuses the compiler and the program, never
// a broken case or a wrong target, nor a fault of the machine: that pass would be cached.
func isExcusable(v trial.Verdict) bool {
	return v != unexpectedPass && v != trial.BrokenCase && v != trial.WrongMachine && v.IsCacheable()
}

// describe fills in the report.
func (d declaration) describe(result trial.Result, report *junit.Case) {
	if d.KnownFailure != "" && result.Verdict == trial.Passed {
		result.Verdict, result.Detail = unexpectedPass, "the case passes now: remove its known_failure\n"
	}
	heading := "PASS " + d.Label
	switch {
	case result.Verdict == trial.Passed:
	case d.KnownFailure != "" && isExcusable(result.Verdict):
		report.Skipped = "known failure: " + d.KnownFailure
		heading = fmt.Sprintf("KNOWN FAILURE %s: %s (%s)", d.Label, result.Verdict, d.KnownFailure)
	default:
		report.Failure = string(result.Verdict)
		heading = fmt.Sprintf("FAIL %s: %s", d.Label, result.Verdict)
	}
	report.Log = heading + "\n"
	if d.Compiler != "" {
		report.Log += "compiler: " + d.Compiler + "\n"
	}
	report.Log += output.Excerpt([]byte(result.Detail))
	if len(result.Stderr) > 0 {
		report.Log += "stderr:\n" + output.Excerpt(result.Stderr)
	}
	if report.Failure == "" {
		return
	}
	if d.batchLabel != "" {
		report.Log += d.rerunLine()
	}
	report.Log += d.commands(result.Verdict)
}

// keep leaves what the program printed beside the test's log, unless that is known: Bazel's wrapper takes
// time over each such file. A batch has a folder for each case that does not pass, which also holds the executable.
func (d declaration) keep(result trial.Result) error {
	folder := os.Getenv("TEST_UNDECLARED_OUTPUTS_DIR")
	if folder == "" || result.Verdict == trial.Passed && (d.Batch != "" || d.Expected != "" && d.Comparator == "") {
		return nil
	}
	// Bazel 7 zips that folder, and without zip would fail the test. Its wrapper hides the variable that says so.
	if _, err := exec.LookPath("zip"); err != nil && process.AncestorHas("TEST_UNDECLARED_OUTPUTS_ZIP") {
		return nil
	}
	var err error
	kept := map[string][]byte{"actual.out": result.Actual}
	if d.Batch != "" {
		folder = filepath.Join(folder, d.name())
		kept["program.elf"], err = os.ReadFile(d.Program)
	}
	for name, content := range kept {
		if len(content) > 0 {
			err = errors.Join(err, os.MkdirAll(folder, 0o777), os.WriteFile(filepath.Join(folder, name), content, 0o777))
		}
	}
	return err
}
