# What C cannot say: the entry point, system calls and variable arguments.
	.equ SYS_exit_group, 94
	.equ SYS_mmap, 222
	.equ SYS_mprotect, 226
	.equ PROT_READ_WRITE, 3
	.equ MAP_PRIVATE_ANONYMOUS_NORESERVE, 0x4022
	.equ STACK_SIZE, 1 << 30
	.equ SMALLEST_STACK, 16 << 20
	.equ GUARD_SIZE, 1 << 20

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
	# limit settle for a smaller one, and in the end for the one we came with.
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
	.size _start, . - _start

# long __sysy_system_call(long a, long b, long c, long d, long number)
	function __sysy_system_call
	mv a7, a4
	ecall
	ret
	.size __sysy_system_call, . - __sysy_system_call

# Variable arguments, doubles too, arrive in a1 to a7 and then on the stack.
# Storing the registers just below the rest makes one array of them.
	function putf
	addi sp, sp, -64
	sd ra, 0(sp)
	.irp n, 1, 2, 3, 4, 5, 6, 7
	sd a\n, 8 * \n(sp)
	.endr
	addi a1, sp, 8
	call __sysy_format
	ld ra, 0(sp)
	addi sp, sp, 64
	ret
	.size putf, . - putf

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
	.text
	.file	"runtime.c"
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.__sysy_flush,"ax",@progbits
	.weak	__sysy_flush                    # -- Begin function __sysy_flush
	.p2align	1
	.type	__sysy_flush,@function
__sysy_flush:                           # @__sysy_flush
# %bb.0:
	tail	flush
.Lfunc_end0:
	.size	__sysy_flush, .Lfunc_end0-__sysy_flush
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.flush,"ax",@progbits
	.p2align	1                               # -- Begin function flush
	.type	flush,@function
flush:                                  # @flush
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	sd	s2, 0(sp)                       # 8-byte Folded Spill
.Lpcrel_hi0:
	auipc	s2, %pcrel_hi(output_end)
	ld	a3, %pcrel_lo(.Lpcrel_hi0)(s2)
	blez	a3, .LBB1_4
# %bb.1:                                # %.preheader
	li	s1, 0
.Lpcrel_hi1:
	auipc	a0, %pcrel_hi(output)
	addi	s0, a0, %pcrel_lo(.Lpcrel_hi1)
.LBB1_2:                                # =>This Inner Loop Header: Depth=1
	add	a2, s0, s1
	sub	a3, a3, s1
	li	a0, 64
	li	a1, 1
	call	transfer
	blez	a0, .LBB1_4
# %bb.3:                                #   in Loop: Header=BB1_2 Depth=1
	ld	a3, %pcrel_lo(.Lpcrel_hi0)(s2)
	add	s1, s1, a0
	blt	s1, a3, .LBB1_2
.LBB1_4:
	sd	zero, %pcrel_lo(.Lpcrel_hi0)(s2)
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	ld	s2, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	ret
.Lfunc_end1:
	.size	flush, .Lfunc_end1-flush
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.__sysy_format,"ax",@progbits
	.weak	__sysy_format                   # -- Begin function __sysy_format
	.p2align	1
	.type	__sysy_format,@function
__sysy_format:                          # @__sysy_format
# %bb.0:
	addi	sp, sp, -160
	sd	ra, 152(sp)                     # 8-byte Folded Spill
	sd	s0, 144(sp)                     # 8-byte Folded Spill
	sd	s1, 136(sp)                     # 8-byte Folded Spill
	sd	s2, 128(sp)                     # 8-byte Folded Spill
	sd	s3, 120(sp)                     # 8-byte Folded Spill
	sd	s4, 112(sp)                     # 8-byte Folded Spill
	sd	s5, 104(sp)                     # 8-byte Folded Spill
	sd	s6, 96(sp)                      # 8-byte Folded Spill
	sd	s7, 88(sp)                      # 8-byte Folded Spill
	sd	s8, 80(sp)                      # 8-byte Folded Spill
	sd	s9, 72(sp)                      # 8-byte Folded Spill
	sd	s10, 64(sp)                     # 8-byte Folded Spill
	sd	s11, 56(sp)                     # 8-byte Folded Spill
	mv	s8, a0
	lbu	a0, 0(a0)
	sd	a1, 48(sp)
	beqz	a0, .LBB2_72
# %bb.1:
	li	s5, 32
	li	s9, 42
	li	s6, 35
	li	s4, 9
	li	s11, 582
	li	s7, 43
	li	s10, 45
	li	s3, 48
	j	.LBB2_6
.LBB2_2:                                #   in Loop: Header=BB2_6 Depth=1
	ld	a1, 0(s1)
	addi	a0, sp, 8
	li	a3, 0
.LBB2_3:                                #   in Loop: Header=BB2_6 Depth=1
	call	format_integer
.LBB2_4:                                #   in Loop: Header=BB2_6 Depth=1
	addi	s0, s0, 1
	sd	s0, 40(sp)
	addi	s1, s1, 8
	sd	s1, 48(sp)
.LBB2_5:                                #   in Loop: Header=BB2_6 Depth=1
	lbu	a0, 0(s0)
	mv	s8, s0
	beqz	a0, .LBB2_72
.LBB2_6:                                # =>This Loop Header: Depth=1
                                        #     Child Loop BB2_9 Depth 2
                                        #     Child Loop BB2_26 Depth 2
                                        #     Child Loop BB2_54 Depth 2
                                        #     Child Loop BB2_34 Depth 2
	addi	s0, s8, 1
	sd	s0, 40(sp)
	li	a1, 37
	bne	a0, a1, .LBB2_33
# %bb.7:                                #   in Loop: Header=BB2_6 Depth=1
	li	a0, 0
	li	a1, 0
	li	a2, 0
	li	a3, 0
	sd	zero, 8(sp)
	li	a4, -1
	sd	a4, 16(sp)
	sw	s5, 32(sp)
	sw	zero, 24(sp)
	sb	zero, 28(sp)
	j	.LBB2_9
.LBB2_8:                                #   in Loop: Header=BB2_9 Depth=2
	li	a0, 1
	addi	s0, s0, 1
.LBB2_9:                                #   Parent Loop BB2_6 Depth=1
                                        # =>  This Inner Loop Header: Depth=2
	lbu	a4, 0(s0)
	bge	s9, a4, .LBB2_14
# %bb.10:                               #   in Loop: Header=BB2_9 Depth=2
	beq	a4, s7, .LBB2_17
# %bb.11:                               #   in Loop: Header=BB2_9 Depth=2
	beq	a4, s10, .LBB2_8
# %bb.12:                               #   in Loop: Header=BB2_9 Depth=2
	bne	a4, s3, .LBB2_20
# %bb.13:                               #   in Loop: Header=BB2_9 Depth=2
	li	a1, 1
	addi	s0, s0, 1
	j	.LBB2_9
.LBB2_14:                               #   in Loop: Header=BB2_9 Depth=2
	beq	a4, s5, .LBB2_17
# %bb.15:                               #   in Loop: Header=BB2_9 Depth=2
	bne	a4, s6, .LBB2_20
# %bb.16:                               #   in Loop: Header=BB2_9 Depth=2
	li	a2, 1
	addi	s0, s0, 1
	j	.LBB2_9
.LBB2_17:                               #   in Loop: Header=BB2_9 Depth=2
	andi	a3, a3, 255
	bltu	a4, a3, .LBB2_19
# %bb.18:                               #   in Loop: Header=BB2_9 Depth=2
	mv	a3, a4
.LBB2_19:                               #   in Loop: Header=BB2_9 Depth=2
	addi	s0, s0, 1
	j	.LBB2_9
.LBB2_20:                               #   in Loop: Header=BB2_6 Depth=1
	sb	a3, 28(sp)
	sb	a2, 26(sp)
	sb	a1, 25(sp)
	sb	a0, 24(sp)
	sd	s0, 40(sp)
	addi	a0, sp, 40
	call	parse_count
	sd	a0, 8(sp)
	bgez	a0, .LBB2_22
# %bb.21:                               #   in Loop: Header=BB2_6 Depth=1
	li	a1, 1
	sb	a1, 24(sp)
	neg	a0, a0
	sd	a0, 8(sp)
.LBB2_22:                               #   in Loop: Header=BB2_6 Depth=1
	ld	s0, 40(sp)
	lbu	a1, 0(s0)
	li	a0, -1
	li	a2, 46
	bne	a1, a2, .LBB2_24
# %bb.23:                               #   in Loop: Header=BB2_6 Depth=1
	addi	s0, s0, 1
	sd	s0, 40(sp)
	addi	a0, sp, 40
	call	parse_count
	ld	s0, 40(sp)
	sd	a0, 16(sp)
.LBB2_24:                               #   in Loop: Header=BB2_6 Depth=1
	li	a1, 32
	j	.LBB2_26
.LBB2_25:                               #   in Loop: Header=BB2_26 Depth=2
	addi	s0, s0, 1
	mv	a1, a2
.LBB2_26:                               #   Parent Loop BB2_6 Depth=1
                                        # =>  This Inner Loop Header: Depth=2
	lbu	s2, 0(s0)
	addi	a2, s2, -104
	slli	a3, a2, 7
	slli	a2, a2, 56
	srli	a2, a2, 57
	or	a2, a2, a3
	andi	a3, a2, 255
	bltu	s4, a3, .LBB2_31
# %bb.27:                               #   in Loop: Header=BB2_26 Depth=2
	srl	a2, s11, a3
	andi	a4, a2, 1
	li	a2, 64
	bnez	a4, .LBB2_25
# %bb.28:                               #   in Loop: Header=BB2_26 Depth=2
	bnez	a3, .LBB2_31
# %bb.29:                               #   in Loop: Header=BB2_26 Depth=2
	srliw	a2, a1, 31
	add	a1, a1, a2
	sraiw	a2, a1, 1
	li	a1, 8
	blt	a1, a2, .LBB2_25
# %bb.30:                               #   in Loop: Header=BB2_26 Depth=2
	li	a2, 8
	j	.LBB2_25
.LBB2_31:                               #   in Loop: Header=BB2_6 Depth=1
	sw	a1, 32(sp)
	sd	s0, 40(sp)
	li	a1, 37
	bne	s2, a1, .LBB2_35
# %bb.32:                               #   in Loop: Header=BB2_6 Depth=1
	mv	s8, s0
	addi	s0, s0, 1
	sd	s0, 40(sp)
.LBB2_33:                               #   in Loop: Header=BB2_6 Depth=1
	sub	s1, s0, s8
.LBB2_34:                               #   Parent Loop BB2_6 Depth=1
                                        # =>  This Inner Loop Header: Depth=2
	lbu	a0, 0(s8)
	addi	s8, s8, 1
	call	put_byte
	addi	s1, s1, -1
	bnez	s1, .LBB2_34
	j	.LBB2_5
.LBB2_35:                               #   in Loop: Header=BB2_6 Depth=1
	ld	s1, 48(sp)
	sltiu	a1, s2, 97
	sb	a1, 27(sp)
	li	a1, 100
	blt	a1, s2, .LBB2_39
# %bb.36:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 87
	blt	a0, s2, .LBB2_44
# %bb.37:                               #   in Loop: Header=BB2_6 Depth=1
	addi	a0, s2, -69
	li	a1, 3
	bltu	a0, a1, .LBB2_41
# %bb.38:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 65
	beq	s2, a0, .LBB2_47
	j	.LBB2_70
.LBB2_39:                               #   in Loop: Header=BB2_6 Depth=1
	li	a1, 110
	blt	a1, s2, .LBB2_48
# %bb.40:                               #   in Loop: Header=BB2_6 Depth=1
	addi	a0, s2, -101
	li	a1, 3
	bgeu	a0, a1, .LBB2_68
.LBB2_41:                               #   in Loop: Header=BB2_6 Depth=1
	ld	a1, 0(s1)
	addi	a0, sp, 8
	call	format_special
	bnez	a0, .LBB2_4
# %bb.42:                               #   in Loop: Header=BB2_6 Depth=1
	ld	a2, 0(s1)
	bgez	a2, .LBB2_66
# %bb.43:                               #   in Loop: Header=BB2_6 Depth=1
	li	a1, 45
	j	.LBB2_67
.LBB2_44:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 98
	blt	a0, s2, .LBB2_58
# %bb.45:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 88
	beq	s2, a0, .LBB2_62
# %bb.46:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 97
	bne	s2, a0, .LBB2_70
.LBB2_47:                               #   in Loop: Header=BB2_6 Depth=1
	ld	a1, 0(s1)
	addi	a0, sp, 8
	call	format_exactly
	j	.LBB2_4
.LBB2_48:                               #   in Loop: Header=BB2_6 Depth=1
	li	a1, 116
	blt	a1, s2, .LBB2_60
# %bb.49:                               #   in Loop: Header=BB2_6 Depth=1
	li	a1, 111
	beq	s2, a1, .LBB2_62
# %bb.50:                               #   in Loop: Header=BB2_6 Depth=1
	li	a1, 115
	bne	s2, a1, .LBB2_70
# %bb.51:                               #   in Loop: Header=BB2_6 Depth=1
	ld	a1, 0(s1)
	bnez	a1, .LBB2_53
# %bb.52:                               #   in Loop: Header=BB2_6 Depth=1
.Lpcrel_hi2:
	auipc	a1, %pcrel_hi(.L.str.4)
	addi	a1, a1, %pcrel_lo(.Lpcrel_hi2)
.LBB2_53:                               #   in Loop: Header=BB2_6 Depth=1
	li	a2, 0
	beqz	a0, .LBB2_57
.LBB2_54:                               #   Parent Loop BB2_6 Depth=1
                                        # =>  This Inner Loop Header: Depth=2
	add	a3, a1, a2
	lbu	a3, 0(a3)
	beqz	a3, .LBB2_57
# %bb.55:                               #   in Loop: Header=BB2_54 Depth=2
	addi	a2, a2, 1
	bne	a0, a2, .LBB2_54
# %bb.56:                               #   in Loop: Header=BB2_6 Depth=1
	mv	a2, a0
.LBB2_57:                               #   in Loop: Header=BB2_6 Depth=1
	sb	zero, 25(sp)
	addi	a0, sp, 8
	call	format_text
	j	.LBB2_4
.LBB2_58:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 99
	beq	s2, a0, .LBB2_71
# %bb.59:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 100
	beq	s2, a0, .LBB2_69
	j	.LBB2_70
.LBB2_60:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 117
	beq	s2, a0, .LBB2_62
# %bb.61:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 120
	bne	s2, a0, .LBB2_70
.LBB2_62:                               #   in Loop: Header=BB2_6 Depth=1
	li	a2, 8
	li	a0, 111
	beq	s2, a0, .LBB2_64
# %bb.63:                               #   in Loop: Header=BB2_6 Depth=1
	li	a2, 16
.LBB2_64:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 117
	bne	s2, a0, .LBB2_2
# %bb.65:                               #   in Loop: Header=BB2_6 Depth=1
	li	a2, 10
	j	.LBB2_2
.LBB2_66:                               #   in Loop: Header=BB2_6 Depth=1
	lbu	a1, 28(sp)
.LBB2_67:                               #   in Loop: Header=BB2_6 Depth=1
	ori	a3, s2, 32
	addi	a0, sp, 8
	call	format_decimal
	j	.LBB2_4
.LBB2_68:                               #   in Loop: Header=BB2_6 Depth=1
	li	a0, 105
	bne	s2, a0, .LBB2_70
.LBB2_69:                               #   in Loop: Header=BB2_6 Depth=1
	ld	a1, 0(s1)
	addi	a0, sp, 8
	li	a2, 10
	li	a3, 1
	j	.LBB2_3
.LBB2_70:                               #   in Loop: Header=BB2_6 Depth=1
	bgeu	s8, s0, .LBB2_5
	j	.LBB2_33
.LBB2_71:                               #   in Loop: Header=BB2_6 Depth=1
	sb	zero, 25(sp)
	addi	a0, sp, 8
	li	a2, 1
	mv	a1, s1
	call	format_text
	j	.LBB2_4
.LBB2_72:
	ld	ra, 152(sp)                     # 8-byte Folded Reload
	ld	s0, 144(sp)                     # 8-byte Folded Reload
	ld	s1, 136(sp)                     # 8-byte Folded Reload
	ld	s2, 128(sp)                     # 8-byte Folded Reload
	ld	s3, 120(sp)                     # 8-byte Folded Reload
	ld	s4, 112(sp)                     # 8-byte Folded Reload
	ld	s5, 104(sp)                     # 8-byte Folded Reload
	ld	s6, 96(sp)                      # 8-byte Folded Reload
	ld	s7, 88(sp)                      # 8-byte Folded Reload
	ld	s8, 80(sp)                      # 8-byte Folded Reload
	ld	s9, 72(sp)                      # 8-byte Folded Reload
	ld	s10, 64(sp)                     # 8-byte Folded Reload
	ld	s11, 56(sp)                     # 8-byte Folded Reload
	addi	sp, sp, 160
	ret
