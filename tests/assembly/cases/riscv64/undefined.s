.include "function.inc"

function in_a_computation
	add a0, a0, t4  # error: t4
	ret

function in_a_branch
	beqz t5, 1f  # error: t5
	li a0, 0
1:	ret

function in_an_address
	ld a0, 8(t6)  # error: t6
	ret

function as_a_float
	fadd.d fa0, fa0, ft1  # error: ft1
	ret

function callers_value
	add a0, a0, s3  # error: s3
	ret

function after_a_call
	addi sp, sp, -16
	sd ra, 8(sp)
	call other
	add a0, a0, a1
	add a0, a0, a2  # error: a2
	ld ra, 8(sp)
	addi sp, sp, 16
	ret

function through_a_copy
	mv a1, t4
	add a0, a0, a1  # error: a1
	ret

function through_the_stack
	addi sp, sp, -16
	sd t4, 0(sp)
	ld a1, 0(sp)
	add a0, a0, a1  # error: a1
	addi sp, sp, 16
	ret

function arguments_and_the_platforms_registers
	add a0, a0, a7
	add a0, a0, tp
	ld a1, 0(gp)
	fadd.d fa0, fa0, fa7
	ret

function copies_and_saves
	mv t5, t4
	fmv.d ft1, ft0
	sd t4, 0(a0)
	fsd ft0, 8(a0)
	ret

function zeroing_idioms
	xor t4, t4, t4
	sub t5, t6, t6
	add a0, t4, t5
	ret

function system_call
	addi sp, sp, -16
	sd ra, 8(sp)
	call other
	li a7, 172
	ecall
	addi a0, a0, 1
	ld ra, 8(sp)
	addi sp, sp, 16
	ret
