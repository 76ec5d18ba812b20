// Package probe tries a team's compiler on small programs, to learn how it is called and what it writes.
package probe

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
	"github.com/rules-sysy/rules_sysy/internal/harness/foreign"
	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
	"github.com/rules-sysy/rules_sysy/internal/harness/output"
)

const (
	sourceStem = "sysy_trial"
	// FirstProgram is one that a compiler takes from its first day.
	FirstProgram = "int main() {\n    return 3;\n}\n"
	// CallingProgram must save a return address, which shows the width of a register. Every course's dialect has its words.
	CallingProgram = `int fib(int n) {
    if (n < 2) {
        return n;
    }
    return fib(n - 1) + fib(n - 2);
}

int main() {
    int n;
    n = getint();
    return fib(n) + 1;
}
`
	// What actions have under --incompatible_strict_action_env.
	actionPath     = "/bin:/usr/bin:/usr/local/bin"
	memoryLimitMiB = 4096
	// A compiler may hang on arguments that it does not know, so one timeout does not end the trial.
	mostTimeouts = 2
)

// Usage is how a compiler is called, as the attributes of sysy_compiler that have these names.
type Usage struct {
	Args          []string
	Input, Output string
}

// Equal reports whether two usages are the same but for their Output, which a trial finds.
func (u Usage) Equal(other Usage) bool {
	return slices.Equal(u.Args, other.Args) && u.Input == other.Input
}

// Usages returns the ways in which contests and courses call a compiler, with the contest's first.
func Usages() []Usage {
	return []Usage{
		{Args: []string{"-S", "-o", "{out}", "{src}", "-O1"}},
		{Args: []string{"-riscv", "{src}", "-o", "{out}"}},
		{Args: []string{"{src}", "-S", "-o", "{out}", "-O1"}},
		{Args: []string{"{src}", "-o", "{out}"}},
		{Args: []string{"{src}", "{out}"}},
		{Args: []string{"{src}"}},
		{},
		{Input: "testfile.txt"},
	}
}

// Mentions reports whether an argument holds a placeholder.
func (u Usage) Mentions(placeholder string) bool {
	return slices.ContainsFunc(u.Args, func(arg string) bool { return strings.Contains(arg, placeholder) })
}

// Finding is what a trial showed.
type Finding struct {
	Usage
	IsLLVM  bool
	Machine machine.Machine
	// NeedsOwnPath says that the compiler works with this process's PATH, and not with the one that Bazel gives to actions.
	NeedsOwnPath bool
}

// Compiler is one to try.
type Compiler struct {
	Interpreter      []string
	Path             string // absolute
	TimeLimitSeconds int
	env              map[string]string
}

// Try returns the first of the usages under which the compiler writes assembly or LLVM text.
// If there is none, the error says how the first one went.
func (c Compiler) Try(ctx context.Context, usages []Usage) (Finding, error) {
	var firstFailure error
	timeouts := 0
	for _, usage := range usages {
		found, outcome, err := c.compile(ctx, usage, FirstProgram)
		if err != nil {
			return Finding{}, cmp.Or(context.Cause(ctx), err)
		}
		if outcome.Outcome == status.OK {
			// A compiler that is not finished may fail on this one.
			if better, outcome, err := c.compile(ctx, found.Usage, CallingProgram); err == nil && outcome.Outcome == status.OK && better.Machine != machine.Unknown {
				found = better
			}
			found.NeedsOwnPath = !c.worksInActions(ctx, found.Usage)
			return found, context.Cause(ctx)
		}
		if firstFailure == nil {
			firstFailure = fmt.Errorf("with the arguments %q, on `%s`:\n%s", usage.Args, strings.Join(strings.Fields(FirstProgram), " "), strings.TrimSpace(outcome.Diagnostics))
		}
		if outcome.Outcome == status.Timeout {
			if timeouts++; timeouts == mostTimeouts {
				break
			}
		}
	}
	return Finding{}, firstFailure
}

func (c Compiler) worksInActions(ctx context.Context, usage Usage) bool {
	c.env = map[string]string{"PATH": actionPath}
	if len(c.Interpreter) > 0 {
		c.Interpreter = append([]string{"/usr/bin/env"}, c.Interpreter...)
	}
	_, outcome, err := c.compile(ctx, usage, FirstProgram)
	return err == nil && outcome.Outcome == status.OK
}

// compile runs the compiler once. The outcome is OK only if it wrote code.
func (c Compiler) compile(ctx context.Context, usage Usage, program string) (Finding, status.Status, error) {
	tool := foreign.Tool{
		Command:          slices.Concat(c.Interpreter, []string{c.Path}, usage.Args),
		Env:              c.env,
		Reads:            usage.Input,
		Writes:           usage.Output,
		TimeLimitSeconds: c.TimeLimitSeconds,
		MemoryLimitMiB:   memoryLimitMiB,
		Scoreboard:       true, // A missing interpreter is an outcome like any other.
	}
	var written map[string][]byte
	if usage.Mentions("{out}") {
		tool.Writes = "{out}"
	} else if usage.Output == "" {
		tool.Inspect = func(folder string) { written = readFiles(folder) }
	}
	product, outcome, err := tool.Run(ctx, foreign.Source{Path: sourceStem + ".sy", Text: []byte(program)}, ".s")
	if err != nil {
		return Finding{}, outcome, err
	}
	// A course's compiler may write a file for each stage. The one that can run counts.
	best := rank(product)
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if r := rank(written[name]); r > best || r == best && r > 0 && usage.Output == "" {
			best, product, usage.Output = r, written[name], strings.ReplaceAll(name, sourceStem, "{name}")
		}
	}
	if best > 0 {
		return Finding{Usage: usage, IsLLVM: machine.IsLLVM(product), Machine: machine.Of(product)}, status.Status{Outcome: status.OK}, nil
	}
	if outcome.Outcome == status.OK {
		outcome = status.Status{Outcome: status.Error, Diagnostics: output.Excerpt(product[:min(len(product), 200)]) + "what the compiler wrote is neither assembly nor LLVM text"}
	}
	return Finding{}, outcome, nil
}

// rank is 0 for a text that is no code, and otherwise higher the more directly a ready-made target can run it.
func rank(text []byte) int {
	switch m := machine.Of(text); {
	case machine.IsLLVM(text):
		return 2
	case m == machine.RISCV || m.Label() != "":
		return 3
	case m != machine.Unknown || regexp.MustCompile(`(?m)^\s*main:`).Match(text):
		return 1
	}
	return 0
}

// readFiles returns the contents of a folder's own files, by name. One that cannot be read is no product.
func readFiles(folder string) map[string][]byte {
	files := map[string][]byte{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			files[entry.Name()], _ = os.ReadFile(filepath.Join(folder, entry.Name()))
		}
	}
	return files
}
