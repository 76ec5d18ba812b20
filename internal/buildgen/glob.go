package buildgen

import (
	"slices"
	"sort"
	"strings"

	"github.com/bazelbuild/buildtools/build"
)

// asGlob returns e as a call of glob whose first argument is a list, or nil.
func asGlob(e build.Expr) (*build.Rule, *build.ListExpr) {
	call, ok := e.(*build.CallExpr)
	if !ok || len(call.List) == 0 || build.NewRule(call).Kind() != "glob" {
		return nil, nil
	}
	if patterns, ok := call.List[0].(*build.ListExpr); ok {
		return build.NewRule(call), patterns
	}
	return nil, nil
}

// selectFiles returns those of a package's files that an attribute names, as far as it can tell without evaluating Starlark.
func selectFiles(e build.Expr, files *fileList) []string {
	if sum, ok := e.(*build.BinaryExpr); ok && sum.Op == "+" {
		return slices.Concat(selectFiles(sum.X, files), selectFiles(sum.Y, files))
	}
	var selected []string
	if glob, patterns := asGlob(e); glob != nil {
		include, exclude := newGlobs(build.Strings(patterns)), newGlobs(glob.AttrStrings("exclude"))
		for _, file := range files.names {
			if include.match(file) && !exclude.match(file) {
				selected = append(selected, file)
			}
		}
	}
	for _, name := range build.Strings(e) {
		if name = strings.TrimPrefix(name, ":"); files.has[name] {
			selected = append(selected, name)
		}
	}
	return selected
}

// fileList is paths in order, and as a set.
type fileList struct {
	names []string
	has   map[string]bool
}

func newFileList() *fileList { return &fileList{has: map[string]bool{}} }

func (l *fileList) add(name string) {
	l.names, l.has[name] = append(l.names, name), true
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// withPrefix returns those of some sorted names that start with a prefix.
func withPrefix(sorted []string, prefix string) []string {
	first, _ := slices.BinarySearch(sorted, prefix)
	sorted = sorted[first:]
	return sorted[:sort.Search(len(sorted), func(i int) bool { return !strings.HasPrefix(sorted[i], prefix) })]
}

// globs is a set of patterns, filed by their parts before the first star, so that a file tries few of them.
type globs map[string][]string

func newGlobs(patterns []string) globs {
	set := globs{}
	for _, pattern := range patterns {
		start, _, hasStar := strings.Cut(pattern, "*")
		if hasStar {
			start = folderOf(start)
		}
		set[start] = append(set[start], pattern)
	}
	return set
}

func (set globs) match(file string) bool {
	for start := file; ; {
		if slices.ContainsFunc(set[start], func(pattern string) bool { return matches(pattern, file) }) {
			return true
		}
		if start == "" {
			return false
		}
		start = folderOf(start[:len(start)-1])
	}
}

// folderOf returns a path up to its last slash, which stays.
func folderOf(name string) string { return name[:strings.LastIndexByte(name, '/')+1] }

// matches applies a pattern of Bazel's glob, which has * and ** and no other special character.
func matches(pattern, file string) bool {
	first, rest, more := strings.Cut(pattern, "/")
	name, below, deeper := strings.Cut(file, "/")
	if first == "**" {
		return !more || matches(rest, file) || deeper && matches(pattern, below)
	}
	return more == deeper && matchesName(first, name) && (!more || matches(rest, below))
}

func matchesName(pattern, name string) bool {
	start, pattern, hasStar := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, start)
	if !ok || !hasStar {
		return ok && name == ""
	}
	for {
		piece, rest, more := strings.Cut(pattern, "*")
		if !more {
			return strings.HasSuffix(name, piece)
		}
		if _, name, ok = strings.Cut(name, piece); !ok {
			return false
		}
		pattern = rest
	}
}
