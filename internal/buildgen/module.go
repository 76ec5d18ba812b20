package buildgen

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// planModule makes MODULE.bazel name the rules and the team's compiler.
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
	if findRule(file, "bazel_dep", "rules_sysy") == nil {
		override, err := w.rulesOverride(setup.Rules)
		if err != nil {
			return nil, err
		}
		file.Stmt = append(file.Stmt, withAttributes("bazel_dep", "name", "rules_sysy"), override)
	}
	if setup.Compiler.Path != "" {
		location, err := w.locate(setup.Compiler.Path)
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
		if findRule(file, kind, compilerRepository) == nil {
			file.Stmt = append(file.Stmt, withAttributes(kind, "name", compilerRepository))
		}
		findRule(file, kind, compilerRepository).SetAttr("path", literal(location))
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
		return nil, errors.New("rules_sysy is in no registry yet; say where it is with --rules: a release's .tar.gz, a checkout, or a git URL")
	}
	if isArchive(location) {
		return w.archiveOverride(location)
	}
	if isURL(location) {
		remote, revision, _ := strings.Cut(location, "#")
		commit, err := resolveCommit(remote, revision)
		return withAttributes("git_override", "module_name", "rules_sysy", "remote", remote, "commit", commit), err
	}
	if !exists(filepath.Join(location, defsPath)) {
		return nil, fmt.Errorf("%s is no checkout of rules_sysy: it has no %s, and is no %s", location, defsPath, archiveExtension)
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

func isURL(location string) bool {
	return strings.Contains(location, "://") || strings.HasPrefix(location, "git@")
}
