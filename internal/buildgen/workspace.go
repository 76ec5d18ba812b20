package buildgen

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"github.com/rules-sysy/rules_sysy/internal/lang/source"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

const (
	moduleFile      = "MODULE.bazel"
	ignoreFile      = ".bazelignore"
	headerExtension = ".h"
)

var sourceExtensions = []string{".sy", ".sysy", ".c"}

// workspace is a Bazel module. Its paths are relative to the root, with slashes.
type workspace struct {
	root     string
	packages []*pkg
	outlines map[string]syntax.Outline // of every source and header
	ignored  []string                  // what .bazelignore names
	modules  []string                  // folders that are modules of their own, such as a checkout of the rules
	warnings []string
}

// pkg is a folder with a BUILD file, and the folders below it that have none. Its paths are relative to it.
type pkg struct {
	dir      string // empty for the root
	file     *build.File
	asFound  []byte // the file, formatted, before any edit
	code     []string
	expected map[string]bool // the stems of its .out and .err files
}

// FindRoot returns the folder of the module that dir lies in.
func FindRoot(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for root := dir; ; root = filepath.Dir(root) {
		if exists(filepath.Join(root, moduleFile)) {
			return root, nil
		}
		if root == filepath.Dir(root) {
			return "", fmt.Errorf("there is no %s in %s or above it; sysy init writes one", moduleFile, dir)
		}
	}
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

// readOptional returns a file's content, or nothing if there is no such file.
func readOptional(name string) ([]byte, error) {
	content, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

func readWorkspace(root string) (*workspace, error) {
	w := &workspace{root: root, outlines: map[string]syntax.Outline{}}
	ignored, err := readOptional(w.abs(ignoreFile))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(ignored)) {
		w.ignored = append(w.ignored, path.Clean(strings.TrimSpace(line)))
	}
	return w, w.readFolder("", nil, nil)
}

func (w *workspace) abs(name string) string { return filepath.Join(w.root, filepath.FromSlash(name)) }

func (w *workspace) warnf(format string, args ...any) {
	w.warnings = append(w.warnings, fmt.Sprintf(format, args...))
}

// readFolder reads the files that Bazel's glob finds in dir. p is the package around dir, and
// above lists the parent folders, to detect a cycle of links.
func (w *workspace) readFolder(dir string, p *pkg, above []fs.FileInfo) error {
	folder, err := os.Stat(w.abs(dir))
	if err != nil || slices.ContainsFunc(above, func(other fs.FileInfo) bool { return os.SameFile(folder, other) }) {
		return err
	}
	entries, err := os.ReadDir(w.abs(dir))
	if err != nil {
		return err
	}
	if p, err = w.packageAt(dir, p); err != nil {
		return err
	}
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		target, dangling := os.Stat(w.abs(name))
		switch extension := extensionOf(name); {
		case dangling != nil || slices.Contains(w.ignored, name) || e.Name() == ".git" || strings.HasPrefix(name, "bazel-") && e.Type() == fs.ModeSymlink:
		case target.IsDir() && exists(w.abs(path.Join(name, moduleFile))):
			w.modules = append(w.modules, name)
		case target.IsDir():
			err = w.readFolder(name, p, append(above, folder))
		case strings.HasPrefix(e.Name(), "."): // Such as the ._NAME.sy of an archive made on a Mac.
		case extension == ".out" || extension == ".err":
			p.expected[stem(e.Name())] = true
		case isHeader(name) || slices.Contains(sourceExtensions, extension):
			err = w.readCode(name, p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// packageAt returns the package that starts in dir, or else the one around it.
func (w *workspace) packageAt(dir string, around *pkg) (*pkg, error) {
	name := path.Join(dir, "BUILD.bazel")
	if !exists(w.abs(name)) {
		if info, err := os.Stat(w.abs(path.Join(dir, "BUILD"))); err == nil && !info.IsDir() {
			name = path.Join(dir, "BUILD")
		} else if around != nil {
			return around, nil
		}
	}
	content, err := readOptional(w.abs(name))
	if err != nil {
		return nil, err
	}
	file, err := build.ParseBuild(name, content)
	if err != nil {
		return nil, err
	}
	p := &pkg{dir: dir, file: file, asFound: build.FormatWithoutRewriting(file), expected: map[string]bool{}}
	w.packages = append(w.packages, p)
	return p, nil
}

func (w *workspace) readCode(name string, p *pkg) error {
	if !fitsLabel(name) {
		w.warnf("%s is left out: Bazel allows no colon, backslash or line break in a name", name)
	}
	data, err := os.ReadFile(w.abs(name))
	if err != nil {
		return err
	}
	text, err := source.Decode(data)
	if err != nil {
		w.warnf("%s: %v", name, err)
	}
	w.outlines[name] = syntax.ReadOutline(text)
	p.code = append(p.code, strings.TrimPrefix(name, p.dir+"/"))
	return nil
}

// extensionOf returns a file's extension in lower case, as extensions match in any case.
func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

func isHeader(name string) bool { return extensionOf(name) == headerExtension }

func fitsLabel(name string) bool { return !strings.ContainsAny(name, ":\\\n") }

func stem(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }

// fromRoot turns a path within the package into one within the workspace.
func (p *pkg) fromRoot(name string) string { return path.Join(p.dir, name) }

// rules returns the package's rules of the given kinds.
func (p *pkg) rules(kinds ...string) []*build.Rule {
	return slices.DeleteFunc(p.file.Rules(""), func(rule *build.Rule) bool { return !slices.Contains(kinds, rule.Kind()) })
}

// files returns the sources and headers of a rule.
func (p *pkg) files(rule *build.Rule) []string {
	return slices.Concat(selectFiles(rule.Attr("srcs"), p.code), selectFiles(rule.Attr("hdrs"), p.code))
}

// provides reports whether name, as an attribute gives it, may exist. It is false only for a deleted file of this package.
func (w *workspace) provides(p *pkg, name string) bool {
	name = strings.TrimPrefix(name, ":")
	return strings.HasPrefix(name, "//") || strings.HasPrefix(name, "@") || exists(w.abs(p.fromRoot(name))) ||
		slices.ContainsFunc(p.file.Rules(""), func(rule *build.Rule) bool {
			return rule.Name() == name || rule.AttrString("out") == name || slices.Contains(rule.AttrStrings("outs"), name)
		})
}

// freeName returns name, changed if a rule has it already.
func (p *pkg) freeName(name, suffix string) string {
	for slices.ContainsFunc(p.file.Rules(""), func(rule *build.Rule) bool { return rule.Name() == name }) {
		name += suffix
	}
	return name
}
