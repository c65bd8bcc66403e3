# Macros, with every way to pass an argument.
	.data
	.macro	three a, b=7, c:req
	.long	\a+0, \b, \c
	.endm
	three	1, 2, 3
	three	1 2 3
	three	1,, 3
	three	, , 3
	three	c=5, a=4
	three	1 + 2, 3 << 1, (4 + 5)
	three	"1 + 2" 3 "4"
	THREE	'a, 'b', ',
	.macro	rest first, others:vararg
	.byte	\first
	.ifnb	\others
	rest	\others
	.endif
	.endm
	rest	1, 2, 3 4, 5
	.macro	glue name suffix
\name\()_\suffix:	.ascii	"\name is \suffix\n"
.Lunique\@:	.long	.Lunique\@ - \name\()_\suffix, \@
	.endm
	glue	one, two
	glue	three four
	.macro	definer name, value
	.macro	\name scale=1
	.long	\value * \scale
	.endm
	.endm
	definer	ten, 10
	ten
	ten	3
	.purgem	ten
	definer	ten, 11
	ten
	.macro	countdown n
	.if	\n == 0
	.exitm
	.endif
	.byte	\n
	countdown "(\n-1)"
	.byte	0xff
	.endm
	countdown 4
	.macro	once
	.purgem	once
	.byte	9
	.endm
	once
	.macro	.dotted, x; .short \x; .endm
	.dotted	5; .dotted 6
	.macro	run statements
	\statements
	.endm
	run	".byte 1; here: .byte 2"
	.macro	prefix a, ab
	.byte	\ab, \a, \a\()0
	.endm
	prefix	1, 2

	.text
	.macro	op name, from, to
	\name	\from, \to	# a comment with \name and an odd ' or " in it
	.endm
start:	op	add %rax %rbx
	op	mov, "8(%rdi,%rsi,2)", %rax
	op	mov $1 %eax
	op	lea, -8(%rsp), %rcx
	op	mov 16(%rdi), %rdx
	ret
