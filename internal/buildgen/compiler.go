package buildgen

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-sysy/rules_sysy/internal/harness/machine"
	"github.com/rules-sysy/rules_sysy/internal/harness/probe"
)

const (
	compilerRepository = "our_compiler"
	compilerTarget     = "ours"

	trialSeconds = 10
)

// Compiler is a team's compiler, with whatever its user has said about it. A trial tells the rest.
type Compiler struct {
	Path string
	// Args with {src} or {out} are all its arguments. Any others follow the ones that the trial finds.
	Args          []string
	Input, Output string
	Emits         string // assembly or llvm
	Target        string // the name of a ready-made target, or a label
}

// Check reports what is wrong with what the user has said.
func (c Compiler) Check() error {
	switch {
	case c.Path == "" && (len(c.Args) > 0 || c.Input+c.Output+c.Emits+c.Target != ""):
		return errors.New("--target, --emits, --input, --output and arguments describe a compiler: name it with --compiler")
	case !slices.Contains([]string{"", "assembly", "llvm"}, c.Emits):
		return fmt.Errorf("--emits must be assembly or llvm, not %q", c.Emits)
	case c.Target != "" && machine.Machine(c.Target).Label() == "" && !strings.ContainsAny(c.Target[:1], "/@:"):
		return fmt.Errorf("--target must be riscv64, aarch64, armv7, riscv32 or the label of a sysy_target, not %q", c.Target)
	case c.Output != "" && probe.Usage{Args: c.Args}.Mentions("{out}"):
		return errors.New("--output is for a compiler that cannot be told where to write, and this one is given {out}")
	}
	for _, name := range []string{c.Input, c.Output} {
		if name != "" && !filepath.IsLocal(name) {
			return fmt.Errorf("--input and --output name files within the folder that the compiler runs in, and %q is not", name)
		}
	}
	return nil
}

func (c Compiler) interpreter() []string {
	return map[string][]string{".jar": {"java", "-jar"}, ".py": {"python3"}}[extensionOf(c.Path)]
}

// usages returns the ways to call the compiler that agree with what its user has said, the likeliest first.
func (c Compiler) usages() []probe.Usage {
	if given := (probe.Usage{Args: c.Args, Input: c.Input, Output: c.Output}); given.Mentions("{src}") || given.Mentions("{out}") {
		return []probe.Usage{given}
	}
	var usages []probe.Usage
	for _, usage := range probe.Usages() {
		if c.Output != "" && usage.Mentions("{out}") || c.Input != "" && usage.Mentions("{src}") {
			continue
		}
		if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-O") }) {
			usage.Args = slices.DeleteFunc(usage.Args, func(arg string) bool { return arg == "-O1" })
		}
		usages = append(usages, probe.Usage{Args: slices.Concat(usage.Args, c.Args), Input: cmp.Or(c.Input, usage.Input), Output: c.Output})
	}
	return usages
}

