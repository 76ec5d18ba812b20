package lang

import "slices"

// Type is the type of a parameter or result of the runtime.
type Type uint8

// The types. Those from Long on are C's, and SysY has no name for them.
const (
	Void Type = iota
	Int
	Float
	IntArray
	FloatArray
	String
	Long
	Double
	Pointer
)

// RuntimeFunc is a function that the runtime defines.
type RuntimeFunc struct {
	Symbol   string
	Result   Type
	Params   []Type
	Variadic bool

	// A Builtin function may be called from SysY. It does input or output, and touches no
	// memory of the program but its arguments. The others serve assembly and LLVM text.
	Builtin bool
	// WritesArray says that a builtin stores to its array argument. Otherwise it only reads it.
	WritesArray bool
	// LineMacro is a second name of a builtin, which passes the line of the call as the only argument.
	LineMacro string
}

// Runtime lists the functions that the runtime defines, apart from its own helpers,
// whose names start with "__". Callers must not change it.
var Runtime = []RuntimeFunc{
	{Symbol: "getint", Result: Int, Builtin: true},
	{Symbol: "getch", Result: Int, Builtin: true},
	{Symbol: "getfloat", Result: Float, Builtin: true},
	{Symbol: "getarray", Result: Int, Params: []Type{IntArray}, Builtin: true, WritesArray: true},
	{Symbol: "getfarray", Result: Int, Params: []Type{FloatArray}, Builtin: true, WritesArray: true},
	{Symbol: "putint", Params: []Type{Int}, Builtin: true},
	{Symbol: "putch", Params: []Type{Int}, Builtin: true},
	{Symbol: "putfloat", Params: []Type{Float}, Builtin: true},
	{Symbol: "putarray", Params: []Type{Int, IntArray}, Builtin: true},
	{Symbol: "putfarray", Params: []Type{Int, FloatArray}, Builtin: true},
	{Symbol: "putf", Params: []Type{String}, Variadic: true, Builtin: true},
	{Symbol: "_sysy_starttime", Params: []Type{Int}, Builtin: true, LineMacro: "starttime"},
	{Symbol: "_sysy_stoptime", Params: []Type{Int}, Builtin: true, LineMacro: "stoptime"},

	{Symbol: "memset", Result: Pointer, Params: []Type{Pointer, Int, Long}},
	{Symbol: "memcpy", Result: Pointer, Params: []Type{Pointer, Pointer, Long}},
	{Symbol: "memmove", Result: Pointer, Params: []Type{Pointer, Pointer, Long}},
	{Symbol: "fmod", Result: Double, Params: []Type{Double, Double}},
	{Symbol: "fmodf", Result: Float, Params: []Type{Float, Float}},
	{Symbol: "_start"},
}

// FindRuntime returns the function of the runtime that has a symbol, or nil.
func FindRuntime(symbol string) *RuntimeFunc {
	for i := range Runtime {
		if Runtime[i].Symbol == symbol {
			return &Runtime[i]
		}
	}
	return nil
}

// IsBuiltin reports whether a SysY program may call name without defining it.
func IsBuiltin(name string) bool {
	return name != "" && slices.ContainsFunc(Runtime, func(f RuntimeFunc) bool {
		return f.Builtin && (f.Symbol == name || f.LineMacro == name)
	})
}
