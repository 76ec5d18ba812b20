package foreign

import (
	"bytes"
	"os"
	"regexp"
	"slices"
	"strings"
)

// linksStaticLibc reports whether the tool is a linker that takes libc from an archive, and no library of the user's.
func (t Tool) linksStaticLibc() bool {
	return t.Role == "linker" && slices.Contains(t.Command, "-static") &&
		!slices.ContainsFunc(t.Command, func(word string) bool { return word == "-nostdlib" || strings.HasPrefix(word, "-L") })
}

// hideFromLibc returns assembly in which only the names that the link command or its files mention are global.
// A SysY program may have its own memcpy or free. A shared libc goes on calling its own,
// but a static one would call the program's, or refuse to link.
func (t Tool) hideFromLibc(assembly []byte) []byte {
	if !t.linksStaticLibc() {
		return assembly
	}
	others := []byte("main\n")
	for _, word := range t.Command[1:] {
		text, _ := os.ReadFile(strings.TrimPrefix(word, "{root}/")) // Most words name no file.
		others = slices.Concat(others, []byte(word+"\n"), text, []byte("\n"))
	}
	directive := regexp.MustCompile(`(?m)^[ \t]*\.globa?l[ \t]+([\w.$]+(?:[ \t]*,[ \t]*[\w.$]+)*)`)
	return directive.ReplaceAllFunc(assembly, func(line []byte) []byte {
		names := bytes.FieldsFunc(directive.FindSubmatch(line)[1], func(r rune) bool { return strings.ContainsRune(", \t", r) })
		// A name such as _start is meant for the linker.
		names = slices.DeleteFunc(names, func(name []byte) bool { return name[0] != '_' && !endsAWord(others, name) })
		if len(names) == 0 {
			return nil
		}
		return append([]byte("\t.globl "), bytes.Join(names, []byte(", "))...)
	})
}

// endsAWord reports whether a word of a text ends in a name. An object stores a name once for all those that end it.
func endsAWord(text, name []byte) bool {
	for {
		var found bool
		if _, text, found = bytes.Cut(text, name); !found {
			return false
		}
		if c := text[0] | ' '; (c < 'a' || c > 'z') && text[0] != '_' {
			return true
		}
	}
}