.Lfunc_end2:
	.size	__sysy_format, .Lfunc_end2-__sysy_format
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.put_byte,"ax",@progbits
	.p2align	1                               # -- Begin function put_byte
	.type	put_byte,@function
put_byte:                               # @put_byte
# %bb.0:
.Lpcrel_hi3:
	auipc	a2, %pcrel_hi(output_end)
	ld	a1, %pcrel_lo(.Lpcrel_hi3)(a2)
.Lpcrel_hi4:
	auipc	a3, %pcrel_hi(output)
	addi	a3, a3, %pcrel_lo(.Lpcrel_hi4)
	add	a3, a3, a1
	sb	a0, 0(a3)
	addi	a1, a1, 1
	li	a3, 10
	sd	a1, %pcrel_lo(.Lpcrel_hi3)(a2)
	bne	a0, a3, .LBB3_2
# %bb.1:
.Lpcrel_hi5:
	auipc	a0, %pcrel_hi(output_is_file)
	lbu	a0, %pcrel_lo(.Lpcrel_hi5)(a0)
	beqz	a0, .LBB3_5
.LBB3_2:
	lui	a0, 16
	bne	a1, a0, .LBB3_4
# %bb.3:
	tail	flush
.LBB3_4:
	ret
.LBB3_5:
	tail	end_line
.Lfunc_end3:
	.size	put_byte, .Lfunc_end3-put_byte
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text._sysy_starttime,"ax",@progbits
	.weak	_sysy_starttime                 # -- Begin function _sysy_starttime
	.p2align	1
	.type	_sysy_starttime,@function
_sysy_starttime:                        # @_sysy_starttime
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
.Lpcrel_hi6:
	auipc	a1, %pcrel_hi(timing)
	li	a2, 1
	sb	a2, %pcrel_lo(.Lpcrel_hi6)(a1)
.Lpcrel_hi7:
	auipc	a1, %pcrel_hi(started_line)
	sw	a0, %pcrel_lo(.Lpcrel_hi7)(a1)
	li	a0, 1
	addi	a1, sp, 8
	li	a4, 113
	li	a2, 0
	li	a3, 0
	call	__sysy_system_call
	ld	a0, 8(sp)
	ld	a1, 16(sp)
	lui	a2, 244141
	addiw	a2, a2, -1536
	mul	a0, a0, a2
	add	a0, a0, a1
.Lpcrel_hi8:
	auipc	a1, %pcrel_hi(started_at)
	sd	a0, %pcrel_lo(.Lpcrel_hi8)(a1)
	call	__sysy_timer_started
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	addi	sp, sp, 32
	ret
.Lfunc_end4:
	.size	_sysy_starttime, .Lfunc_end4-_sysy_starttime
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text._sysy_stoptime,"ax",@progbits
	.weak	_sysy_stoptime                  # -- Begin function _sysy_stoptime
	.p2align	1
	.type	_sysy_stoptime,@function
_sysy_stoptime:                         # @_sysy_stoptime
# %bb.0:
	addi	sp, sp, -48
	sd	ra, 40(sp)                      # 8-byte Folded Spill
	sd	s0, 32(sp)                      # 8-byte Folded Spill
	sd	s1, 24(sp)                      # 8-byte Folded Spill
.Lpcrel_hi9:
	auipc	s1, %pcrel_hi(timing)
	lbu	a1, %pcrel_lo(.Lpcrel_hi9)(s1)
	beqz	a1, .LBB5_3
# %bb.1:
	mv	s0, a0
	call	__sysy_timer_stopped
	li	a0, 1
	addi	a1, sp, 8
	li	a4, 113
	li	a2, 0
	li	a3, 0
	call	__sysy_system_call
	ld	a0, 8(sp)
	lui	a1, 244141
	addiw	a1, a1, -1536
	ld	a2, 16(sp)
	mul	a0, a0, a1
.Lpcrel_hi10:
	auipc	a1, %pcrel_hi(started_at)
	ld	a1, %pcrel_lo(.Lpcrel_hi10)(a1)
	add	a0, a0, a2
.Lpcrel_hi11:
	auipc	a3, %pcrel_hi(total_nanoseconds)
	ld	a4, %pcrel_lo(.Lpcrel_hi11)(a3)
	sub	a0, a0, a1
.Lpcrel_hi12:
	auipc	a2, %pcrel_hi(timer_count)
	ld	a1, %pcrel_lo(.Lpcrel_hi12)(a2)
	add	a4, a4, a0
	sd	a4, %pcrel_lo(.Lpcrel_hi11)(a3)
	li	a3, 1024
	sb	zero, %pcrel_lo(.Lpcrel_hi9)(s1)
	beq	a1, a3, .LBB5_3
# %bb.2:
	addi	a3, a1, 1
	sd	a3, %pcrel_lo(.Lpcrel_hi12)(a2)
	slli	a1, a1, 4
.Lpcrel_hi14:
	auipc	a2, %pcrel_hi(started_line)
	lw	a2, %pcrel_lo(.Lpcrel_hi14)(a2)
.Lpcrel_hi13:
	auipc	a3, %pcrel_hi(timers)
	addi	a3, a3, %pcrel_lo(.Lpcrel_hi13)
	add	a1, a1, a3
	sw	a2, 0(a1)
	sw	s0, 4(a1)
	sd	a0, 8(a1)
.LBB5_3:
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	ld	s0, 32(sp)                      # 8-byte Folded Reload
	ld	s1, 24(sp)                      # 8-byte Folded Reload
	addi	sp, sp, 48
	ret
.Lfunc_end5:
	.size	_sysy_stoptime, .Lfunc_end5-_sysy_stoptime
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.__sysy_report_timers,"ax",@progbits
	.weak	__sysy_report_timers            # -- Begin function __sysy_report_timers
	.p2align	1
	.type	__sysy_report_timers,@function
__sysy_report_timers:                   # @__sysy_report_timers
# %bb.0:
	addi	sp, sp, -80
	sd	ra, 72(sp)                      # 8-byte Folded Spill
	sd	s0, 64(sp)                      # 8-byte Folded Spill
	sd	s1, 56(sp)                      # 8-byte Folded Spill
	sd	s2, 48(sp)                      # 8-byte Folded Spill
	sd	s3, 40(sp)                      # 8-byte Folded Spill
	sd	s4, 32(sp)                      # 8-byte Folded Spill
	sd	s5, 24(sp)                      # 8-byte Folded Spill
	sd	s6, 16(sp)                      # 8-byte Folded Spill
	sd	s7, 8(sp)                       # 8-byte Folded Spill
.Lpcrel_hi15:
	auipc	s5, %pcrel_hi(timer_count)
	ld	a1, %pcrel_lo(.Lpcrel_hi15)(s5)
.Lpcrel_hi16:
	auipc	a0, %pcrel_hi(output)
	addi	s2, a0, %pcrel_lo(.Lpcrel_hi16)
	mv	a0, s2
	blez	a1, .LBB6_3
# %bb.1:                                # %.preheader
	li	s1, 0
.Lpcrel_hi17:
	auipc	a0, %pcrel_hi(timers+8)
	addi	s0, a0, %pcrel_lo(.Lpcrel_hi17)
.Lpcrel_hi18:
	auipc	a0, %pcrel_hi(output)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi18)
.Lpcrel_hi19:
	auipc	a1, %pcrel_hi(.L.str)
	addi	s3, a1, %pcrel_lo(.Lpcrel_hi19)
	lui	a1, 244141
	addiw	s7, a1, -1536
.Lpcrel_hi20:
	auipc	a1, %pcrel_hi(.L.str.1)
	addi	s4, a1, %pcrel_lo(.Lpcrel_hi20)
.Lpcrel_hi21:
	auipc	a1, %pcrel_hi(.L.str.2)
	addi	s6, a1, %pcrel_lo(.Lpcrel_hi21)
.LBB6_2:                                # =>This Inner Loop Header: Depth=1
	lw	a2, -8(s0)
	li	a4, 1000
	mv	a1, s3
	mv	a3, s7
	call	append_number
	lw	a2, -4(s0)
	li	a4, 1000
	mv	a1, s4
	mv	a3, s7
	call	append_number
	ld	a2, 0(s0)
	mv	a1, s6
	call	append_duration
	ld	a1, %pcrel_lo(.Lpcrel_hi15)(s5)
	addi	s1, s1, 1
	addi	s0, s0, 16
	blt	s1, a1, .LBB6_2
.LBB6_3:
.Lpcrel_hi22:
	auipc	a1, %pcrel_hi(total_nanoseconds)
	ld	a2, %pcrel_lo(.Lpcrel_hi22)(a1)
.Lpcrel_hi23:
	auipc	a1, %pcrel_hi(.L.str.3)
	addi	a1, a1, %pcrel_lo(.Lpcrel_hi23)
	call	append_duration
	sub	a3, a0, s2
	li	a0, 64
	li	a1, 2
	mv	a2, s2
	ld	ra, 72(sp)                      # 8-byte Folded Reload
	ld	s0, 64(sp)                      # 8-byte Folded Reload
	ld	s1, 56(sp)                      # 8-byte Folded Reload
	ld	s2, 48(sp)                      # 8-byte Folded Reload
	ld	s3, 40(sp)                      # 8-byte Folded Reload
	ld	s4, 32(sp)                      # 8-byte Folded Reload
	ld	s5, 24(sp)                      # 8-byte Folded Reload
	ld	s6, 16(sp)                      # 8-byte Folded Reload
	ld	s7, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 80
	tail	transfer
.Lfunc_end6:
	.size	__sysy_report_timers, .Lfunc_end6-__sysy_report_timers
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.append_number,"ax",@progbits
	.p2align	1                               # -- Begin function append_number
	.type	append_number,@function
append_number:                          # @append_number
# %bb.0:
	lbu	a6, 0(a1)
	mv	a5, a0
	beqz	a6, .LBB7_9
# %bb.1:                                # %.preheader1
	addi	a1, a1, 1
.LBB7_2:                                # =>This Inner Loop Header: Depth=1
	sb	a6, 0(a5)
	lbu	a6, 0(a1)
	addi	a0, a5, 1
	addi	a1, a1, 1
	mv	a5, a0
	bnez	a6, .LBB7_2
# %bb.3:
	mv	t0, a2
	bltu	a4, a2, .LBB7_5
.LBB7_4:
	mv	t0, a4
.LBB7_5:
	beqz	a3, .LBB7_8
# %bb.6:
	lui	a4, 838861
	addiw	a4, a4, -819
	slli	a5, a4, 32
	add	a4, a4, a5
	li	a6, 10
	li	a7, 9
.LBB7_7:                                # =>This Inner Loop Header: Depth=1
	mv	a5, a3
	divu	a3, a2, a3
	mulhu	a1, a3, a4
	srli	a1, a1, 3
	mul	a1, a1, a6
	subw	a3, a3, a1
	ori	a1, a3, 48
	sb	a1, 0(a0)
	sltu	a1, t0, a5
	xori	a1, a1, 1
	add	a0, a0, a1
	mulhu	a3, a5, a4
	srli	a3, a3, 3
	bltu	a7, a5, .LBB7_7
.LBB7_8:
	ret
.LBB7_9:
	mv	a0, a5
	mv	t0, a2
	bgeu	a4, a2, .LBB7_4
	j	.LBB7_5
.Lfunc_end7:
	.size	append_number, .Lfunc_end7-append_number
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.srodata.cst8,"aM",@progbits,8
	.p2align	3, 0x0                          # -- Begin function append_duration
.LCPI8_0:
	.quad	2361183241434822607             # 0x20c49ba5e353f7cf
.LCPI8_1:
	.quad	19342813113834067               # 0x44b82fa09b5a53
.LCPI8_2:
	.quad	-7178738738347512491            # 0x9c5fff26ed75ed55
.LCPI8_3:
	.quad	2579041748511209                # 0x9299ff347e9e9
.LCPI8_4:
	.quad	307445734561825861              # 0x444444444444445
.LCPI8_5:
	.quad	18889465931478581               # 0x431bde82d7b635
	.section	.text.append_duration,"ax",@progbits
	.p2align	1
	.type	append_duration,@function
append_duration:                        # @append_duration
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	sd	s2, 0(sp)                       # 8-byte Folded Spill
.Lpcrel_hi24:
	auipc	a3, %pcrel_hi(.LCPI8_0)
	ld	a3, %pcrel_lo(.Lpcrel_hi24)(a3)
	mv	s0, a2
	srli	a2, a2, 3
	mulhu	s1, a2, a3
.Lpcrel_hi25:
	auipc	a2, %pcrel_hi(.LCPI8_1)
	ld	a2, %pcrel_lo(.Lpcrel_hi25)(a2)
	srli	a3, s0, 9
.Lpcrel_hi26:
	auipc	a4, %pcrel_hi(.LCPI8_2)
	ld	a4, %pcrel_lo(.Lpcrel_hi26)(a4)
	mulhu	a2, a3, a2
	srli	s2, s1, 4
	srli	s1, a2, 11
	mulhu	a2, s0, a4
	srli	a2, a2, 41
	lui	a3, 2
	addiw	a3, a3, 1808
	li	a4, 1
	call	append_number
.Lpcrel_hi27:
	auipc	a1, %pcrel_hi(.LCPI8_3)
	ld	a1, %pcrel_lo(.Lpcrel_hi27)(a1)
	srli	s0, s0, 11
	mulhu	a1, s0, a1
	srli	a1, a1, 12
	lui	a2, 139810
	addiw	a2, a2, 547
	mul	a2, a1, a2
	srli	a2, a2, 35
	slli	a3, a2, 6
	slli	a2, a2, 2
	subw	a2, a2, a3
	addw	a2, a2, a1
.Lpcrel_hi28:
	auipc	a1, %pcrel_hi(.L.str.7)
	addi	a1, a1, %pcrel_lo(.Lpcrel_hi28)
	li	a3, 10
	li	a4, 1
	call	append_number
.Lpcrel_hi29:
	auipc	a1, %pcrel_hi(.LCPI8_4)
	ld	a1, %pcrel_lo(.Lpcrel_hi29)(a1)
	mulhu	a1, s1, a1
	slli	a2, a1, 6
	slli	a1, a1, 2
	sub	a1, a1, a2
	add	a2, s1, a1
.Lpcrel_hi30:
	auipc	a1, %pcrel_hi(.L.str.8)
	addi	a1, a1, %pcrel_lo(.Lpcrel_hi30)
	li	a3, 10
	li	a4, 1
	call	append_number
.Lpcrel_hi31:
	auipc	a1, %pcrel_hi(.LCPI8_5)
	ld	a1, %pcrel_lo(.Lpcrel_hi31)(a1)
	mulhu	a1, s2, a1
	srli	a1, a1, 10
	lui	a2, 244
	addiw	a2, a2, 576
	mul	a1, a1, a2
	sub	a2, s2, a1
.Lpcrel_hi32:
	auipc	a1, %pcrel_hi(.L.str.9)
	addi	a1, a1, %pcrel_lo(.Lpcrel_hi32)
	lui	a3, 24
	addiw	a3, a3, 1696
	li	a4, 1
	call	append_number
.Lpcrel_hi33:
	auipc	a1, %pcrel_hi(.L.str.10)
	addi	a1, a1, %pcrel_lo(.Lpcrel_hi33)
	li	a2, 0
	li	a3, 0
	li	a4, 0
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	ld	s2, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	tail	append_number
.Lfunc_end8:
	.size	append_duration, .Lfunc_end8-append_duration
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.transfer,"ax",@progbits
	.p2align	1                               # -- Begin function transfer
	.type	transfer,@function
transfer:                               # @transfer
# %bb.0:
	addi	sp, sp, -96
	sd	ra, 88(sp)                      # 8-byte Folded Spill
	sd	s0, 80(sp)                      # 8-byte Folded Spill
	sd	s1, 72(sp)                      # 8-byte Folded Spill
	sd	s2, 64(sp)                      # 8-byte Folded Spill
	sd	s3, 56(sp)                      # 8-byte Folded Spill
	sd	s4, 48(sp)                      # 8-byte Folded Spill
	sd	s5, 40(sp)                      # 8-byte Folded Spill
	sd	s6, 32(sp)                      # 8-byte Folded Spill
	sd	s7, 24(sp)                      # 8-byte Folded Spill
	sd	s8, 16(sp)                      # 8-byte Folded Spill
	mv	s2, a3
	mv	s3, a2
	mv	s8, a1
	mv	s4, a0
	li	a0, 63
	li	s5, 1
	beq	s4, a0, .LBB9_2
