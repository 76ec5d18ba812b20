package driver

import (
	"github.com/rules-sysy/rules_sysy/compiler/internal/frontend"
	"github.com/rules-sysy/rules_sysy/internal/lang/check"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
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
	if !program.HasMain() {
		return source.Diagnostics{source.Errorf(j.Inputs[0].Path, "the program has no 'int main()'")}
	}
	options := check.Options{Portable: j.Portable, Budget: j.Budget}
	if j.Stdin != "" {
		options.ReadInput = func() ([]byte, error) { return j.files.ReadFile(j.Stdin) }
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
