.include "function.inc"

.set frame, 32

.macro each_saved operation, registers:vararg
	.set offset, 0
	.irp register, \registers
	\operation \register, offset(sp)
	.set offset, offset + 8
	.endr
.endm

.macro leave registers:vararg
	each_saved ld, \registers
	addi sp, sp, frame
.endm

.macro accumulate register
	add a0, a0, \register  # error: t4
.endm

function right
	addi sp, sp, -frame
	each_saved sd, ra, s0, s1
	li s0, 0
	li s1, 0
	call other
	leave ra, s0, s1
	ret

function one_forgotten
	addi sp, sp, -frame
	each_saved sd, ra, s0, s1
	li s0, 0
	li s1, 0
	leave ra, s0
	ret  # error: s1

function wrong_argument
	accumulate a1
	accumulate t4  # note:
	ret
