package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/worker"
)

const (
	workerFlag        = "--persistent_worker"
	defaultCacheBytes = 256 << 20
	ballastBytes      = 56 << 20
)

const serveHelp = `Usage: sysy --persistent_worker [--cache-bytes=N]

Answers Bazel's work requests on standard input.

%s`

// serve is the persistent worker. Its start-up flags never affect outputs, since Bazel does not track them.
func serve(args []string) int {
	flags := newFlags()
	cacheBytes := flags.Int64("cache-bytes", defaultCacheBytes, "keep at most `N` bytes in the caches; 0 turns them off")
	if exitCode, ok := parseFlags(flags, args, serveHelp); !ok {
		return exitCode
	}
	if flags.NArg() > 0 {
		return fail(exitUsage, fmt.Errorf("%s belongs in a request, not beside %s", flags.Arg(0), workerFlag))
	}
	// The ballast counts as live heap but is never touched, so it takes no memory.
	// Without it, a worker with empty caches would collect several times a request.
	defer runtime.KeepAlive(make([]byte, ballastBytes))

	// Any other output on the real stdout would corrupt the protocol and fail the build.
	responses := os.Stdout
	os.Stdout = os.Stderr
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, unix.SIGTERM)
	defer stop()

	session := compiler.NewSession(*cacheBytes)
	err := worker.Serve(ctx, os.Stdin, responses, func(ctx context.Context, request worker.Request) (int, string) {
		result := session.Run(ctx, request.Arguments, compiler.Dir(request.SandboxDir))
		output := result.Stdout + result.Stderr
		if request.Verbose {
			output += result.CacheReport
		}
		return result.ExitCode, output
	})
	if err != nil {
		return fail(exitUsage, err)
	}
	return 0
}