// declareCompiler adds the team's compiler, or brings it up to date. It returns sentences on what it chose, and lines for .bazelrc.
func (w *workspace) declareCompiler(ctx context.Context, c Compiler) (summary, options []string, err error) {
	options = []string{"build --@rules_sysy//toolchains:compiler=//:" + compilerTarget}
	_, err = os.ReadFile(c.Path)
	isBuilt := !errors.Is(err, fs.ErrNotExist)
	if isBuilt && err != nil {
		return nil, nil, fmt.Errorf("--compiler: %w", err)
	}
	rule, isNew := w.compilerRule(c)
	usages, isDescribed := c.usages(), len(c.Args) > 0 || c.Input+c.Output != ""
	if isKept(rule.Call) {
		return []string{"//:" + compilerTarget + " is kept as it is."}, options, nil
	}
	if !isNew && !isDescribed {
		usages = usagesToRetry(rule)
	}
	var found probe.Finding
	isTried := false
	switch {
	case !isBuilt:
		w.warnf("%s is not there yet; its cases fail until it is built. Then run this command again, to find out how it is called and what it writes for", c.Path)
	case len(usages) > 0:
		path, err := filepath.Abs(c.Path)
		if err == nil {
			found, err = probe.Compiler{Interpreter: c.interpreter(), Path: path, TimeLimitSeconds: trialSeconds}.Try(ctx, usages)
		}
		if ctx.Err() != nil {
			return nil, nil, context.Cause(ctx)
		}
		if isTried = err == nil; !isTried {
			w.warnf("%s compiled nothing; %v\nOnce it works, run this command again. If it takes other arguments, give them after --, with {src} and {out} for its files", c.Path, err)
		}
	}
	if isTried {
		setUsage(rule, found.Usage)
		if given := machine.Machine(c.Target); !found.IsLLVM && given.Label() != "" && !given.Runs(found.Machine) {
			w.warnf("%s writes for %s, so with --target=%s its cases get the verdict `wrong machine`", c.Path, found.Machine, given)
		}
		c.Emits, c.Target = cmp.Or(c.Emits, map[bool]string{false: "assembly", true: "llvm"}[found.IsLLVM]), cmp.Or(c.Target, w.chooseTarget(c, rule, found))
	} else if isNew || isDescribed {
		setUsage(rule, usages[0])
	}
	if c.Emits != "" {
		setUnlessDefault(rule, "emits", c.Emits, "assembly")
	}
	if c.Target != "" {
		setUnlessDefault(rule, "target", cmp.Or(machine.Machine(c.Target).Label(), c.Target), machine.RISCV64.Label())
	}
	summary = []string{describeCompiler(c, rule, isTried)}
	if found.NeedsOwnPath {
		summary = append(summary, "It needs a program from your own PATH, which .bazelrc passes on.")
		options = append(options, "build --action_env=PATH")
	}
	return summary, options, nil
}

// compilerRule returns the rule of the team's compiler, adding it if need be.
func (w *workspace) compilerRule(c Compiler) (rule *build.Rule, isNew bool) {
	root, interpreter := w.packages[0], c.interpreter()
	if rule := findRule(root.file, "sysy_compiler", compilerTarget); rule != nil {
		if old := rule.AttrStrings("interpreter"); slices.Contains(old, "-jar") != slices.Contains(interpreter, "-jar") {
			w.warnf("%s: the interpreter of %s is %q; change it if that does not start %s", root.file.Path, compilerTarget, old, c.Path)
		}
		return rule, false
	}
	rule = addRule(root.file, "sysy_compiler", compilerTarget)
	rule.SetAttr("tool", literal("@"+compilerRepository))
	rule.SetAttr("args", literals(probe.Usages()[0].Args...))
	rule.SetAttr("visibility", literals("//visibility:public"))
	if interpreter != nil {
		rule.SetAttr("interpreter", literals(interpreter...))
	} else {
		rule.SetAttr("local", boolean(true))
		rule.AttrDefn("local").Before = []build.Comment{{Token: "# A static executable can do without this, and then runs remotely too."}}
	}
	return rule, true
}

func usageOf(rule *build.Rule) probe.Usage {
	usage := probe.Usage{Args: rule.AttrStrings("args"), Input: rule.AttrString("input"), Output: rule.AttrString("output")}
	if rule.Attr("args") == nil {
		usage.Args = probe.Usages()[0].Args
	}
	return usage
}

// usagesToRetry returns the usage of a rule that exists, and the others too unless its user wrote it.
// It returns none if the compiler needs what only Bazel gives it.
func usagesToRetry(rule *build.Rule) []probe.Usage {
	current := usageOf(rule)
	list, isList := rule.Attr("args").(*build.ListExpr)
	if rule.Attr("env") != nil || rule.Attr("data") != nil || current.Mentions("$(") || current.Mentions("{march}") ||
		rule.Attr("args") != nil && (!isList || len(list.List) != len(current.Args)) {
		return nil
	}
	if isKeptAttr(rule, "args") || !slices.ContainsFunc(probe.Usages(), current.Equal) {
		return []probe.Usage{current}
	}
	return append([]probe.Usage{current}, probe.Usages()...)
}

