package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"reflect"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/pflag"

	"github.com/rules-sysy/rules_sysy/internal/fuzz/campaign"
	"github.com/rules-sysy/rules_sysy/internal/fuzz/subject"
	"github.com/rules-sysy/rules_sysy/internal/lang"
)

const exitInterrupted = 130

// campaignFlags are those that fuzz and reduce share.
type campaignFlags struct {
	command  subject.Command
	spec     string
	jobs     int
	dialect  lang.Dialect
	campaign campaign.Campaign
}

func newCampaignFlags(flags *pflag.FlagSet) *campaignFlags {
	o := new(campaignFlags)
	flags.StringVar(&o.command.Line, "compiler", "", "the shell `COMMAND` that compiles {src} to {out} or to stdout; given neither,\nit is tried with the contest's and the courses' arguments")
	flags.StringVar(&o.command.Target, "target", "", "the compiler writes for `MACHINE`: riscv64, aarch64, armv7 or riscv32; by default what a trial shows")
	flags.StringVar(&o.command.Emits, "emits", "", "the compiler writes `KIND`: assembly or llvm; by default what a trial shows")
	flags.StringVar(&o.command.Input, "input", "", "the compiler reads the fixed `FILE`, such as testfile.txt")
	flags.StringVar(&o.command.Output, "output", "", "the compiler writes the fixed `FILE`, such as llvm_ir.txt")
	flags.StringVar(&o.command.March, "march", "", "on riscv64, run programs on `ARCH`: rv64gc or rv64gc_zba_zbb")
	flags.StringVar(&o.command.Link, "link", "", "on riscv64, link with `LINKER`: builtin, or gcc for libc and pthreads")
	flags.StringArrayVar(&o.command.LinkSources, "link-src", nil, "link the compiler's own helpers in `FILE` into every program")
	flags.StringArrayVar(&o.command.LinkFlags, "linkopt", nil, "give the linker a `FLAG`")
	flags.StringVar(&o.campaign.Out, "out", "findings", "write cases in `FOLDER`")
	flags.IntVarP(&o.jobs, "jobs", "j", 0, "run `N` compilers at once; by default one for each core")
	flags.IntVar(&o.campaign.CompileLimit, "compile-limit", 0, "the compiler hangs if it takes over `SECONDS`; by default 60, or its time_limit")
	flags.IntVar(&o.campaign.RunLimit, "run-limit", 0, "a program hangs if it takes over `SECONDS`; by default 10, and more for a long one")
	flags.DurationVar(&o.campaign.ShrinkTime, "shrink-time", 15*time.Minute, "stop shrinking a case after a `TIME`; 0 is no limit")
	flags.StringVar(&o.spec, "bazel", "", "")
	flags.Lookup("bazel").Hidden = true // rules/private/fuzz.bzl gives it.
	return o
}

// withCampaign calls work with the compiler ready, and the name of its target. It returns work's exit code, unless there is an error.
func (o *campaignFlags) withCampaign(work func(ctx context.Context, c *campaign.Campaign, target string) (int, error)) int {
	if o.jobs < 0 || o.campaign.CompileLimit < 0 || o.campaign.RunLimit < 0 || o.campaign.ShrinkTime < 0 {
		return fail(exitUsage, errors.New("--jobs, the limits and --shrink-time must not be below 0"))
	}
	runtime.GOMAXPROCS(o.jobs) // Zero leaves it as it is.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	c := &o.campaign
	c.Report, c.Progress = os.Stdout, &campaign.Progress{Writer: os.Stderr, IsTerminal: isColourTerminal(os.Stderr)}
	exitCode, err := func() (int, error) {
		scratch, err := os.MkdirTemp("", "sysy-fuzz-")
		if err != nil {
			return 0, err
		}
		defer func() { _ = os.RemoveAll(scratch) }() // the findings matter more
		compiler, err := o.compiler(ctx, scratch)
		if err != nil {
			return 0, err
		}
		compiler.SetDialect(o.dialect)
		pool := subject.NewPool(compiler, runtime.GOMAXPROCS(0))
		defer pool.Close()
		if c.Judge = pool.Judge; c.CompileLimit == 0 {
			c.CompileLimit = compiler.Steps[0].TimeLimitSeconds
		}
		return work(ctx, c, compiler.Target)
	}()
	switch c.Progress.Clear(); {
	case err != nil && ctx.Err() != nil:
		return exitInterrupted
	case err != nil:
		return fail(exitUsage, err)
	}
	return exitCode
}

func (o *campaignFlags) compiler(ctx context.Context, scratch string) (subject.Compiler, error) {
	if o.spec == "" {
		if err := o.command.Check(); err != nil {
			return subject.Compiler{}, err
		}
		compiler, err := o.command.Compiler(ctx, o.dialect, scratch)
		if err == nil && o.command.Target == "" {
			fmt.Fprintf(os.Stderr, "The target is %s.\n", compiler.Target)
		}
		return compiler, err
	}
	if !reflect.ValueOf(o.command).IsZero() {
		return subject.Compiler{}, errors.New("under Bazel, the sysy_compiler's attributes describe the compiler, and no flag does")
	}
	compiler, err := subject.FromBazel(o.spec, scratch)
	if folder := os.Getenv("BUILD_WORKING_DIRECTORY"); err == nil && folder != "" {
		err = os.Chdir(folder)
	}
	return compiler, err
}

func serveAsHelper() int {
	if err := subject.Serve(os.Stdin, os.Stdout); err != nil {
		return fail(exitUsage, err)
	}
	return 0
}
