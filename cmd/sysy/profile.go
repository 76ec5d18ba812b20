package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
	"github.com/rules-sysy/rules_sysy/internal/text"
)

// profiler is the -profile part of sysy run. A nil profiler does nothing.
type profiler struct {
	mapPath, countsPath string
	weights             profile.Weights
}

// newProfiler takes its own flags out of args, and adds those that the compiler needs.
func newProfiler(folder string, args []string) (*profiler, []string, error) {
	var rest []string
	wanted, weightsPath := false, ""
	for _, arg := range args {
		if path, ok := strings.CutPrefix(arg, "-weights="); ok {
			weightsPath = path
		} else if arg == "-profile" {
			wanted = true
		} else {
			rest = append(rest, arg)
		}
	}
	if !wanted {
		if weightsPath != "" {
			return nil, nil, errors.New("-weights goes with -profile")
		}
		return nil, rest, nil
	}
	p := &profiler{filepath.Join(folder, "map.json"), filepath.Join(folder, "counts"), profile.DefaultWeights()}
	var err error
	if weightsPath != "" {
		p.weights, err = decodeFile(weightsPath, func(data []byte) (profile.Weights, error) { return profile.ReadWeights(text.Decode(data)) })
	}
	return p, append(rest, "-g", "-count="+p.mapPath), err
}

func (p *profiler) environment() []string {
	if p == nil {
		return nil
	}
	return []string{counters.Variable + "=" + p.countsPath}
}

func (p *profiler) report(out io.Writer) error {
	if p == nil {
		return nil
	}
	blocks, err := decodeFile(p.mapPath, counters.ReadMap)
	if err != nil {
		return err
	}
	tables, err := decodeFile(p.countsPath, counters.Read)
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
