# A block that is never entered was printed with its number for a label. The rest calls the C library.
	.section .rodata
format:	.string "%d %c\n"
	.text
	.globl	main
main:
	call	getchar
	beqz	a0, 8
	mv	a2, a0
	li	a1, -7
	la	a0, format
	call	printf@plt
	li	a0, 4
	call	exit
	j	0
