//go:build end_to_end

package bazel

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// codeBlock matches a block's language and its text.
var codeBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")

// example returns the first code block that holds text, on a page of the checkout.
func example(page, text string) (string, error) {
	content, err := os.ReadFile(filepath.Join(checkout, page))
	if err != nil {
		return "", err
	}
	for _, block := range codeBlock.FindAllStringSubmatch(string(content), -1) {
		if strings.Contains(block[2], text) {
			return block[2], nil
		}
	}
	return "", fmt.Errorf("%s has no example with %q", page, text)
}

func (w *workspace) example(page, text string) string {
	w.t.Helper()
	block, err := example(page, text)
	if err != nil {
		w.t.Fatal(err)
	}
	return block
}
