// Package bundle reads and writes the one file in which a step of a batch leaves what it made of
// each program. It is a zip archive, so that a user can unpack a batch's assembly, and the same
// programs always give the same bytes.
package bundle

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/status"
)

// Program is one program after a step.
type Program struct {
	Source    string // The path of its source.
	Extension string // That of its product.
	Product   []byte
	// Statuses are those of the steps so far. None follows a failure.
	Statuses    []status.Status
	CoverageMap []byte
}

// Failed reports whether a step has failed, which leaves nothing for later ones to do.
func (p Program) Failed() bool {
	return slices.ContainsFunc(p.Statuses, func(s status.Status) bool { return s.Outcome != status.OK })
}

// Name returns the file name of the product.
func (p Program) Name() string { return p.Source + p.Extension }

// Advance takes each program that has not failed through one more step, and stops at the step's first error.
// The step is given the program as it was, and one to fill in, which has its statuses and no product yet.
func Advance(programs []Program, extension string, step func(before Program, next *Program) error) error {
	for i, before := range programs {
		programs[i] = Program{Source: before.Source, Extension: extension, Statuses: slices.Clip(before.Statuses)}
		if before.Failed() {
			continue
		}
		if err := step(before, &programs[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p Program) statusEntry(step int) string { return fmt.Sprintf("%s.%d.status", p.Name(), step+1) }
func (p Program) coverageEntry() string       { return p.Name() + ".coverage.json" }

// Encode returns the bundle of some programs. Each one's product comes first among its entries.
func Encode(programs []Program) ([]byte, error) {
	var data bytes.Buffer
	var failure error
	archive := zip.NewWriter(&data)
	add := func(name string, content []byte) {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: name})
		if err == nil {
			_, err = entry.Write(content)
		}
		failure = errors.Join(failure, err)
	}
	for _, p := range programs {
		add(p.Name(), p.Product)
		for step, s := range p.Statuses {
			add(p.statusEntry(step), s.Bytes())
		}
		if len(p.CoverageMap) > 0 {
			add(p.coverageEntry(), p.CoverageMap)
		}
	}
	failure = errors.Join(failure, archive.Close())
	return data.Bytes(), failure
}

// Decode returns the programs of a bundle, in the order that they were given.
func Decode(data []byte) ([]Program, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	var programs []Program
	last := new(Program)
	for _, entry := range archive.File {
		content, err := readEntry(entry)
		if err != nil {
			return nil, err
		}
		switch entry.Name {
		case last.statusEntry(len(last.Statuses)):
			s, err := status.Parse(content)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", entry.Name, err)
			}
			last.Statuses = append(last.Statuses, s)
		case last.coverageEntry():
			last.CoverageMap = content
		default:
			extension := path.Ext(entry.Name)
			programs = append(programs, Program{Source: strings.TrimSuffix(entry.Name, extension), Extension: extension, Product: content})
			last = &programs[len(programs)-1]
		}
	}
	return programs, nil
}

func readEntry(entry *zip.File) ([]byte, error) {
	content, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return io.ReadAll(content)
}