# %bb.1:
	li	s5, 4
.LBB9_2:
	li	s6, -4
	li	s7, -11
                                        # implicit-def: $x8
.LBB9_3:                                # =>This Inner Loop Header: Depth=1
	mv	a0, s8
	mv	a1, s3
	mv	a2, s2
	li	a3, 0
	mv	a4, s4
	call	__sysy_system_call
	mv	s1, a0
	beq	a0, s6, .LBB9_5
# %bb.4:                                #   in Loop: Header=BB9_3 Depth=1
	mv	a0, s1
	bne	s1, s7, .LBB9_6
.LBB9_5:                                #   in Loop: Header=BB9_3 Depth=1
	sw	s8, 8(sp)
	sw	s5, 12(sp)
	addi	a0, sp, 8
	li	a1, 1
	li	a4, 73
	li	a2, 0
	li	a3, 0
	call	__sysy_system_call
	mv	a0, s0
.LBB9_6:                                #   in Loop: Header=BB9_3 Depth=1
	mv	s0, a0
	beq	s1, s7, .LBB9_3
# %bb.7:                                #   in Loop: Header=BB9_3 Depth=1
	mv	s0, a0
	beq	s1, s6, .LBB9_3
# %bb.8:
	ld	ra, 88(sp)                      # 8-byte Folded Reload
	ld	s0, 80(sp)                      # 8-byte Folded Reload
	ld	s1, 72(sp)                      # 8-byte Folded Reload
	ld	s2, 64(sp)                      # 8-byte Folded Reload
	ld	s3, 56(sp)                      # 8-byte Folded Reload
	ld	s4, 48(sp)                      # 8-byte Folded Reload
	ld	s5, 40(sp)                      # 8-byte Folded Reload
	ld	s6, 32(sp)                      # 8-byte Folded Reload
	ld	s7, 24(sp)                      # 8-byte Folded Reload
	ld	s8, 16(sp)                      # 8-byte Folded Reload
	addi	sp, sp, 96
	ret
.Lfunc_end9:
	.size	transfer, .Lfunc_end9-transfer
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.memset,"ax",@progbits
	.weak	memset                          # -- Begin function memset
	.p2align	1
	.type	memset,@function
memset:                                 # @memset
# %bb.0:
	add	a7, a0, a2
	andi	a6, a1, 255
	lui	a3, 4112
	addiw	a5, a3, 257
	slli	a3, a5, 32
	add	a5, a5, a3
	mv	a4, a0
	blez	a2, .LBB10_5
# %bb.1:
	andi	a3, a0, 7
	mv	a2, a0
	beqz	a3, .LBB10_6
# %bb.2:                                # %.preheader4
	mv	a4, a0
	mv	a2, a0
.LBB10_3:                               # =>This Inner Loop Header: Depth=1
	sb	a1, 0(a2)
	addi	a2, a2, 1
	addi	a4, a4, 1
	bgeu	a2, a7, .LBB10_6
# %bb.4:                                #   in Loop: Header=BB10_3 Depth=1
	andi	a3, a4, 7
	bnez	a3, .LBB10_3
	j	.LBB10_6
.LBB10_5:
	mv	a2, a0
.LBB10_6:
	sub	a3, a7, a4
	andi	a3, a3, -64
	mul	a4, a6, a5
	beqz	a3, .LBB10_10
# %bb.7:                                # %.preheader2
	add	a5, a2, a3
.LBB10_8:                               # =>This Inner Loop Header: Depth=1
	sd	a4, 0(a2)
	sd	a4, 8(a2)
	sd	a4, 16(a2)
	sd	a4, 24(a2)
	sd	a4, 32(a2)
	sd	a4, 40(a2)
	sd	a4, 48(a2)
	sd	a4, 56(a2)
	addi	a2, a2, 64
	bne	a2, a5, .LBB10_8
# %bb.9:
	mv	a2, a5
.LBB10_10:
	sub	a5, a7, a2
	li	a3, 8
	blt	a5, a3, .LBB10_13
# %bb.11:                               # %.preheader
	li	a3, 7
.LBB10_12:                              # =>This Inner Loop Header: Depth=1
	sd	a4, 0(a2)
	addi	a5, a5, -8
	addi	a2, a2, 8
	blt	a3, a5, .LBB10_12
.LBB10_13:
	li	a3, 4
	blt	a5, a3, .LBB10_15
# %bb.14:
	sw	a4, 0(a2)
	addi	a2, a2, 4
.LBB10_15:
	bgeu	a2, a7, .LBB10_18
# %bb.16:
	sub	a3, a7, a2
.LBB10_17:                              # =>This Inner Loop Header: Depth=1
	addi	a4, a2, 1
	addi	a3, a3, -1
	sb	a1, 0(a2)
	mv	a2, a4
	bnez	a3, .LBB10_17
.LBB10_18:
	ret
.Lfunc_end10:
	.size	memset, .Lfunc_end10-memset
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.memcpy,"ax",@progbits
	.weak	memcpy                          # -- Begin function memcpy
	.p2align	1
	.type	memcpy,@function
memcpy:                                 # @memcpy
# %bb.0:
	tail	copy_upwards
.Lfunc_end11:
	.size	memcpy, .Lfunc_end11-memcpy
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.copy_upwards,"ax",@progbits
	.p2align	1                               # -- Begin function copy_upwards
	.type	copy_upwards,@function
copy_upwards:                           # @copy_upwards
# %bb.0:
	xor	a6, a1, a0
	andi	a3, a6, 7
	add	a7, a0, a2
	beqz	a3, .LBB12_2
# %bb.1:
	mv	a5, a0
	mv	a2, a0
	j	.LBB12_16
.LBB12_2:
	blez	a2, .LBB12_7
# %bb.3:
	andi	a2, a0, 7
	beqz	a2, .LBB12_7
# %bb.4:                                # %.preheader6
	mv	a5, a0
	mv	a2, a0
.LBB12_5:                               # =>This Inner Loop Header: Depth=1
	lbu	a3, 0(a1)
	addi	a1, a1, 1
	sb	a3, 0(a2)
	addi	a2, a2, 1
	addi	a5, a5, 1
	bgeu	a2, a7, .LBB12_8
# %bb.6:                                #   in Loop: Header=BB12_5 Depth=1
	andi	a3, a5, 7
	bnez	a3, .LBB12_5
	j	.LBB12_8
.LBB12_7:
	mv	a2, a0
	mv	a5, a0
.LBB12_8:
	sub	a3, a7, a5
	andi	a3, a3, -64
	beqz	a3, .LBB12_12
# %bb.9:                                # %.preheader4
	add	a3, a3, a2
.LBB12_10:                              # =>This Inner Loop Header: Depth=1
	ld	a4, 0(a1)
	sd	a4, 0(a2)
	ld	a4, 8(a1)
	sd	a4, 8(a2)
	ld	a4, 16(a1)
	sd	a4, 16(a2)
	ld	a4, 24(a1)
	sd	a4, 24(a2)
	ld	a4, 32(a1)
	sd	a4, 32(a2)
	ld	a4, 40(a1)
	sd	a4, 40(a2)
	ld	a4, 48(a1)
	sd	a4, 48(a2)
	ld	a4, 56(a1)
	sd	a4, 56(a2)
	addi	a2, a2, 64
	addi	a1, a1, 64
	bne	a2, a3, .LBB12_10
# %bb.11:
	mv	a2, a3
.LBB12_12:
	sub	a3, a7, a2
	li	a4, 8
	blt	a3, a4, .LBB12_15
# %bb.13:                               # %.preheader2
	li	t0, 7
	mv	a5, a2
.LBB12_14:                              # =>This Inner Loop Header: Depth=1
	ld	a4, 0(a1)
	sd	a4, 0(a2)
	addi	a2, a2, 8
	addi	a1, a1, 8
	addi	a3, a3, -8
	addi	a5, a5, 8
	blt	t0, a3, .LBB12_14
	j	.LBB12_16
.LBB12_15:
	mv	a5, a2
.LBB12_16:
	or	a3, a6, a5
	andi	a3, a3, 3
	bnez	a3, .LBB12_20
# %bb.17:
	sub	a3, a7, a5
	li	a4, 4
	blt	a3, a4, .LBB12_20
# %bb.18:                               # %.preheader
	sub	a3, a7, a2
	li	a6, 3
	mv	a5, a2
.LBB12_19:                              # =>This Inner Loop Header: Depth=1
	lw	a4, 0(a1)
	sw	a4, 0(a2)
	addi	a2, a2, 4
	addi	a1, a1, 4
	addi	a3, a3, -4
	addi	a5, a5, 4
	blt	a6, a3, .LBB12_19
.LBB12_20:
	bgeu	a2, a7, .LBB12_23
# %bb.21:
	sub	a3, a7, a5
.LBB12_22:                              # =>This Inner Loop Header: Depth=1
	lbu	a4, 0(a1)
	addi	a1, a1, 1
	addi	a5, a2, 1
	addi	a3, a3, -1
	sb	a4, 0(a2)
	mv	a2, a5
	bnez	a3, .LBB12_22
.LBB12_23:
	ret
.Lfunc_end12:
	.size	copy_upwards, .Lfunc_end12-copy_upwards
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.memmove,"ax",@progbits
	.weak	memmove                         # -- Begin function memmove
	.p2align	1
	.type	memmove,@function
memmove:                                # @memmove
# %bb.0:
	addi	sp, sp, -16
	sd	ra, 8(sp)                       # 8-byte Folded Spill
	sd	s0, 0(sp)                       # 8-byte Folded Spill
	sub	a3, a0, a1
	bgeu	a3, a2, .LBB13_6
# %bb.1:
	add	a4, a0, a2
	add	a3, a1, a2
	or	a1, a4, a3
	andi	a1, a1, 3
	bnez	a1, .LBB13_7
# %bb.2:
	li	a1, 4
	blt	a2, a1, .LBB13_7
# %bb.3:                                # %.preheader1
	addi	a2, a2, -4
	andi	a2, a2, 3
	add	a5, a0, a2
.LBB13_4:                               # =>This Inner Loop Header: Depth=1
	lw	s0, -4(a3)
	addi	a2, a3, -4
	addi	a1, a4, -4
	sw	s0, -4(a4)
	mv	a3, a2
	mv	a4, a1
	bne	a1, a5, .LBB13_4
# %bb.5:
	bltu	a0, a1, .LBB13_8
	j	.LBB13_10
.LBB13_6:
	mv	s0, a0
	call	copy_upwards
	mv	a0, s0
	j	.LBB13_10
.LBB13_7:
	mv	a1, a4
	mv	a2, a3
	bgeu	a0, a4, .LBB13_10
.LBB13_8:                               # %.preheader
	addi	a2, a2, -1
.LBB13_9:                               # =>This Inner Loop Header: Depth=1
	lbu	a3, 0(a2)
	addi	a4, a1, -1
	sb	a3, -1(a1)
	addi	a2, a2, -1
	mv	a1, a4
	bltu	a0, a4, .LBB13_9
.LBB13_10:
	ld	ra, 8(sp)                       # 8-byte Folded Reload
	ld	s0, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 16
	ret
.Lfunc_end13:
	.size	memmove, .Lfunc_end13-memmove
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.fmod,"ax",@progbits
	.weak	fmod                            # -- Begin function fmod
	.p2align	1
	.type	fmod,@function
fmod:                                   # @fmod
# %bb.0:
	tail	remainder_of
.Lfunc_end14:
	.size	fmod, .Lfunc_end14-fmod
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.srodata.cst8,"aM",@progbits,8
	.p2align	3, 0x0                          # -- Begin function remainder_of
.LCPI15_0:
	.quad	0x7ff8000000000000              # double NaN
	.section	.text.remainder_of,"ax",@progbits
	.p2align	1
	.type	remainder_of,@function
remainder_of:                           # @remainder_of
# %bb.0:
	fmv.d	fa5, fa0
	fmv.x.d	a2, fa0
	li	a0, -1
	srli	a0, a0, 1
	and	a4, a2, a0
.Lpcrel_hi34:
	auipc	a1, %pcrel_hi(.LCPI15_0)
	fld	fa0, %pcrel_lo(.Lpcrel_hi34)(a1)
	srli	a1, a4, 52
	li	a3, 2046
	bltu	a3, a1, .LBB15_12
# %bb.1:
	fmv.x.d	a3, fa1
	and	a0, a0, a3
	li	a3, -2047
	slli	a3, a3, 52
	addi	a5, a3, -1
	add	a5, a5, a0
	bltu	a5, a3, .LBB15_12
# %bb.2:
	fmv.d	fa0, fa5
	bltu	a4, a0, .LBB15_12
# %bb.3:
	srli	a6, a2, 63
	srli	a3, a0, 52
	snez	a2, a3
	seqz	a5, a3
	add	a7, a3, a5
	li	a5, -1
	srli	a3, a5, 12
	and	a5, a0, a3
	slli	a2, a2, 52
	or	a5, a5, a2
	and	a3, a3, a4
	snez	a2, a1
	slli	a2, a2, 52
	or	a2, a2, a3
	seqz	a3, a1
	add	a1, a1, a3
	sub	a4, a1, a7
	remu	a1, a2, a5
	blez	a4, .LBB15_6
# %bb.4:                                # %.preheader1
	addi	a4, a4, 1
	li	a2, 1
.LBB15_5:                               # =>This Inner Loop Header: Depth=1
	slli	a1, a1, 1
	sltu	a3, a1, a5
	addi	a3, a3, -1
	and	a3, a3, a5
	addi	a4, a4, -1
	sub	a1, a1, a3
	bltu	a2, a4, .LBB15_5
.LBB15_6:
	slli	a2, a6, 63
	srli	a4, a1, 52
	addi	a3, a7, -1023
	bnez	a4, .LBB15_11
# %bb.7:
	srli	a0, a0, 53
	beqz	a0, .LBB15_11
# %bb.8:
	li	a0, -1021
.LBB15_9:                               # =>This Inner Loop Header: Depth=1
	mv	a4, a3
	srli	a5, a1, 51
	slli	a1, a1, 1
	addi	a3, a3, -1
	bnez	a5, .LBB15_11
# %bb.10:                               #   in Loop: Header=BB15_9 Depth=1
	blt	a0, a4, .LBB15_9
.LBB15_11:
	slli	a3, a3, 52
	add	a1, a1, a3
	li	a0, 511
	slli	a0, a0, 53
	add	a0, a0, a1
	or	a0, a0, a2
	fmv.d.x	fa0, a0
.LBB15_12:
	ret
.Lfunc_end15:
	.size	remainder_of, .Lfunc_end15-remainder_of
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.fmodf,"ax",@progbits
	.weak	fmodf                           # -- Begin function fmodf
	.p2align	1
	.type	fmodf,@function
fmodf:                                  # @fmodf
# %bb.0:
	addi	sp, sp, -16
	sd	ra, 8(sp)                       # 8-byte Folded Spill
	fcvt.d.s	fa0, fa0
	fcvt.d.s	fa1, fa1
	call	remainder_of
	fcvt.s.d	fa0, fa0
	ld	ra, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 16
	ret
.Lfunc_end16:
	.size	fmodf, .Lfunc_end16-fmodf
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.getch,"ax",@progbits
	.weak	getch                           # -- Begin function getch
	.p2align	1
	.type	getch,@function
getch:                                  # @getch
# %bb.0:
	addi	sp, sp, -16
	sd	ra, 8(sp)                       # 8-byte Folded Spill
	sd	s0, 0(sp)                       # 8-byte Folded Spill
.Lpcrel_hi35:
	auipc	s0, %pcrel_hi(input_next)
	ld	a1, %pcrel_lo(.Lpcrel_hi35)(s0)
.Lpcrel_hi36:
	auipc	a0, %pcrel_hi(input_end)
	ld	a0, %pcrel_lo(.Lpcrel_hi36)(a0)
	bge	a1, a0, .LBB17_2
# %bb.1:
.Lpcrel_hi37:
	auipc	a0, %pcrel_hi(input)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi37)
	add	a0, a0, a1
	lbu	a0, 0(a0)
	j	.LBB17_4
.LBB17_2:
	call	refill
	li	a1, -1
	beq	a0, a1, .LBB17_6
# %bb.3:
	ld	a1, %pcrel_lo(.Lpcrel_hi35)(s0)
.LBB17_4:
	addi	a1, a1, 1
	sd	a1, %pcrel_lo(.Lpcrel_hi35)(s0)
.LBB17_5:
	ld	ra, 8(sp)                       # 8-byte Folded Reload
	ld	s0, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 16
	ret
.LBB17_6:
	li	a0, 255
	j	.LBB17_5
