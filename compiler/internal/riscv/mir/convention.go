package mir

import "github.com/rules-sysy/rules_sysy/internal/isa"

// Callee is what a caller knows about a function.
type Callee struct {
	// Private marks a function that only this module's calls reach. It takes
	// more arguments in registers than LP64D does.
	Private  bool
	Clobbers RegSet
}

// Foreign describes a function about which only LP64D is known.
func Foreign() Callee { return Callee{Clobbers: CallerSaved} }

// standardArguments is how many registers of each class LP64D passes arguments in.
const standardArguments = 8

// argumentRegs leaves out t0, the Scratch, and t1, which a tail call overwrites.
var argumentRegs = [NumClasses][]isa.Reg{
	Int: {isa.A0, isa.A1, isa.A2, isa.A3, isa.A4, isa.A5, isa.A6, isa.A7, isa.T2, isa.T3, isa.T4, isa.T5, isa.T6},
	Float: {isa.FA0, isa.FA1, isa.FA2, isa.FA3, isa.FA4, isa.FA5, isa.FA6, isa.FA7,
		isa.FT0, isa.FT1, isa.FT2, isa.FT3, isa.FT4, isa.FT5, isa.FT6, isa.FT7, isa.FT8, isa.FT9},
}

// ResultReg returns the register in which a value of the class is returned.
func ResultReg(class Class) Reg { return Reg(argumentRegs[class][0]) }

// Passing assigns the arguments of one call to their places, in order.
type Passing struct {
	Private    bool
	StackBytes int64

	used [NumClasses]int
}

// Next returns the register of the next argument, or else Zero and its offset from
// the caller's sp. A float may be given an integer register.
func (p *Passing) Next(class Class, variadic bool) (Reg, int64) {
	if variadic || p.exhausted(class) {
		class = Int
	}
	if p.exhausted(class) {
		p.StackBytes += 8
		return Zero, p.StackBytes - 8
	}
	p.used[class]++
	return Reg(argumentRegs[class][p.used[class]-1]), 0
}

func (p *Passing) exhausted(class Class) bool {
	if p.Private {
		return p.used[class] == len(argumentRegs[class])
	}
	return p.used[class] == standardArguments
}
