# The parts that cannot be written in C: the entry point, system calls and variable arguments.
	.equ SYS_exit_group, 94
	.equ SYS_mmap, 222
	.equ SYS_mprotect, 226
	.equ PROT_READ_WRITE, 3
	.equ MAP_PRIVATE_ANONYMOUS_NORESERVE, 0x4022
	.equ STACK_SIZE, 1 << 30
	.equ SMALLEST_STACK, 16 << 20
	.equ GUARD_SIZE, 1 << 20
	.equ HEADROOM, 1 << 16

	.macro function name
	.section .text.\name, "ax", @progbits
	.balign 2
	.weak \name
	.type \name, @function
\name:
	.endm

	function _start
	.option push
	.option norelax
	lla gp, __global_pointer$
	.option pop
	sd sp, __sysy_process_stack, t0
	mv s0, sp

	# qemu ignores the size in PT_GNU_STACK, so map a stack. Under a memory
	# limit try smaller ones, and last keep the stack that the kernel gave.
	li s1, STACK_SIZE
	li s2, GUARD_SIZE
.Lmap_stack:
	li a0, 0
	add a1, s1, s2
	li a2, PROT_READ_WRITE
	li a3, MAP_PRIVATE_ANONYMOUS_NORESERVE
	li a4, -1
	li a5, 0
	li a7, SYS_mmap
	ecall
	bgez a0, .Lguard_stack
	srli s1, s1, 1
	li t0, SMALLEST_STACK
	bgeu s1, t0, .Lmap_stack
	j .Lconstruct
.Lguard_stack:
	add sp, a0, a1
	mv a1, s2
	li a2, 0
	li a7, SYS_mprotect
	ecall

.Lconstruct:
	# Under a C library there is memory above the sp that main gets, and some compilers' code uses it.
	li t0, HEADROOM
	sub sp, sp, t0
	lla s1, __init_array_start
	lla s2, __init_array_end
.Lnext_constructor:
	beq s1, s2, .Lrun
	ld t0, 0(s1)
	addi s1, s1, 8
	jalr t0
	j .Lnext_constructor

.Lrun:
	ld a0, 0(s0)
	addi a1, s0, 8
	call main
	tail __sysy_exit
	.size _start, . - _start

	function exit
	tail __sysy_exit
	.size exit, . - exit

	function __sysy_exit
	mv s0, a0
	lla s1, __fini_array_start
	lla s2, __fini_array_end
.Lnext_destructor:
	beq s1, s2, .Lexit
	addi s2, s2, -8
	ld t0, 0(s2)
	jalr t0
	j .Lnext_destructor

.Lexit:
	call __sysy_flush
	call __sysy_report_timers
	call __sysy_write_counters
	mv a0, s0
	li a7, SYS_exit_group
	ecall
	.size __sysy_exit, . - __sysy_exit

# long __sysy_system_call(long a, long b, long c, long d, long number)
	function __sysy_system_call
	mv a7, a4
	li a5, 0 # the offset of mmap
	ecall
	ret
	.size __sysy_system_call, . - __sysy_system_call

# Variable arguments, doubles too, arrive in a1 to a7 and then on the stack.
# Storing the registers just below the rest makes one array of them.
	.macro variadic name, body, fixed
	function \name
	addi sp, sp, -64
	sd ra, 0(sp)
	.irp n, 1, 2, 3, 4, 5, 6, 7
	sd a\n, 8 * \n(sp)
	.endr
	addi a\fixed, sp, 8 * \fixed
	call \body
	ld ra, 0(sp)
	addi sp, sp, 64
	ret
	.size \name, . - \name
	.endm

	variadic putf, __sysy_format, 1
	variadic printf, __sysy_printf, 1
	variadic fprintf, __sysy_fprintf, 2
	variadic scanf, __sysy_scanf, 1
	variadic __isoc99_scanf, __sysy_scanf, 1
	variadic __isoc23_scanf, __sysy_scanf, 1

# Hooks that a program with counters replaces.
	.irp hook, __sysy_write_counters, __sysy_timer_started, __sysy_timer_stopped
	function \hook
	ret
	.size \hook, . - \hook
	.endr

# The stack that the kernel gave: argc, the arguments, then the environment.
	.section .sbss.__sysy_process_stack, "aw", @nobits
	.balign 8
	.weak __sysy_process_stack
__sysy_process_stack:
	.zero 8
