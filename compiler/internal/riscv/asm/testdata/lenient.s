# Forms that GNU as accepts, some with a warning, and that compilers print.
	.attribute arch, "rv64i2p0_m2p0_a2p0_f2p0_d2p0_c2p0_v1p0_zbs1p0_zve32f1p0_zvl128b1p0_xtheadba"
	.option arch, +zfh, +zba1p0, -zbs
	.option no-such-option
	.option norelax
	.ident "a string
	over two lines"
	.globl main, other,
	.eqv THREE, 3
	FOUR == 4
	.comm shared, 4, 4
	.comm shared, 8, 4
	.common loose 4

	.text 0
	.align
	.func main
main:
	.type main, @function
main:	LI a0, THREE + FOUR
	lui a0, %HI(words); addi a0, a0, %Lo(words)
	lui a0, (%hi(words)); lw a0, (%lo(words))(a0)
	li a0, %lo(words)
01:	auipc a0, %PCREL_HI(words); lw a0, %PCREL_LO(1b)(a0)
	li a0, /* a comment
	over two lines */ 5
	frsr a0; fssr a0
	.macro Twice x; \x; \x; .endm
	.IF 1; twice nop; .ELSE; ret; .ENDIF
	.nop
other:	j 0; jal 16; call 16; tail 16
	.endfunc

	.DATA 0
words:	.word 1, 2,
	.word , 1,, 99999999999999999999
	.hword 1, 2
	.octa 1, -1, 0x0102030405060708090a0b0c0d0e0f10, -0x10000000000000000
	.dc.b 1; .dc.w 2; .dc.l 3; .dc.a 4; .dc.s 1.0; .dc.d 2.0; .ds.b 2
	.float inf, -Infinity, NaN, -nan, - 1.5, 0e1.5, 0R2.5,
	.double nan, -nan
	.string "one
two", , "three",
	.zero -4
	.zero
	.space LATER
	.space 2, 300
	.fill -1, 4, 1
	.p2align
	.balign
	.align 3,
	.byte 1
	.equ LATER, 6

	.section .data1; .word 1
	.section .rodata1; .word 1
	.section .sbss, "aw"
	.zero 4
	.word 1

	.bss
	.string ""
	.zero 4, 1
	.end main

	.section .data.repeats, "aw"
	.float 0x0, 0x00000000, 0x15
	.byte 1
	.p2align 4,, 2
	.p2align 1,, 2
rows:	.rept 3
	.byte 7
	.zero 2
	.ascii "ab"
	.endr
	.rept 4
	.byte (. - rows) / 2
	.endr
	.set next, 1
	.rept 3
	.byte next
	.set next, next + 1
	.endr
	.fill 3, 2, 0x102
