package buildgen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// Setup is what a new module is made from. Its paths start in the working directory.
type Setup struct {
	Rules    string   // a checkout of rules_sysy, or a git URL with an optional #REVISION
	Compiler string   // the team's compiler, if any
	MustFail []string // folders, files or glob patterns, from the module's root
}

const (
	compilerRepository = "our_compiler"
	compilerTarget     = "ours"
)

// Init plans a working module at root. It adds to the files that are there, so it can be run again.
func Init(root string, setup Setup) (*Plan, error) {
	w, err := readWorkspace(root)
	if err != nil {
		return nil, err
	}
	module, err := w.planModule(setup)
	if err != nil {
		return nil, err
	}
	for _, pattern := range setup.MustFail {
		if err := w.markMustFail(pattern); err != nil {
			return nil, err
		}
	}
	options := []string{"common --incompatible_strict_action_env", "test --keep_going --test_output=errors"}
	if setup.Compiler != "" {
		w.declareCompiler(setup.Compiler)
		options = append(options, "build --@rules_sysy//toolchains:compiler=//:"+compilerTarget)
	}
	plan := w.generate()
	plan.Changes = append(module, plan.Changes...)
	// Bazel's sandbox hides /tmp, and with it whatever the module reaches there.
	if slices.ContainsFunc([]string{setup.Rules, setup.Compiler}, isUnderTmp) {
		options = append(options, "common --sandbox_add_mount_pair=/tmp")
	}
	return plan, errors.Join(w.planLines(plan, ".bazelrc", options...), w.planLines(plan, ".gitignore", "/bazel-*"))
}

func isUnderTmp(name string) bool {
	absolute, err := filepath.Abs(name)
	return name != "" && !isURL(name) && err == nil && strings.HasPrefix(absolute, "/tmp/")
}

func isURL(location string) bool {
	return strings.Contains(location, "://") || strings.HasPrefix(location, "git@")
}

// planLines adds to a file the lines that it lacks.
func (w *workspace) planLines(plan *Plan, name string, lines ...string) error {
	old, err := readOptional(w.abs(name))
	content := slices.Clone(old)
	for _, line := range lines {
		if !bytes.Contains(content, []byte(line)) {
			if len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")) {
				content = append(content, '\n')
			}
			content = append(content, line+"\n"...)
		}
	}
	if !bytes.Equal(old, content) {
		plan.Changes = append(plan.Changes, Change{name, w.abs(name), content})
	}
	return err
}

func (w *workspace) planModule(setup Setup) ([]Change, error) {
	old, err := readOptional(w.abs(moduleFile))
	if err != nil {
		return nil, err
	}
	file, err := build.ParseModule(moduleFile, old)
	if err != nil {
		return nil, err
	}
	asFound := build.FormatWithoutRewriting(file)
	find := func(kind, name string) *build.Rule {
		rules := file.Rules(kind)
		if i := slices.IndexFunc(rules, func(rule *build.Rule) bool { return rule.ExplicitName() == name }); i >= 0 {
			return rules[i]
		}
		return nil
	}
	if find("bazel_dep", "rules_sysy") == nil {
		override, err := w.rulesOverride(setup.Rules)
		if err != nil {
			return nil, err
		}
		file.Stmt = append(file.Stmt, withAttributes("bazel_dep", "name", "rules_sysy"), override)
	}
	if setup.Compiler != "" {
		location, err := w.locate(setup.Compiler)
		if err != nil {
			return nil, err
		}
		const kind = "sysy_local_tool"
		if len(file.Rules(kind)) == 0 {
			file.Stmt = append(file.Stmt, &build.AssignExpr{
				LHS: &build.Ident{Name: kind}, Op: "=",
				RHS: newCall("use_repo_rule", literal("@rules_sysy//rules:repositories.bzl"), literal(kind)),
			})
		}
		if find(kind, compilerRepository) == nil {
			file.Stmt = append(file.Stmt, withAttributes(kind, "name", compilerRepository))
		}
		find(kind, compilerRepository).SetAttr("path", literal(location))
		if !exists(setup.Compiler) {
			w.warnf("%s is not there yet; its cases fail until it is built", setup.Compiler)
		}
	}
	if bytes.Equal(asFound, build.FormatWithoutRewriting(file)) {
		return nil, nil
	}
	return []Change{{moduleFile, w.abs(moduleFile), build.Format(file)}}, nil
}

