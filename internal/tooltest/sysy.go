package tooltest

import (
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
)

// Sysy returns the path of the sysy command, built from this checkout into Go's build cache.
func Sysy(t testing.TB) string {
	t.Helper()
	path, err := buildSysy()
	if err != nil {
		t.Fatalf("building sysy: %v", err)
	}
	return path
}

var buildSysy = sync.OnceValues(func() (path string, err error) {
	if err := openSources(); err != nil {
		return "", err
	}
	// go tool keeps what it builds in the cache, and -n prints where. The first run fills it.
	for range 2 {
		if path, err = goOutput("tool", "-n", "sysy"); err != nil {
			return "", err
		}
	}
	return path, nil
})

// openSources opens what sysy is built from. Go's test cache reruns a test when a
// file or folder that it opened changes, and does not see what a child process reads.
func openSources() error {
	const paths = `{{if and .Module .Module.Main}}{{println .Module.GoMod}}{{println .Dir}}{{range .EmbedFiles}}{{$.Dir}}/{{println .}}{{end}}{{end}}`
	list, err := goOutput("list", "-deps", "-f", paths, "github.com/rules-sysy/rules_sysy/cmd/sysy")
	if err != nil {
		return err
	}
	for _, path := range strings.FieldsFunc(list, func(r rune) bool { return r == '\n' }) {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		file.Close()
	}
	return nil
}

func goOutput(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}
