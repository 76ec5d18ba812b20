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
	// Implicit says that the compiler or the linker may refer to it, in a program that does not.
	Implicit bool
	// CommonName says that other compilers' programs may well define a function of this name, although it is Implicit.
	CommonName bool
	// WritesArray says that a builtin stores to its array argument. Otherwise it only reads it.
	WritesArray bool
	// LineMacro is a second name of a builtin, which passes the line of the call as the only argument.
	LineMacro string
	// CourseName is the name by which a dialect with CourseRuntime calls it.
	CourseName string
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
	{Symbol: "putf", Params: []Type{String}, Variadic: true, Builtin: true, CourseName: "printf"},
	{Symbol: "_sysy_starttime", Params: []Type{Int}, Builtin: true, LineMacro: "starttime"},
	{Symbol: "_sysy_stoptime", Params: []Type{Int}, Builtin: true, LineMacro: "stoptime"},

	{Symbol: "memset", Result: Pointer, Params: []Type{Pointer, Int, Long}, Implicit: true},
	{Symbol: "memcpy", Result: Pointer, Params: []Type{Pointer, Pointer, Long}, Implicit: true},
	{Symbol: "memmove", Result: Pointer, Params: []Type{Pointer, Pointer, Long}, Implicit: true},
	{Symbol: "fmod", Result: Double, Params: []Type{Double, Double}},
	{Symbol: "fmodf", Result: Float, Params: []Type{Float, Float}},
	{Symbol: "_start", Implicit: true},

	// What some courses' runtimes have.
	{Symbol: "putstr", Params: []Type{String}},
	{Symbol: "starttime"},
	{Symbol: "stoptime"},

	// From the C library.
	{Symbol: "printf", Result: Int, Params: []Type{String}, Variadic: true},
	{Symbol: "fprintf", Result: Int, Params: []Type{Pointer, String}, Variadic: true},
	{Symbol: "vprintf", Result: Int, Params: []Type{String, Pointer}},
	{Symbol: "vfprintf", Result: Int, Params: []Type{Pointer, String, Pointer}},
	{Symbol: "puts", Result: Int, Params: []Type{String}},
	{Symbol: "fputs", Result: Int, Params: []Type{String, Pointer}},
	{Symbol: "putchar", Result: Int, Params: []Type{Int}},
	{Symbol: "putchar_unlocked", Result: Int, Params: []Type{Int}},
	{Symbol: "putc", Result: Int, Params: []Type{Int, Pointer}},
	{Symbol: "fputc", Result: Int, Params: []Type{Int, Pointer}},
	{Symbol: "fwrite", Result: Long, Params: []Type{Pointer, Long, Long, Pointer}},
	{Symbol: "fflush", Result: Int, Params: []Type{Pointer}},
	{Symbol: "scanf", Result: Int, Params: []Type{String}, Variadic: true},
	{Symbol: "getchar", Result: Int, CourseName: "getchar"},
	{Symbol: "getchar_unlocked", Result: Int},
	{Symbol: "getc", Result: Int, Params: []Type{Pointer}},
	{Symbol: "fgetc", Result: Int, Params: []Type{Pointer}},
	{Symbol: "ungetc", Result: Int, Params: []Type{Int, Pointer}},
	{Symbol: "exit", Params: []Type{Int}},
	{Symbol: "_exit", Params: []Type{Int}},
	{Symbol: "abort"},
	{Symbol: "malloc", Result: Pointer, Params: []Type{Long}, Implicit: true, CommonName: true},
	{Symbol: "calloc", Result: Pointer, Params: []Type{Long, Long}},
	{Symbol: "realloc", Result: Pointer, Params: []Type{Pointer, Long}},
	{Symbol: "free", Params: []Type{Pointer}, Implicit: true, CommonName: true},
	{Symbol: "bzero", Params: []Type{Pointer, Long}},
	{Symbol: "memcmp", Result: Int, Params: []Type{Pointer, Pointer, Long}},
	{Symbol: "bcmp", Result: Int, Params: []Type{Pointer, Pointer, Long}},
	{Symbol: "strlen", Result: Long, Params: []Type{String}},
	{Symbol: "strcmp", Result: Int, Params: []Type{String, String}},
	{Symbol: "strcpy", Result: Pointer, Params: []Type{Pointer, String}},
	{Symbol: "abs", Result: Int, Params: []Type{Int}},
	{Symbol: "fabs", Result: Double, Params: []Type{Double}},
	{Symbol: "fabsf", Result: Float, Params: []Type{Float}},
	{Symbol: "sqrt", Result: Double, Params: []Type{Double}},
	{Symbol: "sqrtf", Result: Float, Params: []Type{Float}},
	{Symbol: "gettimeofday", Result: Int, Params: []Type{Pointer, Pointer}},
	{Symbol: "clock", Result: Long},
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
