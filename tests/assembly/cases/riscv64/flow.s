.include "function.inc"

function jump_table
	addi sp, sp, -16
	sd s0, 0(sp)
	mv s0, a1
	lla a5, .Ltable
	slli a0, a0, 2
	add a0, a0, a5
	lw a0, 0(a0)
	add a0, a0, a5
	jr a0
	.section .rodata
.Ltable:
	.word .Lright - .Ltable, .Lwrong - .Ltable
	.text
.Lright:
	ld s0, 0(sp)
	addi sp, sp, 16
	ret
.Lwrong:
	addi sp, sp, 16
	ret  # error: s0

function tail_calls
	beqz a0, 1f
	tail other@plt
1:	jr a1

function tail_call_with_a_frame
	addi sp, sp, -16
	tail other  # error: stack

function indirect_tail_call_with_a_changed_register
	li s4, 0
	jr a1  # error: s4

function tail_call_without_the_return_address
	call other
	tail other  # error: return address

function call_that_does_not_return
	bnez a0, 1f
	addi sp, sp, -16
	li s0, 0
	call abort
1:	ret

function ends_with_a_call
	li s0, 0
	call fatal
	.size ends_with_a_call, . - ends_with_a_call

function trap
	bnez a0, 1f
	li s0, 0
	unimp
1:	ret

function with_a_cold_part
	addi sp, sp, -16
	sd s0, 0(sp)
	mv s0, a0
	bnez a0, .Lback
	j .Lcold
.Lback:
	ld s0, 0(sp)
	addi sp, sp, 16
	ret  # error: s1
	.section .text.unlikely, "ax", @progbits
helper with_a_cold_part.cold
.Lcold:
	mv s1, s0
	j .Lback

function far_call
	addi sp, sp, -16
	sd ra, 8(sp)
1:	auipc ra, %pcrel_hi(other)
	jalr ra, %pcrel_lo(1b)(ra)
	ld ra, 8(sp)
	addi sp, sp, 16
	ret
