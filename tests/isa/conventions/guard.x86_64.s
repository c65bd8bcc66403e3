/* The guards that runtime.c describes. They change %r11, which carries no argument. */
	.set callee, 0
	.set returnAddress, 8
	.set stackBefore, 16
	.set stackAfter, 24
	.set saved, 32
	.set patterns, saved + 256
	.set found, patterns + 256

	.macro transfer isLoad, state, start
	.set offset, \start
	.irp register, rbx, rbp, r12, r13, r14, r15
	.if \isLoad
	movq \state+offset(%rip), %\register
	.else
	movq %\register, \state+offset(%rip)
	.endif
	.set offset, offset + 8
	.endr
	.endm

	.macro guard name, state
	.globl \name
	.type \name, %function
\name:
	popq \state+returnAddress(%rip)
	movq %rsp, \state+stackBefore(%rip)
	transfer 0, \state, saved
	transfer 1, \state, patterns
	call *\state+callee(%rip)
	movq %rsp, \state+stackAfter(%rip)
	transfer 0, \state, found
	transfer 1, \state, saved
	movq \state+returnAddress(%rip), %r11
	jmp *%r11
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
