/* Starts a function that other files may call. */
.macro function name
	.globl	\name
	.type	\name, %function
\name:
.endm

/* Starts one that only this file may call. */
.macro helper name
	.type	\name, %function
\name:
.endm

	.text