func setUsage(rule *build.Rule, usage probe.Usage) {
	if !usage.Equal(usageOf(rule)) && !isKeptAttr(rule, "args") {
		rule.SetAttr("args", literals(usage.Args...))
	}
	setUnlessDefault(rule, "input", usage.Input, "")
	setUnlessDefault(rule, "output", usage.Output, "")
}

func setUnlessDefault(rule *build.Rule, attribute, value, standard string) {
	switch {
	case isKeptAttr(rule, attribute) || value == cmp.Or(rule.AttrString(attribute), standard):
	case value == standard:
		rule.DelAttr(attribute)
	default:
		rule.SetAttr(attribute, literal(value))
	}
}

// chooseTarget returns the ready-made target that a trial points to, or "" to leave the rule's as it is.
func (w *workspace) chooseTarget(c Compiler, rule *build.Rule, found probe.Finding) string {
	isSet := rule.Attr("target") != nil
	isReadyMade := machine.Machine(targetName(rule)).Label() != ""
	switch {
	case c.Target != "" || isSet && (!isReadyMade || found.IsLLVM):
	case found.Machine.Label() != "":
		return string(found.Machine)
	case isSet || found.IsLLVM: // Any target takes LLVM text.
	case found.Machine == machine.RISCV && slices.Contains(found.Args, "-riscv"): // PKU's course
		return string(machine.RISCV32)
	case found.Machine == machine.RISCV:
		w.warnf("%s writes RISC-V that does not show its width, so riscv64 is assumed; if it is RV32, pass --target=riscv32", c.Path)
	case found.Machine == machine.Unknown:
		w.warnf("what %s writes does not show its machine, so riscv64 is assumed; for another, pass --target", c.Path)
	default:
		w.warnf("%s writes for %s, which has no ready-made target; declare a sysy_target, and pass its label as --target", c.Path, found.Machine)
	}
	return ""
}

// targetName returns the name of a compiler's ready-made target, or the label of any other.
func targetName(rule *build.Rule) string {
	label := cmp.Or(rule.AttrString("target"), machine.RISCV64.Label())
	if name := label[strings.LastIndexByte(label, ':')+1:]; machine.Machine(name).Label() == label {
		return name
	}
	return label
}

func describeCompiler(c Compiler, rule *build.Rule, isTried bool) string {
	usage := usageOf(rule)
	text := "Your compiler, //:" + compilerTarget + ", "
	if isTried {
		text += "passed a trial. It is called as"
	} else {
		text += "has passed no trial. It will be called as"
	}
	text += " `" + strings.Join(slices.Concat([]string{filepath.Base(c.Path)}, usage.Args), " ") + "`"
	if !usage.Mentions("{src}") {
		text += ", to read " + cmp.Or(usage.Input, "stdin")
	}
	text += ", with " + map[bool]string{false: "assembly", true: "LLVM text"}[rule.AttrString("emits") == "llvm"] + " for " + targetName(rule) + " in "
	if usage.Mentions("{out}") {
		return text + "{out}."
	}
	return text + cmp.Or(usage.Output, "stdout") + "."
}

// casesBeyondOtherCompilers warns of each case that the team's compiler will not see.
func (w *workspace) casesBeyondOtherCompilers() []string {
	var warnings []string
	for _, p := range w.packages {
		for _, corpus := range p.rules(corpusKind) {
			overrides := entriesByKey(dictAttr(corpus, "overrides"))
			for _, name := range selectFiles(corpus.Attr("srcs"), p.code) {
				if deps := build.Strings(overridden(overrides[name], "deps")); len(deps) > 0 {
					warnings = append(warnings, fmt.Sprintf("%s needs %s, which only the built-in compiler takes, so it is skipped under yours", p.fromRoot(name), deps[0]))
				}
			}
		}
	}
	return warnings
}
