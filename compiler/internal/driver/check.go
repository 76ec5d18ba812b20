package driver

import (
	"bytes"
	"fmt"

	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/internal/format/packed"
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

func (j *job) readStdin() ([]byte, error) {
	data, err := j.files.ReadFile(j.Stdin)
	if err != nil || !packed.Is(j.Stdin) {
		return data, err
	}
	var input bytes.Buffer
	if err := packed.Unpack(&input, bytes.NewReader(data), packed.Limit); err != nil {
		return nil, fmt.Errorf("cannot unpack %s: %w", j.Stdin, err)
	}
	return input.Bytes(), nil
}
