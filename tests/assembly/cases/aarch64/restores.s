.include "function.inc"

function never_saved
	mov x19, #1
	ret  // error: x19

function written_by_its_low_half
	mov w20, w20
	ret  // error: x20

function float_never_saved
	movi v8.4s, #0
	ret  // error: v8

function upper_half_of_a_vector_is_free
	mov v8.d[1], x0
	ret

function saved_and_restored
	stp x29, x30, [sp, #-48]!
	mov x29, sp
	stp x19, x20, [sp, #16]
	stp d8, d9, [sp, #32]
	mov x19, x0
	mov x20, x1
	movi v8.4s, #0
	fmov d9, d0
	bl other
	add x0, x19, x20
	ldp d8, d9, [sp, #32]
	ldp x19, x20, [sp, #16]
	ldp x29, x30, [sp], #48
	ret

function skipped_on_one_path
	str x19, [sp, #-16]!
	mov x19, x0  // note:
	cbz x1, 1f
	ldr x19, [sp], #16
	ret
1:	add sp, sp, #16
	ret  // error: x19; error: -> 1 (line 41) -> line 42

function swapped
	stp x19, x20, [sp, #-16]!
	mov x19, #0
	mov x20, #1
	ldp x20, x19, [sp], #16
	ret  // error: x19; error: x20

function half_saved
	str w19, [sp, #-16]!
	mov x19, #0
	ldr w19, [sp], #16
	ret  // error: x19

function slot_overwritten
	str x19, [sp, #-16]!
	mov x19, #0
	strb w0, [sp, #7]
	ldr x19, [sp], #16
	ret  // error: x19

function kept_in_other_registers
	mov x9, x19
	fmov d16, x20
	mov v17.16b, v8.16b
	mov x19, #0
	mov x20, #0
	movi v8.4s, #0
	mov x19, x9
	fmov x20, d16
	mov v8.16b, v17.16b
	ret

function kept_where_a_call_overwrites_it
	str x30, [sp, #-16]!
	mov x9, x19
	mov x19, #0
	bl other
	mov x19, x9
	ldr x30, [sp], #16
	ret  // error: x19

function saved_through_a_copy_of_the_stack_pointer
	sub sp, sp, #32
	add x9, sp, #24
	stur x19, [x9, #-8]
	mov x19, #0
	ldr x19, [sp, #16]
	add sp, sp, #32
	ret

function saved_whole_and_restored_by_its_low_half
	str q8, [sp, #-16]!
	movi v8.4s, #0
	ldr d8, [sp], #16
	ret

function changed_in_a_loop
1:	subs x0, x0, #1
	b.eq 2f
	mov x25, x0
	b 1b
2:	ret  // error: x25

function return_address_lost
	bl other
	ret  // error: return address

function returns_through_a_copy
	mov x9, x30
	mov x30, #0
	ret x9

function signs_its_return_address
	paciasp
	stp x29, x30, [sp, #-16]!
	bl other
	ldp x29, x30, [sp], #16
	autiasp
	ret

function vector_store_over_a_slot
	stp x19, x20, [sp, #-16]!
	st1 {v0.2s}, [sp]
	ldp x19, x20, [sp], #16
	ret  // error: x19

function saved_as_a_list
	sub sp, sp, #32
	st1 {v8.1d, v9.1d, v10.1d, v11.1d}, [sp]
	movi v8.4s, #0
	movi v11.4s, #0
	ld1 {v8.1d, v9.1d, v10.1d, v11.1d}, [sp], #32
	ret

function low_half_changed_by_a_lane
	mov v8.s[1], w0
	ret  // error: v8

function frame_pointer_changed
	mov x29, sp
	ret  // error: x29

function returns_to_its_argument
	ret x0  // error: return address
