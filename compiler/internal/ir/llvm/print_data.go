package llvm

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
)

// maxInlineZeros is the longest run of zero elements that is spelled out.
const maxInlineZeros = 16

// run is a stretch of a global that prints as one array: elements of one type, or only zeros.
type run struct {
	start, end int64
	data       []ir.Datum
}

func (p *printer) global(g *ir.Global) {
	p.symbol(g.Name)
	p.write(" = ")
	switch {
	case g.Declared && g.Linkage == ir.Weak:
		p.write("extern_weak ")
	case g.Declared:
		p.write("external ")
	case g.Common:
		p.write("common ")
	default:
		p.linkage(g.Linkage)
	}
	if g.ReadOnly && !g.Common {
		p.write("constant ")
	} else {
		p.write("global ")
	}
	align := max(g.Align, 1)
	switch runs := splitRuns(g); {
	case g.Declared:
		p.storage(g.Size)
	case len(runs) == 1:
		p.run(runs[0])
		align = max(align, runs[0].alignment()) // as Parse would raise it
	default:
		p.write("<{ ")
		for i, r := range runs {
			p.separate(i)
			p.runType(r)
		}
		p.write(" }> <{ ")
		for i, r := range runs {
			p.separate(i)
			p.run(r)
		}
		p.write(" }>")
	}
	p.printf(", align %d\n", align)
}

// callList writes the constructors or destructors of m, if it has any.
func (p *printer) callList(m *ir.Module, linkage ir.Linkage, name string) {
	calls := slices.DeleteFunc(slices.Clone(m.Globals), func(g *ir.Global) bool { return g.Linkage != linkage })
	if len(calls) == 0 {
		return
	}
	p.printf("@%s = appending global [%d x { i32, ptr, ptr }] [", name, len(calls))
	for i, g := range calls {
		p.separate(i)
		p.printf("{ i32, ptr, ptr } { i32 %d, ptr ", g.Priority)
		p.datum(g.Data[0])
		p.write(", ptr null }")
	}
	p.write("]\n")
}

// splitRuns covers a global with runs, in time proportional to its data.
func splitRuns(g *ir.Global) []run {
	var runs []run
	end := int64(0)
	// reaches extends the last run to offset, if a few zero elements do that.
	reaches := func(offset int64, t ir.Type) bool {
		gap := offset - end
		return gap%t.Size() == 0 && gap/t.Size() <= maxInlineZeros
	}
	for _, d := range g.Data {
		if d.Bits == 0 && d.Sym == "" {
			continue
		}
		switch {
		case len(runs) == 0 && reaches(d.Offset, d.Type):
			runs = append(runs, run{})
		case len(runs) == 0 || runs[len(runs)-1].data[0].Type != d.Type || !reaches(d.Offset, d.Type):
			if end < d.Offset {
				runs = append(runs, run{start: end, end: d.Offset})
			}
			runs = append(runs, run{start: d.Offset})
		}
		last := &runs[len(runs)-1]
		end = d.Offset + d.Type.Size()
		last.end, last.data = end, append(last.data, d)
	}
	if len(runs) == 0 || !reaches(g.Size, runs[len(runs)-1].data[0].Type) {
		return append(runs, run{start: end, end: g.Size})
	}
	runs[len(runs)-1].end = g.Size
	return runs
}

func (r run) length() int64 { return (r.end - r.start) / r.data[0].Type.Size() }

// alignment returns that of the type which runType writes.
func (r run) alignment() int64 {
	switch size := r.end - r.start; {
	case r.data != nil:
		return r.data[0].Type.Size()
	case size == 2 || size == 8:
		return size
	case size%4 == 0:
		return 4
	}
	return 1
}

func (p *printer) runType(r run) {
	switch {
	case r.data == nil:
		p.storage(r.end - r.start)
	case r.length() == 1:
		p.write(r.data[0].Type.String())
	default:
		p.arrayType(r.length(), r.data[0].Type)
	}
}

func (p *printer) run(r run) {
	p.runType(r)
	p.write(" ")
	switch {
	case r.data == nil:
		p.write("zeroinitializer")
	case r.length() == 1:
		p.datum(r.data[0])
	case r.data[0].Type == ir.I8:
		text := make([]byte, r.length())
		for _, d := range r.data {
			text[d.Offset-r.start] = byte(d.Bits)
		}
		p.write("c")
		p.quoted(string(text))
	default:
		p.elements(r)
	}
}

func (p *printer) elements(r run) {
	t, rest := r.data[0].Type, r.data
	p.write("[")
	for i := range r.length() {
		d := ir.Datum{Type: t}
		if len(rest) > 0 && rest[0].Offset == r.start+i*t.Size() {
			d, rest = rest[0], rest[1:]
		}
		p.separate(int(i))
		p.write(t.String(), " ")
		p.datum(d)
	}
	p.write("]")
}

func (p *printer) datum(d ir.Datum) {
	switch {
	case d.Sym != "" && d.Bits != 0:
		p.write("getelementptr (i8, ptr ")
		p.symbol(d.Sym)
		p.printf(", i64 %d)", d.Bits)
	case d.Sym != "":
		p.symbol(d.Sym)
	case d.Type == ir.Ptr && d.Bits == 0:
		p.write("null")
	case d.Type == ir.Ptr:
		p.printf("inttoptr (i64 %d to ptr)", d.Bits)
	case d.Type == ir.I1:
		p.write(strconv.FormatBool(d.Bits != 0))
	case d.Type.IsFloat():
		p.float(d.Type, d.Bits)
	default:
		p.integer(d.Bits)
	}
}

// float writes a constant as LLVM wants it: as the double of the same value, with a point.
func (p *printer) float(t ir.Type, bits int64) {
	x := ir.FloatFromBits(t, bits)
	if math.IsNaN(x) || math.IsInf(x, 0) {
		wide := uint64(bits)
		if t == ir.F32 { // by hand, since a conversion may change a NaN
			wide = wide>>31<<63 | 0x7ff<<52 | wide&(1<<23-1)<<29
		}
		p.printf("0x%016X", wide)
		return
	}
	format := byte('e')
	if size := math.Abs(x); size == 0 || 1e-5 < size && size < 1e15 {
		format = 'f'
	}
	mantissa, exponent, scientific := strings.Cut(strconv.FormatFloat(x, format, -1, 64), "e")
	p.write(mantissa)
	if !strings.Contains(mantissa, ".") {
		p.write(".0")
	}
	if scientific {
		p.write("e", exponent)
	}
}
