package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// profiler is the -profile part of sysy run under qemu. A nil profiler does nothing.
type profiler struct{ weights profile.Weights }

// Its files, in the program's temporary folder.
const mapName, countsName = "map.json", "counts"

func newProfiler(o runOptions) (*profiler, error) {
	switch {
	case !o.profile:
		return nil, nil
	case slices.ContainsFunc(o.compile, isExecutable):
		return nil, errors.New("an executable has no counters, so only the simulator can profile it: add -core=boom or -core=u74")
	case o.weights == "":
		return &profiler{profile.DefaultWeights()}, nil
	}
	weights, err := decodeFile(o.weights, func(data []byte) (profile.Weights, error) { return profile.ReadWeights(text.Decode(data)) })
	return &profiler{weights}, err
}

func (p *profiler) compilerFlags(folder string) []string {
	if p == nil {
		return nil
	}
	return []string{"-g", "-count=" + filepath.Join(folder, mapName)}
}

func (p *profiler) environment(folder string) []string {
	if p == nil {
		return nil
	}
	return []string{counters.Variable + "=" + filepath.Join(folder, countsName)}
}

func (p *profiler) report(folder string, out io.Writer) error {
	if p == nil {
		return nil
	}
	blocks, err := decodeFile(filepath.Join(folder, mapName), counters.ReadMap)
	if err != nil {
		return err
	}
	tables, err := decodeFile(filepath.Join(folder, countsName), counters.Read)
	if err != nil {
		return fmt.Errorf("the program left no profile: %w", err)
	}
	report, err := profile.Measure(blocks, tables, p.weights)
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, report.Text())
	return err
}

func decodeFile[T any](path string, decode func([]byte) (T, error)) (value T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return value, err
	}
	if value, err = decode(data); err != nil {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return value, err
}
