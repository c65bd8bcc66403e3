.include "function.inc"

function in_a_computation
	add x0, x0, x9  // error: x9
	ret

function in_a_branch
	cbz x10, 1f  // error: x10
	mov x0, #0
1:	ret

function in_an_address
	ldr x0, [x0, x11]  // error: x11
	ret

function as_a_vector
	add v0.4s, v0.4s, v16.4s  // error: v16
	ret

function callers_value
	add x0, x0, x21  // error: x21
	ret

function flags_at_entry
	adc x0, x0, x1  // error: flag
	ret

function after_a_call
	str x30, [sp, #-16]!
	bl other
	add x0, x0, x1
	add x0, x0, x9  // error: x9
	ldr x30, [sp], #16
	ret

function upper_half_after_a_call
	stp d8, d9, [sp, #-32]!
	str x30, [sp, #16]
	mov v8.16b, v0.16b
	bl other
	fadd d0, d0, d8
	add v0.4s, v0.4s, v8.4s  // error: v8
	ldr x30, [sp, #16]
	ldp d8, d9, [sp], #32
	ret

function through_a_copy
	mov x1, x9
	add x0, x0, x1  // error: x1
	ret

function through_the_stack
	str x9, [sp, #-16]!
	ldr x1, [sp], #16
	add x0, x0, x1  // error: x1
	ret

function arguments_and_the_results_address
	add x0, x0, x7
	str x0, [x8]
	add v0.4s, v0.4s, v7.4s
	ret

function copies_and_saves
	mov x10, x9
	mov v17.16b, v16.16b
	stp x9, x10, [x0]
	str q16, [x1]
	ret

function merges
	mov v16.d[0], x0
	mov v16.d[1], x1
	add v0.2d, v0.2d, v16.2d
	ld1 {v17.s}[0], [x2]
	fadd s1, s1, s17
	ret

function one_lane_missing
	mov v16.d[0], x0
	add v0.2d, v0.2d, v16.2d  // error: v16
	ret

function zeroing_idioms
	eor x9, x9, x9
	eor v16.16b, v16.16b, v16.16b
	add x0, x0, x9
	add v0.4s, v0.4s, v16.4s
	ret

function flags_after_a_call
	stp x29, x30, [sp, #-16]!
	cmp x0, x1
	bl other
	cset x0, eq  // error: flag
	ldp x29, x30, [sp], #16
	ret
