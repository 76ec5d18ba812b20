package buildgen

import (
	"context"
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
	"github.com/rules-sysy/rules_sysy/internal/parallel"
)

const (
	moduleFile      = "MODULE.bazel"
	ignoreFile      = ".bazelignore"
	headerExtension = ".h"
)

var (
	sourceExtensions    = []string{".sy", ".sysy", ".c"}
	companionExtensions = []string{".in", ".out", ".err"}
)

// workspace is a Bazel module. Its paths are relative to the root, with slashes.
type workspace struct {
	root     string
	packages []*pkg
	outlines map[string]syntax.Outline // of every source and header
	headers  map[string][]string       // the files that an #include may name, by their last element
	cFiles   map[string]bool           // what isC has answered
	ignored  []string                  // what .bazelignore names
	modules  []string                  // folders that are modules of their own, such as a checkout of the rules
	warnings []string
}

// pkg is a folder with a BUILD file, and the folders below it that have none. Its paths are relative to it.
type pkg struct {
	dir     string // empty for the root
	file    *build.File
	asFound []byte // the file, formatted, before any edit
	all     *fileList
	code    *fileList // its sources and headers
	data    *dataFiles

	isCase      map[string]bool
	recognized  map[string]convention // the sources whose layout their corpus has yet to state
	newCorpus   *build.CallExpr       // the corpus that was not in the file as found, if any
	newMustFail []string              // the keys of the must-fail overrides that were not either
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
	w := &workspace{root: root, outlines: map[string]syntax.Outline{}, headers: map[string][]string{}, cFiles: map[string]bool{}}
	ignored, err := readOptional(w.abs(ignoreFile))
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(ignored)) {
		w.ignored = append(w.ignored, path.Clean(strings.TrimSpace(line)))
	}
	if err := w.readFolder("", nil, nil); err != nil {
		return nil, err
	}
	for _, p := range w.packages {
		p.data = newDataFiles(p)
		if err := w.readCode(p); err != nil {
			return nil, err
		}
	}
	return w, nil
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
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name && !e.IsDir() && exists(w.abs(path.Join(dir, name))) })
	}
	switch {
	case p != nil && has(moduleFile):
		w.modules = append(w.modules, dir)
		return nil
	case has("BUILD") && !has("BUILD.bazel"):
		p, err = w.readPackage(dir, "BUILD")
	case p == nil || has("BUILD.bazel"):
		p, err = w.readPackage(dir, "BUILD.bazel")
	}
	if err != nil {
		return err
	}
	for _, e := range entries {
		name, isFolder := path.Join(dir, e.Name()), e.IsDir()
		if e.Type() == fs.ModeSymlink {
			target, dangling := os.Stat(w.abs(name))
			if dangling != nil || strings.HasPrefix(name, "bazel-") {
				continue
			}
			isFolder = target.IsDir()
		}
		switch local := strings.TrimPrefix(name, p.dir+"/"); {
		case slices.Contains(w.ignored, name) || e.Name() == ".git":
		case isFolder:
			if err := w.readFolder(name, p, append(above, folder)); err != nil {
				return err
			}
		case strings.HasPrefix(e.Name(), "."): // Such as the ._NAME.sy of an archive made on a Mac.
		default:
			p.all.add(local)
			if isHeader(name) || isTextSource(name) || slices.Contains(sourceExtensions, extensionOf(name)) {
				p.code.add(local)
			}
		}
	}
	return nil
}

// readPackage starts a package in dir. Its BUILD file need not exist.
func (w *workspace) readPackage(dir, buildFile string) (*pkg, error) {
	name := path.Join(dir, buildFile)
	content, err := readOptional(w.abs(name))
	if err != nil {
		return nil, err
	}
	file, err := build.ParseBuild(name, content)
	if err != nil {
		return nil, err
	}
	p := &pkg{
		dir: dir, file: file, asFound: build.FormatWithoutRewriting(file),
		all: newFileList(), code: newFileList(), isCase: map[string]bool{}, recognized: map[string]convention{},
	}
	w.packages = append(w.packages, p)
	return p, nil
}

// readCode outlines a package's sources and headers.
func (w *workspace) readCode(p *pkg) error {
	outlines, faults := make([]syntax.Outline, len(p.code.names)), make([]error, len(p.code.names))
	err := parallel.ForEach(context.Background(), "reading sources", len(outlines), true, func(i int) error {
		data, err := os.ReadFile(w.abs(p.fromRoot(p.code.names[i])))
		if err != nil {
			return err
		}
		var text string
		text, faults[i] = source.Decode(data)
		outlines[i] = syntax.ReadOutline(text)
		return nil
	})
	for i, local := range p.code.names {
		name := p.fromRoot(local)
		if !fitsLabel(name) {
			w.warnf("%s is left out: Bazel allows no colon, backslash or line break in a name", name)
		}
		if faults[i] != nil {
			w.warnf("%s: %v", name, faults[i])
		}
		w.outlines[name] = outlines[i]
		w.headers[path.Base(name)] = append(w.headers[path.Base(name)], name)
	}
	return err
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
	return p.all.has[name] || strings.HasPrefix(name, "//") || strings.HasPrefix(name, "@") || exists(w.abs(p.fromRoot(name))) ||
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
