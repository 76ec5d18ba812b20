// Runner is the program behind the rules' tests, and behind their actions that
// do not use the built-in compiler. It does not import that compiler, so a
// change to it reruns only the tests whose executable changed.
//
//	runner test SPEC [-update ARG...]        judge a case or a batch, or write a case's .out file
//	runner test SPEC -explain|-gdb [ARG...]  hand a case to sysy explain, or to gdb
//	runner update SPEC [-replace] [TEXT...]  write the .out files of a corpus
//	runner run SPEC                          run one program on this terminal
//	runner stage SPEC                        copy another compiler's files
//	runner foreign SPEC                      run another compiler or linker
//	runner batch SPEC                        run it on each program of a batch
//	runner require SPEC                      copy a program, or fail with the errors of its build
//	runner measure SPEC                      run one case of a benchmark, for its verdict and any exact figure
//	runner report SPEC [FOLDER]              write a benchmark's reports, timing the cases that have no exact figure
//	runner compare SPEC                      hold a report to a stored one
//	runner accept SPEC                       store its figures
//	runner stamp SPEC                        write the time to a file
//
// SPEC is a JSON object that rules/private writes, or @FILE.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/rules-sysy/rules_sysy/internal/harness/foreign"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// errReported is a failure that has been explained on stdout.
var errReported = errors.New("failed")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM, syscall.SIGINT)
	err := dispatch(ctx, os.Args[1:])
	stop()
	if err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(1)
	}
}

func dispatch(ctx context.Context, args []string) error {
	if len(args) < 2 {
		return errors.New("usage: runner COMMAND SPEC")
	}
	command, spec, rest := args[0], args[1], args[2:]
	switch command {
	case "test":
		return withSpec(spec, func(t test) error { return t.main(ctx, rest) })
	case "update":
		return withSpec(spec, func(r []recording) error { return updateCorpus(ctx, r, rest) })
	case "stage":
		return withSpec(spec, foreign.Staging.Run)
	case "run":
		return withSpec(spec, func(c trial.Case) error { return run(ctx, c) })
	case "foreign":
		return withSpec(spec, func(job foreign.Job) error { return job.Run(ctx) })
	case "batch":
		return withSpec(spec, func(batch foreign.Batch) error { return batch.Run(ctx) })
	case "require":
		return withSpec(spec, require)
	case "measure":
		return withSpec(spec, func(m measurement) error { return m.main(ctx) })
	case "report":
		return withSpec(spec, func(r reportJob) error { return r.main(ctx, rest) })
	case "compare":
		return withSpec(spec, comparison.check)
	case "accept":
		return withSpec(spec, comparison.accept)
	case "stamp":
		return withSpec(spec, func(path string) error { return os.WriteFile(path, []byte(time.Now().String()), 0o666) })
	}
	return fmt.Errorf("unknown command %q", command)
}

func withSpec[Spec any](text string, use func(Spec) error) error {
	if path, isFile := strings.CutPrefix(text, "@"); isFile {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		text = string(content)
	}
	var spec Spec
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&spec); err != nil {
		return fmt.Errorf("the runner and the rules are of different versions: %w", err)
	}
	return use(spec)
}

// run gives the program this process's streams and exit code.
func run(ctx context.Context, c trial.Case) error {
	exitCode, err := c.Emulator.RunAttached(ctx, c.Program, nil, trial.MarchFlag)
	if exitCode != 0 {
		if err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(exitCode)
	}
	return err
}

// A requirement is a program whose failure to build must fail the build.
type requirement struct {
	trial.Build
	Program string `json:"program"`
	Output  string `json:"output"`
}

func require(r requirement) error {
	if result := r.Check(); result.Verdict != trial.Passed {
		return fmt.Errorf("%s:\n%s", result.Verdict, strings.TrimSuffix(result.Detail, "\n"))
	}
	program, err := os.ReadFile(r.Program)
	if err != nil {
		return err
	}
	return os.WriteFile(r.Output, program, 0o777)
}
