# The ChaCha20 block function of RFC 8439, section 2.3, for SSE2:
#
#     void chacha20_block(uint32_t out[16], const uint32_t in[16]);
#
#     usm-ssa -t x86_64 -S examples/chacha20.x86_64.s
#
# Each row of the 4 by 4 state stays in one virtual register, %xmm<a> to %xmm<d>, so that four quarter
# rounds run at once. Only the two arguments are in machine registers. Everything fits in those that a
# function may overwrite, so usm-ssa adds no instruction.

# row = rotate_left(row ^ other, count), in each of four words. SSE2 rotates by two shifts, but for a
# rotation by 16, which swaps the halves of each word.
.macro xor_rotate row, other, count
	pxor	%xmm<\other>, %xmm<\row>
.if \count == 16
	pshuflw	$0xb1, %xmm<\row>, %xmm<\row>
	pshufhw	$0xb1, %xmm<\row>, %xmm<\row>
.else
	movdqa	%xmm<\row>, %xmm<wrapped>
	psrld	$(32 - \count), %xmm<wrapped>
	pslld	$\count, %xmm<\row>
	por	%xmm<wrapped>, %xmm<\row>
.endif
.endm

# A quarter round on each column.
.macro round
	paddd	%xmm<b>, %xmm<a>
	xor_rotate d, a, 16
	paddd	%xmm<d>, %xmm<c>
	xor_rotate b, c, 12
	paddd	%xmm<b>, %xmm<a>
	xor_rotate d, a, 8
	paddd	%xmm<d>, %xmm<c>
	xor_rotate b, c, 7
.endm

# Rotates three rows by one, two and three words.
.macro turn by_one, by_two, by_three
	pshufd	$0x39, %xmm<\by_one>, %xmm<\by_one>
	pshufd	$0x4e, %xmm<\by_two>, %xmm<\by_two>
	pshufd	$0x93, %xmm<\by_three>, %xmm<\by_three>
.endm

	.text
	.p2align 4
	.globl	chacha20_block
	.type	chacha20_block, @function
chacha20_block:
	.cfi_startproc
	# Machine registers mix with virtual ones: %rdi is `out` and %rsi is `in`. Neither need be aligned.
	movdqu	(%rsi), %xmm<a_in>
	movdqu	16(%rsi), %xmm<b_in>
	movdqu	32(%rsi), %xmm<c_in>
	movdqu	48(%rsi), %xmm<d_in>
.irp row, a, b, c, d
	movdqa	%xmm<\row\()_in>, %xmm<\row>
.endr

	movl	$10, %l<rounds>
.Ldouble_round:
	round
	turn	b, c, d		# the diagonals become columns
	round
	turn	d, c, b		# and back
	decl	%l<rounds>
	jnz	.Ldouble_round

	# Adding the input makes the function one-way.
.irp row, a, b, c, d
	paddd	%xmm<\row\()_in>, %xmm<\row>
.endr
	movdqu	%xmm<a>, (%rdi)
	movdqu	%xmm<b>, 16(%rdi)
	movdqu	%xmm<c>, 32(%rdi)
	movdqu	%xmm<d>, 48(%rdi)
	ret
	.cfi_endproc
	.size	chacha20_block, . - chacha20_block

	.section .note.GNU-stack, "", @progbits
