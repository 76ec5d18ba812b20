# Every statement here must give the same bytes and relocations as GNU as gives.
	.file "directives.s"
	.attribute arch, "rv64gc_zba_zbb"
	.attribute stack_align, 16
	.equ SIZE, 3 * (4 + 1)
	.set count, 0
mask = 0xf0 | 0b11 << 1

	.data
message: .ascii "a\tb\n\"\\\101\x41;#", "/* kept */" /* dropped; */
	.set length, . - message
	.asciz "z"; .string "", "two"
	.byte 1, -1, 255, 'a', '#', '\n', ~0, !0, !5
	.balign 4, 0x55
	.half 010, 0x7fff; .short -2; .2byte 3
	.word SIZE, mask, length, 1 + 2 * 3 & 4, 7 / 2, -7 % 3, 1 < 2, 1 == 2, 2 && 3, 0 || 0, 6 ^ 3
	.p2align 3
	.quad -1 >> 60, 0xffffffffffffffff, message + 4, outside - 8, later - message, forward
	.float 1.5, -0.1, 1e10
	.double 3.141592653589793, -2e-3
	.word (later - .) / 2, forward * 2
	.zero 3
	.space 2, 7
	.fill 2, 4, 0x01020304
	.uleb128 127; .uleb128 624485
	.sleb128 64; .sleb128 -123456
later:
	.byte (later - message) / 4, later - message
	.equ forward, 42

	.macro pair first, second=9, rest:vararg
	.byte \first, \second
	.ifnb \rest
	pair \rest
	.endif
	.endm
	pair 1
	pair 1 + 1, 3, 4, 5, 6
	pair second=7, first=(2 * 4)
	pair 10 11
	.macro sum from, to
	.if \to < \from
	.exitm
	.endif
label\@\()_: .byte \from
	sum "(\from+1)", \to
	.endm
	sum 0, 4
	.rept 3
	.rept 2
	.byte count
	.set count, count + 1
	.endr
	.endr
	.irp item, 5, 6
	.byte \item
	.endr
	.irpc digit, 789
	.byte \digit
	.endr
	.if count == 5
	.if 1
	not even an instruction
	.else
	.byte 0
	.endif
	.elseif count == 6
	.byte 0x66
	.else
	.byte 0
	.endif
	.ifdef count; .byte 1; .endif
	.ifndef nowhere; .byte 2; .endif
	.ifc a,a; .byte 3; .endif

	.comm shared, 64, 8
	.section .rodata.table, "a", @progbits
table:	.word .Lfirst - table, .Lsecond - table
	.pushsection .sdata, "aw"
small:	.word 5
	.popsection
	.dword .Lfirst
	.text
	.previous
	.half .Lsecond - .Lfirst

	.text
	.globl entry
	.type entry, @function
entry:
	li a0, length
	LI a1, SIZE
	add a0, a0, 5
	sll x5, x6, 40
	sltu t0, fp, 7
	rorw a0, a1, 3
	move a0, a1
	lui a0, %hi(small + 8)
	lw a1, %lo(small + 8)(a0)
	sw a1, %lo(small)(a0)
	addi a0, a0, %lo(small)
	lui t0, %hi(0x12345fff)
	addi t0, t1, %lo(0x12345fff)
.Lfirst:
1:	auipc a0, %pcrel_hi(message)
	addi a1, a0, %pcrel_lo(1b)
	sd a1, %pcrel_lo(1b)(a0)
	la a0, message + 1
	lla a0, outside
	lbu a0, message
	sh a0, message + 2, t0
	flw fa0, small, t1
	fsd f8, small, t1
	lw a0, (a1)
	lw a0, (4 + 4)(sp)
	amoadd.w.aqrl a0, a1, 0(a2)
	call outside@plt
	call t0, outside
	tail outside
	jump outside, t2
	jal outside
	beqz a0, outside
.Lsecond:
	beq a0, a1, 1f
	bgtu a0, a1, 1b
	j . + 4
1:	jalr a0
	jalr a0, a1
	jalr a0, a1, 8
	jalr 8(a0)
	jr 8(a0)
	jr a0, 8
	.p2align 4
	fence
	scall
	csrr a0, fcsr
	csrw frm, a0
	csrs fflags, 3
	csrci 0x003, 1
	csrrw a0, fflags, 4
	rdcycle a0; rdtime a1; rdinstret a2
	frcsr a0; fscsr a0; frrm a0; fsrm a0, a1; fsrmi 1; frflags a0; fsflags a0; fsflagsi a0, 2
	fmv.x.s a0, fa0; fmv.s.x fa0, a0
	fcvt.w.s a0, fa0, rtz
	c.nop; c.li a0, -3; c.lui a0, 0xfffff; c.addi a0, 1; c.addi4spn a0, sp, 8; c.addi16sp sp, -64
	c.mv a0, a1; c.add a0, a1; c.subw a0, a1; c.srai a0, 33; c.lwsp a0, 4(sp); c.fsd fa0, 8(a1)
	c.beqz a0, 1b; c.j 1b; c.jr ra; c.jalr a0; c.ebreak
	.option push
	.option norvc
	.option norelax
	ret
	call outside
	.option pop
	ret

	# Each size of branch, on both sides of its limit.
	.irp gap, 252, 254, 256, 258, 2044, 2046, 2048, 2050, 4090, 4092, 4096, 4098
2:	.zero \gap
	beqz a0, 2b
	beqz a0, 3f
	.zero \gap + 8
3:
2:	.zero \gap
	blt a0, a1, 2b
	bge a0, a1, 3f
	.zero \gap + 8
3:
2:	.zero \gap
	j 2b
	.endr
	.size entry, . - entry