// withAttributes returns a call whose attributes are strings, given as names and values in turn.
func withAttributes(kind string, pairs ...string) *build.CallExpr {
	call := newCall(kind)
	for pair := range slices.Chunk(pairs, 2) {
		build.NewRule(call).SetAttr(pair[0], literal(pair[1]))
	}
	return call
}

// locate returns a path as MODULE.bazel must give it. A relative one stays relative, so that it holds in a teammate's checkout.
func (w *workspace) locate(name string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.Rel(w.root, absolute)
}

func (w *workspace) rulesOverride(location string) (*build.CallExpr, error) {
	if location == "" {
		return nil, errors.New("rules_sysy is in no registry yet; say where it is with --rules=PATH or --rules=GIT_URL")
	}
	if isURL(location) {
		remote, revision, _ := strings.Cut(location, "#")
		commit, err := resolveCommit(remote, revision)
		return withAttributes("git_override", "module_name", "rules_sysy", "remote", remote, "commit", commit), err
	}
	if !exists(filepath.Join(location, "rules", "defs.bzl")) {
		return nil, fmt.Errorf("%s is no checkout of rules_sysy: it has no rules/defs.bzl", location)
	}
	location, err := w.locate(location)
	return withAttributes("local_path_override", "module_name", "rules_sysy", "path", location), err
}

// resolveCommit pins a branch or tag, by default the remote's HEAD.
func resolveCommit(remote, revision string) (string, error) {
	if isCommit, _ := regexp.MatchString(`^[0-9a-f]{40}$`, revision); isCommit {
		return revision, nil
	}
	revision = cmp.Or(revision, "HEAD")
	// An annotated tag is listed twice, and the later line has its commit.
	command := exec.Command("git", "ls-remote", "--exit-code", "--", remote, revision, revision+"^{}")
	command.Stderr = os.Stderr
	listing, err := command.Output()
	words := strings.Fields(string(listing))
	if err != nil || len(words) < 2 {
		return "", fmt.Errorf("git found no %s at %s: %w", revision, remote, err)
	}
	return words[len(words)-2], nil
}

// markMustFail makes the cases under a folder or pattern tests of rejection, in every package that has some.
func (w *workspace) markMustFail(given string) error {
	pattern := path.Clean(filepath.ToSlash(given))
	if info, err := os.Stat(w.abs(pattern)); err == nil && info.IsDir() {
		pattern = path.Join(pattern, "**")
	}
	found := false
	for _, p := range w.packages {
		keys := slices.DeleteFunc(p.unclaimed(), func(name string) bool {
			return path.Ext(name) == headerExtension || !matches(pattern, p.fromRoot(name))
		})
		if len(keys) == 0 {
			continue
		}
		if local, ok := strings.CutPrefix(pattern, p.dir+"/"); ok || p.dir == "" {
			keys = []string{local}
		}
		corpus := p.corpus()
		dict := overrides(corpus)
		if dict == nil {
			return fmt.Errorf("%s: the overrides of %s are no plain dict; add must_fail to them by hand", p.file.Path, corpus.Name())
		}
		for _, key := range keys {
			if entry(dict, key) == nil {
				attributes := &build.DictExpr{}
				setEntry(attributes, "copts", literals("-std=sysy2022"))
				setEntry(attributes, "must_fail", &build.Ident{Name: "True"})
				setEntry(dict, key, attributes)
			}
		}
		setOverrides(corpus, dict)
		found = true
	}
	if !found {
		return fmt.Errorf("--must-fail=%s matches no source", given)
	}
	return nil
}

// declareCompiler adds the team's compiler, called as the contest calls it.
func (w *workspace) declareCompiler(tool string) {
	root := w.packages[0]
	if slices.ContainsFunc(root.rules("sysy_compiler"), func(rule *build.Rule) bool { return rule.Name() == compilerTarget }) {
		return
	}
	rule := addRule(root.file, "sysy_compiler", compilerTarget)
	rule.SetAttr("tool", literal("@"+compilerRepository))
	rule.SetAttr("args", literals("-S", "-o", "{out}", "{src}", "-O1"))
	rule.SetAttr("visibility", literals("//visibility:public"))
	if filepath.Ext(tool) == ".jar" {
		rule.SetAttr("interpreter", literals("java", "-jar"))
		return
	}
	rule.SetAttr("local", &build.Ident{Name: "True"})
	rule.AttrDefn("local").Before = []build.Comment{{Token: "# A static executable can do without this, and then runs remotely too."}}
}
