package reduce

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// These passes cut texts: the input, and a source whose fault lies in what the tree leaves out,
// such as a comment, a directive, parentheses or the layout.

const (
	longestPhrase = 8 // tokens
	// A long input is cut in this many runs of words, and this many of its numbers are changed.
	mostInputParts = 256
	// The first numbers of an input mostly say how long the rest is.
	leadingWords = 4
)

func isWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// split divides a text before each rune that starts a part.
func split(text string, starts func(before, r rune) bool) (parts []span) {
	start, before := 0, rune(0)
	for i, r := range text {
		if i > 0 && starts(before, r) {
			parts, start = append(parts, span{start, i}), i
		}
		before = r
	}
	if start < len(text) {
		parts = append(parts, span{start, len(text)})
	}
	return parts
}

func lines(text string) []span {
	return split(text, func(before, _ rune) bool { return before == '\n' })
}

// tokens returns the words and the other characters, each with the blanks after it. The layout around them is in none.
func tokens(text string) []span {
	parts := split(text, func(before, r rune) bool { return r != ' ' && (!isWordRune(before) || !isWordRune(r)) })
	return slices.DeleteFunc(parts, func(s span) bool { return strings.TrimSpace(text[s.start:s.end]) == "" })
}

func words(text string) []span {
	return split(text, func(before, r rune) bool { return !unicode.IsSpace(before) && unicode.IsSpace(r) })
}

func cutSource(parts ...span) change {
	return func(e *edit) {
		for _, part := range parts {
			e.source = append(e.source, splice{span: part})
		}
	}
}

func cutEach(parts []span) (changes []change) {
	for _, part := range slices.Backward(parts) {
		changes = append(changes, cutSource(part))
	}
	return changes
}

func sourceLines(s *specimen) []change { return cutEach(lines(s.Source)) }

// sourceStatements cuts what lies between semicolons and braces within a line.
func sourceStatements(s *specimen) []change {
	parts := split(s.Source, func(before, r rune) bool {
		return strings.ContainsRune(";{}\n", before) || strings.ContainsRune("{}\r\n", r)
	})
	return cutEach(slices.DeleteFunc(parts, func(part span) bool { return s.Source[part.end-1] != ';' }))
}

// sourceBlocks cuts the lines from one that opens a brace or an #if to the one that closes it, or else just those two.
func sourceBlocks(s *specimen) (changes []change) {
	var closers []span
	for _, line := range slices.Backward(lines(s.Source)) {
		text := s.Source[line.start:line.end]
		switch opened := strings.Count(text, "{") + strings.Count(text, "#if") - strings.Count(text, "}") - strings.Count(text, "#endif"); {
		case opened < 0:
			closers = append(closers, line)
		case opened > 0 && len(closers) > 0:
			closer := closers[len(closers)-1]
			closers = closers[:len(closers)-1]
			changes = append(changes, cutSource(line, closer), cutSource(span{line.start, closer.end}))
		}
	}
	slices.Reverse(changes) // The outer ones first.
	return changes
}

// sourcePhrases cuts each short run of tokens within a line, what stands between brackets, and pairs of brackets.
func sourcePhrases(s *specimen) (changes []change) {
	all := tokens(s.Source)
	var closers []span
	for i, token := range slices.Backward(all) {
		switch first := s.Source[token.start : token.start+1]; {
		case strings.Contains(")]", first):
			closers = append(closers, token)
		case strings.Contains("([", first) && len(closers) > 0:
			closer := closers[len(closers)-1]
			closers = closers[:len(closers)-1]
			changes = append(changes, func(e *edit) { e.source = []splice{{span{token.end, closer.start}, "1"}} }, cutSource(token, closer))
		}
		for count := min(longestPhrase, len(all)-i); count > 0; count-- {
			if !strings.Contains(s.Source[token.start:all[i+count-1].end], "\n") {
				changes = append(changes, cutSource(all[i:i+count]...))
			}
		}
	}
	return changes
}

func editInput(part span, text string) change {
	return func(e *edit) { e.input = append(e.input, splice{part, text}) }
}

// unreadInput cuts all but a line end from where the program stops reading.
func unreadInput(s *specimen) []change {
	if s.unread == 0 {
		return []change{editInput(span{0, len(s.Input)}, "")}
	}
	return []change{editInput(span{s.unread, len(s.Input)}, "\n"), editInput(span{0, len(s.Input) - len(strings.TrimLeft(s.Input, " \n"))}, "")}
}

func inputWords(s *specimen) (changes []change) {
	all := words(strings.TrimSuffix(s.Input, "\n"))
	for run := range slices.Chunk(all, len(all)/mostInputParts+1) {
		changes = append(changes, editInput(span{run[0].start, run[len(run)-1].end}, ""))
	}
	slices.Reverse(changes)
	return changes
}

// leadingNumbers makes a long input's first numbers smaller, which makes every later run short.
func leadingNumbers(s *specimen) []change {
	if len(s.Input) < mostInputParts && s.Steps < firstStepLimit {
		return nil
	}
	return s.numberChanges(leadingWords)
}

func inputNumbers(s *specimen) []change { return s.numberChanges(mostInputParts) }

func (s *specimen) numberChanges(count int) (changes []change) {
	all := words(s.Input)
	for _, word := range all[:min(count, len(all))] {
		text := strings.TrimSpace(s.Input[word.start:word.end])
		if _, err := strconv.ParseFloat(text, 64); err != nil {
			continue
		}
		for _, plain := range plainerNumbers(text) {
			changes = append(changes, editInput(span{word.end - len(text), word.end}, plain))
		}
	}
	return changes
}
