package sema

import "github.com/rules-sysy/rules_sysy/internal/lang"

// runtimeTypes gives SysY's form of each type that a builtin has.
var runtimeTypes = [...]Type{
	lang.Void:       {Basic: Void},
	lang.Int:        {Basic: Int},
	lang.Float:      {Basic: Float},
	lang.IntArray:   {Basic: Int, Dims: []int32{Unsized}},
	lang.FloatArray: {Basic: Float, Dims: []int32{Unsized}},
	lang.String:     {Basic: text},
}

// builtins returns the functions that every program of a dialect may call.
func builtins(dialect lang.Dialect) []*Symbol {
	var symbols []*Symbol
	for i := range lang.Runtime {
		f := &lang.Runtime[i]
		if f.Builtin {
			symbols = append(symbols, builtin(f.Symbol, f, f.Params))
		}
		if f.LineMacro != "" {
			symbols = append(symbols, builtin(f.LineMacro, f, nil))
		}
		if f.CourseName != "" && dialect.Has(lang.CourseRuntime) {
			symbols = append(symbols, builtin(f.CourseName, f, f.Params))
		}
	}
	return symbols
}

func builtin(name string, f *lang.RuntimeFunc, params []lang.Type) *Symbol {
	s := &Symbol{Name: name, Link: f.Symbol, Kind: Function, Home: Runtime, Type: runtimeTypes[f.Result]}
	for _, t := range params {
		s.Params = append(s.Params, runtimeTypes[t])
		if f.WritesArray {
			s.Writes = append(s.Writes, knownWrite)
		}
	}
	return s
}

// IsVariadic reports whether s takes any numbers after its parameters.
func (s *Symbol) IsVariadic() bool { return s.Home == Runtime && lang.FindRuntime(s.Link).Variadic }

// TakesLine reports whether a call of s passes its own line as the only argument.
func (s *Symbol) TakesLine() bool {
	return s.Home == Runtime && s.Name == lang.FindRuntime(s.Link).LineMacro
}
