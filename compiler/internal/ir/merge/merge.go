// Package merge joins a program's IR modules into one, so that the optimizer
// sees all of it. It takes only what the program can reach.
package merge

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/rules-sysy/rules_sysy/compiler/internal/ir"
	"github.com/rules-sysy/rules_sysy/internal/lang/source"
)

// Input is one module of the program.
type Input struct {
	Name   string // for messages
	Module *ir.Module
	Shared bool // others use the module too, so it is copied and not taken apart
}

// Modules merges the inputs. If one defines main, the result is a whole program:
// it exports only main, the names for which keep is true, and those in inline
// assembly. Otherwise it exports all that the inputs do. Errors are source.Diagnostics.
func Modules(inputs []Input, keep func(name string) bool) (*ir.Module, error) {
	m := &merger{inputs: inputs, shared: map[string]symbol{}, reached: map[symbol]bool{}, exported: map[string]bool{}}
	for s := range m.symbols {
		m.declare(s)
	}
	main, wholeProgram := m.shared["main"]
	wholeProgram = wholeProgram && m.isDefined(main)
	for s := range m.symbols {
		if m.shared[s.name] == s && m.isDefined(s) && (!wholeProgram || s == main || keep(s.name)) {
			m.exported[s.name] = true
			m.reach(s)
		}
		if m.linkage(s) >= ir.Constructor {
			m.reach(s)
		}
	}
	for i := 0; i < len(m.work); i++ {
		m.follow(m.work[i])
	}
	m.checkWeight()
	if err := m.errors.Err(); err != nil {
		return nil, err
	}
	return m.assemble(), nil
}

// checkWeight refuses inputs that are each within the limit on size, but not together.
func (m *merger) checkWeight() {
	weight := 0
	for _, s := range m.work {
		if f := m.function(s); f == nil {
			weight += ir.GlobalWeight
		} else if f.HasBody() {
			weight += f.Weight()
		}
		if weight > ir.MaxWeight {
			m.errorf(s, "%s", ir.TooLarge)
			return
		}
	}
}

// symbol is a name as one input defines or declares it.
type symbol struct {
	input int
	name  string
}

type merger struct {
	inputs   []Input
	shared   map[string]symbol // what each name means that is not internal
	reached  map[symbol]bool
	work     []symbol
	exported map[string]bool
	errors   source.Diagnostics
}

func (m *merger) symbols(yield func(symbol) bool) {
	for i, input := range m.inputs {
		for _, g := range input.Module.Globals {
			if !yield(symbol{i, g.Name}) {
				return
			}
		}
		for _, f := range input.Module.Funcs {
			if !yield(symbol{i, f.Name}) {
				return
			}
		}
	}
}

func (m *merger) function(s symbol) *ir.Func { return m.inputs[s.input].Module.Func(s.name) }
func (m *merger) global(s symbol) *ir.Global { return m.inputs[s.input].Module.Global(s.name) }

func (m *merger) isDefined(s symbol) bool {
	if f := m.function(s); f != nil {
		return f.HasBody()
	}
	return !m.global(s).Declared
}

func (m *merger) linkage(s symbol) ir.Linkage {
	if f := m.function(s); f != nil {
		return f.Linkage
	}
	return m.global(s).Linkage
}

// signature is equal for two symbols if one can stand for the other.
func (m *merger) signature(s symbol) string {
	f := m.function(s)
	if f == nil {
		return "a variable"
	}
	var params []string
	for _, param := range f.Params {
		params = append(params, param.Type.String())
	}
	if f.Variadic {
		params = append(params, "...")
	}
	return fmt.Sprintf("%v(%s)", f.Result, strings.Join(params, ", "))
}

// strength ranks the symbols of one name. All references resolve to the strongest.
type strength uint8

const (
	weakDeclaration strength = iota
	declaration
	weakDefinition
	commonDefinition
	strongDefinition
)

func (m *merger) strength(s symbol) strength {
	switch weak := m.linkage(s) == ir.Weak; {
	case !m.isDefined(s) && weak:
		return weakDeclaration
	case !m.isDefined(s):
		return declaration
	case !weak:
		return strongDefinition
	case m.function(s) == nil && m.global(s).Common:
		return commonDefinition
	}
	return weakDefinition
}

// declare enters s among the shared names. Of two that are equally strong the first wins, as in a linker.
func (m *merger) declare(s symbol) {
	if m.linkage(s).IsLocal() {
		return
	}
	earlier, known := m.shared[s.name]
	switch {
	case !known:
		m.shared[s.name] = s
	case m.signature(s) != m.signature(earlier):
		m.errorf(s, "%s is %s here, but %s in %s", s.name, m.signature(s), m.signature(earlier), m.inputs[earlier.input].Name)
	case m.strength(s) > m.strength(earlier):
		m.shared[s.name] = s
	case m.strength(s) == strongDefinition:
		m.errorf(s, "duplicate symbol %s, also defined in %s", s.name, m.inputs[earlier.input].Name)
	}
}

