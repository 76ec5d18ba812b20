// Package compiler runs the SysY compiler on a command line. It knows nothing
// of Bazel, and touches no file but through the Files that it is given.
package compiler

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/driver"
	"github.com/rules-sysy/rules_sysy/internal/cache"
)

// Session runs command lines, any number at once, and keeps what later ones can
// reuse. Its caches do not affect the outputs: a warm session writes the same bytes as a new
// one. The zero Session caches nothing, which suits a single run.
type Session struct {
	store *cache.Store
}

// NewSession returns a session whose caches hold at most cacheBytes.
func NewSession(cacheBytes int64) *Session {
	if cacheBytes <= 0 {
		return &Session{}
	}
	return &Session{store: cache.NewStore(cacheBytes)}
}

// Result is the outcome of a run.
type Result struct {
	// ExitCode is 0, 1 for an error in the input, or 2 for a wrong command line or an internal error.
	ExitCode       int
	Stdout, Stderr string
	// CacheReport describes the cache hits and misses. It is the only field that depends on earlier runs.
	CacheReport string
}

// Run does what the command line args asks, without the program's name. It
// never panics, and writes no file once ctx has ended.
func (s *Session) Run(ctx context.Context, args []string, files Files) Result {
	var view *cache.Cache
	if s.store != nil {
		view = s.store.View()
	}
	outcome := driver.Run(ctx, args, files, view)
	return Result{outcome.ExitCode, outcome.Stdout, outcome.Stderr, report(view.Counts())}
}

func report(counts map[cache.Kind]cache.Counts) string {
	var text strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(&text, "cache: %s: %d hit, %d missed\n", kind, counts[kind].Hits, counts[kind].Misses)
	}
	return text.String()
}