.Lfunc_end17:
	.size	getch, .Lfunc_end17-getch
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.getint,"ax",@progbits
	.weak	getint                          # -- Begin function getint
	.p2align	1
	.type	getint,@function
getint:                                 # @getint
# %bb.0:
	tail	scan_int
.Lfunc_end18:
	.size	getint, .Lfunc_end18-getint
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.scan_int,"ax",@progbits
	.p2align	1                               # -- Begin function scan_int
	.type	scan_int,@function
scan_int:                               # @scan_int
# %bb.0:
	addi	sp, sp, -64
	sd	ra, 56(sp)                      # 8-byte Folded Spill
	sd	s0, 48(sp)                      # 8-byte Folded Spill
	sd	s1, 40(sp)                      # 8-byte Folded Spill
	sd	s2, 32(sp)                      # 8-byte Folded Spill
	sd	s3, 24(sp)                      # 8-byte Folded Spill
	sd	s4, 16(sp)                      # 8-byte Folded Spill
	sd	s5, 8(sp)                       # 8-byte Folded Spill
.Lpcrel_hi38:
	auipc	s0, %pcrel_hi(input_next)
	ld	a0, %pcrel_lo(.Lpcrel_hi38)(s0)
.Lpcrel_hi39:
	auipc	s3, %pcrel_hi(input_end)
	ld	a1, %pcrel_lo(.Lpcrel_hi39)(s3)
.Lpcrel_hi40:
	auipc	a2, %pcrel_hi(input)
	addi	s4, a2, %pcrel_lo(.Lpcrel_hi40)
	li	s1, 32
	bge	a0, a1, .LBB19_2
.LBB19_1:
	add	a0, a0, s4
	lbu	s2, 0(a0)
	bgeu	s1, s2, .LBB19_3
	j	.LBB19_4
.LBB19_2:
	call	refill
	ld	a1, %pcrel_lo(.Lpcrel_hi39)(s3)
	mv	s2, a0
	bltu	s1, a0, .LBB19_4
.LBB19_3:
	ld	a0, %pcrel_lo(.Lpcrel_hi38)(s0)
	addi	a0, a0, 1
	sd	a0, %pcrel_lo(.Lpcrel_hi38)(s0)
	bge	a0, a1, .LBB19_2
	j	.LBB19_1
.LBB19_4:
	li	a0, 43
	beq	s2, a0, .LBB19_6
# %bb.5:
	li	a0, 45
	bne	s2, a0, .LBB19_7
.LBB19_6:
	ld	a0, %pcrel_lo(.Lpcrel_hi38)(s0)
	addi	a0, a0, 1
	sd	a0, %pcrel_lo(.Lpcrel_hi38)(s0)
	j	.LBB19_8
.LBB19_7:
	ld	a0, %pcrel_lo(.Lpcrel_hi38)(s0)
.LBB19_8:
	li	s1, 0
	li	s5, 10
	bge	a0, a1, .LBB19_10
.LBB19_9:
	add	a0, a0, s4
	lbu	a0, 0(a0)
	addiw	a0, a0, -48
	bltu	a0, s5, .LBB19_11
	j	.LBB19_12
.LBB19_10:
	call	refill
	ld	a1, %pcrel_lo(.Lpcrel_hi39)(s3)
	addiw	a0, a0, -48
	bgeu	a0, s5, .LBB19_12
.LBB19_11:
	ld	a2, %pcrel_lo(.Lpcrel_hi38)(s0)
	mul	s1, s1, s5
	addw	s1, s1, a0
	addi	a0, a2, 1
	sd	a0, %pcrel_lo(.Lpcrel_hi38)(s0)
	bge	a0, a1, .LBB19_10
	j	.LBB19_9
.LBB19_12:
	li	a0, 45
	bne	s2, a0, .LBB19_14
# %bb.13:
	negw	s1, s1
.LBB19_14:
	mv	a0, s1
	ld	ra, 56(sp)                      # 8-byte Folded Reload
	ld	s0, 48(sp)                      # 8-byte Folded Reload
	ld	s1, 40(sp)                      # 8-byte Folded Reload
	ld	s2, 32(sp)                      # 8-byte Folded Reload
	ld	s3, 24(sp)                      # 8-byte Folded Reload
	ld	s4, 16(sp)                      # 8-byte Folded Reload
	ld	s5, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 64
	ret
.Lfunc_end19:
	.size	scan_int, .Lfunc_end19-scan_int
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.getfloat,"ax",@progbits
	.weak	getfloat                        # -- Begin function getfloat
	.p2align	1
	.type	getfloat,@function
getfloat:                               # @getfloat
# %bb.0:
	tail	scan_float
.Lfunc_end20:
	.size	getfloat, .Lfunc_end20-getfloat
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.scan_float,"ax",@progbits
	.p2align	1                               # -- Begin function scan_float
	.type	scan_float,@function
scan_float:                             # @scan_float
# %bb.0:
	addi	sp, sp, -912
	sd	ra, 904(sp)                     # 8-byte Folded Spill
	sd	s0, 896(sp)                     # 8-byte Folded Spill
	sd	s1, 888(sp)                     # 8-byte Folded Spill
	sd	s2, 880(sp)                     # 8-byte Folded Spill
	sd	s3, 872(sp)                     # 8-byte Folded Spill
	sd	s4, 864(sp)                     # 8-byte Folded Spill
	sd	s5, 856(sp)                     # 8-byte Folded Spill
	sd	s6, 848(sp)                     # 8-byte Folded Spill
	sd	s7, 840(sp)                     # 8-byte Folded Spill
	sd	s8, 832(sp)                     # 8-byte Folded Spill
	sd	s9, 824(sp)                     # 8-byte Folded Spill
	sd	s10, 816(sp)                    # 8-byte Folded Spill
.Lpcrel_hi41:
	auipc	s1, %pcrel_hi(input_next)
	ld	a0, %pcrel_lo(.Lpcrel_hi41)(s1)
.Lpcrel_hi42:
	auipc	s5, %pcrel_hi(input_end)
	ld	a1, %pcrel_lo(.Lpcrel_hi42)(s5)
.Lpcrel_hi43:
	auipc	a2, %pcrel_hi(input)
	addi	s4, a2, %pcrel_lo(.Lpcrel_hi43)
	li	s0, 32
	blt	a0, a1, .LBB21_2
.LBB21_1:
	call	refill
	ld	a1, %pcrel_lo(.Lpcrel_hi42)(s5)
	bgeu	s0, a0, .LBB21_3
	j	.LBB21_4
.LBB21_2:
	add	a0, a0, s4
	lbu	a0, 0(a0)
	bltu	s0, a0, .LBB21_4
.LBB21_3:
	ld	a0, %pcrel_lo(.Lpcrel_hi41)(s1)
	addi	a0, a0, 1
	sd	a0, %pcrel_lo(.Lpcrel_hi41)(s1)
	bge	a0, a1, .LBB21_1
	j	.LBB21_2
.LBB21_4:
	li	a2, 43
	beq	a0, a2, .LBB21_6
# %bb.5:
	li	a2, 45
	bne	a0, a2, .LBB21_12
.LBB21_6:
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	addi	a2, a2, 1
	sd	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	mv	s2, a0
	bge	a2, a1, .LBB21_13
.LBB21_7:
	add	a2, a2, s4
	lbu	a0, 0(a2)
	li	a1, 77
	bge	a1, a0, .LBB21_14
.LBB21_8:
	li	a1, 78
	beq	a0, a1, .LBB21_11
# %bb.9:
	li	a1, 105
	beq	a0, a1, .LBB21_16
# %bb.10:
	li	a1, 110
	bne	a0, a1, .LBB21_32
.LBB21_11:
.Lpcrel_hi46:
	auipc	a0, %pcrel_hi(.L.str.5)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi46)
	call	take_word
	mv	a1, a0
	lui	a0, 523264
	mv	a2, s2
	bnez	a1, .LBB21_64
	j	.LBB21_18
.LBB21_12:
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	mv	s2, a0
	blt	a2, a1, .LBB21_7
.LBB21_13:
	call	refill
	li	a1, 77
	blt	a1, a0, .LBB21_8
.LBB21_14:
	li	a1, 48
	beq	a0, a1, .LBB21_19
# %bb.15:
	li	a1, 73
	bne	a0, a1, .LBB21_32
.LBB21_16:
.Lpcrel_hi44:
	auipc	a0, %pcrel_hi(.L.str.6)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi44)
	call	take_word
	beqz	a0, .LBB21_18
# %bb.17:
.Lpcrel_hi45:
	auipc	a0, %pcrel_hi(.L.str.11)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi45)
	call	take_word
	lui	a0, 522240
	j	.LBB21_63
.LBB21_18:
	fmv.w.x	fa0, zero
	j	.LBB21_65
.LBB21_19:
	ld	a0, %pcrel_lo(.Lpcrel_hi41)(s1)
	addi	a0, a0, 1
	sd	a0, %pcrel_lo(.Lpcrel_hi41)(s1)
.Lpcrel_hi47:
	auipc	a0, %pcrel_hi(.L.str.12)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi47)
	call	take_word
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	ld	a1, %pcrel_lo(.Lpcrel_hi42)(s5)
	beqz	a0, .LBB21_33
# %bb.20:                               # %.preheader2
	li	s0, 0
	li	s6, 0
	li	s3, 0
	li	s8, 10
	li	s7, 6
	bge	a2, a1, .LBB21_27
	j	.LBB21_28
.LBB21_21:
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	addi	a2, a2, 1
	sd	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	li	s0, 1
	bge	a2, a1, .LBB21_27
	j	.LBB21_28
.LBB21_22:
	addiw	a3, a2, -87
.LBB21_23:
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	addi	a2, a2, 1
	srli	a0, s3, 56
	sd	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	bnez	a0, .LBB21_25
# %bb.24:
	slli	s3, s3, 4
	or	s3, s3, a3
	j	.LBB21_26
.LBB21_25:
	snez	a0, a3
	or	s3, s3, a0
	addi	s6, s6, 4
.LBB21_26:
	slli	a0, s0, 63
	srai	a0, a0, 63
	andi	a0, a0, -4
	add	s6, s6, a0
	blt	a2, a1, .LBB21_28
.LBB21_27:
	call	refill
	ld	a1, %pcrel_lo(.Lpcrel_hi42)(s5)
	addiw	a3, a0, -48
	bgeu	a3, s8, .LBB21_29
	j	.LBB21_23
.LBB21_28:
	add	a2, a2, s4
	lbu	a0, 0(a2)
	addiw	a3, a0, -48
	bltu	a3, s8, .LBB21_23
.LBB21_29:
	ori	a2, a0, 32
	addiw	a3, a2, -97
	bltu	a3, s7, .LBB21_22
# %bb.30:
	addi	a0, a0, -46
	snez	a0, a0
	or	a0, a0, s0
	andi	a0, a0, 1
	beqz	a0, .LBB21_21
# %bb.31:
.Lpcrel_hi48:
	auipc	a0, %pcrel_hi(.L.str.13)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi48)
	call	scan_exponent
	add	a1, a0, s6
	mv	a0, s3
	j	.LBB21_62
.LBB21_32:
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	ld	a1, %pcrel_lo(.Lpcrel_hi42)(s5)
.LBB21_33:
	li	s6, 0
	li	s10, 0
	li	s3, 0
	sd	zero, 8(sp)
	sd	zero, 0(sp)
	addi	s0, sp, 16
	li	s7, 9
	li	s8, 120
	li	s9, 46
.LBB21_34:                              # =>This Inner Loop Header: Depth=1
	bge	a2, a1, .LBB21_39
# %bb.35:                               #   in Loop: Header=BB21_34 Depth=1
	add	a2, a2, s4
	lbu	a0, 0(a2)
	addiw	a3, a0, -48
	bgeu	s7, a3, .LBB21_40
.LBB21_36:                              #   in Loop: Header=BB21_34 Depth=1
	bne	a0, s9, .LBB21_46
# %bb.37:                               #   in Loop: Header=BB21_34 Depth=1
	andi	a0, s10, 1
	bnez	a0, .LBB21_46
# %bb.38:                               #   in Loop: Header=BB21_34 Depth=1
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	addi	a2, a2, 1
	sd	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	li	s10, 1
	j	.LBB21_34
.LBB21_39:                              #   in Loop: Header=BB21_34 Depth=1
	call	refill
	ld	a1, %pcrel_lo(.Lpcrel_hi42)(s5)
	addiw	a3, a0, -48
	bltu	s7, a3, .LBB21_36
.LBB21_40:                              #   in Loop: Header=BB21_34 Depth=1
	ld	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	ld	a0, 0(sp)
	addi	a2, a2, 1
	sd	a2, %pcrel_lo(.Lpcrel_hi41)(s1)
	bne	a0, s8, .LBB21_42
# %bb.41:                               #   in Loop: Header=BB21_34 Depth=1
	snez	a0, a3
	or	s3, s3, a0
	addi	s6, s6, 1
	j	.LBB21_45
.LBB21_42:                              #   in Loop: Header=BB21_34 Depth=1
	bnez	a3, .LBB21_44
# %bb.43:                               #   in Loop: Header=BB21_34 Depth=1
	beqz	a0, .LBB21_45
.LBB21_44:                              #   in Loop: Header=BB21_34 Depth=1
	addi	a4, a0, 1
	sd	a4, 0(sp)
	add	a0, a0, s0
	sb	a3, 0(a0)
	ld	s6, 8(sp)
.LBB21_45:                              #   in Loop: Header=BB21_34 Depth=1
	andi	a0, s10, 255
	sub	s6, s6, a0
	sd	s6, 8(sp)
	j	.LBB21_34
.LBB21_46:
	ld	s1, 0(sp)
	li	a0, 2
	blt	s1, a0, .LBB21_50
# %bb.47:
	li	a0, 0
	addi	a6, s1, -1
	mv	a2, sp
	add	a2, a2, s1
	addi	a2, a2, 15
	li	a3, 1
.LBB21_48:                              # =>This Inner Loop Header: Depth=1
	add	a4, a2, a0
	lbu	a5, 0(a4)
	lbu	s1, 0(s0)
	mv	a1, a3
	sb	a5, 0(s0)
	sb	s1, 0(a4)
	addi	a0, a0, -1
	add	a4, a6, a0
	addi	a3, a3, 1
	addi	s0, s0, 1
	blt	a1, a4, .LBB21_48
# %bb.49:
	ld	s6, 8(sp)
	ld	s1, 0(sp)
.LBB21_50:
.Lpcrel_hi49:
	auipc	a0, %pcrel_hi(.L.str.14)
	addi	a0, a0, %pcrel_lo(.Lpcrel_hi49)
	call	scan_exponent
	add	a0, a0, s6
	sd	a0, 8(sp)
	beqz	s1, .LBB21_53
# %bb.51:
	add	a0, a0, s1
	addi	a1, a0, -1
	li	a0, -50
	mv	a2, s2
	bge	a1, a0, .LBB21_54
# %bb.52:
	li	a0, 0
	j	.LBB21_64
.LBB21_53:
	li	a0, 0
	j	.LBB21_63
.LBB21_54:
	li	a3, 40
	lui	a0, 522240
	blt	a3, a1, .LBB21_64
# %bb.55:
	li	s1, 10
	mul	a0, a1, s1
	slli	a1, a0, 48
	srai	a1, a1, 48
	lui	a2, 5
	addiw	a2, a2, 1365
	mul	a1, a1, a2
	srli	a1, a1, 16
	subw	a1, a1, a0
	slli	a1, a1, 48
	srli	s4, a1, 63
	srai	a1, a1, 49
	add	s4, s4, a1
	addi	a1, s4, 40
	mv	a0, sp
	mv	s5, sp
	call	decimal_scale
	ld	a0, 0(sp)
	ld	a3, 8(sp)
	seqz	a1, a0
	add	a2, a0, a3
	addi	a2, a2, -1
	addi	a1, a1, -1
	li	s0, 0
	and	a1, a1, a2
	bltz	a1, .LBB21_61
# %bb.56:                               # %.preheader
	sub	a1, a1, a3
	add	a2, a1, s5
	addi	a2, a2, 16
	not	a3, a3
	j	.LBB21_58
.LBB21_57:                              #   in Loop: Header=BB21_58 Depth=1
	mul	s0, s0, s1
	add	s0, s0, a4
	addi	a1, a1, -1
	addi	a2, a2, -1
	beq	a1, a3, .LBB21_61
.LBB21_58:                              # =>This Inner Loop Header: Depth=1
	li	a4, 0
	bltz	a1, .LBB21_57
# %bb.59:                               #   in Loop: Header=BB21_58 Depth=1
	bge	a1, a0, .LBB21_57
