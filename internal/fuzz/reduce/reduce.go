// Package reduce shrinks a SysY program, with its input, for as long as it shows a fault.
//
// Passes list changes to the tree, the large ones first. A changed program is printed, read back and
// run by the checker, so a change need not be sound, and only a smaller program that is as valid
// and as defined as the original reaches the compiler. The result is the same on any number of cores.
package reduce

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rules-sysy/rules_sysy/internal/fault"
	"github.com/rules-sysy/rules_sysy/internal/parallel"
)

// Options says what to keep.
type Options struct {
	// Fails reports whether a program shows the fault. An error ends the work.
	Fails func(context.Context, Program) (bool, error)
	// Concurrent lets calls of Fails overlap, one for each core.
	Concurrent bool
	// MayBeUndefined asks only that programs compile, for a fault that shows before they run.
	MayBeUndefined bool
	// Accepted, if set, is told of each program that takes the place of the one before.
	Accepted func(Program)
}

const (
	// A program may take twice the steps of the one before, and this many more.
	spareSteps = 10_000
	// Of a program that runs long, the changes that make it short are sought first.
	firstStepLimit, stepLimitFactor = 4_000_000, 16
	// Where this many changes in a row lose the fault, ever more are skipped. A fault that needs
	// a long program, such as a branch out of range, would else cost a run for each token.
	window = 48
)

type reducer struct {
	Options
	ctx      context.Context
	standard standard
	current  *specimen
	// isPrinted says that the current source is the printer's. Until then the fault needs its very text.
	isPrinted bool
	stepLimit int64
	err       error

	verdicts sync.Map        // of Fails, by the hash of a case
	futile   map[string]bool // the changes of lines that lost the fault, in the passes that remember them
}

// Shrink returns the smallest program that it found to fail, which is the original if none did.
// With an error, which is that of the context or of Fails, it is the smallest so far.
func Shrink(ctx context.Context, original Original, options Options) (Program, error) {
	r := &reducer{Options: options, ctx: ctx, standard: original.standard, stepLimit: firstStepLimit, futile: map[string]bool{}}
	r.standard.mustRun = !options.MayBeUndefined && original.Errors == nil
	r.current = &specimen{Program: original.Program}
	err := fault.Guard("the reducer", "", func() error { return r.shrink(original.Program) })
	return r.current.Program, err
}

func (r *reducer) shrink(original Program) error {
	r.adopt(original)
	r.settle()
	// What was futile in a larger program may work in this one, where it costs few runs to find out.
	clear(r.futile)
	r.settle()
	for r.err == nil && r.standard.mustRun && r.current.Steps > r.stepLimit/2 {
		r.stepLimit *= stepLimitFactor
		r.settle()
	}
	if r.isPrinted {
		r.run(pass{changes: needlessBraces, isTidying: true}, pass{changes: plainNames, isTidying: true})
	}
	return r.err
}

// settle runs rounds until one changes nothing.
func (r *reducer) settle() {
	for before := (*specimen)(nil); r.err == nil && r.current != before; r.round() {
		before = r.current
	}
}

func (r *reducer) round() {
	r.run(pass{changes: unreadInput}, pass{changes: leadingNumbers})
	for _, p := range []pass{{changes: sourceLines, inBulk: true}, {changes: sourceBlocks}, {changes: sourceStatements, inBulk: true}, {changes: sourcePhrases}} {
		if r.tryPrinting(); !r.isPrinted {
			r.run(p)
		}
	}
	if r.isPrinted {
		r.shrinkTree()
	}
	r.run(pass{changes: inputWords, inBulk: true}, pass{changes: inputNumbers, remembers: true})
}

func (r *reducer) shrinkTree() {
	unused := pass{changes: unusedNames, inBulk: true}
	r.run(pass{changes: unreachedCode}, pass{changes: exitCode, remembers: true}, pass{changes: mainStatements, inBulk: true}, unused)
	for depth := 0; depth < r.current.tree.depth() && r.err == nil; depth++ {
		r.run(pass{changes: statementsAt(depth), inBulk: true}, unused)
	}
	r.run(
		pass{changes: steadyValues, inBulk: true, remembers: true}, unused,
		pass{changes: wrappers}, pass{changes: functions}, pass{changes: prototypes, remembers: true}, unused,
		pass{changes: initializers, inBulk: true, remembers: true},
		pass{changes: variables}, unused,
		pass{changes: stringParts, remembers: true}, pass{changes: expressions, remembers: true}, unused,
		pass{changes: assignments}, pass{changes: dimensions}, pass{changes: shapes}, pass{changes: specifiers, remembers: true},
	)
}

// tryPrinting puts the printer's text in the place of the source, if the fault survives that.
func (r *reducer) tryPrinting() {
	if r.isPrinted || r.current.tree == nil || r.err != nil {
		return
	}
	printed := r.current.Program // It does what the source does.
	printed.Source = r.current.tree.String()
	if _, ok := r.standard.read(r.ctx, printed.Case); !ok {
		return
	}
	if r.isPrinted, r.err = r.fails(r.ctx, printed); r.isPrinted {
		r.accept(printed)
	}
}

