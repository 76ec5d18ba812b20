package trial

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/lfs"
)

const libcHint = "If the code calls libc or pthreads, set link = \"gcc\" on its sysy_compiler.\n" +
	"If it has helpers of its own, list them in link_srcs.\n"

// Build names the status files of the actions that made a program. A step that
// has none cannot have failed.
type Build struct {
	CompileStatus string `json:"compile_status"`
	LinkStatus    string `json:"link_status"`
}

// Check returns the first failure of the build, or a result that has Passed.
func (b Build) Check() Result {
	if result := checkStep(b.CompileStatus, CompileError, CompilerCrash); result.Verdict != Passed {
		// Diagnostics quote the line that they are about.
		if strings.Contains(result.Detail, lfs.Header) {
			return broken("the source %s", lfs.Advice)
		}
		return result
	}
	result := checkStep(b.LinkStatus, LinkError, LinkError)
	if strings.Contains(result.Detail, "undefined symbol") {
		result.Detail += libcHint
	}
	return result
}

func checkStep(path string, rejected, crashed Verdict) Result {
	if path == "" {
		return Result{Verdict: Passed}
	}
	step, err := status.Read(path)
	switch {
	case err != nil:
		return broken("%v", err)
	case step.Outcome == status.Error:
		return Result{Verdict: rejected, Detail: step.Diagnostics}
	case step.Outcome == status.Crash:
		return Result{Verdict: crashed, Detail: step.Diagnostics}
	}
	return Result{Verdict: Passed}
}
