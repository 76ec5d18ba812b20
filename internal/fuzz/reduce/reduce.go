// Package reduce shrinks a SysY program that shows a fault.
package reduce

import (
	"context"
	"slices"
	"strings"
)

// Source tries ever smaller programs until none still fails or ctx ends, and returns the last that did.
//
// It edits lines, so it does best on a program with one statement on each. No edit drops an
// initializer or a function's result, since reading a variable that has no value is hard to detect.
func Source(ctx context.Context, source string, fails func(source string) bool) string {
	r := reducer{lines: strings.Split(strings.TrimSpace(source), "\n"), rejected: map[string]bool{}}
	for i, line := range r.lines {
		r.lines[i] = strings.TrimSpace(line)
	}
	r.fails = func(candidate string) bool {
		if ctx.Err() != nil || !fails(candidate) {
			return false
		}
		source = candidate
		return true
	}
	for size := -1; size != len(source) && ctx.Err() == nil; {
		size = len(source)
		r.dropStatements(0, len(r.lines))
		r.unwrapBlocks()
		r.dropStatements(0, len(r.lines))
		r.simplifyExpressions()
	}
	return source
}

type reducer struct {
	lines    []string // without indentation
	fails    func(source string) bool
	rejected map[string]bool
}

// replace puts other lines in the place of lines[start:end], if the program then still fails.
func (r *reducer) replace(start, end int, others ...string) bool {
	candidate := slices.Concat(r.lines[:start], others, r.lines[end:])
	source := indent(candidate)
	if r.rejected[source] || !r.fails(source) {
		r.rejected[source] = true
		return false
	}
	r.lines = candidate
	return true
}

func opened(line string) int { return strings.Count(line, "{") - strings.Count(line, "}") }

func indent(lines []string) string {
	var text strings.Builder
	depth := 0
	for _, line := range lines {
		outdent := 0
		if strings.HasPrefix(line, "}") {
			outdent = 1
		}
		text.WriteString(strings.Repeat("  ", max(depth-outdent, 0)) + line + "\n")
		depth += opened(line)
	}
	return text.String()
}

// statementEnd returns the line after the statement that starts at a line.
func (r *reducer) statementEnd(start int) int {
	end := start + 1
	for depth := opened(r.lines[start]); depth > 0 && end < len(r.lines); end++ {
		depth += opened(r.lines[end])
	}
	return end
}

// dropStatements deletes runs of the statements in lines[start:end], the later and
// longer ones first, then goes into the blocks that remain.
func (r *reducer) dropStatements(start, end int) {
	var starts []int
	for at := start; at < end; at = r.statementEnd(at) {
		starts = append(starts, at)
	}
	var drop func(starts []int, end int)
	drop = func(starts []int, end int) {
		if len(starts) == 0 {
			return
		}
		keeps := func(at int) bool { // a function's result, or an else
			return strings.HasPrefix(r.lines[at], "return ") || strings.HasPrefix(r.lines[at], "}")
		}
		switch half := len(starts) / 2; {
		case !slices.ContainsFunc(starts, keeps) && r.replace(starts[0], end):
		case half > 0:
			drop(starts[half:], end)
			drop(starts[:half], starts[half])
		case end-starts[0] > 2:
			r.dropStatements(starts[0]+1, end-1)
		}
	}
	drop(starts, end)
}

// unwrapBlocks replaces an if, a loop or a block by one of its bodies.
func (r *reducer) unwrapBlocks() {
	for start := len(r.lines) - 1; start >= 0; start-- {
		if opened(r.lines[start]) != 1 {
			continue
		}
		end := r.statementEnd(start)
		for first, at := start+1, start+1; at < end; at = r.statementEnd(at) {
			if !strings.HasPrefix(r.lines[at], "}") {
				continue
			}
			if r.replace(start, end, r.lines[first:at]...) {
				break
			}
			first = at + 1
		}
	}
}

func (r *reducer) simplifyExpressions() {
	for at := len(r.lines) - 1; at >= 0; at-- {
		for slices.ContainsFunc(simplerLines(r.lines[at]), func(line string) bool { return r.replace(at, at+1, line) }) {
			continue
		}
	}
}

// simplerLines returns the line with one expression at a time replaced by a
// constant or by one of its parts, the shortest results first.
func simplerLines(line string) []string {
	var lines []string
	offer := func(start, end int, texts ...string) {
		for _, text := range texts {
			if len(text) < end-start {
				lines = append(lines, line[:start]+text+line[end:])
			}
		}
	}
	for _, span := range expressionSpans(line) {
		start, end := span[0], span[1]
		text := line[start:end]
		if strings.HasPrefix(text, "{") {
			offer(start, end, "{}")
			continue
		}
		offer(start, end, "0", "1")
		if strings.HasPrefix(text, "(") && len(splitOutside(text, ' ')) == 1 {
			offer(start, end, splitOutside(text[1:len(text)-1], ' ')...)
		} else if words := splitOutside(text, ' '); len(words) > 1 {
			half := len(words) / 4 * 2
			offer(start, end, words[0], strings.Join(words[:half+1], " "), strings.Join(words[min(half+2, len(words)-1):], " "))
		}
	}
	slices.SortStableFunc(lines, func(a, b string) int { return len(a) - len(b) })
	return slices.Compact(lines)
}

// expressionSpans returns the start and end of what follows "=" or "return", of
// each argument, subscript and condition, and of each operand in brackets.
func expressionSpans(line string) (spans [][2]int) {
	addParts := func(start, end int, separator byte) {
		for _, part := range splitOutside(line[start:end], separator) {
			spans = append(spans, [2]int{start + len(part) - len(strings.TrimLeft(part, " ")), start + len(part)})
			start += len(part) + 1
		}
	}
	var open []int
	for i := range len(line) {
		follows := strings.HasSuffix(line[:i], " = ") || strings.HasSuffix(line[:i], "return ")
		if length := strings.IndexByte(line[i:], ';'); follows && length > 0 {
			spans = append(spans, [2]int{i, i + length})
		}
		switch c := line[i]; {
		case c == '(' || c == '[':
			open = append(open, i+1)
		case (c == ')' || c == ']') && len(open) > 0:
			start := open[len(open)-1]
			open = open[:len(open)-1]
			addParts(start, i, ',')
			addParts(start, i, ' ')
		}
	}
	return spans
}

// splitOutside splits text at each separator that no bracket encloses.
func splitOutside(text string, separator byte) (parts []string) {
	depth, start := 0, 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			depth--
		case c == separator && depth == 0:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