# %bb.60:                               #   in Loop: Header=BB21_58 Depth=1
	lbu	a4, 0(a2)
	j	.LBB21_57
.LBB21_61:
	mv	a0, sp
	li	a1, 0
	call	decimal_any_below
	or	a0, s3, a0
	andi	a0, a0, 1
	or	a0, a0, s0
	li	a1, -40
	sub	a1, a1, s4
.LBB21_62:
	call	nearest_float
.LBB21_63:
	mv	a2, s2
.LBB21_64:
	addi	a1, a2, -45
	seqz	a1, a1
	slli	a1, a1, 31
	or	a0, a0, a1
	fmv.w.x	fa0, a0
.LBB21_65:
	ld	ra, 904(sp)                     # 8-byte Folded Reload
	ld	s0, 896(sp)                     # 8-byte Folded Reload
	ld	s1, 888(sp)                     # 8-byte Folded Reload
	ld	s2, 880(sp)                     # 8-byte Folded Reload
	ld	s3, 872(sp)                     # 8-byte Folded Reload
	ld	s4, 864(sp)                     # 8-byte Folded Reload
	ld	s5, 856(sp)                     # 8-byte Folded Reload
	ld	s6, 848(sp)                     # 8-byte Folded Reload
	ld	s7, 840(sp)                     # 8-byte Folded Reload
	ld	s8, 832(sp)                     # 8-byte Folded Reload
	ld	s9, 824(sp)                     # 8-byte Folded Reload
	ld	s10, 816(sp)                    # 8-byte Folded Reload
	addi	sp, sp, 912
	ret
.Lfunc_end21:
	.size	scan_float, .Lfunc_end21-scan_float
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.getarray,"ax",@progbits
	.weak	getarray                        # -- Begin function getarray
	.p2align	1
	.type	getarray,@function
getarray:                               # @getarray
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	sd	s2, 0(sp)                       # 8-byte Folded Spill
	mv	s0, a0
	call	scan_int
	mv	s2, a0
	blez	a0, .LBB22_3
# %bb.1:
	slli	s1, s2, 2
	add	s1, s1, s0
.LBB22_2:                               # =>This Inner Loop Header: Depth=1
	call	scan_int
	sw	a0, 0(s0)
	addi	s0, s0, 4
	bne	s0, s1, .LBB22_2
.LBB22_3:
	mv	a0, s2
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	ld	s2, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	ret
.Lfunc_end22:
	.size	getarray, .Lfunc_end22-getarray
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.getfarray,"ax",@progbits
	.weak	getfarray                       # -- Begin function getfarray
	.p2align	1
	.type	getfarray,@function
getfarray:                              # @getfarray
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	sd	s2, 0(sp)                       # 8-byte Folded Spill
	mv	s0, a0
	call	scan_int
	mv	s2, a0
	blez	a0, .LBB23_3
# %bb.1:
	slli	s1, s2, 2
	add	s1, s1, s0
.LBB23_2:                               # =>This Inner Loop Header: Depth=1
	call	scan_float
	fsw	fa0, 0(s0)
	addi	s0, s0, 4
	bne	s0, s1, .LBB23_2
.LBB23_3:
	mv	a0, s2
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	ld	s2, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	ret
.Lfunc_end23:
	.size	getfarray, .Lfunc_end23-getfarray
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.putch,"ax",@progbits
	.weak	putch                           # -- Begin function putch
	.p2align	1
	.type	putch,@function
putch:                                  # @putch
# %bb.0:
	tail	put_byte
.Lfunc_end24:
	.size	putch, .Lfunc_end24-putch
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.putint,"ax",@progbits
	.weak	putint                          # -- Begin function putint
	.p2align	1
	.type	putint,@function
putint:                                 # @putint
# %bb.0:
	tail	put_int
.Lfunc_end25:
	.size	putint, .Lfunc_end25-putint
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.put_int,"ax",@progbits
	.p2align	1                               # -- Begin function put_int
	.type	put_int,@function
put_int:                                # @put_int
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
.Lpcrel_hi50:
	auipc	s1, %pcrel_hi(output_end)
	ld	a2, %pcrel_lo(.Lpcrel_hi50)(s1)
	lui	a1, 16
	addiw	a1, a1, -11
	mv	s0, a0
	blt	a2, a1, .LBB26_2
# %bb.1:
	call	flush
	ld	a2, %pcrel_lo(.Lpcrel_hi50)(s1)
.LBB26_2:
.Lpcrel_hi51:
	auipc	a0, %pcrel_hi(output)
	addi	a1, a0, %pcrel_lo(.Lpcrel_hi51)
	add	a0, a1, a2
	bltz	s0, .LBB26_4
# %bb.3:
	li	a2, 10
	bgeu	s0, a2, .LBB26_5
	j	.LBB26_7
.LBB26_4:
	li	a2, 45
	sb	a2, 0(a0)
	addi	a0, a0, 1
	neg	s0, s0
	li	a2, 10
	bltu	s0, a2, .LBB26_7
.LBB26_5:                               # %.preheader
	li	a3, 10
.LBB26_6:                               # =>This Inner Loop Header: Depth=1
	mul	a3, a3, a2
	addi	a0, a0, 1
	bgeu	s0, a3, .LBB26_6
.LBB26_7:
	sub	a1, a0, a1
	addi	a1, a1, 1
	sd	a1, %pcrel_lo(.Lpcrel_hi50)(s1)
	lui	a1, 205
	addiw	a1, a1, -819
	slli	a1, a1, 12
	addi	a1, a1, -819
	li	a2, 246
.LBB26_8:                               # =>This Inner Loop Header: Depth=1
	mul	a3, s0, a1
	srli	a3, a3, 35
	mul	a4, a3, a2
	add	a4, a4, s0
	addi	a4, a4, 48
	addi	a5, a0, -1
	sb	a4, 0(a0)
	mv	s0, a3
	mv	a0, a5
	bnez	a3, .LBB26_8
# %bb.9:
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	ret
.Lfunc_end26:
	.size	put_int, .Lfunc_end26-put_int
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.putfloat,"ax",@progbits
	.weak	putfloat                        # -- Begin function putfloat
	.p2align	1
	.type	putfloat,@function
putfloat:                               # @putfloat
# %bb.0:
	addi	sp, sp, -48
	sd	ra, 40(sp)                      # 8-byte Folded Spill
	sd	zero, 8(sp)
	li	a0, -1
	sd	a0, 16(sp)
	li	a0, 32
	sw	a0, 32(sp)
	sw	zero, 24(sp)
	sb	zero, 28(sp)
	fcvt.d.s	fa5, fa0
	fmv.x.d	a1, fa5
	addi	a0, sp, 8
	call	format_exactly
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	addi	sp, sp, 48
	ret
.Lfunc_end27:
	.size	putfloat, .Lfunc_end27-putfloat
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.putarray,"ax",@progbits
	.weak	putarray                        # -- Begin function putarray
	.p2align	1
	.type	putarray,@function
putarray:                               # @putarray
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	mv	s0, a1
	mv	s1, a0
	call	put_int
	li	a0, 58
	call	put_byte
	blez	s1, .LBB28_3
# %bb.1:
	slli	s1, s1, 2
	add	s1, s1, s0
.LBB28_2:                               # =>This Inner Loop Header: Depth=1
	li	a0, 32
	call	put_byte
	lw	a0, 0(s0)
	call	put_int
	addi	s0, s0, 4
	bne	s0, s1, .LBB28_2
.LBB28_3:
	li	a0, 10
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	tail	put_byte
.Lfunc_end28:
	.size	putarray, .Lfunc_end28-putarray
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.putfarray,"ax",@progbits
	.weak	putfarray                       # -- Begin function putfarray
	.p2align	1
	.type	putfarray,@function
putfarray:                              # @putfarray
# %bb.0:
	addi	sp, sp, -80
	sd	ra, 72(sp)                      # 8-byte Folded Spill
	sd	s0, 64(sp)                      # 8-byte Folded Spill
	sd	s1, 56(sp)                      # 8-byte Folded Spill
	sd	s2, 48(sp)                      # 8-byte Folded Spill
	sd	s3, 40(sp)                      # 8-byte Folded Spill
	mv	s0, a1
	mv	s1, a0
	call	put_int
	li	a0, 58
	call	put_byte
	blez	s1, .LBB29_3
# %bb.1:
	slli	s1, s1, 2
	add	s1, s1, s0
	li	s2, 32
	li	s3, -1
.LBB29_2:                               # =>This Inner Loop Header: Depth=1
	li	a0, 32
	call	put_byte
	flw	fa5, 0(s0)
	sd	zero, 8(sp)
	sd	s3, 16(sp)
	sw	s2, 32(sp)
	sw	zero, 24(sp)
	sb	zero, 28(sp)
	fcvt.d.s	fa5, fa5
	fmv.x.d	a1, fa5
	addi	a0, sp, 8
	call	format_exactly
	addi	s0, s0, 4
	bne	s0, s1, .LBB29_2
.LBB29_3:
	li	a0, 10
	ld	ra, 72(sp)                      # 8-byte Folded Reload
	ld	s0, 64(sp)                      # 8-byte Folded Reload
	ld	s1, 56(sp)                      # 8-byte Folded Reload
	ld	s2, 48(sp)                      # 8-byte Folded Reload
	ld	s3, 40(sp)                      # 8-byte Folded Reload
	addi	sp, sp, 80
	tail	put_byte
.Lfunc_end29:
	.size	putfarray, .Lfunc_end29-putfarray
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.parse_count,"ax",@progbits
	.p2align	1                               # -- Begin function parse_count
	.type	parse_count,@function
parse_count:                            # @parse_count
# %bb.0:
	ld	a2, 0(a0)
	lbu	a1, 0(a2)
	li	a3, 42
	bne	a1, a3, .LBB30_2
# %bb.1:
	ld	a3, 8(a0)
	addi	a2, a2, 1
	lw	a1, 0(a3)
	sd	a2, 0(a0)
	addi	a3, a3, 8
	sd	a3, 8(a0)
	mv	a0, a1
	ret
.LBB30_2:
	addi	a1, a1, -48
	li	a3, 9
	bltu	a3, a1, .LBB30_6
# %bb.3:                                # %.preheader
	li	a1, 0
	addi	a2, a2, 1
	li	a3, 10
.LBB30_4:                               # =>This Inner Loop Header: Depth=1
	sd	a2, 0(a0)
	lbu	a4, -1(a2)
	lbu	a5, 0(a2)
	mul	a1, a1, a3
	add	a1, a1, a4
	addi	a1, a1, -48
	addi	a4, a5, -48
	addi	a2, a2, 1
	bltu	a4, a3, .LBB30_4
# %bb.5:
	mv	a0, a1
	ret
.LBB30_6:
	li	a0, 0
	ret
.Lfunc_end30:
	.size	parse_count, .Lfunc_end30-parse_count
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.format_integer,"ax",@progbits
	.p2align	1                               # -- Begin function format_integer
	.type	format_integer,@function
format_integer:                         # @format_integer
# %bb.0:
	addi	sp, sp, -64
	sd	ra, 56(sp)                      # 8-byte Folded Spill
	sd	s0, 48(sp)                      # 8-byte Folded Spill
	sd	s1, 40(sp)                      # 8-byte Folded Spill
	sd	s2, 32(sp)                      # 8-byte Folded Spill
	sd	s3, 24(sp)                      # 8-byte Folded Spill
	sd	s4, 16(sp)                      # 8-byte Folded Spill
	sd	s5, 8(sp)                       # 8-byte Folded Spill
	mv	s4, a0
	lw	a0, 24(a0)
	mv	s3, a2
	li	a2, 64
	subw	a2, a2, a0
	negw	a0, a0
	slli	a2, a2, 32
	sll	a0, a1, a0
	beqz	a3, .LBB31_4
# %bb.1:
	bltz	a0, .LBB31_5
# %bb.2:
	lbu	a1, 20(s4)
	andi	s2, a1, 255
	li	a1, 45
	bne	s2, a1, .LBB31_6
# %bb.3:
	neg	a0, a0
	j	.LBB31_6
.LBB31_4:
	li	s2, 0
	j	.LBB31_6
.LBB31_5:
	neg	a0, a0
	li	s2, 45
.LBB31_6:
	ld	s0, 8(s4)
	srli	a2, a2, 32
	bltz	s0, .LBB31_8
# %bb.7:
	sb	zero, 17(s4)
	j	.LBB31_9
.LBB31_8:
	li	s0, 1
	sd	s0, 8(s4)
.LBB31_9:
	srl	s5, a0, a2
	mv	a0, s5
	mv	a1, s3
	call	count_digits
	lbu	a1, 18(s4)
	addi	a2, s3, -8
	seqz	a2, a2
	and	a2, a2, a1
	add	s1, a0, a2
	blt	s0, s1, .LBB31_11
# %bb.10:
	mv	s1, s0
.LBB31_11:
	addi	a0, s3, -16
	seqz	a0, a0
	snez	a2, s5
	and	a0, a0, a1
	and	a2, a2, a0
	mv	a0, s4
	mv	a1, s2
	mv	a3, s1
	call	open_field
	lbu	a3, 19(s4)
	mv	s2, a0
	mv	a0, s5
	mv	a1, s3
	mv	a2, s1
	call	put_digits
	li	a0, 32
	mv	a1, s2
	ld	ra, 56(sp)                      # 8-byte Folded Reload
	ld	s0, 48(sp)                      # 8-byte Folded Reload
	ld	s1, 40(sp)                      # 8-byte Folded Reload
	ld	s2, 32(sp)                      # 8-byte Folded Reload
	ld	s3, 24(sp)                      # 8-byte Folded Reload
	ld	s4, 16(sp)                      # 8-byte Folded Reload
	ld	s5, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 64
	tail	put_repeated
.Lfunc_end31:
	.size	format_integer, .Lfunc_end31-format_integer
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.format_text,"ax",@progbits
	.p2align	1                               # -- Begin function format_text
	.type	format_text,@function
format_text:                            # @format_text
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	sd	s2, 0(sp)                       # 8-byte Folded Spill
	mv	s1, a2
	mv	s0, a1
	li	a1, 0
	li	a2, 0
	mv	a3, s1
	call	open_field
	mv	s2, a0
	blez	s1, .LBB32_3
# %bb.1:                                # %.preheader
	add	s1, s1, s0
.LBB32_2:                               # =>This Inner Loop Header: Depth=1
	lbu	a0, 0(s0)
	call	put_byte
	addi	s0, s0, 1
	bne	s0, s1, .LBB32_2
.LBB32_3:
	li	a0, 32
	mv	a1, s2
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	ld	s2, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	tail	put_repeated
.Lfunc_end32:
	.size	format_text, .Lfunc_end32-format_text
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.format_exactly,"ax",@progbits
	.p2align	1                               # -- Begin function format_exactly
	.type	format_exactly,@function
format_exactly:                         # @format_exactly
# %bb.0:
	addi	sp, sp, -80
	sd	ra, 72(sp)                      # 8-byte Folded Spill
	sd	s0, 64(sp)                      # 8-byte Folded Spill
	sd	s1, 56(sp)                      # 8-byte Folded Spill
	sd	s2, 48(sp)                      # 8-byte Folded Spill
	sd	s3, 40(sp)                      # 8-byte Folded Spill
	sd	s4, 32(sp)                      # 8-byte Folded Spill
	sd	s5, 24(sp)                      # 8-byte Folded Spill
	sd	s6, 16(sp)                      # 8-byte Folded Spill
	sd	s7, 8(sp)                       # 8-byte Folded Spill
	sd	s8, 0(sp)                       # 8-byte Folded Spill
	mv	s1, a1
	mv	s4, a0
	call	format_special
	beqz	a0, .LBB33_2
# %bb.1:
	ld	ra, 72(sp)                      # 8-byte Folded Reload
	ld	s0, 64(sp)                      # 8-byte Folded Reload
	ld	s1, 56(sp)                      # 8-byte Folded Reload
	ld	s2, 48(sp)                      # 8-byte Folded Reload
	ld	s3, 40(sp)                      # 8-byte Folded Reload
	ld	s4, 32(sp)                      # 8-byte Folded Reload
	ld	s5, 24(sp)                      # 8-byte Folded Reload
	ld	s6, 16(sp)                      # 8-byte Folded Reload
	ld	s7, 8(sp)                       # 8-byte Folded Reload
	ld	s8, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 80
	ret
.LBB33_2:
	bltz	s1, .LBB33_4
# %bb.3:
	lbu	s2, 20(s4)
	j	.LBB33_5
.LBB33_4:
	li	s2, 45
