// Command cmd checks the compiler on generated programs, or on the given .sy files.
// For each failure it leaves the program, its input, a reduced program and the IR around the guilty pass.
//
//	go run ./compiler/internal/difftest/cmd -n 20000
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rules-sysy/rules_sysy/compiler/internal/difftest"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/generate"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

const (
	batchSize   = 50
	plainSuffix = ".plain.sy"
)

type campaign struct {
	checker difftest.Checker
	out     string
	reduce  time.Duration
	stop    int
	dialect lang.Dialect // of the given files
	program func(ctx context.Context, seed uint64) difftest.Program

	sync.Mutex
	checked, failed int
	changes         map[string]int // by pass
}

func main() {
	debug.SetGCPercent(800) // the live heap is tiny
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "difftest:", err)
		os.Exit(1)
	}
}

func run() error {
	c := &campaign{checker: difftest.Checker{Pipeline: opt.Pipeline}}
	first := flag.Uint64("seed", 1, "the first seed")
	count := flag.Uint64("n", 200, "how many programs to generate")
	jobs := flag.Int("jobs", runtime.NumCPU(), "how many batches to check at once")
	interpretOnly := flag.Bool("ir", false, "check the optimizer alone: run neither gcc nor the back end")
	stats := flag.Bool("stats", false, "count how often each pass changes something")
	nests := flag.Bool("nests", false, "generate only programs of affine loop nests")
	tensors := flag.Bool("tensors", false, "generate only tensor programs")
	show := flag.Bool("print", false, "print the program of the first seed, and exit")
	flag.StringVar(&c.out, "out", filepath.Join(os.TempDir(), "sysy-difftest"), "the `folder` for failures")
	flag.DurationVar(&c.reduce, "reduce", 20*time.Second, "how long to shrink each failure")
	flag.IntVar(&c.stop, "stop", 3, "stop after this many failures")
	flag.BoolFunc("buaa", "the given files are in the dialect of -std=buaa", func(string) error { c.dialect = lang.BUAA; return nil })
	flag.Parse()
	if c.program = difftest.Generate; *nests {
		c.program = func(_ context.Context, seed uint64) difftest.Program { return generate.Nests(seed) }
	} else if *tensors {
		c.program = func(_ context.Context, seed uint64) difftest.Program { return generate.Tensors(seed) }
	}
	if *show {
		fmt.Print(c.program(context.Background(), *first).Source)
		return nil
	}
	if !*interpretOnly {
		scratch, err := os.MkdirTemp("", "difftest")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		c.checker.Scratch = scratch
	}
	if *stats {
		c.countChanges()
	}

	ctx, cancel := signal.NotifyContext(context.Background(), os.Interrupt)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(max(*jobs, 1))
	runtime.GOMAXPROCS(max(*jobs, 1))
	for _, path := range flag.Args() {
		group.Go(func() error { return c.checkFile(ctx, path) })
	}
	for done := uint64(0); done < *count && flag.NArg() == 0 && ctx.Err() == nil; done += batchSize {
		group.Go(func() error { return c.checkSeeds(ctx, *first+done, min(batchSize, *count-done)) })
	}
	err := group.Wait()
	for _, name := range slices.Sorted(maps.Keys(c.changes)) {
		fmt.Printf("%8d %s\n", c.changes[name], name)
	}
	fmt.Printf("%d programs, %d failures\n", c.checked, c.failed)
	if err == nil && c.failed > 0 {
		err = errFailed
	}
	return err
}

var errFailed = errors.New("the compiler failed")

func (c *campaign) countChanges() {
	c.changes = map[string]int{}
	for p := range pass.Passes(c.checker.Pipeline) {
		c.changes[p.Name] = 0
	}
	var lock sync.Mutex
	c.checker.Observe = func(event pass.Event) {
		if event.Changed {
			lock.Lock()
			defer lock.Unlock()
			c.changes[event.Pass.Name]++
		}
	}
}

func (c *campaign) checkFile(ctx context.Context, path string) error {
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	input, err := os.ReadFile(stem + ".in")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	plain, err := os.ReadFile(stem + plainSuffix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return c.check(ctx, []string{filepath.Base(stem)}, []difftest.Program{{Source: string(source), Input: string(input), Plain: string(plain), Dialect: c.dialect}})
}

func (c *campaign) checkSeeds(ctx context.Context, first, count uint64) error {
	names, programs := make([]string, count), make([]difftest.Program, count)
	for i := range count {
		names[i], programs[i] = fmt.Sprint("seed", first+i), c.program(ctx, first+i)
	}
	return c.check(ctx, names, programs)
}

func (c *campaign) check(ctx context.Context, names []string, programs []difftest.Program) error {
	failures, err := c.checker.Check(ctx, programs)
	if err != nil {
		return err
	}
	c.Lock()
	defer c.Unlock()
	for i, failure := range failures {
		if c.failed >= c.stop {
			return errFailed
		}
		if c.checked++; failure != nil {
			c.failed++
			if err := c.report(ctx, names[i], programs[i], failure); err != nil {
				return err
			}
			if failure.IsHang() {
				return errFailed
			}
		}
	}
	return nil
}

func (c *campaign) report(ctx context.Context, name string, program difftest.Program, failure *difftest.Failure) error {
	fmt.Printf("%s: %v\n", name, failure)
	limited, cancel := context.WithTimeout(ctx, c.reduce)
	defer cancel()
	small, failure := c.checker.Reduce(limited, program, failure)
	files := map[string]string{".sy": program.Source, ".in": program.Input, ".small.sy": small.Source, ".small.in": small.Input}
	if program.Plain != "" {
		files[plainSuffix] = program.Plain
	}
	if crash, ok := errors.AsType[*fault.Error](failure.Cause); ok && crash.Stack != nil {
		files[".stack"] = string(crash.Stack)
	}
	if culprit := c.checker.Bisect(ctx, small, failure); culprit != nil {
		fmt.Printf("  the guilty pass is %s %s\n", culprit.Pass, culprit.Function)
		files[".before.ll"], files[".after.ll"] = string(culprit.Before), string(culprit.After)
	}
	stem := filepath.Join(c.out, name)
	fmt.Printf("  reduced to %d lines, %s.small.sy: %v\n", strings.Count(small.Source, "\n"), stem, failure.Cause)
	err := os.MkdirAll(c.out, 0o777)
	for suffix, content := range files {
		err = errors.Join(err, os.WriteFile(stem+suffix, []byte(content), 0o666))
	}
	return err
}
