package sema

import "github.com/rules-sysy/rules_sysy/internal/lang"

// runtimeTypes gives SysY's form of each type that a builtin has.
var runtimeTypes = [...]Type{
	lang.Void:       {Basic: Void},
	lang.Int:        {Basic: Int},
	lang.Float:      {Basic: Float},
	lang.IntArray:   {Int, []int32{Unsized}},
	lang.FloatArray: {Float, []int32{Unsized}},
	lang.String:     {Basic: text},
}

// builtins returns the functions that every program may call.
func builtins() []*Symbol {
	var symbols []*Symbol
	for _, f := range lang.Runtime {
		if !f.Builtin {
			continue
		}
		s := &Symbol{Name: f.Symbol, Link: f.Symbol, Kind: Function, Home: Runtime, Type: runtimeTypes[f.Result]}
		if f.LineMacro != "" {
			macro := *s
			macro.Name = f.LineMacro
			symbols = append(symbols, &macro)
		}
		for _, t := range f.Params {
			s.Params = append(s.Params, runtimeTypes[t])
			if f.WritesArray {
				s.Writes = append(s.Writes, knownWrite)
			}
		}
		symbols = append(symbols, s)
	}
	return symbols
}

// IsVariadic reports whether s takes any numbers after its parameters.
func (s *Symbol) IsVariadic() bool { return s.Home == Runtime && lang.FindRuntime(s.Link).Variadic }

// TakesLine reports whether a call of s passes its own line as the only argument.
func (s *Symbol) TakesLine() bool { return s.Home == Runtime && s.Name != s.Link }