.LBB33_5:
	slli	a0, s1, 12
	srli	a0, a0, 12
	li	a1, 2047
	slli	a1, a1, 52
	and	a1, a1, s1
	snez	a1, a1
	slli	a1, a1, 52
	or	s7, a1, a0
	beqz	s7, .LBB33_10
# %bb.6:
	slli	a0, s1, 1
	srli	a0, a0, 53
	seqz	a1, a0
	add	a0, a0, a1
	addi	s3, a0, -1023
	ld	a0, 8(s4)
	bltz	a0, .LBB33_11
.LBB33_7:
	li	a1, 12
	bltu	a1, a0, .LBB33_13
# %bb.8:
	slli	a1, a0, 2
	li	a2, 52
	subw	a2, a2, a1
	li	a3, 51
	subw	a3, a3, a1
	li	a1, 1
	sll	a1, a1, a3
	srl	a3, s7, a2
	andi	a3, a3, 1
	add	a1, a1, s7
	add	a1, a1, a3
	addi	a1, a1, -1
	srl	s7, a1, a2
	bnez	a0, .LBB33_18
.LBB33_9:
	lbu	s5, 18(s4)
	li	s6, 0
	addi	s0, s5, 1
	j	.LBB33_19
.LBB33_10:
	li	s3, 0
	ld	a0, 8(s4)
	bgez	a0, .LBB33_7
.LBB33_11:
	andi	s1, s1, 15
	li	a0, 13
	beqz	s1, .LBB33_14
# %bb.12:
	mv	a1, s7
	j	.LBB33_17
.LBB33_13:
	li	s0, 2
	li	s6, 13
	li	s5, 1
	j	.LBB33_19
.LBB33_14:                              # %.preheader
	li	a0, 13
	li	a2, 1
.LBB33_15:                              # =>This Inner Loop Header: Depth=1
	mv	a3, a0
	srli	a1, s7, 4
	addi	a0, a0, -1
	beq	a3, a2, .LBB33_17
# %bb.16:                               #   in Loop: Header=BB33_15 Depth=1
	andi	a3, s7, 240
	mv	s7, a1
	beqz	a3, .LBB33_15
.LBB33_17:
	sd	a0, 8(s4)
	mv	s7, a1
	beqz	a0, .LBB33_9
.LBB33_18:
	li	s0, 2
	li	s5, 1
	mv	s6, a0
.LBB33_19:
	ld	a1, 0(s4)
	add	s0, s0, a0
	beqz	a1, .LBB33_23
# %bb.20:
	srai	a0, s3, 63
	xor	a1, s3, a0
	sub	a0, a1, a0
	li	a1, 10
	call	count_digits
	bgtz	a0, .LBB33_22
# %bb.21:
	li	a0, 1
.LBB33_22:
	addi	a0, a0, 2
	j	.LBB33_24
.LBB33_23:
	li	a0, 0
.LBB33_24:
	add	a3, s0, a0
	li	a2, 1
	mv	a0, s4
	mv	a1, s2
	call	open_field
	mv	s2, a0
	slli	a0, s6, 2
	srl	a0, s7, a0
	sext.w	a2, a0
	li	a3, 10
	li	a1, 48
	blt	a2, a3, .LBB33_26
# %bb.25:
	li	a1, 87
.LBB33_26:
	addw	a0, a0, a1
	call	put_byte
	beqz	s5, .LBB33_28
# %bb.27:
	li	a0, 46
	call	put_byte
.LBB33_28:
	blez	s6, .LBB33_35
# %bb.29:
	addi	s1, s6, 1
	slli	s0, s6, 2
	addi	s0, s0, -4
	li	s5, 10
	li	s8, 1
	j	.LBB33_31
.LBB33_30:                              #   in Loop: Header=BB33_31 Depth=1
	add	a0, a0, a1
	call	put_byte
	addi	s1, s1, -1
	addi	s0, s0, -4
	bgeu	s8, s1, .LBB33_35
.LBB33_31:                              # =>This Inner Loop Header: Depth=1
	lbu	a1, 19(s4)
	li	a0, 55
	bnez	a1, .LBB33_33
# %bb.32:                               #   in Loop: Header=BB33_31 Depth=1
	li	a0, 87
.LBB33_33:                              #   in Loop: Header=BB33_31 Depth=1
	srl	a1, s7, s0
	andi	a1, a1, 15
	bgeu	a1, s5, .LBB33_30
# %bb.34:                               #   in Loop: Header=BB33_31 Depth=1
	li	a0, 48
	j	.LBB33_30
.LBB33_35:
	ld	a0, 8(s4)
	sub	a1, a0, s6
	li	a0, 48
	call	put_repeated
	lbu	a1, 19(s4)
	li	a0, 80
	bnez	a1, .LBB33_37
# %bb.36:
	li	a0, 112
.LBB33_37:
	li	a2, 1
	mv	a1, s3
	call	put_exponent
	li	a0, 32
	mv	a1, s2
	ld	ra, 72(sp)                      # 8-byte Folded Reload
	ld	s0, 64(sp)                      # 8-byte Folded Reload
	ld	s1, 56(sp)                      # 8-byte Folded Reload
	ld	s2, 48(sp)                      # 8-byte Folded Reload
	ld	s3, 40(sp)                      # 8-byte Folded Reload
	ld	s4, 32(sp)                      # 8-byte Folded Reload
	ld	s5, 24(sp)                      # 8-byte Folded Reload
	ld	s6, 16(sp)                      # 8-byte Folded Reload
	ld	s7, 8(sp)                       # 8-byte Folded Reload
	ld	s8, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 80
	tail	put_repeated
.Lfunc_end33:
	.size	format_exactly, .Lfunc_end33-format_exactly
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.format_special,"ax",@progbits
	.p2align	1                               # -- Begin function format_special
	.type	format_special,@function
format_special:                         # @format_special
# %bb.0:
	addi	sp, sp, -48
	sd	ra, 40(sp)                      # 8-byte Folded Spill
	sd	s0, 32(sp)                      # 8-byte Folded Spill
	sd	s1, 24(sp)                      # 8-byte Folded Spill
	sd	s2, 16(sp)                      # 8-byte Folded Spill
	sd	s3, 8(sp)                       # 8-byte Folded Spill
	sd	s4, 0(sp)                       # 8-byte Folded Spill
	li	s2, 2047
	slli	s2, s2, 52
	and	s3, a1, s2
	bne	s3, s2, .LBB34_10
# %bb.1:
	mv	s1, a1
	mv	s0, a0
	sb	zero, 17(a0)
	bltz	a1, .LBB34_3
# %bb.2:
	lbu	a1, 20(s0)
	j	.LBB34_4
.LBB34_3:
	li	a1, 45
.LBB34_4:
	li	a3, 3
	mv	a0, s0
	li	a2, 0
	call	open_field
	slli	s1, s1, 12
	mv	s4, a0
	beqz	s1, .LBB34_6
# %bb.5:
.Lpcrel_hi53:
	auipc	a0, %pcrel_hi(.L.str.5)
	addi	s1, a0, %pcrel_lo(.Lpcrel_hi53)
	lbu	a0, 0(s1)
	bnez	a0, .LBB34_7
	j	.LBB34_9
.LBB34_6:
.Lpcrel_hi52:
	auipc	a0, %pcrel_hi(.L.str.6)
	addi	s1, a0, %pcrel_lo(.Lpcrel_hi52)
	lbu	a0, 0(s1)
	beqz	a0, .LBB34_9
.LBB34_7:
	addi	s1, s1, 1
.LBB34_8:                               # =>This Inner Loop Header: Depth=1
	lbu	a1, 19(s0)
	andi	a0, a0, 255
	slli	a1, a1, 63
	srli	a1, a1, 58
	sub	a0, a0, a1
	call	put_byte
	lbu	a0, 0(s1)
	addi	s1, s1, 1
	bnez	a0, .LBB34_8
.LBB34_9:
	li	a0, 32
	mv	a1, s4
	call	put_repeated
.LBB34_10:
	xor	a0, s3, s2
	seqz	a0, a0
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	ld	s0, 32(sp)                      # 8-byte Folded Reload
	ld	s1, 24(sp)                      # 8-byte Folded Reload
	ld	s2, 16(sp)                      # 8-byte Folded Reload
	ld	s3, 8(sp)                       # 8-byte Folded Reload
	ld	s4, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 48
	ret
.Lfunc_end34:
	.size	format_special, .Lfunc_end34-format_special
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.format_decimal,"ax",@progbits
	.p2align	1                               # -- Begin function format_decimal
	.type	format_decimal,@function
format_decimal:                         # @format_decimal
# %bb.0:
	addi	sp, sp, -928
	sd	ra, 920(sp)                     # 8-byte Folded Spill
	sd	s0, 912(sp)                     # 8-byte Folded Spill
	sd	s1, 904(sp)                     # 8-byte Folded Spill
	sd	s2, 896(sp)                     # 8-byte Folded Spill
	sd	s3, 888(sp)                     # 8-byte Folded Spill
	sd	s4, 880(sp)                     # 8-byte Folded Spill
	sd	s5, 872(sp)                     # 8-byte Folded Spill
	sd	s6, 864(sp)                     # 8-byte Folded Spill
	sd	s7, 856(sp)                     # 8-byte Folded Spill
	sd	s8, 848(sp)                     # 8-byte Folded Spill
	sd	s9, 840(sp)                     # 8-byte Folded Spill
	sd	s10, 832(sp)                    # 8-byte Folded Spill
	sd	s11, 824(sp)                    # 8-byte Folded Spill
	mv	s6, a3
	mv	s1, a2
	mv	s2, a1
	mv	s3, a0
	sd	zero, 16(sp)
	sd	zero, 8(sp)
	slli	a0, a2, 12
	srli	a0, a0, 12
	li	a1, 2047
	slli	a1, a1, 52
	and	a1, a1, a2
	snez	a1, a1
	slli	a1, a1, 52
	or	a2, a1, a0
	addi	a0, sp, 8
	li	a1, 1
	call	decimal_multiply_add
	slli	s1, s1, 1
	srli	s1, s1, 53
	seqz	a0, s1
	add	a0, a0, s1
	addi	a1, a0, -1075
	addi	a0, sp, 8
	call	decimal_scale
	ld	s0, 8(s3)
	bgez	s0, .LBB35_2
# %bb.1:
	li	s0, 6
.LBB35_2:
	addi	a0, s6, -103
	seqz	a0, a0
	snez	a1, s0
	and	s9, a0, a1
	li	a0, 102
	sub	s8, s0, s9
	bne	s6, a0, .LBB35_4
# %bb.3:
	li	a0, 0
	j	.LBB35_6
.LBB35_4:
	ld	a0, 8(sp)
	beqz	a0, .LBB35_6
# %bb.5:
	ld	a1, 16(sp)
	add	a0, a0, a1
	addi	a0, a0, -1
.LBB35_6:
	sub	a1, a0, s8
	addi	a0, sp, 8
	call	decimal_round
	ld	s11, 8(sp)
	ld	s1, 16(sp)
	seqz	a0, s11
	add	a1, s11, s1
	addi	a1, a1, -1
	addi	a0, a0, -1
	li	a2, 103
	and	s4, a0, a1
	bne	s6, a2, .LBB35_18
# %bb.7:
	slti	a0, s4, -4
	slt	a1, s8, s4
	or	a0, a0, a1
	neg	a1, a0
	and	s7, a1, s4
	mv	s6, s4
	blt	s7, s4, .LBB35_9
# %bb.8:
	mv	s6, s7
.LBB35_9:
	lbu	a1, 18(s3)
	sub	s8, s8, s4
	add	s8, s8, s7
	bnez	a1, .LBB35_20
# %bb.10:
	beqz	s8, .LBB35_20
# %bb.11:
	li	a1, 0
	neg	a2, s9
	add	a3, s0, s1
	add	a3, a3, a2
	sub	a3, s4, a3
	addi	a4, sp, 8
	add	a4, a4, a3
	addi	a4, a4, 16
	j	.LBB35_13
.LBB35_12:                              #   in Loop: Header=BB35_13 Depth=1
	addi	a1, a1, 1
	beq	s8, a1, .LBB35_25
.LBB35_13:                              # =>This Inner Loop Header: Depth=1
	add	a5, a3, a1
	bltz	a5, .LBB35_12
# %bb.14:                               #   in Loop: Header=BB35_13 Depth=1
	bge	a5, s11, .LBB35_12
# %bb.15:                               #   in Loop: Header=BB35_13 Depth=1
	add	a5, a4, a1
	lbu	a5, 0(a5)
	beqz	a5, .LBB35_12
# %bb.16:
	sub	s8, s8, a1
	add	s0, s0, s6
	add	a2, a2, s0
	sub	a2, a2, s4
	sub	a2, a2, a1
	addi	s9, a2, 2
	li	s5, 1
	bnez	a0, .LBB35_27
# %bb.17:
	li	s7, 0
	j	.LBB35_22
.LBB35_18:
	addi	a0, s6, -101
	seqz	a0, a0
	neg	a1, a0
	and	s7, a1, s4
	mv	s6, s4
	blt	s7, s4, .LBB35_20
# %bb.19:
	mv	s6, s7
.LBB35_20:
	beqz	s8, .LBB35_23
# %bb.21:
	sub	a1, s6, s7
	add	a1, a1, s8
	addi	s9, a1, 2
	li	s5, 1
	bnez	a0, .LBB35_28
.LBB35_22:
	li	s10, 0
	j	.LBB35_33
.LBB35_23:
	lbu	s5, 18(s3)
	sub	a1, s6, s7
	add	a1, a1, s5
	addi	s9, a1, 1
	beqz	a0, .LBB35_32
# %bb.24:
	li	s8, 0
	j	.LBB35_28
.LBB35_25:
	lbu	s5, 18(s3)
	sub	a1, s6, s7
	add	a1, a1, s5
	addi	s9, a1, 1
	beqz	a0, .LBB35_31
# %bb.26:
	li	s8, 0
.LBB35_27:
	mv	s7, s4
.LBB35_28:
	srai	a0, s4, 63
	xor	a1, s4, a0
	sub	a0, a1, a0
	li	a1, 10
	call	count_digits
	li	a1, 2
	blt	a1, a0, .LBB35_30
# %bb.29:
	li	a0, 2
.LBB35_30:
	addi	a0, a0, 2
	li	s10, 1
	j	.LBB35_33
.LBB35_31:
	li	s7, 0
.LBB35_32:
	li	s10, 0
	li	s8, 0
.LBB35_33:
	add	a3, a0, s9
	mv	a0, s3
	mv	a1, s2
	li	a2, 0
	call	open_field
	sub	a1, s7, s8
	mv	s2, a0
	bge	s6, a1, .LBB35_39
.LBB35_34:
	beqz	s10, .LBB35_38
# %bb.35:
	lbu	a1, 19(s3)
	li	a0, 69
	bnez	a1, .LBB35_37
# %bb.36:
	li	a0, 101
.LBB35_37:
	li	a2, 2
	mv	a1, s4
	call	put_exponent
.LBB35_38:
	li	a0, 32
	mv	a1, s2
	ld	ra, 920(sp)                     # 8-byte Folded Reload
	ld	s0, 912(sp)                     # 8-byte Folded Reload
	ld	s1, 904(sp)                     # 8-byte Folded Reload
	ld	s2, 896(sp)                     # 8-byte Folded Reload
	ld	s3, 888(sp)                     # 8-byte Folded Reload
	ld	s4, 880(sp)                     # 8-byte Folded Reload
	ld	s5, 872(sp)                     # 8-byte Folded Reload
	ld	s6, 864(sp)                     # 8-byte Folded Reload
	ld	s7, 856(sp)                     # 8-byte Folded Reload
	ld	s8, 848(sp)                     # 8-byte Folded Reload
	ld	s9, 840(sp)                     # 8-byte Folded Reload
	ld	s10, 832(sp)                    # 8-byte Folded Reload
	ld	s11, 824(sp)                    # 8-byte Folded Reload
	addi	sp, sp, 928
	tail	put_repeated
.LBB35_39:
	mv	a0, s1
	sub	s1, s7, s6
	sub	s0, s6, a0
	addi	a0, sp, 8
	add	a0, a0, s0
	addi	s6, a0, 16
	addi	s8, s8, 1
	j	.LBB35_41
.LBB35_40:                              #   in Loop: Header=BB35_41 Depth=1
	addi	s1, s1, 1
	addi	s6, s6, -1
	addi	s0, s0, -1
	beq	s1, s8, .LBB35_34
.LBB35_41:                              # =>This Inner Loop Header: Depth=1
	li	a0, 0
	bltz	s0, .LBB35_44
# %bb.42:                               #   in Loop: Header=BB35_41 Depth=1
	bge	s0, s11, .LBB35_44
# %bb.43:                               #   in Loop: Header=BB35_41 Depth=1
	lbu	a0, 0(s6)
