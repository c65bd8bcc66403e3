.include "function.inc"

.set frame, 24

.macro each operation, registers:vararg
	.irp register, \registers
	\operation %\register
	.endr
.endm

.macro finish registers:vararg
	add $frame, %rsp
	each pop, \registers
.endm

.macro accumulate register
	imul \register, %rdi  # error: r11
.endm

function right
	each push, rbx, r12
	sub $frame, %rsp
	xor %ebx, %ebx
	xor %r12d, %r12d
	call other@PLT
	finish r12, rbx
	ret

function one_forgotten
	each push, rbx, r12
	sub $frame, %rsp
	xor %ebx, %ebx
	xor %r12d, %r12d
	finish rcx, rbx
	ret  # error: r12

function wrong_argument
	accumulate %rsi
	accumulate %r11  # note:
	ret
