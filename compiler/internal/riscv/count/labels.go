package count

import (
	"strings"

	"github.com/rules-sysy/rules_sysy/compiler/internal/riscv/asm"
	"github.com/rules-sysy/rules_sysy/internal/isa"
)

// A role is what a unit does with a label.
type role uint8

const (
	entered      role = 1 << iota // control may arrive at it
	addressTaken                  // by other means than a jump or call
	namesFunction
	sized // a .size directive says where it ends
)

func isDirectJump(op isa.Op) bool {
	return op.Class() == isa.ClassBranch || op == isa.J || op == isa.JAL
}

// jumpsByOffset reports whether statement i has a target such as .+8, which counters would displace.
func (r *rewriter) jumpsByOffset(i int) bool {
	stmt := &r.stmts[i]
	return r.sites[i].live && isDirectJump(stmt.Op) && (stmt.Imm != 0 || stmt.Sym == "." || stmt.Sym == "")
}

// findRoles notes what the unit does with each label.
func (r *rewriter) findRoles() {
	r.roles = map[string]role{}
	inDebugInfo := false
	for _, stmt := range r.stmts {
		isInstruction := stmt.Kind == asm.KindInstruction
		switch {
		case stmt.Kind == asm.KindSection:
			inDebugInfo = strings.HasPrefix(stmt.Name, ".debug_")
		case stmt.Kind == asm.KindGlobal, stmt.Kind == asm.KindWeak, stmt.Kind == asm.KindType:
			r.roles[stmt.Name] |= entered | namesFunction
		case stmt.Kind == asm.KindSize:
			r.roles[stmt.Name] |= sized
		case stmt.Sym == "", stmt.Part == isa.PCRelLo, stmt.Kind == asm.KindBytes, inDebugInfo:
		case isInstruction && (stmt.Op == isa.CALL || stmt.Op == isa.TAIL || stmt.Op == isa.JAL && stmt.Rd != isa.Zero):
			r.roles[stmt.Sym] |= entered | namesFunction
		case isInstruction && endsBlock(stmt.Op):
			r.roles[stmt.Sym] |= entered
		default:
			r.roles[stmt.Sym] |= entered | addressTaken
		}
	}
}

// findLandings makes up a label for each address that is jumped to by offset.
func (r *rewriter) findLandings() {
	r.landings = map[uint64]string{}
	wanted := map[uint64]bool{}
	for i := range r.stmts {
		if r.jumpsByOffset(i) {
			wanted[r.sites[i].target()] = true
		}
	}
	for _, site := range r.sites {
		if len(site.code) > 0 && wanted[site.address] {
			r.landings[site.address] = r.newLabel()
		}
	}
}
