package compiler_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rules-sysy/rules_sysy/compiler"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

type memoryFiles map[string]string

func (m memoryFiles) ReadFile(path string) ([]byte, error) {
	if text, ok := m[path]; ok {
		return []byte(text), nil
	}
	return nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
}

func (m memoryFiles) WriteFile(path string, data []byte, _ fs.FileMode) error {
	m[path] = string(data)
	return nil
}

// project is a small monorepo. Each «a|b|c» is a choice, and an edit makes one anew.
// The choices change what the caches must notice: positions, macros, callers' and callees' facts, errors.
var project = map[string]string{
	"config.h": `«#pragma once|#pragma once|»
«|// a line that moves the rest
»#ifndef SIZE
#define SIZE «8|16»
#endif
#define SCALE(x) ((x) * «2|3|STEP»)
#ifndef STEP
#define STEP 1
#endif
`,
	"util.h": `#include "config.h"
const int weights[4] = {1, «2|7», 3, 4};
int table[SIZE]«| = {5}»;
int calls;
int weigh(int x) { «||calls = calls + 1;» return weights[x % 4] * SCALE(x) + table[1]; }
«|float weigh(float x) { return x / 2; }»
#if STEP > 1
int skip(int x) { int unset; return x + «STEP|STEP|unset»; }
#else
int skip(int x) { return x + __LINE__; }
#endif
void blend(int to[], int from[], int n) {
  int i = 0;
  while (i < n) { to[i] = to[i] + from[0] * weigh(i); i = skip(i); }
  «|||||||||missing = 1;»
}
int paths(int n) { if (n < 2) return «1|calls»; return paths(n - 1) + paths(n - 2); }
`,
	"lib.sy": `#include "config.h"
const int limit = «100|SIZE»;
static int state«| = 4»;
int next() { state = SCALE(state) + «1|9»; return state % limit; }
«|int unused() { return state; }»
`,
	"main.sy": `«|
»«|#define STEP 2»
#include "util.h"
int other[SIZE];
int main() {
  int n = «getint()|SIZE|3»;
  «|table[1] = next();|getarray(other);»
  blend(table, «other|table», n);
  «|blend(other, table, n);»
  «|asm volatile("nop");|||asm("nonsense");||»
  putint(weigh(«n|1.5») + paths(«n|10») + next() % limit);
  putarray(SIZE, table);
  return «0|calls»;
}
`,
	"library.flags": "«|-DSIZE=32»\n-emit-module\n-library=lib\nlib.sy\n-o\nlib.sym\n",
	"program.flags": "«|-O0|»\n«|-g»\n«|-march=rv64gc_zba_zbb»\n«|-DSTEP=2|-DUNREAD»\n«|-S|-emit-llvm|-c|-E|-coverage=map|-skip-passes=gvn»\nmain.sy\nlib.sym\n-o\nout\n",
}

var choice = regexp.MustCompile(`«[^»]*»`)

// checkout returns the project's files with the given choices made, in the order of the file names.
func checkout(choices []int) memoryFiles {
	files := memoryFiles{}
	for _, name := range slices.Sorted(maps.Keys(project)) {
		files[name] = choice.ReplaceAllStringFunc(project[name], func(text string) string {
			alternatives := strings.Split(strings.Trim(text, "«»"), "|")
			chosen := alternatives[choices[0]%len(alternatives)]
			choices = choices[1:]
			return chosen
		})
	}
	return files
}

// build returns all that building the library and the program leaves, and whether both succeeded.
func build(t *testing.T, session *compiler.Session, files memoryFiles) (memoryFiles, bool) {
	files, succeeded := maps.Clone(files), true
	for _, flags := range []string{"@library.flags", "@program.flags"} {
		result := session.Run(t.Context(), []string{flags}, files)
		files[flags] = fmt.Sprint(result.ExitCode, result.Stdout, result.Stderr)
		succeeded = succeeded && result.ExitCode == 0
		if result.ExitCode == 2 {
			t.Errorf("%s\n%v", result.Stderr, files)
		}
	}
	return files, succeeded
}

// Run it with -race too, as tools/check does.
func TestWarmOutputEqualsColdOutput(t *testing.T) {
	edits := 25
	if tooltest.IsFull() {
		edits = 250
	}
	for _, bound := range []int64{64 << 20, 256 << 10} {
		session := compiler.NewSession(bound)
		var editors sync.WaitGroup
		for seed := range uint64(3) {
			editors.Go(func() {
				random := rand.New(rand.NewPCG(seed, uint64(bound)))
				choices, successes := make([]int, len(choice.FindAllString(fmt.Sprint(project), -1))), 0
				for edit := range edits {
					for range 3 {
						choices[random.IntN(len(choices))] = random.IntN(1 << 20)
					}
					warm, succeeded := build(t, session, checkout(choices))
					cold, _ := build(t, new(compiler.Session), checkout(choices))
					if diff := cmp.Diff(cold, warm); diff != "" {
						t.Errorf("seed %d, edit %d (-cold +warm):\n%s", seed, edit, diff)
						return
					}
					if succeeded {
						successes++
					}
				}
				if successes == 0 {
					t.Errorf("seed %d compared only failures", seed)
				}
			})
		}
		editors.Wait()
	}
}

// brokenFiles stands in for a bug in a stage: reading a file panics.
type brokenFiles struct{ memoryFiles }

func (brokenFiles) ReadFile(string) ([]byte, error) { panic("on purpose") }

func TestInternalErrorSaysHowToReportIt(t *testing.T) {
	for _, format := range []string{"text", "json"} {
		files := brokenFiles{memoryFiles{}}
		result := new(compiler.Session).Run(t.Context(), []string{"a.sy", "-fdiagnostics-format=" + format}, files)
		for _, want := range []string{"internal error in the front end: on purpose", "Please report it", "/issues", "brokenFiles.ReadFile"} {
			if !strings.Contains(result.Stderr, want) {
				t.Errorf("no %q in\n%s", want, result.Stderr)
			}
		}
		if result.ExitCode != 2 || len(files.memoryFiles) > 0 || json.Valid([]byte(result.Stderr)) != (format == "json") {
			t.Errorf("as %s: got %+v, and the files %v", format, result, files)
		}
	}
}
