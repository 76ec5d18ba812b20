package cli

import (
	"slices"
	"strings"
)

// Batch is one step for many programs, whose products go into a bundle. Only the rules ask for one:
//
//	-batch=BUNDLE -extension=EXT [-from=BUNDLE] [-with-coverage] ARG... [-program=SOURCE ARG...]...
type Batch struct {
	Output    string
	Extension string // of each product
	// From, if set, is the bundle of the step before. Each of its products is then a program's first input.
	From     string
	Coverage bool
	Common   []string // the arguments of every program
	Programs []BatchProgram
}

// BatchProgram is a program that starts from its source.
type BatchProgram struct {
	Source string
	Args   []string // its own, which follow the common ones
}

// parseBatch returns nil for a command line that is no batch.
func parseBatch(args []string) *Batch {
	take := func(flag string) (value string, found bool) {
		if len(args) > 0 && strings.HasPrefix(args[0], flag) {
			value, found, args = args[0][len(flag):], true, args[1:]
		}
		return value, found
	}
	untilProgram := func() (taken []string) {
		end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-program=") })
		if end < 0 {
			end = len(args)
		}
		taken, args = args[:end], args[end:]
		return taken
	}
	output, isBatch := take("-batch=")
	if !isBatch {
		return nil
	}
	b := &Batch{Output: output}
	b.Extension, _ = take("-extension=")
	b.From, _ = take("-from=")
	_, b.Coverage = take("-with-coverage")
	b.Common = untilProgram()
	for len(args) > 0 {
		source, _ := take("-program=")
		b.Programs = append(b.Programs, BatchProgram{source, untilProgram()})
	}
	return b
}
