# A condition makes the reader compute each bit of a value, and the assembler computes the whole beside that.
	.data
	.macro	check value
	.quad	\value
	bit = 0
	.rept	64
	.if	((\value) >> bit) & 1
	.byte	1
	.else
	.byte	0
	.endif
	bit = bit + 1
	.endr
	.endm
	check	"1 + 2 * 3"
	check	"1 + 2 << 3"
	check	"6 - 1 & 2"
	check	"1 | 2 & 4"
	check	"3 ^ 1 * 2"
	check	"8 ! 3"
	check	"2 == 1 + 1"
	check	"1 + 1 != 2 - 1"
	check	"-1 < 1"
	check	"3 <> 3"
	check	"2 >= 2 && 0 || 5"
	check	"1 || 0 && 0"
	check	"-7 / 2"
	check	"-7 % 2"
	check	"-8 >> 1"
	check	"100 - 10 - 1"
	check	"~5 + !0 + !7 - -3"
	check	"0x7fffffffffffffff + 1"
	check	"0xFFFFFFFFFFFFFFFF"
	check	"010 + 0b101 + 0X1f + 0"
	check	"1UL << 40"
	check	'A
	check	'\n'
	.equ	a, 5
	.equiv	b, a * 2
	.eqv	formula, a + 1
	.set	waiting, later + 1
	later = 2
	a = 6
	check	b
	check	formula
	check	waiting
