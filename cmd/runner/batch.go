package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/harness/junit"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// logAllowance bounds the details in a batch's log, for Bazel shows no log of over 1 MiB. The XML has them all.
const logAllowance = 256 << 10

const outOfTime = "If the batch reached Bazel's timeout, give the corpus more batches, or a shorter time_limit.\n"

// runBatch judges the cases in turn. Bazel stops the whole batch at its timeout, so a case may at
// first take only its share of the time that is left. One that needs more runs again after the others.
func runBatch(ctx context.Context, cases []declaration, reports []junit.Case, selected []int) {
	timeout, _ := strconv.Atoi(os.Getenv("TEST_TIMEOUT")) // Under `bazel run` there may be none.
	deadline := time.Now().Add(time.Duration(timeout) * time.Second)
	var postponed []int
	for done, i := range selected {
		c := cases[i]
		if timeout > 0 {
			share := max(int(time.Until(deadline).Seconds())/(len(selected)-done), 1)
			c.TimeLimitSeconds = min(cmp.Or(c.TimeLimitSeconds, share), share)
		}
		isFinal := func(result trial.Result) bool {
			return result.Verdict != trial.Timeout || c.TimeLimitSeconds == cases[i].TimeLimitSeconds
		}
		if !c.test(ctx, &reports[i], isFinal) {
			postponed = append(postponed, i)
		}
	}
	for _, i := range postponed {
		cases[i].test(ctx, &reports[i], anyResult)
	}
}

// batchLog lists the failures, then the known failures, then the passes. It ends with the commands of one failure.
func batchLog(batch string, cases []declaration, reports []junit.Case, selected []int) string {
	var failures, known, passes strings.Builder
	var failed, excused, interrupted int
	var commands string
	for _, i := range selected {
		report := reports[i]
		heading, _, _ := strings.Cut(report.Log, "\n")
		switch {
		case report.Failure != "":
			failed++
			if report.Failure == string(trial.Interrupted) {
				interrupted++
			}
			own := cases[i].commands(trial.Verdict(report.Failure))
			if report.Log = strings.TrimSuffix(report.Log, own); commands == "" && own != "" {
				commands = "\nTo look into " + cases[i].Label + ":\n" + own
			}
			if failures.Len() > logAllowance {
				report.Log = heading + "\n" + cases[i].rerunLine()
			}
			failures.WriteString(report.Log + "\n")
		case report.Skipped != "":
			excused++
			known.WriteString(heading + "\n")
		default:
			passes.WriteString(heading + "\n")
			if strings.Contains(report.Log, uncheckedNote) {
				passes.WriteString(uncheckedNote + " see the XML\n")
			}
		}
	}
	summary := fmt.Sprintf("%s: %d passed, %d failed", batch, len(selected)-failed-excused, failed)
	if excused > 0 {
		summary += fmt.Sprintf(", %d known to fail", excused)
	}
	if skipped := len(cases) - len(selected); skipped > 0 {
		summary += fmt.Sprintf(", %d skipped", skipped)
	}
	summary += "\n"
	if interrupted > 0 {
		summary += outOfTime
	}
	// Bazel prints the log of a batch that fails. Its passes would push the failures off the screen.
	if failed > 0 {
		passes.Reset()
	}
	if failed > 1 && commands != "" {
		summary += "The rerun of a case ends with its own commands.\n"
	}
	return failures.String() + known.String() + passes.String() + summary + commands
}
