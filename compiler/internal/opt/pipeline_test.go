package opt_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/interp"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir/llvm"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/internal/tooltest"
)

func TestEveryPassHasCasesBothWays(t *testing.T) {
	for p := range pass.Passes(opt.Pipeline) {
		name, _, late := strings.Cut(p.Name, ":")
		near, _ := filepath.Glob("*/testdata/" + name + ".txtar")
		far, _ := filepath.Glob("*/*/testdata/" + name + ".txtar")
		if !slices.ContainsFunc(append(near, far...), func(path string) bool {
			cases := tooltest.Read(t, path)
			return strings.Contains(cases, ".want --") && strings.Contains(cases, "; must not fire") &&
				(!late || strings.Contains(cases, "; passes: "+p.Name))
		}) {
			t.Errorf("%s needs a case where it fires and one where it must not", p.Name)
		}
	}
}

func TestManualMapsEveryPassToItsFile(t *testing.T) {
	manual := tooltest.Read(t, "../../../docs/optimizer.md")
	for p := range pass.Passes(opt.Pipeline) {
		if !strings.Contains(manual, "`"+p.Name+"`") {
			t.Errorf("docs/optimizer.md lacks the pass %s", p.Name)
		}
	}
	for _, match := range regexp.MustCompile("`((?:analysis|opt|riscv)/[^`]+)`").FindAllStringSubmatch(manual, -1) {
		if _, err := os.Stat(filepath.Join("..", match[1])); err != nil {
			t.Errorf("docs/optimizer.md names %s: %v", match[1], err)
		}
	}
}

func TestPipelineMeetsItsOrderingConstraints(t *testing.T) {
	constraints := slices.Concat(opt.CorrectOrder, opt.ProfitableOrder)
	if err := pass.CheckOrder(opt.Pipeline, constraints); err != nil {
		t.Error(err)
	}
	passes := slices.Collect(pass.Passes(opt.Pipeline))
	for _, c := range constraints {
		for _, p := range []*pass.Pass{c.First, c.Second} {
			if !slices.ContainsFunc(passes, func(q *pass.Pass) bool { return q.Name == p.Name }) {
				t.Errorf("a constraint names %s, which the pipeline lacks", p.Name)
			}
		}
		if pass.CheckOrder(pass.Once("wrong", opt.Pipeline, c.Second, c.First), []pass.Constraint{c}) == nil {
			t.Errorf("%s right after %s is not caught", c.First.Name, c.Second.Name)
		}
	}
}

// Copying the join makes the product a negation, and so a NaN whose bits are below those of 5.
func TestNaNIsBelowNothing(t *testing.T) {
	m, err := llvm.Parse("nan.ll", []byte(`
declare i32 @getint()
declare float @getfloat()
declare void @putch(i32)
define i32 @main() {
entry:
  %zero = call float @getfloat()
  %nan = fdiv float %zero, %zero
  br label %head
head:
  %n = call i32 @getint()
  %positive = icmp sgt i32 %n, 1
  br i1 %positive, label %plus, label %minus
plus:
  call void @putch(i32 43)
  br label %join
minus:
  call void @putch(i32 45)
  br label %join
join:
  %sign = phi float [ 1.0, %plus ], [ -1.0, %minus ]
  %product = fmul float %nan, %sign
  %isBelow = fcmp olt float %product, 5.0
  br i1 %isBelow, label %below, label %latch
below:
  call void @putch(i32 60)
  br label %latch
latch:
  %more = icmp ne i32 %n, 0
  br i1 %more, label %head, label %exit
exit:
  ret i32 0
}`))
	if err != nil {
		t.Fatal(err)
	}
	if err := pass.Run(t.Context(), m, opt.Pipeline, pass.Options{Verify: true}); err != nil {
		t.Fatal(err)
	}
	got, err := interp.Run(m, []byte("0 2 0"), interp.Limits{Steps: 1000, Memory: 1 << 24})
	if err != nil || string(got.Stdout) != "+-" {
		t.Errorf("it prints %q (%v), want +-", got.Stdout, err)
	}
}
