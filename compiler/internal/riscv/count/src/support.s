# The counter tables, and the code that keeps them. None of it is counted.
# The link appends TABLE_SIZE and a call of define_tables.
	.equ SYS_exit, 93
	.equ SYS_exit_group, 94
	.equ SYS_clone, 220
	.equ SYS_clone3, 435
	.equ SPILL, -2040 # the probe has put ra just below

	.macro table name, size
	.globl \name
\name:	.zero \size
	.size \name, \size
	.endm

	.macro define_tables whole, timed, clone
	.bss
	.balign 8
	table \whole, TABLE_SIZE
	table \timed, TABLE_SIZE
	table \clone, 8
.Lat_start:
	.zero TABLE_SIZE

	.text
	.globl __sysy_timer_started, __sysy_timer_stopped, __sysy_watch_system_call

__sysy_timer_started:
	lla a0, \whole
	lla a1, .Lat_start
	lla a2, \whole + TABLE_SIZE
1:	ld t0, 0(a0)
	sd t0, 0(a1)
	addi a0, a0, 8
	addi a1, a1, 8
	bltu a0, a2, 1b
	ret

__sysy_timer_stopped:
	lla a0, \whole
	lla a1, .Lat_start
	lla a2, \whole + TABLE_SIZE
	lla a3, \timed
1:	ld t0, 0(a0)
	ld t1, 0(a1)
	ld t2, 0(a3)
	sub t0, t0, t1
	add t2, t2, t0
	sd t2, 0(a3)
	addi a0, a0, 8
	addi a1, a1, 8
	addi a3, a3, 8
	bltu a0, a2, 1b
	ret

# Runs before each ecall of the program. It changes no register, unless the call is an exit.
__sysy_watch_system_call:
	sd t0, SPILL(sp)
	.irp number, SYS_exit, SYS_exit_group
	li t0, \number
	beq a7, t0, .Lexiting
	.endr
	.irp number, SYS_clone, SYS_clone3
	li t0, \number
	beq a7, t0, .Lcloning
	.endr
.Lreturn:
	ld t0, SPILL(sp)
	ret
.Lcloning:
	sd a7, \clone, t0
	j .Lreturn
.Lexiting:
	mv s0, ra
	mv s1, a0
	mv s2, a7
	call __sysy_write_counters
	mv a0, s1
	mv a7, s2
	jr s0
	.endm
