package campaign

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
)

// symptomOf returns a text that is equal for alike failures. It leaves out what a message has from
// the program: its lines, its numbers, and its names. Those of the original that it was shrunk from go too.
func symptomOf(outcome subject.Outcome, source, original string) string {
	lines := slices.DeleteFunc(strings.Split(outcome.Detail, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	switch v := outcome.Verdict; {
	case v == trial.Signal && len(lines) > 0:
		return string(v) + ": " + lines[0]
	case v != trial.CompileError && v != trial.CompilerCrash && v != trial.LinkError || len(lines) == 0:
		return string(v)
	}
	ending := lines[len(lines)-1] // the harness's own line, on how the tool ended
	isMarker := regexp.MustCompile(`^\s*\d*\s*\||^[\s^~]+$`).MatchString
	said := slices.DeleteFunc(lines[:len(lines)-1], func(line string) bool {
		return isMarker(line) || strings.Contains(source, strings.TrimSpace(line))
	})
	return strings.Join([]string{string(outcome.Verdict), ending, gist(complaint(said, outcome.Verdict), original), placeInCompiler(said)}, ": ")
}

// complaint picks the line that says what is wrong, from among whatever else a compiler prints.
func complaint(said []string, verdict trial.Verdict) string {
	if len(said) == 0 {
		return ""
	}
	isComplaint := regexp.MustCompile(`(?i)error|exception|panic|assert|fatal|terminate|undefined|unexpected|unknown|unsupported|invalid|fail|错误`).MatchString
	i := slices.IndexFunc(said, func(line string) bool { return isComplaint(line) && !strings.Contains(line, "warning") })
	switch {
	case slices.ContainsFunc(said, func(line string) bool { return strings.HasPrefix(line, "Traceback") }):
		return said[len(said)-1]
	case i >= 0 && i+1 < len(said) && (strings.HasSuffix(said[i], ":") || strings.Contains(said[i+1], "what():")):
		return said[i] + " " + said[i+1]
	case i >= 0:
		return said[i]
	case verdict == trial.CompilerCrash: // It was cut off in the middle of something else.
		return ""
	}
	return said[len(said)-1]
}

// gist returns the plain words and the quoted operators of a line.
func gist(line, source string) string {
	isName := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?:\b(?:int|float|char|void)\s+|,\s*)(\w+)`).FindAllStringSubmatch(source, -1) {
		isName[match[1]] = !slices.Contains([]string{"int", "float", "char", "tensor"}, match[1])
	}
	const quoted = `\B'[^']*'|"[^"]*"|‘[^’]*’|` + "`[^`']*[`']"
	var words []string
	isWord := regexp.MustCompile(`^[\pL_]{2,}$`).MatchString
	for _, word := range regexp.MustCompile(quoted+`|\S*/\S+|[\pL\w]+`).FindAllString(line, -1) {
		word = strings.Trim(word, "'\"‘’`")
		isOperator := len(word) <= 2 && strings.Trim(word, "+-*/%<>=!&|") == ""
		if isOperator || isWord(word) && !isName[word] {
			words = append(words, word)
		}
	}
	return strings.Join(words, " ")
}

// placeInCompiler returns the innermost line of the compiler's own source that a stack trace or an assertion names.
func placeInCompiler(said []string) string {
	text := strings.Join(said, "\n")
	if strings.Contains(text, "StackOverflowError") || strings.Contains(text, "RecursionError") || strings.Contains(text, "OutOfMemoryError") {
		return "" // Where that strikes is chance.
	}
	if places := regexp.MustCompile(`\w+\.py", line \d+`).FindAllString(text, -1); places != nil {
		return places[len(places)-1]
	}
	return regexp.MustCompile(`\w+\.(cpp|cc|cxx|c|hpp|h|java|kt|scala|rs|go|ml|cs|js|ts|zig):\d+`).FindString(text)
}
