# A runtime with a stack of 4 MiB and an unbuffered putch.
	.weak _start, putch
_start:
	li a0, 0
	li a1, 4 << 20
	li a2, 3
	li a3, 0x22
	li a7, 222
	ecall
	add sp, a0, a1
	addi sp, sp, -256
	call main
	li a7, 93
	ecall
putch:
	sb a0, -1(sp)
	li a0, 1
	addi a1, sp, -1
	li a2, 1
	li a7, 64
	ecall
	ret
