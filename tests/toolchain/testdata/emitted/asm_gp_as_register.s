# The register allocator hands out gp, so nothing may be addressed through it.
	.section .sdata
count:	.word 41
	.text
	.globl	main
main:
	addi	sp, sp, -16
	sd	ra, 8(sp)
	sd	gp, 0(sp)
	li	gp, 1
	lw	a0, count
	add	a0, a0, gp
	ld	gp, 0(sp)
	call	putint
	li	a0, 0
	ld	ra, 8(sp)
	addi	sp, sp, 16
	ret
