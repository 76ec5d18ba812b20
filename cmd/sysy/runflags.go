package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/sim"
)

// runOptions are the flags of sysy run. They mix with the compiler's, and so are spelled as those are.
type runOptions struct {
	profile              bool
	weights, profileJSON string
	core                 *core.Core
	budget               uint64
	compile              []string // the other arguments
}

func parseRunFlags(args []string) (o runOptions, err error) {
	for _, arg := range args {
		switch name, value, _ := strings.Cut(arg, "="); {
		case arg == "-profile":
			o.profile = true
		case asksForFile(arg):
			err = fmt.Errorf("run writes no file, so it takes no %s", arg)
		case name != "-weights" && name != "-profile-json" && name != "-core" && name != "-budget":
			o.compile = append(o.compile, arg)
		case value == "":
			err = needsValue(name)
		case name == "-weights":
			o.weights = value
		case name == "-profile-json":
			o.profileJSON = value
		case name == "-core":
			o.core, err = core.Find(value)
		default:
			o.budget, err = parseBudget(value)
		}
		if err != nil {
			return o, err
		}
	}
	switch {
	case o.weights != "" && (!o.profile || o.core != nil):
		return o, errors.New("-weights goes with -profile, and not with -core")
	case o.core == nil && (o.profileJSON != "" || o.budget != 0):
		return o, errors.New("-profile-json and -budget need the simulator: add -core=boom or -core=u74")
	case o.budget == 0:
		o.budget = sim.DefaultBudget
	}
	return o, nil
}

// asksForFile reports whether a flag of the compiler names or chooses its output.
func asksForFile(arg string) bool {
	return strings.HasPrefix(arg, "-o") || strings.HasPrefix(arg, "-emit-") || arg == "-S" || arg == "-c" || arg == "-E"
}

func needsValue(flag string) error {
	return fmt.Errorf("%s needs a value, written as %[1]s=VALUE", flag)
}

func parseBudget(value string) (uint64, error) {
	budget, err := strconv.ParseUint(value, 10, 63)
	if err != nil || budget == 0 {
		return 0, fmt.Errorf("-budget takes a number of instructions from 1 up, not %q", value)
	}
	return budget, nil
}
