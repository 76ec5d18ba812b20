package foreign

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"regexp"
)

// Staging copies a compiler's source files into a folder, as rules/private/compiler_files.bzl writes it.
// A sandbox holds links, and an interpreter follows them to files that Bazel does not track. From a copy it cannot.
type Staging struct {
	Tool string   `json:"tool"`
	Data []string `json:"data"`
	// Neighbors are the other files in the tool's folder. A script gets them all, and any other tool only the libraries.
	Neighbors []string `json:"neighbors"`
	Folder    string   `json:"folder"`
}

// Run copies each file to its own path within the folder.
func (s Staging) Run() error {
	if err := checkVisible(s.Tool); err != nil {
		return err
	}
	tool, _ := os.ReadFile(s.Tool) // It may be a folder. Copying reports any other error.
	isScript := bytes.HasPrefix(tool, []byte("#!")) || !bytes.Contains(tool, []byte{0})
	library := regexp.MustCompile(`\.(so[.\d]*|dylib)$|(^|/)lib/[^/]*\.jar$`)
	paths := append([]string{s.Tool}, s.Data...)
	for _, path := range s.Neighbors {
		if isScript || library.MatchString(path) {
			paths = append(paths, path)
		}
	}
	for _, path := range paths {
		if err := copyPath(path, filepath.Join(s.Folder, path)); err != nil {
			return err
		}
	}
	return nil
}

func copyPath(from, to string) error {
	if entries, err := os.ReadDir(from); err == nil { // data may name a folder.
		for _, entry := range entries {
			err = errors.Join(err, copyPath(filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name())))
		}
		return err
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o777), os.WriteFile(to, content, 0o777))
}
