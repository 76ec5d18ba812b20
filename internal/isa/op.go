package isa

// Op names a row of the instruction table: the mnemonic in capitals, without its dots.
type Op uint16

// The operations. The zero Op is invalid.
const (
	_ Op = iota

	// RV64I.

	LUI
	AUIPC
	JAL
	JALR
	BEQ
	BNE
	BLT
	BGE
	BLTU
	BGEU
	LB
	LH
	LW
	LD
	LBU
	LHU
	LWU
	SB
	SH
	SW
	SD
	ADDI
	SLTI
	SLTIU
	XORI
	ORI
	ANDI
	ADDIW
	SLLI
	SLLIW
	SRLI
	SRLIW
	SRAI
	SRAIW
	ADD
	ADDW
	SUB
	SUBW
	SLL
	SLLW
	SRL
	SRLW
	SRA
	SRAW
	SLT
	SLTU
	XOR
	OR
	AND
	FENCE
	FENCETSO
	FENCEI
	ECALL
	EBREAK
	CSRRW
	CSRRWI
	CSRRS
	CSRRSI
	CSRRC
	CSRRCI

	// M: multiplication and division.

	MUL
	MULW
	MULH
	MULHSU
	MULHU
	DIV
	DIVW
	DIVU
	DIVUW
	REM
	REMW
	REMU
	REMUW

	// A: atomics.

	LRW
	SCW
	AMOSWAPW
	AMOADDW
	AMOXORW
	AMOANDW
	AMOORW
	AMOMINW
	AMOMAXW
	AMOMINUW
	AMOMAXUW
	LRD
	SCD
	AMOSWAPD
	AMOADDD
	AMOXORD
	AMOANDD
	AMOORD
	AMOMIND
	AMOMAXD
	AMOMINUD
	AMOMAXUD

	// F: single precision.

	FLW
	FSW
	FMADDS
	FMSUBS
	FNMSUBS
	FNMADDS
	FADDS
	FSUBS
	FMULS
	FDIVS
	FSQRTS
	FSGNJS
	FSGNJNS
	FSGNJXS
	FMINS
	FMAXS
	FLES
	FLTS
	FEQS
	FCVTWS
	FCVTSW
	FCVTWUS
	FCVTSWU
	FCVTLS
	FCVTSL
	FCVTLUS
	FCVTSLU
	FMVXW
	FMVWX
	FCLASSS

	// D: double precision.

	FLD
	FSD
	FMADDD
	FMSUBD
	FNMSUBD
	FNMADDD
	FADDD
	FSUBD
	FMULD
	FDIVD
	FSQRTD
	FSGNJD
	FSGNJND
	FSGNJXD
	FMIND
	FMAXD
	FLED
	FLTD
	FEQD
	FCVTWD
	FCVTDW
	FCVTWUD
	FCVTDWU
	FCVTLD
	FCVTDL
	FCVTLUD
	FCVTDLU
	FMVXD
	FMVDX
	FCLASSD
	FCVTSD
	FCVTDS

	// Zba: address generation.

	ADDUW
	SLLIUW
	SH1ADD
	SH1ADDUW
	SH2ADD
	SH2ADDUW
	SH3ADD
	SH3ADDUW

	// Zbb: basic bit manipulation.

	ANDN
	ORN
	XNOR
	MIN
	MINU
	MAX
	MAXU
	ROL
	ROLW
	ROR
	RORW
	RORI
	RORIW
	CLZ
	CLZW
	CTZ
	CTZW
	CPOP
	CPOPW
	SEXTB
	SEXTH
	ZEXTH
	ORCB
	REV8

	// Aliases: one instruction with some fields fixed. Sources fill Rs1, then Rs2, in the order written.

	NOP
	MV
	NOT
	NEG
	NEGW
	SEXTW
	ZEXTB
	ZEXTW
	SEQZ
	SNEZ
	SLTZ
	SGTZ
	SGT
	SGTU
	BEQZ
	BNEZ
	BLTZ
	BGEZ
	BGTZ
	BLEZ
	BGT
	BLE
	BGTU
	BLEU
	J
	RET
	JR
	JALRA // jalr Rs1, linking in ra
	UNIMP
	FMVS
	FNEGS
	FABSS
	FGES
	FGTS
	FMVD
	FNEGD
	FABSD
	FGED
	FGTD

	// Macros: the assembler expands these.

	LI     // Rd = Imm, any 64-bit value
	LLA    // Rd = Sym+Imm
	LA     // as LLA: executables are static
	CALL   // call Sym, linking in ra
	CALLRD // call Sym, linking in Rd; clobbers t1
	TAIL   // jump to Sym; clobbers t1
	JUMP   // jump to Sym at any distance; clobbers Rs1

	numOps

	firstAlias = NOP
	firstMacro = LI
)
