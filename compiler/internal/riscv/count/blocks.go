package count

import (
	"strconv"
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/format/counters"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A planner divides units into blocks, describes those in the map, and inserts their counters.
type planner struct {
	counters.Map
	plain  layout
	unused []isa.Reg
	labels int
}

func (p *planner) newLabel() string {
	p.labels++
	return ".Lcount." + strconv.Itoa(p.labels)
}

// A rewriter instruments one unit.
type rewriter struct {
	*planner
	stmts     []asm.Stmt
	sites     []site
	isRuntime bool
	out       []asm.Stmt

	roles    map[string]role
	landings map[uint64]string // labels for the addresses that are jumped to by offset

	function, label string // for the next block; function is empty if the last one goes on
	enclosing       string // the function whose .size directive is yet to come
	open            bool   // the last block goes on
	location        asm.Stmt

	inCode       bool
	codeSections map[string]bool
}

func (p *planner) instrument(index int, unit *asm.Unit, isRuntime bool) *asm.Unit {
	r := &rewriter{planner: p, stmts: unit.Stmts, sites: p.plain[index], isRuntime: isRuntime, function: unit.Name}
	r.inCode, r.codeSections = true, map[string]bool{}
	r.findRoles()
	r.findLandings()
	for i, stmt := range r.stmts {
		switch stmt.Kind {
		case asm.KindInstruction, asm.KindAlign:
			r.instruction(i)
			continue
		case asm.KindLabel, asm.KindSet:
			r.define(stmt)
		case asm.KindSection:
			r.inCode = stmt.EntersCode() || r.codeSections[stmt.Name] // only the first mention needs the flags
			r.open, r.codeSections[stmt.Name] = false, r.inCode
		case asm.KindSize:
			if stmt.Name == r.enclosing {
				r.enclosing, r.location = "", asm.Stmt{}
			}
		case asm.KindLocation:
			r.location = stmt
		}
		r.out = append(r.out, stmt)
	}
	return &asm.Unit{Name: unit.Name, Arch: unit.Arch, Stmts: extendJumps(r.out)}
}

// extendJumps keeps jumps in range although counters have made the code longer.
func extendJumps(stmts []asm.Stmt) []asm.Stmt {
	for i, stmt := range stmts {
		if stmt.Kind == asm.KindInstruction && stmt.Op == isa.JAL && stmt.Rd == isa.Zero {
			stmts[i].Op = isa.J
		} else if stmt.Kind == asm.KindInstruction && stmt.Op == isa.JAL && stmt.Rd == isa.RA {
			stmts[i].Op, stmts[i].Rd = isa.CALL, isa.Zero
		}
	}
	return asm.ExtendJumps(stmts)
}

// define notes a label, or a symbol that is set to the present address.
func (r *rewriter) define(stmt asm.Stmt) {
	role := r.roles[stmt.Name]
	if stmt.Kind == asm.KindSet && stmt.Sym != "." || role&entered == 0 || !r.inCode {
		return
	}
	r.open, r.label = false, stmt.Name
	// A temporary label that is called, but lies within a function's extent is a second entry to that function.
	if role&namesFunction == 0 || r.enclosing != "" && strings.HasPrefix(stmt.Name, ".L") {
		return
	}
	r.function = stmt.Name
	if role&sized != 0 {
		r.enclosing = stmt.Name
	}
}

func (r *rewriter) instruction(i int) {
	stmt, site := r.stmts[i], r.sites[i]
	if !site.live || stmt.Kind == asm.KindAlign && site.size == 0 {
		r.out = append(r.out, stmt)
		return
	}
	if landing := r.landings[site.address]; landing != "" && len(site.code) > 0 {
		r.out, r.open = append(r.out, asm.Label(landing)), false
	}
	written := stmt.Inst
	if r.jumpsByOffset(i) && r.landings[site.target()] != "" {
		stmt.Sym, stmt.Imm = r.landings[site.target()], 0
	}
	switch {
	case r.open:
	case r.inJumpTable(i):
		r.out = append(r.out, stmt)
		return
	case stmt.Op == isa.AUIPC: // its label must stay on it, for %pcrel_lo
		r.out = append(r.out, stmt)
		r.startBlock(i + 1)
		r.describe(written, site.size, site.code...)
		return
	default:
		r.startBlock(i)
	}
	if stmt.Op.Class() == isa.ClassBranch && len(site.code) == 2 {
		r.longBranch(stmt, site)
		return
	}
	r.describe(written, site.size, site.code...)
	if stmt.Op == isa.ECALL && !r.isRuntime {
		r.beforeSystemCall()
	}
	r.out, r.open = append(r.out, stmt), !endsBlock(stmt.Op)
}

// endsBlock is true of calls too, since the callee may exit or stop the timer.
func endsBlock(op isa.Op) bool {
	return op.Class() == isa.ClassBranch || op.Class() == isa.ClassJump || op == isa.ECALL
}

// inJumpTable reports whether statement i is one of a row of jumps with no labels between them. Only
// arithmetic on the address of the first can reach the others, so they get no counters, and are not counted.
func (r *rewriter) inJumpTable(i int) bool {
	isJump := func(i int) bool {
		return i >= 0 && i < len(r.stmts) && r.stmts[i].Kind == asm.KindInstruction && (r.stmts[i].Op == isa.J || r.stmts[i].Op == isa.JAL && r.stmts[i].Rd == isa.Zero)
	}
	return isJump(i) && (isJump(i-1) || isJump(i+1) && r.roles[r.label]&addressTaken != 0) && r.landings[r.sites[i].address] == ""
}

// longBranch spells out the inverted branch and the jump that the assembler made
// of a distant branch, because the two do not execute equally often.
func (r *rewriter) longBranch(stmt asm.Stmt, site site) {
	skip := r.newLabel()
	r.describe(isa.Inst{}, site.size-4, site.code[0])
	r.emit(isa.Inst{Op: stmt.Op.Inverse(), Rs1: stmt.Rs1, Rs2: stmt.Rs2, Sym: skip})
	r.startBlock(len(r.stmts))
	r.describe(stmt.Inst, 4, site.code[1])
	r.emit(isa.Inst{Op: isa.J, Sym: stmt.Sym, Imm: stmt.Imm})
	r.out, r.open = append(r.out, asm.Label(skip)), false
}

// startBlock opens a block, and emits its counter, which statement i will follow.
func (r *rewriter) startBlock(i int) {
	if r.function != "" {
		r.Functions = append(r.Functions, counters.Function{Name: r.function, Runtime: r.isRuntime})
	}
	function := &r.Functions[len(r.Functions)-1]
	function.Blocks = append(function.Blocks, counters.Block{Label: r.label, Counter: r.Counters})
	r.increment(r.Counters, r.deadRegisters(i))
	r.Counters++
	r.function, r.label, r.open = "", "", true
}

// describe adds to the open block the code that the statement written became.
func (r *rewriter) describe(written isa.Inst, size int, code ...isa.Inst) {
	function := &r.Functions[len(r.Functions)-1]
	function.Size += size
	block := &function.Blocks[len(function.Blocks)-1]
	for _, in := range code {
		text := in.String()
		if isDirectJump(in.Op) && written.Sym != "" {
			in.Sym, in.Imm = written.Sym, written.Imm
			text = in.String()
		} else if written.Sym != "" && written.Part != isa.PCRelLo {
			text += " # " + string(isa.AppendValue(nil, written.Sym, written.Imm))
		}
		block.Instructions = append(block.Instructions, counters.Instruction{
			Text: strings.Replace(text, "\t", " ", 1), Class: in.Op.Class().String(), File: r.location.Name, Line: int(r.location.Line),
		})
	}
}
