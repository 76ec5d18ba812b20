package subject

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/text"
)

// folderVariable holds the user's folder, which so stays text whatever its name.
const folderVariable = "SYSY_FOLDER"

// anchored returns a shell command that does in any folder what it does in this one: the relative
// paths of files that exist, and that it does not write, start at folderVariable.
// The private files are in the folder that it runs in, though the user's may have an old one of that name.
func anchored(command string, private ...string) string {
	pattern := regexp.MustCompile(`(?:[^\s'"\\;&|<>()]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+|[;&|<>(\n]`)
	words := pattern.FindAllString(command, -1)
	// A course's compiler reads and writes these without being told.
	written := []string{"testfile.txt", "llvm_ir.txt", "mips.txt"}
	for _, name := range private {
		if name != "" {
			written = append(written, filepath.Clean(name))
		}
	}
	for i := 1; i < len(words); i++ {
		isMove := func(at int) bool { return at >= 0 && slices.Contains([]string{"cp", "mv", "ln"}, words[at]) }
		isCopyOfSource := isMove(i-2) && unquoted(words[i-1]) == "{src}"
		isProduct := isMove(i-1) && i+1 < len(words) && unquoted(words[i+1]) == "{out}"
		if slices.Contains([]string{">", "-o", "tee"}, words[i-1]) || isCopyOfSource || isProduct {
			written = append(written, filepath.Clean(unquoted(words[i])))
		}
	}
	before := ";"
	return pattern.ReplaceAllStringFunc(command, func(word string) string {
		previous := before
		before = word
		isPath := func(text string) bool {
			text, _, _ = strings.Cut(text, "*")
			if _, err := os.Stat(text); err != nil || filepath.IsAbs(text) || slices.Contains(written, filepath.Clean(text)) {
				return false
			}
			if strings.Contains(";&|(\n", previous) && !strings.Contains(word, "=") { // It names the program.
				_, err := exec.LookPath(text)
				return strings.Contains(text, "/") || err != nil
			}
			// Any other plain word, such as "build", is more likely a subcommand.
			return strings.ContainsAny(text, "/.") || slices.Contains([]string{"-cp", "-classpath", "--class-path", "-I"}, previous) || isFile(text) && isInterpreter(previous)
		}
		if isPath(unquoted(word)) && !strings.Contains(word, ":") {
			return `"$` + folderVariable + `"/` + word
		}
		if strings.ContainsAny(word, "$`~") {
			return word
		}
		return anchoredParts(word, isPath)
	})
}

// anchoredParts handles a word such as --lib=a/b or a.jar:lib/*.
func anchoredParts(word string, isPath func(string) bool) string {
	var result strings.Builder
	isChanged := false
	for _, part := range regexp.MustCompile(`^-[IL]|^[\w-]+=|[=:]|[^=:]+`).FindAllString(unquoted(word), -1) {
		if isPath(part) {
			result.WriteString(`"$` + folderVariable + `"/`)
			isChanged = true
		}
		if strings.HasSuffix(part, "=") { // Quotes would keep it from setting a variable.
			result.WriteString(part)
		} else {
			result.WriteString(text.ShellWord(part))
		}
	}
	if !isChanged {
		return word
	}
	return result.String()
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func isInterpreter(word string) bool {
	return slices.Contains([]string{"sh", "bash", "python", "python3", "node", "perl", "ruby"}, filepath.Base(word))
}

// unquoted returns a shell word without its quotes.
func unquoted(word string) string {
	return regexp.MustCompile(`\\.|'[^']*'|"(?:[^"\\]|\\.)*"`).ReplaceAllStringFunc(word, func(part string) string {
		if part[0] == '\\' {
			return part[1:]
		}
		return part[1 : len(part)-1]
	})
}