// A pass lists changes to the current program, in the order in which to try them.
type pass struct {
	changes func(*specimen) []change
	// inBulk tries the changes all at once, then by halves, and so on.
	inBulk bool
	// remembers skips a change of lines that has lost the fault before, whatever has changed around it since.
	remembers bool
	// isTidying takes a change that makes the program no smaller.
	isTidying bool
}

func (r *reducer) run(passes ...pass) {
	for _, p := range passes {
		if r.err != nil {
			return
		}
		size := 1
		if p.inBulk {
			size = max(len(p.changes(r.current)), 1)
		}
		for ; size > 1; size = (size + 1) / 2 {
			size = min(size, max(r.sweep(p, size), 2))
		}
		r.sweep(p, 1)
	}
}

// sweep tries a pass's changes in chunks of a size, and returns how many are left.
func (r *reducer) sweep(p pass, size int) int {
	changes := p.changes(r.current)
	for start, skipped := 0, 0; start < len(changes) && r.err == nil; {
		chunks := slices.Collect(slices.Chunk(changes[start:min(start+window*size, len(changes))], size))
		switch taken, runs := r.takeFirst(p, chunks); {
		case taken >= 0 && p.isTidying:
			return 0
		case taken >= 0: // The list is made again. Those before the place in it have failed.
			changes, start, skipped = p.changes(r.current), start+taken*size, 0
		case runs > window/2:
			start, skipped = start+(window+skipped)*size, 2*skipped+window
		default:
			start += window * size
		}
	}
	return len(changes)
}

// success ends a search, with the chunk that kept the fault.
type success struct {
	index   int
	program Program
}

func (*success) Error() string { return "the program still fails" }

// takeFirst accepts the first chunk of changes that keeps the fault. Spare cores try the later ones meanwhile.
// It returns that chunk's index, or else -1 and how many chunks were fit to be compiled.
func (r *reducer) takeFirst(p pass, chunks [][]change) (taken, runs int) {
	var fit atomic.Int64
	futile := make([]string, len(chunks))
	err := parallel.ForEach(r.ctx, "the reducer", len(chunks), r.Concurrent, func(i int) error {
		changed := r.current.apply(chunks[i])
		key := ""
		if p.remembers {
			key = changedLines(r.current.Source, changed.Source) + changedLines(r.current.Input, changed.Input)
		}
		if changed == r.current.Case {
			return nil
		}
		if r.futile[key] {
			fit.Add(1)
			return nil
		}
		candidate, ok := r.standard.read(r.ctx, changed)
		if !ok || !p.isTidying && r.compare(candidate, r.current) >= 0 || !r.standard.run(r.ctx, candidate, r.budget()) {
			return nil
		}
		fit.Add(1)
		fails, err := r.fails(r.ctx, candidate.Program)
		if fails {
			return &success{i, candidate.Program}
		}
		futile[i] = key
		return err
	})
	if found, ok := errors.AsType[*success](err); ok {
		futile, taken = futile[:found.index], found.index // What was tried beyond it depends on timing.
		r.accept(found.program)
	} else {
		taken, runs, r.err = -1, int(fit.Load()), err
	}
	for _, key := range futile {
		r.futile[key] = key != ""
	}
	return taken, runs
}

func (r *reducer) budget() int64 { return min(2*r.current.Steps+spareSteps, r.stepLimit) }

// compare orders programs by size. Each accepted one is smaller, so the work ends.
func (r *reducer) compare(a, b *specimen) int {
	byTree := 0
	if r.isPrinted {
		byTree = cmp.Compare(a.tree.weight(), b.tree.weight())
	}
	return cmp.Or(byTree, cmp.Compare(len(a.Source), len(b.Source)), cmp.Compare(len(a.Input), len(b.Input)),
		strings.Compare(a.Source, b.Source), strings.Compare(a.Input, b.Input))
}

func (r *reducer) fails(ctx context.Context, program Program) (bool, error) {
	key := [2][sha256.Size]byte{sha256.Sum256([]byte(program.Source)), sha256.Sum256([]byte(program.Input))}
	if known, ok := r.verdicts.Load(key); ok {
		return known.(bool), nil
	}
	fails, err := r.Fails(ctx, program)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return false, err
	}
	r.verdicts.Store(key, fails)
	return fails, nil
}

func (r *reducer) accept(program Program) {
	if r.adopt(program); r.Accepted != nil {
		r.Accepted(program)
	}
}

func (r *reducer) adopt(program Program) {
	next, _ := r.standard.read(r.ctx, program.Case)
	next.Program, r.current = program, next
	next.observe(r.ctx, r.budget())
	r.err = r.ctx.Err()
}

// changedLines returns the lines in which two texts differ: those of the one, then those of the other.
func changedLines(before, after string) string {
	a, b := strings.Split(before, "\n"), strings.Split(after, "\n")
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return strings.Join(a, "\n") + "\x00" + strings.Join(b, "\n") + "\x00"
}
