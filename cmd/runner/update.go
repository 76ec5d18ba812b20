package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// A recording is a case or a batch built by a reference compiler, from which .out files are written.
type recording struct {
	declaration
	// IsTested says that the reference is also the compiler under test, so that known failures are its own.
	IsTested bool `json:"is_tested"`
}

// updateCorpus updates the cases that have an output.
func updateCorpus(ctx context.Context, declared []recording, args []string) error {
	var recordings []recording
	for _, r := range declared {
		cases, err := r.cases()
		if err != nil {
			return err
		}
		for _, c := range cases {
			if !c.MustFail {
				recordings = append(recordings, recording{c, r.IsTested})
			}
		}
	}
	return update(ctx, recordings, args)
}

// update writes the .out files that are missing or empty, and with -replace those that differ too.
// Any other argument selects the cases whose label holds it.
func update(ctx context.Context, recordings []recording, args []string) error {
	filters := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return arg == "-replace" || arg == "--replace" })
	replace := len(filters) < len(args)
	for _, filter := range filters {
		if !slices.ContainsFunc(recordings, func(r recording) bool { return strings.Contains(r.Label, filter) }) {
			return fmt.Errorf("no case has %q in its label; the only flag is -replace", filter)
		}
	}
	var failure error
	kept := 0
	for i, r := range recordings {
		recordings[i] = recording{} // This lets the bundle of a finished batch go.
		if len(filters) > 0 && !slices.ContainsFunc(filters, func(filter string) bool { return strings.Contains(r.Label, filter) }) {
			continue
		}
		isKept, err := r.update(ctx, replace)
		if err != nil {
			fmt.Printf("did not update %s: %s", r.Label, output.Excerpt([]byte(err.Error())))
			failure = errReported
		}
		if isKept {
			kept++
		}
		if ctx.Err() != nil {
			return errReported
		}
	}
	if kept > 0 {
		fmt.Fprintf(os.Stderr, "Existing .out files were kept (%d). To replace those that differ, and see how, add -replace.\n", kept)
	}
	return failure
}

func (r recording) update(ctx context.Context, replace bool) (isKept bool, err error) {
	path, pathErr := inWorkspace(r.Destination)
	old, err := os.ReadFile(path)
	exists := err == nil
	isMissing := len(text.Decode(old)) == 0 && (pathErr == nil || r.Expected == "")
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return false, err
	case !isMissing && !replace:
		return true, nil
	case r.exclusion() != "":
		fmt.Fprintf(os.Stderr, "left out %s: %s\n", r.Label, r.exclusion())
		return false, nil
	case r.Problem != "" && r.MissingOutput == "": // An update mends a missing .out file, and no other problem.
		return false, errors.New(r.Problem)
	case pathErr != nil:
		return false, pathErr
	}
	return false, r.withFiles(func(d declaration, folder string) error {
		compiler := cmp.Or(r.Compiler, "sysy")
		result, accepted := d.Record(ctx, folder)
		if result.Verdict != trial.Passed {
			return fmt.Errorf("%s under %s\n%s", result.Verdict, compiler, result.Detail)
		}
		if !isMissing && (accepted || output.Difference(old, result.Actual) == "") {
			return nil
		}
		if exists && isMissing && len(result.Actual) == 0 { // Without an exit code, an empty file can be right.
			return nil
		}
		if !isMissing {
			difference := udiff.Unified(r.Destination, "the output under "+compiler, string(text.Decode(old)), string(result.Actual))
			fmt.Print(output.Excerpt([]byte(difference)))
		}
		// A corpus's outputs may name a folder that is not there yet.
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := atomicfile.Write(path, result.Actual, 0o666); err != nil {
			return err
		}
		fmt.Println("updated", r.Destination)
		return nil
	})
}

// exclusion says why no output is to be written for the case, or returns "".
func (r recording) exclusion() string {
	switch {
	case r.MustFail:
		return "a program that must be rejected has no output"
	case r.KnownFailure != "" && r.IsTested:
		return "it is a known failure of the compiler that would write its output"
	}
	return ""
}

// inWorkspace returns the path of the source file that an update writes.
func inWorkspace(destination string) (string, error) {
	workspace := os.Getenv("BUILD_WORKSPACE_DIRECTORY")
	if workspace == "" {
		return "", errors.New("updating works only under `bazel run`")
	}
	if destination == "" {
		return "", errors.New("no one source file of this workspace holds what is expected")
	}
	return filepath.Join(workspace, destination), nil
}
