package trial

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
)

const (
	libcHint    = "If the code calls libc or pthreads, set link = \"gcc\" on its sysy_compiler.\n"
	helpersHint = "If it has helpers of its own, list them in link_srcs.\n"
)

// Build names the status files of the steps that made a program: that of compiling, then those
// of any later steps. A program that has none cannot have failed to build.
type Build struct {
	Statuses []string `json:"statuses"`
}

// compileVerdicts are the verdicts of a first step that fails. A later one gives a LinkError.
var compileVerdicts = map[status.Outcome]Verdict{
	status.Error:        CompileError,
	status.Crash:        CompilerCrash,
	status.Timeout:      CompileTimeout,
	status.Missing:      MissingCompiler,
	status.WrongMachine: WrongMachine,
}

// Check returns the first failure of the build, or a result that has Passed.
func (b Build) Check() Result {
	for i, path := range b.Statuses {
		step, err := status.Read(path)
		switch {
		case err != nil:
			return broken("%v", err)
		case step.Outcome == status.OK:
		case i == 0 && strings.Contains(step.Diagnostics, lfs.Header): // Diagnostics quote the line that they are about.
			return broken("the source %s", lfs.Advice)
		case i == 0:
			return Result{Verdict: compileVerdicts[step.Outcome], Detail: step.Diagnostics}
		case strings.Contains(step.Diagnostics, "undefined symbol") && strings.Contains(step.Diagnostics, "ld.lld"): // That target has no libc.
			return Result{Verdict: LinkError, Detail: step.Diagnostics + helpersHint}
		case strings.Contains(step.Diagnostics, "undefined symbol"):
			return Result{Verdict: LinkError, Detail: step.Diagnostics + libcHint + helpersHint}
		default:
			return Result{Verdict: LinkError, Detail: step.Diagnostics}
		}
	}
	return Result{Verdict: Passed}
}
