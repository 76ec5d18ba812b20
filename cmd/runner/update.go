package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/atomicfile"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// update writes what the program prints to the case's .out file in the
// workspace, unless that file already accepts it. With filters, it does so only
// if the label holds one of them.
func (t test) update(ctx context.Context, filters []string) error {
	selected := len(filters) == 0 || slices.ContainsFunc(filters, func(text string) bool { return strings.Contains(t.Label, text) })
	// A known failure prints the wrong thing, and a rejected program nothing.
	if !selected || t.MustFail || t.KnownFailure != "" {
		return nil
	}
	// A missing .out file is the one problem that updating mends, and only that leaves a destination without a file.
	if t.Problem != "" && (t.Expected != "" || t.Destination == "") {
		return fmt.Errorf("cannot update %s: %s", t.Label, t.Problem)
	}
	path, err := inWorkspace(t.Destination)
	if err != nil {
		return fmt.Errorf("cannot update %s: %w", t.Label, err)
	}
	return inEmptyFolder(func(folder string) error {
		result, current := t.Record(ctx, folder)
		if result.Verdict != trial.Passed {
			fmt.Printf("did not update %s: %s\n%s", t.Destination, result.Verdict, result.Detail)
			return errReported
		}
		if current {
			return nil
		}
		if err := atomicfile.Write(path, result.Actual, 0o666); err != nil {
			return err
		}
		fmt.Println("updated", t.Destination)
		return nil
	})
}

// inWorkspace returns where the source file that an update rewrites is.
func inWorkspace(destination string) (string, error) {
	workspace := os.Getenv("BUILD_WORKSPACE_DIRECTORY")
	if workspace == "" {
		return "", errors.New("-update works only under `bazel run`")
	}
	if destination == "" {
		return "", errors.New("no one source file of this workspace holds what is expected")
	}
	return filepath.Join(workspace, destination), nil
}
