package lower

import (
	"cmp"
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/scalar"
	"github.com/rules-sysy/rules_sysy/internal/core"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// SplitChains shortens the chain of multiplications in an unrolled product or polynomial hash:
// (x*m + a)*m + b becomes x*(m*m) + (a*m + b). Integers wrap, so that is exact. A chain of
// additions alone needs no splitting, since fetching an addend takes as long as adding it.
var SplitChains = &pass.Pass{
	Name:         "split-chains",
	Doc:          "take multiplications out of the chain from one iteration to the next",
	NeedsLoop:    true,
	PreservesCFG: true,
	OnFunc: func(f *pass.Func) (changed bool) {
		for _, loop := range f.Facts.Loops().All {
			for phi := range loop.Header.Phis() {
				for len(loop.Blocks) == 1 && len(phi.Args) == 2 && splitChain(f.Target.Tuning, phi) {
					changed = true
				}
			}
		}
		return changed
	},
}

// link multiplies the value of a chain, and then perhaps adds to it.
type link struct {
	product, result *ir.Value
	factor, addend  *ir.Value
}

// soleUse returns the one instruction that reads v, if it is an op in the same block, and its other operand.
func soleUse(v *ir.Value, op ir.Op) (user, other *ir.Value) {
	if v.NumUses() != 1 {
		return nil, nil
	}
	use := v.Uses()[0]
	if use.User.Op != op || use.User.Block != v.Block {
		return nil, nil
	}
	return use.User, use.User.Args[1-use.Index]
}

func linksFrom(x *ir.Value) (links []link) {
	for {
		product, factor := soleUse(x, ir.OpMul)
		if product == nil || isShift(product) {
			return links
		}
		sum, addend := soleUse(product, ir.OpAdd)
		x = cmp.Or(sum, product)
		links = append(links, link{product, x, factor, addend})
	}
}

// splitChain joins the links from phi in pairs, if they take longer than the rest of the loop's block.
func splitChain(tuning core.Tuning, phi *ir.Value) (changed bool) {
	links, block := linksFrom(phi), phi.Block
	if len(links) < 2 || !slices.Contains(phi.Args, links[len(links)-1].result) {
		return false
	}
	wait, size := 0, 0
	for _, l := range links {
		if wait += tuning.Latency(isa.ClassMultiply); l.addend != nil {
			wait += tuning.Latency(isa.ClassPlain)
		}
	}
	for v := range block.Values() {
		size += instructionsOf(v)
	}
	if wait*tuning.Least(func(c *core.Core) int { return c.Width }) <= size {
		return false
	}
	for ; len(links) >= 2; links = links[2:] {
		first, second := links[0], links[1]
		fixed := first.factor.Block != block && second.factor.Block != block
		if !fixed && first.addend != nil { // that would take one more multiplication
			continue
		}
		at := ir.Before(second.result)
		x := first.product.Args[0]
		if x == first.factor {
			x = first.product.Args[1]
		}
		home := at
		if fixed {
			home = ir.Before(block.Preds[1-block.PredIndex(block)].Last())
		}
		joined := at.Binary(ir.OpMul, x, scalar.Fold(home.Binary(ir.OpMul, first.factor, second.factor)))
		addend := second.addend
		if first.addend != nil {
			if addend = at.Binary(ir.OpMul, first.addend, second.factor); second.addend != nil {
				addend = at.Binary(ir.OpAdd, addend, second.addend)
			}
		}
		if addend != nil {
			joined = at.Binary(ir.OpAdd, joined, addend)
		}
		second.result.ReplaceUses(joined)
		for _, v := range slices.Compact([]*ir.Value{second.result, second.product, first.result, first.product}) {
			v.Remove()
		}
		changed = true
	}
	return changed
}
