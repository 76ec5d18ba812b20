package generate

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Features is a set of parts of the language. As a flag, it takes their names with commas between.
type Features uint32

// The features that strict programs can do without.
const (
	Floats Features = 1 << iota
	FloatProducts
	Arrays
	Matrices
	ArrayParameters
	Functions
	Recursion
	ManyArguments
	Globals
	Constants
	Loops
	Jumps
	Branches
	Logic
	Scopes
	Input
	Output
	Timers
	Comments
	Literals
	Names
	Large
	Variables
)

// A Feature describes one member of Features.
type Feature struct {
	Features
	Name, Description string
	needs             Features // it is left out with any of these
}

// AllFeatures lists the features. Each comes after those that it needs.
var AllFeatures = []Feature{
	{Variables, "variables", "variables and statements; without them, main only returns an expression", 0},
	{Floats, "floats", "the type float, its literals and its runtime functions", Variables},
	{FloatProducts, "float-products", "products of floats, which a compiler may fuse with a sum", Floats},
	{Arrays, "arrays", "arrays of any kind", Variables},
	{Matrices, "matrices", "arrays of more than one dimension", Arrays},
	{Branches, "branches", "if and else", Variables},
	{Loops, "loops", "while", Variables},
	{Jumps, "jumps", "break and continue", Loops},
	{Logic, "logic", "&& and ||", Variables},
	{Functions, "functions", "functions other than main and the runtime's", Variables},
	{Recursion, "recursion", "functions that call themselves", Functions | Branches},
	{ArrayParameters, "array-parameters", "functions that take arrays", Functions | Arrays},
	{ManyArguments, "many-arguments", "functions of more than eight parameters", Functions},
	{Globals, "globals", "variables and constants outside functions", Variables},
	{Constants, "constants", "const", Variables},
	{Scopes, "scopes", "blocks that stand alone, and names that hide others", Variables},
	{Input, "input", "getint and the other functions that read", Variables},
	{Output, "output", "putint and the other functions that print; without them, the exit code is the result", Variables},
	{Timers, "timers", "starttime and stoptime", Output},
	{Comments, "comments", "comments", 0},
	{Literals, "literals", "octal and hexadecimal literals", 0},
	{Names, "names", "names that are long, or like those of registers, instructions and keywords", Variables},
	{Large, "large", "arrays of over 500 elements, and long runs of statements", Variables},
}

// Set adds the features of a list such as "floats,arrays".
func (s *Features) Set(list string) error {
	for _, name := range strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' }) {
		i := slices.IndexFunc(AllFeatures, func(f Feature) bool { return f.Name == name })
		if i < 0 {
			return fmt.Errorf("there is no feature %q; the features are %v", name, ^Features(0))
		}
		*s |= AllFeatures[i].Features
	}
	return nil
}

func (s Features) String() string {
	var names []string
	for _, f := range AllFeatures {
		if s&f.Features != 0 {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, ",")
}

// withDependents adds the features that need one in s.
func (s Features) withDependents() Features {
	for _, f := range AllFeatures {
		if s&f.needs != 0 {
			s |= f.Features
		}
	}
	return s
}

// has reports whether the program may use all of the features.
func (g *generator) has(features Features) bool { return g.without&features == 0 }

var (
	// It is compiled on first use, for every start of sysy would pay for it.
	featureMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z]\w*|&&|\|\||\[|^\{$`) })
	// markedFeatures are those that show in a line's text.
	markedFeatures = map[string]Features{
		"if": Branches, "while": Loops, "break": Jumps, "continue": Jumps, "&&": Logic, "||": Logic,
		"const": Constants, "float": Floats, "[": Arrays, "{": Scopes,
	}
)

// allows reports whether a line shows no feature that is left out.
func (g *generator) allows(line string) bool {
	return g.without == 0 || !slices.ContainsFunc(featureMark().FindAllString(line, -1), func(mark string) bool { return !g.has(markedFeatures[mark]) })
}
