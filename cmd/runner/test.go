package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/harness/junit"
)

// A test is a case or a batch, as rules/private/test.bzl writes it.
type test struct {
	declaration
	// Recording is what -update runs. A case of a corpus has none.
	Recording *recording `json:"recording"`
	// BoardStamp, if set, is a generated file that changes each time it is made.
	BoardStamp string `json:"board_stamp"`
}

// main follows Bazel's protocol for a test, which is all in the environment.
func (t test) main(ctx context.Context, args []string) error {
	if len(args) > 0 {
		if slices.Contains([]string{explainMode, explainHangMode, gdbMode}, args[0]) {
			return t.debug(ctx, args[0], args[1:])
		}
		if args[0] != "-update" {
			return fmt.Errorf("unknown argument %q: a SysY test takes only -update, %s, %s or %s", args[0], explainMode, explainHangMode, gdbMode)
		}
		if t.Recording == nil {
			return errors.New("to write the .out file of a corpus's case, run the corpus's .update target")
		}
		return update(ctx, []recording{*t.Recording}, args[1:])
	}
	if err := t.expireResult(); err != nil {
		return err
	}
	cases, err := t.cases()
	if err != nil {
		return err
	}
	reports, selected, err := selectCases(cases)
	if err != nil {
		return err
	}
	if t.Batch != "" {
		runBatch(ctx, cases, reports, selected)
		fmt.Print(batchLog(t.Label, cases, reports, selected))
	} else {
		if len(selected) > 0 {
			t.test(ctx, &reports[0], anyResult)
		}
		fmt.Print(reports[0].Log)
	}
	if err = errors.Join(zipKept(), writeXML(t.Label, reports...)); err == nil && slices.ContainsFunc(reports, func(r junit.Case) bool { return r.Failure != "" }) {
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

// selectCases applies sharding and --test_filter. It returns a report for each case, which says why
// if the case is skipped, and the places of the others.
func selectCases(cases []declaration) (reports []junit.Case, selected []int, err error) {
	shard, shards := 0, 1
	if path := os.Getenv("TEST_SHARD_STATUS_FILE"); path != "" {
		if _, err := fmt.Sscan(os.Getenv("TEST_SHARD_INDEX")+" "+os.Getenv("TEST_TOTAL_SHARDS"), &shard, &shards); err != nil {
			return nil, nil, fmt.Errorf("reading the number of this shard: %w", err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			return nil, nil, err
		}
	}
	filter, err := regexp.Compile(os.Getenv("TESTBRIDGE_TEST_ONLY"))
	if err != nil {
		return nil, nil, fmt.Errorf("--test_filter: %w", err)
	}
	reports = make([]junit.Case, len(cases))
	for i, c := range cases {
		report := &reports[i]
		report.Name = c.name()
		switch {
		case i%max(shards, 1) != shard:
			report.Skipped = "another shard runs it"
		case !filter.MatchString(c.Label):
			report.Skipped = "--test_filter does not match it"
		default:
			selected = append(selected, i)
			continue
		}
		report.Log = fmt.Sprintf("SKIPPED %s: %s\n", c.Label, report.Skipped)
	}
	return reports, selected, nil
}
