.include "function.inc"

.set frame, 32
sum .req x20

.macro each_saved operation, registers:vararg
	.set offset, 0
	.irp register, \registers
	\operation \register, [sp, #offset]
	.set offset, offset + 8
	.endr
.endm

.macro leave registers:vararg
	each_saved ldr, \registers
	add sp, sp, #frame
.endm

.macro accumulate register
	add x0, x0, \register  // error: x9
.endm

function right
	sub sp, sp, #frame
	each_saved str, x30, x19, sum
	mov x19, #0
	mov sum, #0
	bl other
	leave x30, x19, x20
	ret

function one_forgotten
	sub sp, sp, #frame
	each_saved str, x30, x19, sum
	mov x19, #0
	mov sum, #0
	leave x30, x19
	ret  // error: x20

function wrong_argument
	accumulate x1
	accumulate x9  // note:
	ret
