	.data
	i = 0
	.rept	3
	.rept	i + 1
	.byte	i
	.endr
	.set	i, i + 1
	.endr
	.rept	0
	.error	"never"
	.endr
	.irp	value, 1, 2 3, "4, 5"
	.irpc	digit, 078
	.byte	\value, 1\digit
	.endr
	.endr
	.irp	nothing
	.byte	1\nothing
	.endr
	.irpc	letter, "a b"
	.ascii	"\letter"
	.endr
	.macro	each list:vararg
	.irp	item, \list
	.short	\item
	.endr
	.endm
	each	1, 2, 3
	.macro	stops
	.rept	3
	.byte	7
	.exitm
	.endr
	.byte	8
	.endm
	stops

	.macro	show test:vararg
	\test
	.byte	1
	.else
	.byte	0
	.endif
	.endm
	.irp	n, -1, 0, 1
	.irp	test, .if, .ifeq, .ifne, .iflt, .ifle, .ifgt, .ifge
	\test	\n
	.byte	1
	.else
	.byte	0
	.endif
	.endr
	.if	\n < 0
	.byte	10
	.elseif	\n == 0
	.byte	11
	.elseif	\n >= 0
	.byte	12
	.else
	.byte	13
	.endif
	.endr
early:
	show	.ifdef early
	show	.ifdef late
	show	.ifndef i
	show	.ifnotdef absent
	show	.ifb
	show	.ifnb x
	show	.ifc %rax, %rax
	show	.ifc a + b, a+b
	show	.ifc a, A
	show	.ifnc a,
	show	.ifeqs "a,b", "a,b"
	show	.ifnes "a", "a "
late:
	.if	0
	.if	undefined
	.unknown
	.else
	.error
	.endif
skipped:
	.endif
	show	.ifdef skipped
	.end
	this is not read
