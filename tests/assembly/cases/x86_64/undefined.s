.include "function.inc"

function in_a_computation
	add %r11, %rdi  # error: r11
	ret

function in_a_branch
	jz 1f  # error: flag
	xor %eax, %eax
1:	ret

function in_an_address
	mov (%rdi,%r11,8), %rax  # error: r11
	ret

function as_a_vector
	paddd %xmm9, %xmm0  # error: xmm9
	ret

function callers_value
	lea 1(%rdi), %rax
	imul %r13, %rax  # error: r13
	ret

function carry_that_inc_leaves_alone
	inc %rdi
	adc %rsi, %rdi  # error: flag
	ret

function after_a_call
	sub $8, %rsp
	call other@PLT
	add %rdx, %rax
	add %rcx, %rax  # error: rcx
	add $8, %rsp
	ret

function implied_operand_after_a_call
	push %rbx
	mov %rdi, %rbx
	call other@PLT
	shl %cl, %rbx  # error: rcx
	pop %rbx
	ret

function through_a_copy
	mov %r11, %rsi
	imul %rsi, %rdi  # error: rsi
	ret

function through_the_stack
	push %r11
	pop %rsi
	imul %rsi, %rdi  # error: rsi
	ret

function arguments_and_the_count_of_vectors
	test %al, %al
	jz 1f
	addsd %xmm7, %xmm0
1:	add %r9, %rdi
	ret

function copies_and_saves
	mov %r11, %rax
	movdqa %xmm9, %xmm10
	push %r11
	pop %rcx
	movdqu %xmm9, (%rdi)
	ret

function merges
	cmp %rsi, %rdi
	sete %r11b
	movzbl %r11b, %eax
	add %eax, %edi
	cvtsi2sd %rdi, %xmm9
	addsd %xmm9, %xmm0
	pinsrq $0, %rdi, %xmm10
	pinsrq $1, %rsi, %xmm10
	paddq %xmm10, %xmm1
	ret

function upper_bytes_missing
	cmp %rsi, %rdi
	sete %r11b
	mov (%rdi,%r11,8), %rax  # error: r11
	ret

function zeroing_idioms
	xor %r11d, %r11d
	add %r11, %rdi
	pxor %xmm9, %xmm9
	vpxor %ymm10, %ymm10, %ymm10
	pcmpeqd %xmm11, %xmm11
	paddd %xmm9, %xmm11
	vpaddd %ymm10, %ymm10, %ymm0
	cmp %rsi, %rdi
	sbb %rax, %rax
	imul %rax, %rdi
	ret

function system_call
	mov $39, %eax
	syscall
	add $1, %eax
	ret
