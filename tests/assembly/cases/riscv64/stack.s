.include "function.inc"

function not_released
	addi sp, sp, -16
	ret  # error: stack

function released_twice_on_one_path
	addi sp, sp, -16
	beqz a0, 1f
	addi sp, sp, 16
1:	addi sp, sp, 16
	ret  # error: stack

function misaligned_at_a_call
	addi sp, sp, -8
	sd ra, 0(sp)
	call other  # error: align
	ld ra, 0(sp)
	addi sp, sp, 8
	ret

function misaligned_in_a_leaf
	addi sp, sp, -8
	sd a0, 0(sp)
	addi sp, sp, 8
	ret

function large_frame
	lui t0, 1048574
	addiw t0, t0, -32
	add sp, sp, t0
	li t0, 8224
	add sp, sp, t0
	ret

function large_frame_with_a_wrong_size
	li t0, 8224
	sub sp, sp, t0
	li t0, 8208
	add sp, sp, t0
	ret  # error: stack

function realigned
	addi sp, sp, -32
	sd ra, 24(sp)
	sd s0, 16(sp)
	addi s0, sp, 32
	andi sp, sp, -64
	call other
	addi sp, s0, -32
	ld ra, 24(sp)
	ld s0, 16(sp)
	addi sp, sp, 32
	ret

function realigned_and_not_put_back
	addi sp, sp, -64
	andi sp, sp, -64
	addi sp, sp, 64
	ret  # error: stack

function with_alloca
	addi sp, sp, -16
	sd ra, 8(sp)
	sd s0, 0(sp)
	addi s0, sp, 16
	addi a0, a0, 15
	andi a0, a0, -16
	sub sp, sp, a0
	mv a0, sp
	sd zero, 0(sp)
	call other
	addi sp, s0, -16
	ld ra, 8(sp)
	ld s0, 0(sp)
	addi sp, sp, 16
	ret

function alloca_not_released
	andi a0, a0, -16
	sub sp, sp, a0
	ret  # error: stack

function grows_in_a_loop
1:	addi sp, sp, -16
	addi a0, a0, -1
	bnez a0, 1b
	addi sp, sp, 16
	ret  # error: stack

function realigned_by_shifts
	addi sp, sp, -16
	sd ra, 8(sp)
	sd s0, 0(sp)
	addi s0, sp, 16
	srli a0, sp, 12
	slli sp, a0, 12
	call other
	addi sp, s0, -16
	ld ra, 8(sp)
	ld s0, 0(sp)
	addi sp, sp, 16
	ret

function alloca_rounded_by_shifts
	addi sp, sp, -16
	sd ra, 8(sp)
	sd s0, 0(sp)
	addi s0, sp, 16
	srli a0, a0, 4
	slli a0, a0, 4
	sub sp, sp, a0
	call other
	addi sp, s0, -16
	ld ra, 8(sp)
	ld s0, 0(sp)
	addi sp, sp, 16
	ret
