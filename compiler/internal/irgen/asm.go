package irgen

import (
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/sema"
	"github.com/rules-sysy/rules_sysy/internal/lang/syntax"
)

// asmOperands collects constraints and their arguments.
type asmOperands struct {
	constraints []string
	arguments   []*ir.Value
}

func (o *asmOperands) add(constraint string, argument ...*ir.Value) {
	o.constraints, o.arguments = append(o.constraints, constraint), append(o.arguments, argument...)
}

// asmStatement lowers inline assembly as clang does: outputs, then inputs, then
// an input for each output that is also read, then clobbers.
func (f *function) asmStatement(s *syntax.Asm) {
	checked := f.Asm(s)
	asm := &ir.Asm{Template: f.qualifySymbols(checked.Template)}
	var operands, rereads asmOperands
	var destinations []*ir.Value // of the outputs in registers
	var types []sema.Type
	for i, o := range checked.Outputs {
		target := s.Outputs[i].Value.(*syntax.Ref)
		address, t := f.address(target), f.Fact(target.ID()).Symbol.Type
		if o.InMemory() {
			if operands.add("=*"+o.Code, address); o.Read {
				rereads.add("*"+o.Code, address)
			}
			continue
		}
		if o.EarlyClobber {
			operands.add("=&" + o.Code)
		} else {
			operands.add("=" + o.Code)
		}
		if o.Read {
			rereads.add(strconv.Itoa(i), f.reinterpret(registerType(o.Code), f.load(t, address, target), target))
		}
		asm.Outputs, destinations, types = append(asm.Outputs, registerType(o.Code)), append(destinations, address), append(types, t)
	}
	for i, o := range checked.Inputs {
		e := s.Inputs[i].Value
		if o.InMemory() {
			operands.add("*"+o.Code, f.address(e.(*syntax.Ref)))
			continue
		}
		if strings.Contains("inIJK", o.Code) {
			operands.add(o.Code, f.constant(f.Fact(e.ID())))
			continue
		}
		class := o.Code
		if tied, err := strconv.Atoi(o.Code); err == nil {
			class = checked.Outputs[tied].Code
		}
		operands.add(o.Code, f.reinterpret(registerType(class), f.value(e), e))
	}
	for _, clobber := range checked.Clobbers {
		rereads.add("~{" + clobber + "}")
	}
	asm.Constraints = strings.Join(append(operands.constraints, rereads.constraints...), ",")

	b := f.at(s)
	statement := b.Emit(ir.OpAsm, ir.Void, append(operands.arguments, rereads.arguments...)...)
	statement.Asm = asm
	if s.Volatile || len(s.Outputs) == 0 {
		statement.Flags = ir.Volatile
	}
	results := make([]*ir.Value, len(asm.Outputs))
	for i, t := range asm.Outputs {
		results[i] = b.Emit(ir.OpAsmResult, t, statement)
		results[i].Aux = int64(i)
	}
	for i, result := range results {
		basic := types[i].Basic
		f.store(types[i], destinations[i], f.wrap(basic, f.reinterpret(basicType(basic), result, s), s), s)
	}
}

func registerType(code string) ir.Type {
	if code == "f" {
		return ir.F32
	}
	return ir.I32
}

// reinterpret moves the bits of a number to the other kind of register if need be.
func (f *function) reinterpret(to ir.Type, x *ir.Value, at syntax.Any) *ir.Value {
	if x.Type == ir.I1 {
		x = f.convert(ir.I32, x, at)
	}
	if x.Type == to || x.Type == ir.Ptr {
		return x
	}
	return f.at(at).Emit(ir.OpBitcast, to, x)
}

// qualifySymbols replaces the SysY names in a template by their symbols.
func (g *generator) qualifySymbols(template string) string {
	var out strings.Builder
	copied := 0
	for start, end := range sema.SymbolsInAsm(template) {
		if s := g.program.Lookup(template[start:end]); s != nil {
			out.WriteString(template[copied:start])
			out.WriteString(strings.ReplaceAll(g.declared(s), "$", "$$"))
			copied = end
		}
	}
	return out.String() + template[copied:]
}