.LBB35_44:                              #   in Loop: Header=BB35_41 Depth=1
	addi	a0, a0, 48
	call	put_byte
	seqz	a0, s1
	and	a0, a0, s5
	beqz	a0, .LBB35_40
# %bb.45:                               #   in Loop: Header=BB35_41 Depth=1
	li	a0, 46
	call	put_byte
	j	.LBB35_40
.Lfunc_end35:
	.size	format_decimal, .Lfunc_end35-format_decimal
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.count_digits,"ax",@progbits
	.p2align	1                               # -- Begin function count_digits
	.type	count_digits,@function
count_digits:                           # @count_digits
# %bb.0:
	beqz	a0, .LBB36_3
# %bb.1:                                # %.preheader
	mv	a2, a0
	li	a0, 0
.LBB36_2:                               # =>This Inner Loop Header: Depth=1
	mv	a3, a2
	addi	a0, a0, 1
	divu	a2, a2, a1
	bgeu	a3, a1, .LBB36_2
.LBB36_3:
	ret
.Lfunc_end36:
	.size	count_digits, .Lfunc_end36-count_digits
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.open_field,"ax",@progbits
	.p2align	1                               # -- Begin function open_field
	.type	open_field,@function
open_field:                             # @open_field
# %bb.0:
	addi	sp, sp, -48
	sd	ra, 40(sp)                      # 8-byte Folded Spill
	sd	s0, 32(sp)                      # 8-byte Folded Spill
	sd	s1, 24(sp)                      # 8-byte Folded Spill
	sd	s2, 16(sp)                      # 8-byte Folded Spill
	sd	s3, 8(sp)                       # 8-byte Folded Spill
	mv	s1, a2
	mv	s0, a0
	ld	s2, 0(a0)
	seqz	a0, a1
	neg	a2, a2
	andi	a2, a2, -2
	lbu	a4, 16(s0)
	not	a3, a3
	add	a0, a0, a3
	add	a0, a0, a2
	add	s2, s2, a0
	bnez	a4, .LBB37_3
# %bb.1:
	lbu	a0, 17(s0)
	bnez	a0, .LBB37_3
# %bb.2:
	li	a0, 32
	mv	s3, a1
	mv	a1, s2
	call	put_repeated
	mv	a1, s3
.LBB37_3:
	beqz	a1, .LBB37_5
# %bb.4:
	mv	a0, a1
	call	put_byte
.LBB37_5:
	beqz	s1, .LBB37_9
# %bb.6:
	li	a0, 48
	call	put_byte
	lbu	a1, 19(s0)
	li	a0, 88
	bnez	a1, .LBB37_8
# %bb.7:
	li	a0, 120
.LBB37_8:
	call	put_byte
.LBB37_9:
	lbu	a0, 16(s0)
	bnez	a0, .LBB37_13
# %bb.10:
	lbu	a0, 17(s0)
	beqz	a0, .LBB37_12
# %bb.11:
	li	a0, 48
	mv	a1, s2
	call	put_repeated
	lbu	a0, 16(s0)
	andi	a0, a0, 1
	bnez	a0, .LBB37_13
.LBB37_12:
	li	s2, 0
.LBB37_13:
	mv	a0, s2
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	ld	s0, 32(sp)                      # 8-byte Folded Reload
	ld	s1, 24(sp)                      # 8-byte Folded Reload
	ld	s2, 16(sp)                      # 8-byte Folded Reload
	ld	s3, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 48
	ret
.Lfunc_end37:
	.size	open_field, .Lfunc_end37-open_field
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.put_digits,"ax",@progbits
	.p2align	1                               # -- Begin function put_digits
	.type	put_digits,@function
put_digits:                             # @put_digits
# %bb.0:
	beqz	a0, .LBB38_10
# %bb.1:                                # %.preheader
	addi	sp, sp, -64
	sd	ra, 56(sp)                      # 8-byte Folded Spill
	sd	s0, 48(sp)                      # 8-byte Folded Spill
	sd	s1, 40(sp)                      # 8-byte Folded Spill
	sd	s2, 32(sp)                      # 8-byte Folded Spill
	sd	s3, 24(sp)                      # 8-byte Folded Spill
	mv	s2, a3
	addi	s1, sp, 1
.LBB38_2:                               # =>This Inner Loop Header: Depth=1
	mv	a3, a0
	divu	a0, a0, a1
	mul	a4, a0, a1
	subw	a4, a3, a4
	sb	a4, 1(s1)
	addi	s1, s1, 1
	addi	a2, a2, -1
	bgeu	a3, a1, .LBB38_2
# %bb.3:
	li	a0, 48
	mv	a1, a2
	call	put_repeated
	li	s0, 55
	bnez	s2, .LBB38_5
# %bb.4:
	li	s0, 87
.LBB38_5:
	addi	s2, sp, 1
	li	s3, 10
	j	.LBB38_7
.LBB38_6:                               #   in Loop: Header=BB38_7 Depth=1
	add	a0, a0, a1
	call	put_byte
	addi	s1, s1, -1
	beq	s1, s2, .LBB38_9
.LBB38_7:                               # =>This Inner Loop Header: Depth=1
	lbu	a0, 0(s1)
	mv	a1, s0
	bgeu	a0, s3, .LBB38_6
# %bb.8:                                #   in Loop: Header=BB38_7 Depth=1
	li	a1, 48
	j	.LBB38_6
.LBB38_9:
	ld	ra, 56(sp)                      # 8-byte Folded Reload
	ld	s0, 48(sp)                      # 8-byte Folded Reload
	ld	s1, 40(sp)                      # 8-byte Folded Reload
	ld	s2, 32(sp)                      # 8-byte Folded Reload
	ld	s3, 24(sp)                      # 8-byte Folded Reload
	addi	sp, sp, 64
	ret
.LBB38_10:
	li	a0, 48
	mv	a1, a2
	tail	put_repeated
.Lfunc_end38:
	.size	put_digits, .Lfunc_end38-put_digits
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.put_repeated,"ax",@progbits
	.p2align	1                               # -- Begin function put_repeated
	.type	put_repeated,@function
put_repeated:                           # @put_repeated
# %bb.0:
	blez	a1, .LBB39_4
# %bb.1:                                # %.preheader
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	sd	s2, 0(sp)                       # 8-byte Folded Spill
	mv	s0, a0
	addi	s1, a1, 1
	li	s2, 1
.LBB39_2:                               # =>This Inner Loop Header: Depth=1
	mv	a0, s0
	call	put_byte
	addi	s1, s1, -1
	bltu	s2, s1, .LBB39_2
# %bb.3:
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	ld	s2, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
.LBB39_4:
	ret
.Lfunc_end39:
	.size	put_repeated, .Lfunc_end39-put_repeated
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.put_exponent,"ax",@progbits
	.p2align	1                               # -- Begin function put_exponent
	.type	put_exponent,@function
put_exponent:                           # @put_exponent
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
	sd	s2, 0(sp)                       # 8-byte Folded Spill
	mv	s2, a2
	mv	s0, a1
	call	put_byte
	srai	s1, s0, 63
	andi	a0, s1, 2
	addi	a0, a0, 43
	call	put_byte
	xor	a0, s0, s1
	sub	a0, a0, s1
	li	a1, 10
	mv	a2, s2
	li	a3, 0
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	ld	s2, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	tail	put_digits
.Lfunc_end40:
	.size	put_exponent, .Lfunc_end40-put_exponent
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.decimal_multiply_add,"ax",@progbits
	.p2align	1                               # -- Begin function decimal_multiply_add
	.type	decimal_multiply_add,@function
decimal_multiply_add:                   # @decimal_multiply_add
# %bb.0:
	ld	t3, 0(a0)
	bgtz	t3, .LBB41_2
# %bb.1:
	beqz	a2, .LBB41_8
.LBB41_2:
	sgtz	t1, t3
	addi	t4, a0, 16
	li	t2, 1
	lui	a3, 838861
	addiw	t0, a3, -819
	slli	a3, t0, 32
	add	t0, t0, a3
	li	a6, 10
	li	a7, 9
.LBB41_3:                               # =>This Inner Loop Header: Depth=1
	andi	a3, t1, 1
	mv	a5, t2
	beqz	a3, .LBB41_5
# %bb.4:                                #   in Loop: Header=BB41_3 Depth=1
	lbu	a3, 0(t4)
	mul	a3, a3, a1
	add	a3, a3, a2
	j	.LBB41_6
.LBB41_5:                               #   in Loop: Header=BB41_3 Depth=1
	addi	t3, t3, 1
	sd	t3, 0(a0)
	mv	a3, a2
.LBB41_6:                               #   in Loop: Header=BB41_3 Depth=1
	mulhu	a2, a3, t0
	srli	a2, a2, 3
	mul	a4, a2, a6
	subw	a4, a3, a4
	sb	a4, 0(t4)
	slt	t1, a5, t3
	addi	t2, a5, 1
	addi	t4, t4, 1
	blt	a5, t3, .LBB41_3
# %bb.7:                                #   in Loop: Header=BB41_3 Depth=1
	bltu	a7, a3, .LBB41_3
.LBB41_8:
	ret
.Lfunc_end41:
	.size	decimal_multiply_add, .Lfunc_end41-decimal_multiply_add
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.decimal_scale,"ax",@progbits
	.p2align	1                               # -- Begin function decimal_scale
	.type	decimal_scale,@function
decimal_scale:                          # @decimal_scale
# %bb.0:
	addi	sp, sp, -48
	sd	ra, 40(sp)                      # 8-byte Folded Spill
	sd	s0, 32(sp)                      # 8-byte Folded Spill
	sd	s1, 24(sp)                      # 8-byte Folded Spill
	sd	s2, 16(sp)                      # 8-byte Folded Spill
	sd	s3, 8(sp)                       # 8-byte Folded Spill
	mv	s0, a1
	mv	s2, a0
	bltz	a1, .LBB42_3
# %bb.1:
	li	s1, 2
	bnez	s0, .LBB42_4
.LBB42_2:
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	ld	s0, 32(sp)                      # 8-byte Folded Reload
	ld	s1, 24(sp)                      # 8-byte Folded Reload
	ld	s2, 16(sp)                      # 8-byte Folded Reload
	ld	s3, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 48
	ret
.LBB42_3:
	ld	a0, 8(s2)
	add	a0, a0, s0
	sd	a0, 8(s2)
	neg	s0, s0
	li	s1, 5
.LBB42_4:
	li	s3, 1
	li	a1, 1
	j	.LBB42_7
.LBB42_5:                               #   in Loop: Header=BB42_7 Depth=1
	mv	a0, s2
	li	a2, 0
	call	decimal_multiply_add
	li	a1, 1
	bge	a1, s0, .LBB42_2
.LBB42_6:                               #   in Loop: Header=BB42_7 Depth=1
	addi	s0, s0, -1
.LBB42_7:                               # =>This Inner Loop Header: Depth=1
	mul	a1, a1, s1
	beq	s0, s3, .LBB42_5
# %bb.8:                                #   in Loop: Header=BB42_7 Depth=1
	srli	a0, a1, 56
	beqz	a0, .LBB42_6
	j	.LBB42_5
.Lfunc_end42:
	.size	decimal_scale, .Lfunc_end42-decimal_scale
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.decimal_round,"ax",@progbits
	.p2align	1                               # -- Begin function decimal_round
	.type	decimal_round,@function
decimal_round:                          # @decimal_round
# %bb.0:
	addi	sp, sp, -48
	sd	ra, 40(sp)                      # 8-byte Folded Spill
	sd	s0, 32(sp)                      # 8-byte Folded Spill
	sd	s1, 24(sp)                      # 8-byte Folded Spill
	sd	s2, 16(sp)                      # 8-byte Folded Spill
	sd	s3, 8(sp)                       # 8-byte Folded Spill
	sd	s4, 0(sp)                       # 8-byte Folded Spill
	ld	a2, 8(a0)
	sub	s1, a1, a2
	blez	s1, .LBB43_8
# %bb.1:
	ld	s0, 0(a0)
	addi	a3, a1, -1
	sub	a4, a3, a2
	li	a2, 0
	bltz	a4, .LBB43_10
# %bb.2:
	bge	a4, s0, .LBB43_10
# %bb.3:
	addi	s3, a0, 16
	add	a4, a4, s3
	lbu	a4, 0(a4)
	li	a5, 5
	li	a2, 1
	bltu	a5, a4, .LBB43_10
# %bb.4:
	bne	a4, a5, .LBB43_9
# %bb.5:
	mv	s2, a0
	mv	s4, a1
	mv	a1, a3
	call	decimal_any_below
	li	a2, 1
	mv	a1, s4
	mv	a3, a0
	mv	a0, s2
	bnez	a3, .LBB43_10
# %bb.6:
	bgeu	s1, s0, .LBB43_9
# %bb.7:
	add	s3, s3, s1
	lbu	a2, 0(s3)
	andi	a2, a2, 1
	j	.LBB43_10
.LBB43_8:
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	ld	s0, 32(sp)                      # 8-byte Folded Reload
	ld	s1, 24(sp)                      # 8-byte Folded Reload
	ld	s2, 16(sp)                      # 8-byte Folded Reload
	ld	s3, 8(sp)                       # 8-byte Folded Reload
	ld	s4, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 48
	ret
.LBB43_9:
	li	a2, 0
.LBB43_10:
	slt	a3, s1, s0
	sub	s0, s0, s1
	neg	a3, a3
	and	a3, a3, s0
	sd	a3, 0(a0)
	sd	a1, 8(a0)
	blez	a3, .LBB43_13
# %bb.11:
	li	a1, 0
	add	a4, s1, a0
	addi	a4, a4, 16
.LBB43_12:                              # =>This Inner Loop Header: Depth=1
	add	a5, a4, a1
	lbu	a5, 0(a5)
	add	s1, a0, a1
	addi	a1, a1, 1
	sb	a5, 16(s1)
	blt	a1, a3, .LBB43_12
.LBB43_13:
	li	a1, 1
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	ld	s0, 32(sp)                      # 8-byte Folded Reload
	ld	s1, 24(sp)                      # 8-byte Folded Reload
	ld	s2, 16(sp)                      # 8-byte Folded Reload
	ld	s3, 8(sp)                       # 8-byte Folded Reload
	ld	s4, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 48
	tail	decimal_multiply_add
.Lfunc_end43:
	.size	decimal_round, .Lfunc_end43-decimal_round
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.decimal_any_below,"ax",@progbits
	.p2align	1                               # -- Begin function decimal_any_below
	.type	decimal_any_below,@function
decimal_any_below:                      # @decimal_any_below
# %bb.0:
	ld	a2, 0(a0)
	blez	a2, .LBB44_5
# %bb.1:
	ld	a3, 8(a0)
	addi	a0, a0, 16
	sub	a1, a1, a3
	sgtz	a3, a1
	neg	a3, a3
	and	a1, a1, a3
.LBB44_2:                               # =>This Inner Loop Header: Depth=1
	beqz	a1, .LBB44_5
# %bb.3:                                #   in Loop: Header=BB44_2 Depth=1
	lbu	a3, 0(a0)
	bnez	a3, .LBB44_6
# %bb.4:                                #   in Loop: Header=BB44_2 Depth=1
	addi	a0, a0, 1
	addi	a2, a2, -1
	addi	a1, a1, -1
	bnez	a2, .LBB44_2
.LBB44_5:
	li	a0, 0
	ret
.LBB44_6:
	li	a0, 1
	ret
.Lfunc_end44:
	.size	decimal_any_below, .Lfunc_end44-decimal_any_below
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.end_line,"ax",@progbits
	.p2align	1                               # -- Begin function end_line
	.type	end_line,@function
end_line:                               # @end_line
# %bb.0:
	addi	sp, sp, -80
	sd	ra, 72(sp)                      # 8-byte Folded Spill
.Lpcrel_hi54:
	auipc	a0, %pcrel_hi(output_checked)
	lbu	a1, %pcrel_lo(.Lpcrel_hi54)(a0)
	beqz	a1, .LBB45_2
# %bb.1:
.Lpcrel_hi55:
	auipc	a0, %pcrel_hi(output_is_file)
	lbu	a0, %pcrel_lo(.Lpcrel_hi55)(a0)
	andi	a0, a0, 1
	bnez	a0, .LBB45_3
	j	.LBB45_4
.LBB45_2:
	li	a1, 1
	sb	a1, %pcrel_lo(.Lpcrel_hi54)(a0)
	lui	a0, 5
	addiw	a1, a0, 1025
	li	a0, 1
	addi	a2, sp, 8
	li	a4, 29
	li	a3, 0
	call	__sysy_system_call
	snez	a0, a0
