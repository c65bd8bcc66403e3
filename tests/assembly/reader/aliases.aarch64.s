# A comment, at the start of a line.
	state	.req	v3
	count	.req	w2
	Base	.req	x0
	again	.req	Base
	loop	.req	x9	// also a label
	hi	.req	x10	// also a condition
	.macro	quarter a, b, shift
	add	\a\().4s, \a\().4s, \b\().4s
	shl	\b\().4s, \a\().4s, #\shift
	.endm
	.macro	fetch to, from:vararg
	ldr	\to, \from
	.endm
loop:	# after a label too
	ld1	{state.4s}, [Base], #16; subs count, count, #1
	quarter	state v4 7
	fetch	loop, [again, #8]
	mov	COUNT, state.s[1]
	mov	loop, base
	adr	loop, loop
	cbnz	loop, loop
	b.ne	loop
	csel	hi, hi, loop, hi
	.unreq	state
	state	.req	v5
	.irp	n, 0, 1
	dup	v\n\().4s, state.s[\n]
	.endr
	.inst	0xd503201f
	ldr	x1, =0x123456789
	b	.
	.ltorg
	.word	1
