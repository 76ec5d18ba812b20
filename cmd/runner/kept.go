package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rules-sysy/rules_sysy/internal/harness/process"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

const keptFolderVariable = "TEST_UNDECLARED_OUTPUTS_DIR"

// keep leaves what the program printed beside the test's log, unless that is known: Bazel takes
// time over each such file. A batch has a folder for each case that does not pass, which also holds the executable.
func (d declaration) keep(result trial.Result) error {
	folder := os.Getenv(keptFolderVariable)
	if folder == "" || result.Verdict == trial.Passed && (d.Batch != "" || d.Expected != "" && d.Comparator == "") {
		return nil
	}
	// Without zip, a wrapper that has to zip the folder would fail the test.
	if _, err := exec.LookPath("zip"); err != nil && bazelWantsZip() && wrapperIsRunning() {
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

// bazelWantsZip holds by default on Bazel 7. The wrapper hides the variable that says so.
func bazelWantsZip() bool { return process.AncestorHas("TEST_UNDECLARED_OUTPUTS_ZIP") }

// wrapperIsRunning reports whether Bazel's wrapper waits for the test, and so can zip after it.
func wrapperIsRunning() bool { return process.AncestorRuns("test-setup.sh") }

// zipKept zips the kept files where Bazel takes only that, and its wrapper has made way for the test.
func zipKept() error {
	folder := os.Getenv(keptFolderVariable)
	if kept, _ := os.ReadDir(folder); len(kept) == 0 || !bazelWantsZip() || wrapperIsRunning() {
		return nil
	}
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	if err := errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close()); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "outputs.zip"), content.Bytes(), 0o666)
}
