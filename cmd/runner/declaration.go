package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/rules-sysy/rules_sysy/internal/format/bundle"
	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// A declaration is a case as its BUILD file describes it, or what the cases of a batch share.
// rules/private/test.bzl and batch.bzl write it.
type declaration struct {
	trial.Case
	provenance
	Label        string `json:"label"`
	Compiler     string `json:"compiler"` // "" for the built-in one
	KnownFailure string `json:"known_failure"`
	CoverageMap  string `json:"coverage_map"`
	// Checked, if set, is the status of sysy check; or for a batch, the bundle of them.
	Checked string `json:"checked"`
	// MissingOutput, if set, is the .out file whose absence is the Problem.
	MissingOutput string `json:"missing_output"`
	// Destination is where the .out file belongs in the workspace, or "" if it cannot be written.
	Destination string `json:"destination"`

	// Batch, if set, is a file that lists the fields in which each case differs from these. Program is then their bundle.
	Batch string `json:"batch"`
	// Index is the place of a batched case's program in that bundle.
	Index int `json:"index"`
	// CheckIndex is that of its check in Checked, if it has one.
	CheckIndex       *int `json:"check_index"`
	batchLabel       string
	place            int // among the cases of the batch
	programs, checks func() ([]bundle.Program, error)
}

// name returns the label without its package.
func (d declaration) name() string { return d.Label[strings.LastIndexByte(d.Label, ':')+1:] }

// cases returns the cases of a batch, or else the one case.
func (d declaration) cases() ([]declaration, error) {
	if d.Batch == "" {
		return []declaration{d}, nil
	}
	var differences []json.RawMessage
	if err := withSpec("@"+d.Batch, func(listed []json.RawMessage) error { differences = listed; return nil }); err != nil {
		return nil, err
	}
	d.batchLabel = d.Label
	d.programs, d.checks = lazyBundle(d.Program), lazyBundle(d.Checked)
	cases := make([]declaration, len(differences))
	for i, difference := range differences {
		d.place = i
		cases[i] = d
		if err := json.Unmarshal(difference, &cases[i]); err != nil {
			return nil, err
		}
	}
	return cases, nil
}

func lazyBundle(path string) func() ([]bundle.Program, error) {
	return sync.OnceValues(func() ([]bundle.Program, error) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return bundle.Decode(data)
	})
}

// checkStatus returns what sysy check found. A case that is not checked is OK.
func (d declaration) checkStatus() (status.Status, error) {
	switch {
	case d.Checked == "" || d.Batch != "" && d.CheckIndex == nil:
		return status.Status{Outcome: status.OK}, nil
	case d.Batch == "":
		return status.Read(d.Checked)
	}
	checks, err := d.checks()
	if err != nil {
		return status.Status{}, err
	}
	return checks[*d.CheckIndex].Statuses[0], nil
}

// withFiles gives use the case and an empty folder to run it in. A batched case first
// gets the files that it would have alone, so that the same code judges both.
func (d declaration) withFiles(use func(d declaration, folder string) error) error {
	if d.programs == nil {
		return inEmptyFolder(func(folder string) error { return use(d, folder) })
	}
	return inEmptyFolder(func(folder string) error {
		empty := filepath.Join(folder, "run")
		if err := errors.Join(d.unpack(folder), os.Mkdir(empty, 0o777)); err != nil {
			return err
		}
		return use(d, empty)
	})
}

// unpack writes a batched case's files into a folder, and makes the case name them.
func (d *declaration) unpack(folder string) error {
	programs, err := d.programs()
	if err != nil {
		return err
	}
	if d.Index >= len(programs) {
		return fmt.Errorf("%s lacks the program of %s", d.Program, d.Label)
	}
	write := func(name string, content []byte) string {
		path := filepath.Join(folder, name)
		err = errors.Join(err, os.WriteFile(path, content, 0o777))
		return path
	}
	program := programs[d.Index]
	d.Program, d.Statuses = write("program.elf", program.Product), nil
	if program.Failed() {
		for step, ended := range program.Statuses {
			d.Statuses = append(d.Statuses, write(fmt.Sprint(step, ".status"), ended.Bytes()))
		}
	}
	if len(program.CoverageMap) > 0 {
		d.CoverageMap = write("coverage.json", program.CoverageMap)
	}
	return err
}

func inEmptyFolder(use func(folder string) error) error {
	folder, err := os.MkdirTemp(os.Getenv("TEST_TMPDIR"), "run")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	return use(folder)
}
