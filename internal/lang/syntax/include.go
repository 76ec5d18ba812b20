package syntax

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rules-sysy/rules_sysy/internal/cache"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// runtimeHeader declares the runtime to C compilers. SysY needs no declarations.
const runtimeHeader = "sylib.h"

// inclusion is an #include line.
type inclusion struct {
	name   string
	angled bool
	offset int32
}

type header struct {
	file *source.File // nil if there is none at the path
	key  *cache.Key   // of its path, its content and the dialect, if it is to be cached
}

// includes is the preprocessor's state for #include.
type includes struct {
	declared     map[string]bool
	headers      map[string]header
	once         map[string]bool
	open         []openInclusion
	count, bytes int
}

type openInclusion struct {
	path   string
	offset int32
}

func cleanPath(path string) string { return filepath.ToSlash(filepath.Clean(path)) }

func newIncludes(input Input) includes {
	i := includes{declared: map[string]bool{}, headers: map[string]header{}, once: map[string]bool{}}
	for _, path := range slices.Concat(input.Sources, input.Headers) {
		i.declared[cleanPath(path)] = true
	}
	return i
}

// read returns the text of a source or header.
func (p *preprocessor) read(path string) (string, error) {
	data, err := p.ReadFile(path)
	// The path in the error may be one inside a sandbox.
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	switch {
	case err != nil:
		return "", err
	case len(data) > maxFileBytes:
		return "", fmt.Errorf("the file is larger than %d MiB", maxFileBytes>>20)
	case bytes.HasPrefix(data, []byte("\x7fELF")):
		return "", errors.New("this is a compiled program, not SysY source; run it with qemu-riscv64")
	case bytes.HasPrefix(data, []byte("!<arch>\n")):
		return "", errors.New("this is an archive, which sysy does not link; the SysY runtime is built in, so leave libsysy.a out")
	}
	return source.Decode(data)
}

// Include = "#" "include" ( string | "<" path ">" | macro ) .
func (p *preprocessor) parseInclusion(directive token) *inclusion {
	line := p.scanner.restOfLine()
	at := directive
	if len(line) > 0 {
		if at = line[0]; at.kind.isWord() {
			line = p.expandAll(at, line, p.next)
		}
	}
	var text strings.Builder
	for _, t := range line {
		if text.Len() > maxFileBytes {
			break
		}
		text.WriteString(t.text())
	}
	name := text.String()
	angled := strings.HasPrefix(name, "<") && strings.HasSuffix(name, ">")
	if len(name) < 3 || !angled && (len(line) != 1 || line[0].kind != stringLiteral) {
		p.fail(at.pos(), `expected "FILE" or <FILE> after #include`)
		return nil
	}
	return &inclusion{name: name[1 : len(name)-1], angled: angled, offset: at.offset}
}

// include reads the header that an #include line of includer names.
func (p *preprocessor) include(includer *source.Origin, line *inclusion) {
	pos := source.Pos{Origin: includer, Offset: line.offset}
	h := p.findHeader(pos, line)
	if h.file == nil || p.once[h.file.Name] {
		return
	}
	// A guarded header may include itself: the second reading never gets to this line.
	opening := openInclusion{cleanPath(includer.File.Name), line.offset}
	p.count++
	p.bytes += len(h.file.Text)
	switch start := slices.Index(p.open, opening); {
	case p.ctx.Err() != nil:
		p.fail(pos, "%v", p.ctx.Err())
	case start >= 0:
		var cycle []string
		for _, step := range p.open[start:] {
			cycle = append(cycle, step.path)
		}
		p.fail(pos, "include cycle: %s -> %s", strings.Join(cycle, " -> "), opening.path)
	case len(p.open) == maxIncludeDepth:
		p.fail(pos, "includes nest more than %d deep", maxIncludeDepth)
	case p.count > maxIncludes || p.bytes > maxScannedBytes:
		p.fail(pos, "the program includes headers more than %d times, or more than %d MiB of them", maxIncludes, maxScannedBytes>>20)
	}
	if h.key != nil {
		pos = source.Pos{} // a cached segment must not refer to this compilation
	}
	p.open = append(p.open, opening)
	p.readFile(source.Included(h.file, pos), h.key)
	p.open = p.open[:len(p.open)-1]
}

// findHeader searches the includer's folder, for a quoted name, and then the include folders.
func (p *preprocessor) findHeader(pos source.Pos, line *inclusion) header {
	folders := p.IncludeDirs
	switch {
	case filepath.IsAbs(line.name):
		folders = []string{""}
	case !line.angled:
		folders = append([]string{filepath.Dir(pos.Origin.File.Name)}, folders...)
	}
	for _, folder := range folders {
		path := cleanPath(filepath.Join(folder, line.name))
		// Undeclared files are never opened, so a sandbox makes no difference.
		if p.Target != "" && !p.declared[path] {
			continue
		}
		h, err := p.loadHeader(path)
		if err != nil {
			p.fail(pos, "cannot read %s: %v", path, err)
		}
		if h.file != nil || err != nil {
			return h
		}
	}
	switch {
	case filepath.Base(line.name) == runtimeHeader:
	case p.Target != "":
		p.fail(pos, "'%s' is not a declared header of %s: add it to the target's srcs or hdrs, or add the library that has it in hdrs to deps", line.name, p.Target)
	case line.angled:
		p.fail(pos, "cannot find <%s>; SysY has no C library, and its runtime needs no header", line.name)
	default:
		p.fail(pos, "cannot find '%s' in %s; -I adds a folder to search", line.name, strings.Join(folders, ", "))
	}
	return header{}
}

// loadHeader reads a path once per compilation.
func (p *preprocessor) loadHeader(path string) (header, error) {
	h, ok := p.headers[path]
	if ok {
		return h, nil
	}
	text, err := p.read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR):
	case err != nil:
		return h, err
	case filepath.Base(path) == runtimeHeader && strings.Contains(text, "_sysy_starttime"):
		// The contest's own copy, which is C.
		h.file = source.NewFile(path, "")
	case p.Cache == nil:
		h.file = source.NewFile(path, text)
	default:
		h = p.cachedHeader(path, text)
	}
	p.headers[path] = h
	return h, nil
}
