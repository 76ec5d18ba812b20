# Code for a core without the M extension multiplies and divides through libgcc.
	.globl	main
main:
	addi	sp, sp, -16
	sd	ra, 8(sp)
	.irp	routine, __muldi3, __divdi3, __moddi3, __udivdi3, __umoddi3, __divsi3, __modsi3
	li	a0, -100
	li	a1, 7
	call	\routine
	call	putint
	li	a0, 10
	call	putch
	.endr
	li	a0, 0
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
