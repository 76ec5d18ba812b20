# Writes the counter tables to the file $SYSY_COUNTS, or else to sysy.counts.
# It is linked only into programs that have some, and is never counted itself.
# It uses no stack and changes only a0-a3, a7 and t0-t4.
#
# The link supplies .Lchunks: pairs of address and size, up to a zero address.
	.equ AT_FDCWD, -100
	.equ O_WRONLY_CREAT_TRUNC, 01101
	.equ SYS_openat, 56
	.equ SYS_close, 57
	.equ SYS_write, 64

	.option norelax # the program may have its own use for gp
	.text
	.globl __sysy_write_counters
	.type __sysy_write_counters, @function
__sysy_write_counters:
	ld t0, __sysy_process_stack
	beqz t0, .Luse_default
	ld t1, 0(t0)
	slli t1, t1, 3
	add t0, t0, t1
.Lnext_variable:
	ld a1, 16(t0)
	addi t0, t0, 8
	beqz a1, .Luse_default
	lla t1, .Lvariable
.Lcompare:
	lbu t2, 0(t1)
	beqz t2, .Lopen
	lbu t3, 0(a1)
	addi t1, t1, 1
	addi a1, a1, 1
	beq t2, t3, .Lcompare
	j .Lnext_variable
.Luse_default:
	lla a1, .Ldefault
.Lopen:
	li a0, AT_FDCWD
	li a2, O_WRONLY_CREAT_TRUNC
	li a3, 0644
	li a7, SYS_openat
	ecall
	bltz a0, .Lfailed
	mv t4, a0
	lla t0, .Lchunks
.Lnext_chunk:
	ld a1, 0(t0)
	ld a2, 8(t0)
	addi t0, t0, 16
	beqz a1, .Lclose
.Lwrite:
	beqz a2, .Lnext_chunk
	mv a0, t4
	li a7, SYS_write
	ecall
	blez a0, .Lfailed
	add a1, a1, a0
	sub a2, a2, a0
	j .Lwrite
.Lclose:
	mv a0, t4
	li a7, SYS_close
	ecall
	ret
.Lfailed:
	li a0, 2
	lla a1, .Lcomplaint
	ld a2, .Lcomplaint_size
	li a7, SYS_write
	ecall
	ret
	.size __sysy_write_counters, . - __sysy_write_counters

	.section .rodata
.Lvariable:
	.asciz "SYSY_COUNTS="
.Ldefault:
	.asciz "sysy.counts"
.Lcomplaint:
	.ascii "cannot write the counters file; set SYSY_COUNTS to a writable path\n"
1:	.balign 8
.Lcomplaint_size:
	.quad 1b - .Lcomplaint
