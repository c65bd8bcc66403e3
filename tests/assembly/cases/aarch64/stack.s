.include "function.inc"

function not_released
	sub sp, sp, #16
	ret  // error: stack

function released_twice_on_one_path
	sub sp, sp, #16
	cbz x0, 1f
	add sp, sp, #16
1:	add sp, sp, #16
	ret  // error: stack

function write_back_forgotten
	stp x19, x20, [sp, #-16]!
	ldp x19, x20, [sp]
	ret  // error: stack

function misaligned_at_a_call
	str x30, [sp, #-16]!
	sub sp, sp, #8
	bl other  // error: align
	add sp, sp, #8
	ldr x30, [sp], #16
	ret

function large_frame
	mov x12, #0x2340
	sub sp, sp, x12
	add sp, sp, #2, lsl #12
	add sp, sp, #0x340
	ret

function large_frame_with_a_wrong_size
	sub sp, sp, #2, lsl #12
	add sp, sp, #1, lsl #12
	ret  // error: stack

function realigned
	stp x29, x30, [sp, #-16]!
	mov x29, sp
	sub x9, sp, #112
	and sp, x9, #-64
	bl other
	mov sp, x29
	ldp x29, x30, [sp], #16
	ret

function realigned_and_not_put_back
	sub x9, sp, #64
	and sp, x9, #-64
	add sp, sp, #64
	ret  // error: stack

function with_alloca
	stp x29, x30, [sp, #-16]!
	mov x29, sp
	add x0, x0, #15
	and x0, x0, #-16
	sub sp, sp, x0
	mov x0, sp
	str xzr, [sp]
	bl other
	mov sp, x29
	ldp x29, x30, [sp], #16
	ret

function alloca_not_released
	and x0, x0, #-16
	sub sp, sp, x0
	ret  // error: stack

function grows_in_a_loop
1:	str x0, [sp, #-16]!
	subs x0, x0, #1
	b.ne 1b
	add sp, sp, #16
	ret  // error: stack

function probes_in_a_loop
	sub x12, sp, #16, lsl #12
1:	sub sp, sp, #1, lsl #12
	str xzr, [sp]
	cmp sp, x12
	b.ne 1b
	add sp, sp, #16, lsl #12
	ret
