package analysis_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

func describeShape(order []*ir.Block, dom *analysis.DomTree, loops *analysis.LoopForest) string {
	var text strings.Builder
	fmt.Fprintln(&text, order, dom.Preorder(), len(loops.Roots), loops.Irreducible)
	for _, b := range order {
		fmt.Fprintln(&text, b, dom.Idom(b), loops.Depth(b))
	}
	for _, l := range loops.All {
		fmt.Fprintln(&text, l.Header, l.Blocks, len(l.Children), len(l.Nest()))
	}
	return text.String()
}

func shapeOf(c *analysis.Cache) string { return describeShape(c.Order(), c.Dominators(), c.Loops()) }

func TestReusedMemoryDoesNotShow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		facts := new(analysis.Cache)
		for range 4 {
			f := anyGraph(t)
			if facts.Reset(f, nil); shapeOf(facts) != shapeOf(analysis.NewCache(f, nil)) {
				t.Fatalf("got\n%swant\n%s", shapeOf(facts), shapeOf(analysis.NewCache(f, nil)))
			}
		}
	})
}

func TestDroppedFactsLastUntilRecycle(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := anyGraph(t)
		facts := analysis.NewCache(f, nil)
		for range 3 {
			order, dom, loops, ranges := facts.Order(), facts.Dominators(), facts.Loops(), facts.Ranges()
			before := describeShape(order, dom, loops)
			for range 3 {
				f.Entry().Last().SplitBefore()
				if shapeOf(facts) == before || facts.Ranges() == ranges {
					t.Fatal("the facts outlived an edit")
				}
			}
			if after := describeShape(order, dom, loops); after != before {
				t.Fatalf("got\n%swant\n%s", after, before)
			}
			facts.Recycle()
		}
	})
}
