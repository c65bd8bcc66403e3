/* A comment
   of two lines; with "a quote */
/ x86 also has this kind
// and so this
	.text; .globl "quoted name", größe
"quoted name": größe : 1: 01: nop # naïve; not a statement
	mov	/* in the middle */ %rax, /* twice */ %rbx /* after */ # and more
	/* before */ nop ;; nop ; # alone
	cmpb	$'#, %al
	cmpb	$';', %al
	cmpb	$'", %al
	jne	1b
	jmp	1f
1:	jmp	.
	.set	counter, %rcx
	other = counter
	mov	8(counter,other,2), other
	.set	counter, %rdx
	add	other, counter
	sub	$frame, %rsp
	.byte	0xf3, 0xc3
	.set	frame, 24
	.pushsection .rodata.strings, "a", @progbits
	.ascii	"# ; /* \" // \\", "two"
	.subsection 1
	.byte	2
	.previous
	.byte	1
	.popsection
	.TEXT	1
	RET
