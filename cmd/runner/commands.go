package main

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// A provenance is what the commands in a log need to know of a case's build. It names files that are
// no inputs of the test, by their paths in Bazel's execution root.
type provenance struct {
	// BazelFlags build the same program again.
	BazelFlags []string `json:"bazel_flags"`
	// Sysy is the built-in compiler. The test's output group debugGroup holds it, and the files below.
	Sysy string `json:"sysy"`
	// SourcePath is set if the program is built from one source alone.
	SourcePath     string `json:"source_path"`
	StdinPath      string `json:"stdin_path"`
	ExpectedPath   string `json:"expected_path"`
	ComparatorPath string `json:"comparator_path"`
	// Std is the dialect of the source, or "" for the default.
	Std string `json:"std"`
}

const debugGroup = "debug"

// commands returns a line for each way of looking into a failure.
func (d declaration) commands(verdict trial.Verdict) string {
	var lines string
	hasRun := slices.Contains([]trial.Verdict{trial.Signal, trial.WrongOutput, trial.Timeout, trial.Interrupted}, verdict)
	if hasRun && d.Sysy != "" && d.Emulator.IsRV64() {
		mode := explainMode
		if verdict == trial.Timeout || verdict == trial.Interrupted {
			mode = explainHangMode
		}
		lines += "explain: " + d.runLine(mode, "--output_groups=+"+debugGroup)
	}
	failedToBuild := slices.Contains([]trial.Verdict{trial.CompileError, trial.CompilerCrash, trial.CompileTimeout, trial.LinkError, trial.NotRejected}, verdict)
	if (hasRun || failedToBuild) && d.SourcePath != "" {
		lines += "shrink:  " + d.shrinkLine()
	}
	if hasRun && d.Emulator.Qemu {
		lines += "gdb:     " + d.runLine(gdbMode)
	}
	return lines
}

// target returns the label of the test that holds the case.
func (d declaration) target() string {
	if d.batchLabel != "" {
		return d.batchLabel
	}
	return d.Label
}

// bazel returns a command line for Bazel, with the flags of the case's build.
func (d declaration) bazel(command, label string, rest ...string) string {
	words := slices.Concat([]string{"bazel", command, label}, d.BazelFlags, rest)
	for i, word := range words {
		if name, value, _ := strings.Cut(word, "="); value != "" && strings.HasPrefix(name, "--") && text.ShellWord(name) == name {
			words[i] = name + "=" + text.ShellWord(value)
		} else {
			words[i] = text.ShellWord(word)
		}
	}
	return strings.Join(words, " ")
}

// runLine gives the command that starts the test's runner in another mode.
func (d declaration) runLine(mode string, flags ...string) string {
	if os.Getenv("TEST_SHARD_STATUS_FILE") != "" { // Bazel refuses to run a test that has shards.
		flags = append(flags, "--test_sharding_strategy=disabled")
	}
	words := append(flags, "--", mode)
	if d.batchLabel != "" {
		words = append(words, d.name())
	}
	return d.bazel("run", d.target(), words...) + "\n"
}

// rerunLine gives the command that runs just one case of a batch.
func (d declaration) rerunLine() string {
	return "rerun: " + d.bazel("test", d.batchLabel, "--test_filter=^"+regexp.QuoteMeta(d.Label)+"$") + "\n"
}

func (d declaration) shrinkLine() string {
	compiler := d.Compiler
	if compiler == "" {
		compiler = "@rules_sysy//toolchains:sysy"
	}
	line := d.bazel("run", compiler+".reduce", "--") + " " + pathWord(d.SourcePath)
	if d.Std != "" {
		line += " -std=" + text.ShellWord(d.Std)
	}
	stem := strings.TrimSuffix(d.SourcePath, path.Ext(d.SourcePath))
	if d.StdinPath != "" && d.StdinPath != stem+".in" {
		line += " --stdin=" + pathWord(d.StdinPath)
	}
	if d.MustFail {
		line += " --must-fail"
	} else if d.ExpectedPath != "" && d.ExpectedPath != stem+".out" {
		line += " --expected=" + pathWord(d.ExpectedPath)
	}
	if d.StdoutOnly && !d.MustFail {
		line += " --stdout-only"
	}
	if d.ComparatorPath != "" && !d.MustFail {
		line += " --comparator=" + pathWord(d.ComparatorPath)
	}
	// After a remote run, a generated file is not on this machine.
	if slices.ContainsFunc([]string{d.SourcePath, d.StdinPath, d.ExpectedPath, d.ComparatorPath}, func(file string) bool { return strings.HasPrefix(file, "bazel-out/") }) {
		line = d.bazel("build", d.target(), "--output_groups="+debugGroup) + " && " + line
	}
	return line + "\n"
}

// pathWord turns a path in the execution root into a word that names the file from the workspace.
func pathWord(file string) string {
	switch {
	case strings.HasPrefix(file, "external/"):
		return `"$(bazel info output_base)"/` + text.ShellWord(file)
	case strings.HasPrefix(file, "-"):
		return text.ShellWord("./" + file)
	}
	return text.ShellWord(file)
}
