package foreign

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
)

// Job is a tool's run on one program, as rules/private/foreign.bzl writes it.
type Job struct {
	Tool
	// Sources are joined into one file, which has the name of the last.
	Sources []string `json:"sources"`
	Output  string   `json:"output"`
	Status  string   `json:"status"`
}

// Run writes the job's output and its status, unless Tool.Run fails.
func (j Job) Run(ctx context.Context) error {
	var source Source
	var texts [][]byte
	for _, path := range j.Sources {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		source.Path, texts = path, append(texts, text)
	}
	source.Text = bytes.Join(texts, []byte("\n"))
	product, outcome, err := j.Tool.Run(ctx, source, filepath.Ext(j.Output))
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(j.Output, product, 0o777), outcome.Write(j.Status))
}
