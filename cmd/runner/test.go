package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/harness/junit"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/process"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// Verdicts that only a test gives.
const (
	accepted       trial.Verdict = "not rejected"
	wrongError     trial.Verdict = "wrong error"
	unexpectedPass trial.Verdict = "unexpected pass"
)

// A test is a case with what is expected of it, as rules/private/test.bzl writes it.
type test struct {
	trial.Case
	Label    string `json:"label"`
	Compiler string `json:"compiler"`
	// MustFail says that the compiler must reject the program. Its diagnostics
	// must then hold ExpectedError, and each line of the Expected file.
	MustFail      bool   `json:"must_fail"`
	ExpectedError string `json:"expected_error"`
	KnownFailure  string `json:"known_failure"`
	CoverageMap   string `json:"coverage_map"`
	// Problem, if set, says why the case's files are not in order.
	Problem string `json:"problem"`
	// Recording is what -update runs. A case of a corpus has none.
	Recording *recording `json:"recording"`
	// BoardStamp, if set, is a generated file that changes each time it is made.
	BoardStamp string `json:"board_stamp"`
}

// main follows Bazel's protocol for a test, which is all in the environment.
func (t test) main(ctx context.Context, args []string) error {
	if len(args) > 0 {
		if args[0] != "-update" {
			return fmt.Errorf("unknown argument %q: a SysY test takes only -update", args[0])
		}
		if t.Recording == nil {
			return errors.New("to write the .out file of a corpus's case, run the corpus's .update target")
		}
		return update(ctx, []recording{*t.Recording}, args[1:])
	}
	if err := t.expireResult(); err != nil {
		return err
	}
	report := junit.Case{Name: t.Label[strings.LastIndexByte(t.Label, ':')+1:]}
	var err error
	if report.Skipped, err = t.reasonToSkip(); err != nil {
		return err
	}
	if report.Skipped != "" {
		report.Log = fmt.Sprintf("SKIPPED %s: %s\n", t.Label, report.Skipped)
	} else {
		start := time.Now()
		err = inEmptyFolder(func(folder string) error {
			result := t.judge(ctx, folder)
			t.describe(result, &report)
			return errors.Join(keep(result), t.writeCoverage(result, folder))
		})
		report.Duration = time.Since(start)
	}
	fmt.Print(report.Log)
	if err = errors.Join(err, writeXML(t.Label, report)); err == nil && report.Failure != "" {
		return errReported
	}
	return err
}

// writeXML writes a test's cases where Bazel asks for them, if it does.
func writeXML(label string, cases ...junit.Case) error {
	if path := os.Getenv("XML_OUTPUT_FILE"); path != "" {
		return junit.Write(path, label, cases)
	}
	return nil
}

// expireResult makes the next `bazel test` run this test again, for Bazel cannot see a change on a board.
// It removes the stamp, which Bazel then makes anew.
func (t test) expireResult() error {
	if t.BoardStamp == "" {
		return nil
	}
	stamp, err := filepath.EvalSymlinks(t.BoardStamp)
	if err == nil {
		err = os.Remove(stamp)
	}
	if errors.Is(err, fs.ErrNotExist) { // Another run of this test has removed it.
		return nil
	}
	return err
}

// reasonToSkip applies sharding, under which the first shard has the one case, and --test_filter.
func (t test) reasonToSkip() (string, error) {
	if path := os.Getenv("TEST_SHARD_STATUS_FILE"); path != "" {
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			return "", err
		}
		if os.Getenv("TEST_SHARD_INDEX") != "0" {
			return "the first shard runs it", nil
		}
	}
	matched, err := regexp.MatchString(os.Getenv("TESTBRIDGE_TEST_ONLY"), t.Label)
	if err != nil {
		return "", fmt.Errorf("--test_filter: %w", err)
	}
	if !matched {
		return "--test_filter does not match it", nil
	}
	return "", nil
}

func inEmptyFolder(use func(folder string) error) error {
	folder, err := os.MkdirTemp(os.Getenv("TEST_TMPDIR"), "run")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return use(folder)
}

func (t test) judge(ctx context.Context, folder string) trial.Result {
	switch {
	case t.Problem != "":
		return trial.Result{Verdict: trial.BrokenCase, Detail: t.Problem + "\n"}
	case t.MustFail:
		return t.judgeRejection()
	}
	return t.Run(ctx, folder)
}

func (t test) judgeRejection() trial.Result {
	result := t.Check()
	// Linking comes after the compiler has accepted the program.
	if result.Verdict == trial.Passed || result.Verdict == trial.LinkError {
		return trial.Result{Verdict: accepted, Detail: "the program compiled, and must not\n"}
	}
	if result.Verdict != trial.CompileError {
		return result
	}
	expected, err := t.ExpectedText()
	if err != nil {
		return trial.Result{Verdict: trial.BrokenCase, Detail: err.Error() + "\n"}
	}
	wanted := []string{t.ExpectedError}
	for line := range strings.Lines(expected) {
		wanted = append(wanted, strings.TrimSpace(line))
	}
	for _, text := range wanted {
		if !strings.Contains(result.Detail, text) {
			return trial.Result{Verdict: wrongError, Detail: fmt.Sprintf("%sthese diagnostics lack %q\n", result.Detail, text)}
		}
	}
	result.Verdict = trial.Passed
	return result
}

// describe fills in the report. A known failure excuses the compiler and the program, never
// a broken case, nor a fault of the machine: that pass would be cached.
func (t test) describe(result trial.Result, report *junit.Case) {
	if t.KnownFailure != "" && result.Verdict == trial.Passed {
		result.Verdict, result.Detail = unexpectedPass, "the case passes now: remove its known_failure\n"
	}
	heading := "PASS " + t.Label
	switch {
	case result.Verdict == trial.Passed:
	case t.KnownFailure != "" && result.Verdict != unexpectedPass && result.Verdict != trial.BrokenCase && result.Verdict.IsCacheable():
		report.Skipped = "known failure: " + t.KnownFailure
		heading = fmt.Sprintf("KNOWN FAILURE %s: %s (%s)", t.Label, result.Verdict, t.KnownFailure)
	default:
		report.Failure = string(result.Verdict)
		heading = fmt.Sprintf("FAIL %s: %s", t.Label, result.Verdict)
	}
	report.Log = heading + "\n"
	if t.Compiler != "" {
		report.Log += "compiler: " + t.Compiler + "\n"
	}
	report.Log += output.Excerpt([]byte(result.Detail))
	if len(result.Stderr) > 0 {
		report.Log += "stderr:\n" + output.Excerpt(result.Stderr)
	}
}

// keep leaves what the program printed beside the test's log.
func keep(result trial.Result) error {
	folder := os.Getenv("TEST_UNDECLARED_OUTPUTS_DIR")
	if folder == "" || len(result.Actual) == 0 {
		return nil
	}
	// Bazel 7 zips that folder, and without zip would fail the test. Its wrapper hides the variable that says so.
	if _, err := exec.LookPath("zip"); err != nil && process.AncestorHas("TEST_UNDECLARED_OUTPUTS_ZIP") {
		return nil
	}
	return os.WriteFile(filepath.Join(folder, "actual.out"), result.Actual, 0o666)
}
