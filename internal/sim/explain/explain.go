// Package explain replays a RISC-V executable, and says why it crashes, hangs or prints the wrong output.
// It needs no frame information: it follows the calls and the registers as the program runs.
package explain

import (
	"bytes"
	"context"
	"debug/elf"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/format/cycles"
	"github.com/rules-sysy/rules_sysy/internal/sim/image"
	"github.com/rules-sysy/rules_sysy/internal/sim/machine"
)

// DefaultBudget ends the replay of a hang while its user still waits.
const DefaultBudget = 1_000_000_000

// Options describe a replay.
type Options struct {
	// Budget is the most instructions that the program may execute.
	Budget uint64
	Stdin  io.Reader
	// Interactive says that Stdin is a terminal.
	Interactive bool
	// Compare, if set, judges what a run printed. It returns lines that show the difference, or "" if
	// there is none, and the offset of the first wrong byte, which is past the end if no byte is wrong.
	Compare func(stdout []byte, exited bool, exitCode int) (difference string, offset int)
}

// An Explanation says what happened in a run.
type Explanation struct {
	Text string
	// Faulty says that the run failed, or that Text names a cause.
	Faulty bool
}

// Run explains a run of an executable. If ctx ends, that is the run up to there.
func Run(ctx context.Context, content []byte, options Options) (Explanation, error) {
	exe, err := image.Read(content)
	if err != nil {
		return Explanation{}, err
	}
	if file := exe.File; file.Machine != elf.EM_RISCV || file.Class != elf.ELFCLASS64 {
		return Explanation{}, fmt.Errorf("it is for %s-bit %s, and only riscv64 programs can be replayed: run it under qemu and gdb-multiarch instead",
			strings.TrimPrefix(file.Class.String(), "ELFCLASS"), strings.TrimPrefix(file.Machine.String(), "EM_"))
	}
	verdict := comparison{offset: math.MaxInt}
	if options.Compare != nil {
		var read bytes.Buffer
		first, err := start(exe, content, io.TeeReader(options.Stdin, &read), options.Interactive)
		if err != nil {
			return Explanation{}, err
		}
		if verdict, err = first.compare(ctx, options); err != nil {
			return Explanation{}, err
		}
		options.Stdin = io.MultiReader(&read, options.Stdin)
	}
	p, err := start(exe, content, options.Stdin, options.Interactive)
	if err != nil {
		return Explanation{}, err
	}
	r := newReplay(p, verdict)
	r.run(ctx, options.Budget)
	return r.explain(ctx.Err() != nil), nil
}

// A process is a machine with its streams.
type process struct {
	*machine.Machine
	exe            *image.Executable
	stdout, stderr stream
	buffer         outputBuffer
}

func start(exe *image.Executable, content []byte, stdin io.Reader, interactive bool) (p *process, err error) {
	p = &process{exe: exe, buffer: findOutputBuffer(exe)}
	p.Machine, err = machine.New(exe.File, content, machine.World{
		Stdin: stdin, Stdout: &p.stdout, Stderr: &p.stderr, Interactive: interactive,
		Clock: func() (uint64, uint64) { return p.Instructions, p.Instructions },
	})
	return p, err
}

func (p *process) hasExited() bool { return p.End != nil && p.End.Outcome == cycles.Exited }

// A comparison is what Options.Compare made of a whole run.
type comparison struct {
	made, exited bool
	difference   string
	offset       int // of the first wrong byte, or math.MaxInt
}

// compare runs the program at full speed, so that the replay knows which byte to wait for.
func (p *process) compare(ctx context.Context, options Options) (comparison, error) {
	for trace := new(machine.Trace); p.End == nil && p.Instructions < options.Budget; p.Run(trace) {
		if ctx.Err() != nil {
			return comparison{}, context.Cause(ctx)
		}
	}
	c, printed, exitCode := comparison{made: true, exited: p.hasExited()}, p.printed(), 0
	if c.exited {
		exitCode = p.End.ExitCode
	}
	c.difference, c.offset = options.Compare(printed, c.exited, exitCode)
	if c.difference == "" || c.offset >= len(printed) {
		c.offset = math.MaxInt
		if !c.exited { // The rest is missing because the run was cut short.
			c.difference = ""
		}
	}
	return c, nil
}
