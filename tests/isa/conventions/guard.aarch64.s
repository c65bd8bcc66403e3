/* The guards that runtime.c describes. They change x16 and x17, as a veneer may. */
	.set callee, 0
	.set returnAddress, 8
	.set stackBefore, 16
	.set stackAfter, 24
	.set saved, 32
	.set patterns, saved + 256
	.set found, patterns + 256

	.macro transfer operation, start
	.set offset, \start
	.irp register, x19, x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, d8, d9, d10, d11, d12, d13, d14, d15
	\operation \register, [x16, #offset]
	.set offset, offset + 8
	.endr
	.endm

	.macro noteStack state, field
	adrp x16, \state
	add x16, x16, :lo12:\state
	mov x17, sp
	str x17, [x16, #\field]
	.endm

	.macro guard name, state
	.globl \name
	.type \name, %function
\name:
	noteStack \state, stackBefore
	str x30, [x16, #returnAddress]
	transfer str, saved
	transfer ldr, patterns
	ldr x17, [x16, #callee]
	blr x17
	noteStack \state, stackAfter
	transfer str, found
	transfer ldr, saved
	ldr x30, [x16, #returnAddress]
	ret
	.endm

	.text
	guard outerGuard, outerState
	guard innerGuard, innerState

	.section .rodata
	.balign 8
	.globl guardedRegisterCount
guardedRegisterCount:
	.8byte (offset - saved) / 8

	.section .note.GNU-stack, "", %progbits