func (m *merger) errorf(s symbol, format string, args ...any) {
	m.errors = append(m.errors, source.Errorf(m.inputs[s.input].Name, format, args...))
}

// resolve returns the symbol that an input means by a name.
func (m *merger) resolve(s symbol) symbol {
	if m.inputs[s.input].Module.Has(s.name) && m.linkage(s).IsLocal() {
		return s
	}
	return m.shared[s.name]
}

func (m *merger) reach(s symbol) {
	if !m.reached[s] {
		m.reached[s] = true
		m.work = append(m.work, s)
	}
}

// follow reaches all that s mentions.
func (m *merger) follow(s symbol) {
	f := m.function(s)
	if f == nil {
		for _, datum := range m.global(s).Data {
			if datum.Sym != "" {
				m.reach(m.resolve(symbol{s.input, datum.Sym}))
			}
		}
		return
	}
	for name := range f.Symbols() {
		m.reach(m.resolve(symbol{s.input, name}))
	}
	for v := range f.Values() {
		if v.Op != ir.OpAsm {
			continue
		}
		for word := range templateWords(v.Asm.Template) {
			if named := m.resolve(symbol{s.input, word}); named.name != "" {
				m.exported[word] = true
				m.reach(named)
			}
		}
	}
}

// templateWords yields every word of inline assembly that could be a symbol. There a
// library's math$square is written math$$square, and a lone dollar starts an operand.
func templateWords(template string) iter.Seq[string] {
	return strings.FieldsFuncSeq(strings.NewReplacer("$$", "$", "$", " ").Replace(template), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.$", r)
	})
}

// assemble builds the merged module from the reached symbols, in the inputs' order.
func (m *merger) assemble() *ir.Module {
	order := slices.DeleteFunc(slices.Collect(m.symbols), func(s symbol) bool { return !m.reached[s] })
	renamed := m.renameClashes(order)
	merged := ir.NewModule()
	for _, s := range order {
		rename := func(name string) string { return cmp.Or(renamed[s.input][name], name) }
		linkage := m.linkage(s)
		if m.isDefined(s) && linkage < ir.Constructor && renamed[s.input][s.name] == "" {
			if !m.exported[s.name] {
				linkage = ir.Internal
			} else if linkage == ir.Internal && m.shared[s.name].name == "" {
				linkage = ir.External
			}
		}
		if f := m.function(s); f != nil {
			if m.inputs[s.input].Shared {
				f = f.Clone()
			}
			if len(renamed[s.input]) > 0 {
				renameInFunc(f, rename)
			}
			f.Linkage = linkage
			merged.AddFunc(f)
			continue
		}
		g := *m.global(s)
		g.Linkage = linkage
		if len(renamed[s.input]) > 0 {
			g.Name, g.Data = rename(g.Name), slices.Clone(g.Data)
			for i := range g.Data {
				g.Data[i].Sym = rename(g.Data[i].Sym)
			}
		}
		merged.AddGlobal(&g)
	}
	m.resizeCommons(merged)
	// An input that declares a constant as a variable may write to it. The optimizer finds out whether it does.
	for s := range m.symbols {
		if g := m.global(s); g != nil && g.Declared && !g.ReadOnly && merged.Global(s.name) != nil {
			merged.Global(s.name).ReadOnly = false
		}
	}
	return merged
}

// resizeCommons gives each common global of merged the size and alignment that all its definitions need.
func (m *merger) resizeCommons(merged *ir.Module) {
	for s := range m.symbols {
		if g := merged.Global(s.name); g != nil && m.strength(s) == commonDefinition && m.strength(m.shared[s.name]) == commonDefinition {
			g.Size, g.Align = max(g.Size, m.global(s).Size), max(g.Align, m.global(s).Align)
			g.Common = g.Linkage == ir.Weak
		}
	}
}

// renameClashes gives, by input, new names for the internal symbols whose names are taken.
func (m *merger) renameClashes(order []symbol) []map[string]string {
	renamed := make([]map[string]string, len(m.inputs))
	owners := make(map[string]symbol, len(order))
	for _, s := range slices.Backward(order) {
		if shared, ok := m.shared[s.name]; ok {
			s = shared
		}
		owners[s.name] = s
	}
	for _, s := range order {
		name := s.name
		for owners[name] != s {
			if name = fmt.Sprintf("%s.%d", name, s.input); owners[name].name == "" {
				owners[name] = s
			}
		}
		if name != s.name {
			if renamed[s.input] == nil {
				renamed[s.input] = map[string]string{}
			}
			renamed[s.input][s.name] = name
		}
	}
	return renamed
}

func renameInFunc(f *ir.Func, rename func(string) string) {
	f.Name = rename(f.Name)
	for v := range f.Values() {
		v.Sym = rename(v.Sym)
		for i, arg := range v.Args {
			if arg.Op == ir.OpGlobal {
				v.SetArg(i, f.Global(rename(arg.Sym)))
			}
		}
	}
}
