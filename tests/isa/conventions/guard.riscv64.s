/* The guards that runtime.c describes. They change t0 and t1, as a PLT entry may. */
	.set callee, 0
	.set returnAddress, 8
	.set stackBefore, 16
	.set stackAfter, 24
	.set saved, 32
	.set patterns, saved + 256
	.set found, patterns + 256

	.macro transfer operation, start
	.set offset, \start
	.irp number, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
	\operation s\number, offset(t0)
	f\operation fs\number, offset+8(t0)
	.set offset, offset + 16
	.endr
	.endm

	.macro guard name, state
	.globl \name
	.type \name, %function
\name:
	lla t0, \state
	sd sp, stackBefore(t0)
	sd ra, returnAddress(t0)
	transfer sd, saved
	transfer ld, patterns
	ld t1, callee(t0)
	jalr t1
	lla t0, \state
	sd sp, stackAfter(t0)
	transfer sd, found
	transfer ld, saved
	ld ra, returnAddress(t0)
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
