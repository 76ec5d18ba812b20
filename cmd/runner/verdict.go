package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/junit"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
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