.Lpcrel_hi56:
	auipc	a1, %pcrel_hi(output_is_file)
	sb	a0, %pcrel_lo(.Lpcrel_hi56)(a1)
	andi	a0, a0, 1
	beqz	a0, .LBB45_4
.LBB45_3:
.Lpcrel_hi57:
	auipc	a0, %pcrel_hi(output_end)
	ld	a0, %pcrel_lo(.Lpcrel_hi57)(a0)
	lui	a1, 16
	bne	a0, a1, .LBB45_5
.LBB45_4:
	call	flush
.LBB45_5:
	ld	ra, 72(sp)                      # 8-byte Folded Reload
	addi	sp, sp, 80
	ret
.Lfunc_end45:
	.size	end_line, .Lfunc_end45-end_line
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.refill,"ax",@progbits
	.p2align	1                               # -- Begin function refill
	.type	refill,@function
refill:                                 # @refill
# %bb.0:
	addi	sp, sp, -32
	sd	ra, 24(sp)                      # 8-byte Folded Spill
	sd	s0, 16(sp)                      # 8-byte Folded Spill
	sd	s1, 8(sp)                       # 8-byte Folded Spill
.Lpcrel_hi58:
	auipc	s1, %pcrel_hi(input_ended)
	lbu	a1, %pcrel_lo(.Lpcrel_hi58)(s1)
	li	a0, -1
	bnez	a1, .LBB46_4
# %bb.1:
	call	flush
.Lpcrel_hi59:
	auipc	a0, %pcrel_hi(input)
	addi	s0, a0, %pcrel_lo(.Lpcrel_hi59)
	li	a0, 63
	lui	a3, 16
	li	a1, 0
	mv	a2, s0
	call	transfer
	blez	a0, .LBB46_3
# %bb.2:
	mv	a1, a0
.Lpcrel_hi60:
	auipc	a2, %pcrel_hi(input_next)
	lbu	a0, 0(s0)
	sd	zero, %pcrel_lo(.Lpcrel_hi60)(a2)
.Lpcrel_hi61:
	auipc	a2, %pcrel_hi(input_end)
	sd	a1, %pcrel_lo(.Lpcrel_hi61)(a2)
	j	.LBB46_4
.LBB46_3:
	li	a0, 1
	sb	a0, %pcrel_lo(.Lpcrel_hi58)(s1)
	li	a0, -1
.LBB46_4:
	ld	ra, 24(sp)                      # 8-byte Folded Reload
	ld	s0, 16(sp)                      # 8-byte Folded Reload
	ld	s1, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 32
	ret
.Lfunc_end46:
	.size	refill, .Lfunc_end46-refill
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.take_word,"ax",@progbits
	.p2align	1                               # -- Begin function take_word
	.type	take_word,@function
take_word:                              # @take_word
# %bb.0:
	lbu	a2, 0(a0)
	beqz	a2, .LBB47_8
# %bb.1:
	addi	sp, sp, -48
	sd	ra, 40(sp)                      # 8-byte Folded Spill
	sd	s0, 32(sp)                      # 8-byte Folded Spill
	sd	s1, 24(sp)                      # 8-byte Folded Spill
	sd	s2, 16(sp)                      # 8-byte Folded Spill
	sd	s3, 8(sp)                       # 8-byte Folded Spill
.Lpcrel_hi62:
	auipc	s0, %pcrel_hi(input_next)
	ld	a3, %pcrel_lo(.Lpcrel_hi62)(s0)
.Lpcrel_hi63:
	auipc	s2, %pcrel_hi(input_end)
	ld	a1, %pcrel_lo(.Lpcrel_hi63)(s2)
	addi	s1, a0, 1
.Lpcrel_hi64:
	auipc	a0, %pcrel_hi(input)
	addi	s3, a0, %pcrel_lo(.Lpcrel_hi64)
.LBB47_2:                               # =>This Inner Loop Header: Depth=1
	bge	a3, a1, .LBB47_4
# %bb.3:                                #   in Loop: Header=BB47_2 Depth=1
	add	a3, a3, s3
	lbu	a0, 0(a3)
	j	.LBB47_5
.LBB47_4:                               #   in Loop: Header=BB47_2 Depth=1
	call	refill
	ld	a1, %pcrel_lo(.Lpcrel_hi63)(s2)
	lbu	a2, -1(s1)
.LBB47_5:                               #   in Loop: Header=BB47_2 Depth=1
	ori	a3, a0, 32
	andi	a2, a2, 255
	xor	a0, a3, a2
	seqz	a0, a0
	bne	a3, a2, .LBB47_7
# %bb.6:                                #   in Loop: Header=BB47_2 Depth=1
	ld	a3, %pcrel_lo(.Lpcrel_hi62)(s0)
	addi	a3, a3, 1
	sd	a3, %pcrel_lo(.Lpcrel_hi62)(s0)
	lbu	a2, 0(s1)
	addi	s1, s1, 1
	bnez	a2, .LBB47_2
.LBB47_7:
	ld	ra, 40(sp)                      # 8-byte Folded Reload
	ld	s0, 32(sp)                      # 8-byte Folded Reload
	ld	s1, 24(sp)                      # 8-byte Folded Reload
	ld	s2, 16(sp)                      # 8-byte Folded Reload
	ld	s3, 8(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 48
	ret
.LBB47_8:
	li	a0, 1
	ret
.Lfunc_end47:
	.size	take_word, .Lfunc_end47-take_word
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.nearest_float,"ax",@progbits
	.p2align	1                               # -- Begin function nearest_float
	.type	nearest_float,@function
nearest_float:                          # @nearest_float
# %bb.0:
	beqz	a0, .LBB48_11
# %bb.1:
	srli	a2, a0, 53
	bnez	a2, .LBB48_4
.LBB48_2:                               # =>This Inner Loop Header: Depth=1
	slli	a3, a0, 8
	srli	a2, a0, 45
	addi	a1, a1, -8
	mv	a0, a3
	beqz	a2, .LBB48_2
# %bb.3:
	srli	a0, a3, 60
	beqz	a0, .LBB48_5
	j	.LBB48_6
.LBB48_4:
	mv	a3, a0
	srli	a0, a0, 60
	bnez	a0, .LBB48_6
.LBB48_5:                               # =>This Inner Loop Header: Depth=1
	slli	a2, a3, 1
	srli	a0, a3, 59
	addi	a1, a1, -1
	mv	a3, a2
	beqz	a0, .LBB48_5
	j	.LBB48_7
.LBB48_6:
	mv	a2, a3
.LBB48_7:
	li	a3, 67
	lui	a0, 522240
	blt	a3, a1, .LBB48_11
# %bb.8:
	li	a0, -186
	blt	a1, a0, .LBB48_12
# %bb.9:
	li	a0, 37
	li	a3, 63
	blt	a3, a0, .LBB48_13
.LBB48_10:
	slti	a3, a1, -186
	slli	a1, a1, 23
	lui	a4, 380928
	add	a1, a1, a4
	addi	a3, a3, -1
	and	a1, a1, a3
	addi	a3, a0, -1
	li	a4, 1
	sll	a3, a4, a3
	srl	a4, a2, a0
	andi	a4, a4, 1
	add	a2, a2, a3
	add	a2, a2, a4
	addi	a2, a2, -1
	srl	a0, a2, a0
	addw	a0, a0, a1
.LBB48_11:
	ret
.LBB48_12:
	li	a0, -149
	sub	a0, a0, a1
	li	a3, 63
	bge	a3, a0, .LBB48_10
.LBB48_13:
	li	a0, 0
	ret
.Lfunc_end48:
	.size	nearest_float, .Lfunc_end48-nearest_float
                                        # -- End function
	.option	pop
	.option	push
	.option	arch, +a, +c, +d, +f, +m, +zicsr, +zifencei, +zmmul
	.section	.text.scan_exponent,"ax",@progbits
	.p2align	1                               # -- Begin function scan_exponent
	.type	scan_exponent,@function
scan_exponent:                          # @scan_exponent
# %bb.0:
	addi	sp, sp, -64
	sd	ra, 56(sp)                      # 8-byte Folded Spill
	sd	s0, 48(sp)                      # 8-byte Folded Spill
	sd	s1, 40(sp)                      # 8-byte Folded Spill
	sd	s2, 32(sp)                      # 8-byte Folded Spill
	sd	s3, 24(sp)                      # 8-byte Folded Spill
	sd	s4, 16(sp)                      # 8-byte Folded Spill
	sd	s5, 8(sp)                       # 8-byte Folded Spill
	sd	s6, 0(sp)                       # 8-byte Folded Spill
	call	take_word
	beqz	a0, .LBB49_3
# %bb.1:
.Lpcrel_hi65:
	auipc	s0, %pcrel_hi(input_next)
	ld	a0, %pcrel_lo(.Lpcrel_hi65)(s0)
.Lpcrel_hi66:
	auipc	s3, %pcrel_hi(input_end)
	ld	a1, %pcrel_lo(.Lpcrel_hi66)(s3)
.Lpcrel_hi67:
	auipc	a2, %pcrel_hi(input)
	addi	s4, a2, %pcrel_lo(.Lpcrel_hi67)
	bge	a0, a1, .LBB49_4
# %bb.2:
	add	a0, a0, s4
	lbu	s2, 0(a0)
	li	a0, 43
	bne	s2, a0, .LBB49_5
	j	.LBB49_6
.LBB49_3:
	li	s1, 0
	j	.LBB49_17
.LBB49_4:
	call	refill
	mv	s2, a0
	li	a0, 43
	beq	s2, a0, .LBB49_6
.LBB49_5:
	li	a0, 45
	bne	s2, a0, .LBB49_7
.LBB49_6:
	ld	a0, %pcrel_lo(.Lpcrel_hi65)(s0)
	addi	a0, a0, 1
	sd	a0, %pcrel_lo(.Lpcrel_hi65)(s0)
	j	.LBB49_8
.LBB49_7:
	ld	a0, %pcrel_lo(.Lpcrel_hi65)(s0)
.LBB49_8:
	li	s1, 0
	ld	a1, %pcrel_lo(.Lpcrel_hi66)(s3)
	li	s5, 10
	li	s6, 1
	slli	s6, s6, 40
	j	.LBB49_10
.LBB49_9:                               #   in Loop: Header=BB49_10 Depth=1
	ld	a0, %pcrel_lo(.Lpcrel_hi65)(s0)
	addi	a0, a0, 1
	sd	a0, %pcrel_lo(.Lpcrel_hi65)(s0)
.LBB49_10:                              # =>This Inner Loop Header: Depth=1
	bge	a0, a1, .LBB49_12
# %bb.11:                               #   in Loop: Header=BB49_10 Depth=1
	add	a0, a0, s4
	lbu	a0, 0(a0)
	addiw	a0, a0, -48
	bltu	a0, s5, .LBB49_13
	j	.LBB49_15
.LBB49_12:                              #   in Loop: Header=BB49_10 Depth=1
	call	refill
	ld	a1, %pcrel_lo(.Lpcrel_hi66)(s3)
	addiw	a0, a0, -48
	bgeu	a0, s5, .LBB49_15
.LBB49_13:                              #   in Loop: Header=BB49_10 Depth=1
	bge	s1, s6, .LBB49_9
# %bb.14:                               #   in Loop: Header=BB49_10 Depth=1
	mul	s1, s1, s5
	add	s1, s1, a0
	j	.LBB49_9
.LBB49_15:
	li	a0, 45
	bne	s2, a0, .LBB49_17
# %bb.16:
	neg	s1, s1
.LBB49_17:
	mv	a0, s1
	ld	ra, 56(sp)                      # 8-byte Folded Reload
	ld	s0, 48(sp)                      # 8-byte Folded Reload
	ld	s1, 40(sp)                      # 8-byte Folded Reload
	ld	s2, 32(sp)                      # 8-byte Folded Reload
	ld	s3, 24(sp)                      # 8-byte Folded Reload
	ld	s4, 16(sp)                      # 8-byte Folded Reload
	ld	s5, 8(sp)                       # 8-byte Folded Reload
	ld	s6, 0(sp)                       # 8-byte Folded Reload
	addi	sp, sp, 64
	ret
.Lfunc_end49:
	.size	scan_exponent, .Lfunc_end49-scan_exponent
                                        # -- End function
	.option	pop
	.type	timing,@object                  # @timing
	.section	.sbss,"aw",@nobits
timing:
	.byte	0                               # 0x0
	.size	timing, 1

	.type	started_line,@object            # @started_line
	.p2align	2, 0x0
started_line:
	.word	0                               # 0x0
	.size	started_line, 4

	.type	started_at,@object              # @started_at
	.p2align	3, 0x0
started_at:
	.quad	0                               # 0x0
	.size	started_at, 8

	.type	total_nanoseconds,@object       # @total_nanoseconds
	.p2align	3, 0x0
total_nanoseconds:
	.quad	0                               # 0x0
	.size	total_nanoseconds, 8

	.type	timer_count,@object             # @timer_count
	.p2align	3, 0x0
timer_count:
	.quad	0                               # 0x0
	.size	timer_count, 8

	.type	timers,@object                  # @timers
	.section	.bss.timers,"aw",@nobits
	.p2align	3, 0x0
timers:
	.zero	16384
	.size	timers, 16384

	.type	output,@object                  # @output
	.section	.bss.output,"aw",@nobits
output:
	.zero	65536
	.size	output, 65536

	.type	.L.str,@object                  # @.str
	.section	.rodata.str1.1,"aMS",@progbits,1
.L.str:
	.asciz	"Timer@"
	.size	.L.str, 7

	.type	.L.str.1,@object                # @.str.1
.L.str.1:
	.asciz	"-"
	.size	.L.str.1, 2

	.type	.L.str.2,@object                # @.str.2
.L.str.2:
	.asciz	": "
	.size	.L.str.2, 3

	.type	.L.str.3,@object                # @.str.3
.L.str.3:
	.asciz	"TOTAL: "
	.size	.L.str.3, 8

	.type	output_end,@object              # @output_end
	.section	.sbss,"aw",@nobits
	.p2align	3, 0x0
output_end:
	.quad	0                               # 0x0
	.size	output_end, 8

	.type	.L.str.4,@object                # @.str.4
	.section	.rodata.str1.1,"aMS",@progbits,1
.L.str.4:
	.asciz	"(null)"
	.size	.L.str.4, 7

	.type	.L.str.5,@object                # @.str.5
.L.str.5:
	.asciz	"nan"
	.size	.L.str.5, 4

	.type	.L.str.6,@object                # @.str.6
.L.str.6:
	.asciz	"inf"
	.size	.L.str.6, 4

	.type	output_is_file,@object          # @output_is_file
	.section	.sbss,"aw",@nobits
output_is_file:
	.byte	0                               # 0x0
	.size	output_is_file, 1

	.type	output_checked,@object          # @output_checked
output_checked:
	.byte	0                               # 0x0
	.size	output_checked, 1

	.type	.L.str.7,@object                # @.str.7
	.section	.rodata.str1.1,"aMS",@progbits,1
.L.str.7:
	.asciz	"H-"
	.size	.L.str.7, 3

	.type	.L.str.8,@object                # @.str.8
.L.str.8:
	.asciz	"M-"
	.size	.L.str.8, 3

	.type	.L.str.9,@object                # @.str.9
.L.str.9:
	.asciz	"S-"
	.size	.L.str.9, 3

	.type	.L.str.10,@object               # @.str.10
.L.str.10:
	.asciz	"us\n"
	.size	.L.str.10, 4

	.type	input_next,@object              # @input_next
	.section	.sbss,"aw",@nobits
	.p2align	3, 0x0
input_next:
	.quad	0                               # 0x0
	.size	input_next, 8

	.type	input_end,@object               # @input_end
	.p2align	3, 0x0
input_end:
	.quad	0                               # 0x0
	.size	input_end, 8

	.type	input,@object                   # @input
	.section	.bss.input,"aw",@nobits
input:
	.zero	65536
	.size	input, 65536

	.type	input_ended,@object             # @input_ended
	.section	.sbss,"aw",@nobits
input_ended:
	.byte	0                               # 0x0
	.size	input_ended, 1

	.type	.L.str.11,@object               # @.str.11
	.section	.rodata.str1.1,"aMS",@progbits,1
.L.str.11:
	.asciz	"inity"
	.size	.L.str.11, 6

	.type	.L.str.12,@object               # @.str.12
.L.str.12:
	.asciz	"x"
	.size	.L.str.12, 2

	.type	.L.str.13,@object               # @.str.13
.L.str.13:
	.asciz	"p"
	.size	.L.str.13, 2

	.type	.L.str.14,@object               # @.str.14
.L.str.14:
	.asciz	"e"
	.size	.L.str.14, 2

	.section	".note.GNU-stack","",@progbits
