# The ChaCha20 block function of RFC 8439, section 2.3, for plain RV64GC:
#
#     void chacha20_block(uint32_t out[16], const uint32_t in[16]);
#
#     usm-ssa -t riscv64 -S examples/chacha20.riscv64.s
#
# The state stays in sixteen virtual registers, x<w0> to x<w15>. With the two pointers, a counter and a
# temporary, that is more than a function may overwrite, so usm-ssa takes some of s0 to s11, and adds their
# saves, restores and CFI. Only the low 32 bits of a word matter: the `w` instructions ignore the rest.

# word = rotate_left(word ^ other, count). Without Zbb, a rotation is two shifts.
.macro xor_rotate word, other, count
	xor	x<\word>, x<\word>, x<\other>
	srliw	x<wrapped>, x<\word>, 32 - \count
	slliw	x<\word>, x<\word>, \count
	or	x<\word>, x<\word>, x<wrapped>
.endm

.macro quarter_round a, b, c, d
	addw	x<\a>, x<\a>, x<\b>
	xor_rotate \d, \a, 16
	addw	x<\c>, x<\c>, x<\d>
	xor_rotate \b, \c, 12
	addw	x<\a>, x<\a>, x<\b>
	xor_rotate \d, \a, 8
	addw	x<\c>, x<\c>, x<\d>
	xor_rotate \b, \c, 7
.endm

	.text
	.p2align 2
	.globl	chacha20_block
	.type	chacha20_block, @function
chacha20_block:
	.cfi_startproc
	# Machine registers mix with virtual ones: a0 is `out` and a1 is `in`.
.irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	lw	x<w\i>, 4 * \i(a1)
.endr

	li	x<rounds>, 10
.Ldouble_round:
	# The columns of the 4 by 4 state
	quarter_round w0, w4, w8, w12
	quarter_round w1, w5, w9, w13
	quarter_round w2, w6, w10, w14
	quarter_round w3, w7, w11, w15
	# Its diagonals
	quarter_round w0, w5, w10, w15
	quarter_round w1, w6, w11, w12
	quarter_round w2, w7, w8, w13
	quarter_round w3, w4, w9, w14
	addi	x<rounds>, x<rounds>, -1
	bnez	x<rounds>, .Ldouble_round

	# Adding the input is what keeps the rounds from being run backwards. Each word is read before its place
	# is written, so `out` may be `in`.
.irp i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
	lw	x<input>, 4 * \i(a1)
	addw	x<w\i>, x<w\i>, x<input>
	sw	x<w\i>, 4 * \i(a0)
.endr
	ret
	.cfi_endproc
	.size	chacha20_block, . - chacha20_block

	.section .note.GNU-stack, "", @progbits
