package layout

import (
	"slices"

	"github.com/rules-sysy/rules_sysy/compiler/internal/analysis"
	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/compiler/internal/opt/pass"
)

// Narrow stores the elements of an int array in 8 or 16 bits, if all that it can hold fits them.
var Narrow = &pass.Pass{
	Name:     "narrow-arrays",
	Doc:      "store arrays of small integers in bytes or halfwords",
	OnModule: narrowArrays,
}

// width is a way to store an int.
type width struct {
	stored ir.Type
	widen  ir.Op
	holds  analysis.Range
}

var widths = [...]width{
	{ir.I8, ir.OpSExt, analysis.FullRange(ir.I8)},
	{ir.I8, ir.OpZExt, analysis.Range{Hi: 1<<8 - 1}},
	{ir.I16, ir.OpSExt, analysis.FullRange(ir.I16)},
	{ir.I16, ir.OpZExt, analysis.Range{Hi: 1<<16 - 1}},
}

// widthFor returns the narrowest width that holds r, or nil.
func widthFor(r analysis.Range) *width {
	for i := range widths {
		if widths[i].holds.Covers(r) {
			return &widths[i]
		}
	}
	return nil
}

func narrowArrays(m *pass.Module) bool {
	p := &program{Module: m, joinsCopies: true}
	type plan struct {
		*family
		contents analysis.Range
	}
	var plans []plan
	for _, f := range p.largeFamilies() {
		if f.element != ir.I32 {
			continue
		}
		if len(f.transfers) > 0 {
			p.Refuse(f.subject(), seenByRuntime)
		} else if contents, ok := p.smallContents(f); !ok {
			p.Refuse(f.subject(), "the elements of its array may need more than 16 bits")
		} else {
			plans = append(plans, plan{f, contents})
		}
	}
	for _, plan := range plans {
		p.Accept(plan.subject(), "store the elements of its array in %d bits", int(widthFor(plan.contents).stored.Bits()))
		narrow(plan.family, plan.contents)
	}
	return len(plans) > 0
}

func narrow(f *family, contents analysis.Range) {
	w := widthFor(contents)
	// Without an Extent, only a scale of 4 or more shows that a subscript does not wrap.
	f.asRows(f.element.Size()).boundSubscripts()
	m := evenly(f, w.stored.Size())
	f.remap(m)
	f.resize(m.offset)
	for _, g := range f.globals {
		for i, datum := range g.Data {
			g.Data[i].Type, g.Data[i].Bits = w.stored, w.stored.Wrap(datum.Bits)
		}
	}
	for _, block := range slices.DeleteFunc(f.blocks, func(block ir.Use) bool { return block.Index != 0 }) {
		setBlockLength(block.User, m.offset(blockLength(block.User)))
	}
	for _, v := range f.accesses {
		build := ir.Before(v)
		if v.Op == ir.OpStore {
			v.SetArg(1, build.Emit(ir.OpTrunc, w.stored, v.Args[1]))
			continue
		}
		load := build.Load(w.stored, v.Args[0], v.Flags)
		// A local array starts with any contents.
		if len(f.locals) == 0 && contents.Within(0, w.stored.Max()) {
			load.ValueBound = contents.Hi + 1
		}
		v.Reset(w.widen, load)
	}
}
