package driver

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
)

// check runs the program on the checker. What it prints is kept even if a finding ends it.
func (j *job) check() error {
	found, err := j.readLibraries()
	if err != nil {
		return err
	}
	request := j.request()
	request.Imports, request.Cache = found.imports, nil // A finding shows its chain of includes, which cached headers lack.
	program, diagnostics := frontend.Analyze(j.ctx, request)
	if err := j.note(diagnostics); err != nil {
		return err
	}
	options := check.Options{Portable: j.Portable, Budget: j.Budget}
	if j.Stdin != "" {
		options.ReadInput = j.readStdin
	}
	result, err := check.Run(j.ctx, program, options)
	if j.Status == "" {
		j.stdout.Write(result.Output)
		j.programExit = result.ExitCode
	}
	if err != nil {
		j.diagnostics = nil // A warning may be about the same line, and would hide the finding.
	}
	return err
}

// maxInputBytes is what a compressed input may unpack to.
const maxInputBytes = 256 << 20

func (j *job) readStdin() ([]byte, error) {
	data, err := j.files.ReadFile(j.Stdin)
	if err != nil || !strings.EqualFold(filepath.Ext(j.Stdin), ".gz") {
		return data, err
	}
	packed, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(packed, maxInputBytes+1))
	}
	if len(data) > maxInputBytes {
		err = fmt.Errorf("it holds more than the limit of %d MiB", maxInputBytes>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot unpack %s: %w", j.Stdin, err)
	}
	return data, nil
}
