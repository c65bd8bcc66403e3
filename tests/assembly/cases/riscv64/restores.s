.include "function.inc"

function never_saved
	li s1, 1
	ret  # error: s1

function float_never_saved
	fmv.d fs3, fa0
	ret  # error: fs3

function numbered_name
	li x18, 1
	ret  # error: s2

function thread_pointer
	mv tp, a0
	ret  # error: tp

function saved_and_restored
	addi sp, sp, -32
	sd ra, 24(sp)
	sd s0, 16(sp)
	fsd fs0, 8(sp)
	mv s0, a0
	fmv.d fs0, fa0
	call other
	add a0, a0, s0
	fadd.d fa0, fa0, fs0
	fld fs0, 8(sp)
	ld s0, 16(sp)
	ld ra, 24(sp)
	addi sp, sp, 32
	ret

function skipped_on_one_path
	addi sp, sp, -16
	sd s0, 0(sp)
	mv s0, a0  # note:
	beqz a1, 1f
	ld s0, 0(sp)
	addi sp, sp, 16
	ret
1:	addi sp, sp, 16
	ret  # error: s0; error: -> 1 (line 43) -> line 44

function swapped
	addi sp, sp, -16
	sd s0, 0(sp)
	sd s1, 8(sp)
	li s0, 0
	li s1, 1
	ld s0, 8(sp)
	ld s1, 0(sp)
	addi sp, sp, 16
	ret  # error: s0; error: s1

function half_saved
	addi sp, sp, -16
	sw s0, 0(sp)
	li s0, 0
	lw s0, 0(sp)
	addi sp, sp, 16
	ret  # error: s0

function saved_as_single_precision
	fmv.s ft0, fs0
	fmv.d fs0, fa0
	fmv.s fs0, ft0
	ret  # error: fs0

function slot_overwritten
	addi sp, sp, -16
	sd s0, 0(sp)
	li s0, 0
	sb a0, 7(sp)
	ld s0, 0(sp)
	addi sp, sp, 16
	ret  # error: s0

function kept_in_other_registers
	mv t0, s0
	fmv.d.x ft0, s1
	li s0, 0
	li s1, 0
	addi s0, t0, 0
	fmv.x.d s1, ft0
	ret

function kept_where_a_call_overwrites_it
	addi sp, sp, -16
	sd ra, 8(sp)
	mv t4, s0
	li s0, 0
	call other
	mv s0, t4
	ld ra, 8(sp)
	addi sp, sp, 16
	ret  # error: s0

function saved_through_a_copy_of_the_stack_pointer
	addi sp, sp, -32
	addi t0, sp, 24
	sd s0, -8(t0)
	li s0, 0
	ld s0, 16(sp)
	addi sp, sp, 32
	ret

function changed_in_a_loop
1:	addi a0, a0, -1
	beqz a0, 2f
	mv s5, a0
	j 1b
2:	ret  # error: s5

function return_address_lost
	call other
	ret  # error: return address

function return_address_in_a_saved_register
	addi sp, sp, -16
	sd s0, 0(sp)
	mv s0, ra
	call other
	mv ra, s0
	ld s0, 0(sp)
	addi sp, sp, 16
	jr ra

function returns_through_a_copy
	mv t1, ra
	li ra, 0
	jr t1

function compressed
	c.addi16sp sp, -16
	c.sdsp s0, 8(sp)
	c.li s0, 3
	c.ldsp s0, 8(sp)
	c.addi16sp sp, 16
	c.jr ra

function slot_changed_atomically
	addi sp, sp, -16
	sd s0, 0(sp)
	amoadd.d zero, a0, (sp)
	ld s0, 0(sp)
	addi sp, sp, 16
	ret  # error: s0

function sign_extended
	sext.w s0, s0
	ret  # error: s0
