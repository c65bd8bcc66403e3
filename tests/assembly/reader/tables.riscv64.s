	.equ	WORD, 8
	.equ	FRAME, 4 * WORD
	.macro	save first, others:vararg
	sd	\first, offset(sp)
	.set	offset, offset + WORD
	.ifnb	\others
	save	\others
	.endif
	.endm
	.globl	pick
pick:	addi	sp, sp, -FRAME
	.set	offset, 0
	save	ra s0 s1
1:	auipc	a1, %pcrel_hi(.Ltable)	# the table
	addi	a1, a1, %pcrel_lo(1b)
	addi	sp, sp, FRAME
.Lend:	ret
	.section .rodata
	.set	.Ltable, . + 0
	.word	.Lend - .Ltable, pick - .
