package trial

import (
	"fmt"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/text"
)

// Verdicts that only a must-fail case gets.
const (
	NotRejected Verdict = "not rejected"
	WrongError  Verdict = "wrong error"
)

func (c Case) judgeRejection() Result {
	result := c.Check()
	// Linking comes after the compiler has accepted the program.
	if result.Verdict == Passed || result.Verdict == LinkError {
		return Result{Verdict: NotRejected, Detail: "the program compiled, and must not\n"}
	}
	if result.Verdict != CompileError {
		return result
	}
	expected, err := c.readExpected()
	if err != nil {
		return broken("%v", err)
	}
	wanted := []string{c.ExpectedError}
	for line := range strings.Lines(string(text.Decode(expected))) {
		wanted = append(wanted, strings.TrimSpace(line))
	}
	for _, part := range wanted {
		if !strings.Contains(result.Detail, part) {
			return Result{Verdict: WrongError, Detail: fmt.Sprintf("%sthese diagnostics lack %q\n", result.Detail, part)}
		}
	}
	result.Verdict = Passed
	return result
}
