package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/rules-sysy/rules_sysy/internal/harness/trial"
	"github.com/rules-sysy/rules_sysy/internal/report/benchmark"
	"github.com/rules-sysy/rules_sysy/internal/report/profile"
)

// A measurement is one case under one compiler, as rules/private/benchmark.bzl writes it.
type measurement struct {
	trial.Case
	CountMap string          `json:"count_map"`
	Weights  json.RawMessage `json:"weights"`
	Output   string          `json:"output"`
}

// main writes the run, whatever its verdict, unless the machine had a say in it.
func (m measurement) main(ctx context.Context) error {
	weights, err := profile.ReadWeights(m.Weights)
	if err != nil {
		return fmt.Errorf("instruction_weights: %w", err)
	}
	if m.Emulator.Problem != "" && !m.MustFail {
		return errors.New(m.Emulator.Problem)
	}
	return inEmptyFolder(func(folder string) error {
		result := m.BlameExpected(m.Judge(ctx, folder))
		if !result.Verdict.IsCacheable() {
			return fmt.Errorf("%sthat says nothing about the case, so the action fails and no cache keeps it", result.Detail)
		}
		var run benchmark.Run
		switch {
		case m.MustFail || m.Simulator == nil && m.CountMap == "":
			run = benchmark.Judged(result)
		case m.Simulator != nil:
			run = benchmark.Simulated(result)
		default:
			run = benchmark.Counted(result, folder, m.CountMap, weights)
		}
		text, err := json.Marshal(run)
		if err != nil {
			return err
		}
		return os.WriteFile(m.Output, text, 0o666)
	})
}
