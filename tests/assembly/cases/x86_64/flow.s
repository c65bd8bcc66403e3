.include "function.inc"

function jump_table
	push %rbx
	mov %rsi, %rbx
	lea .Ltable(%rip), %rdx
	movslq (%rdx,%rdi,4), %rax
	add %rdx, %rax
	notrack jmp *%rax
	.section .rodata
.Ltable:
	.long .Lright - .Ltable, .Lwrong - .Ltable
	.text
.Lright:
	pop %rbx
	ret
.Lwrong:
	pop %rcx
	ret  # error: rbx

function absolute_jump_table
	push %rbp
	mov %rsi, %rbp
	jmp *.Laddresses(,%rdi,8)
	.section .rodata
.Laddresses:
	.quad 1f, 2f
	.text
1:	pop %rbp
	ret
2:	pop %rcx
	ret  # error: rbp

function tail_calls
	cmp $1, %rdi
	jb other@PLT
	je 1f
	jmp *other@GOTPCREL(%rip)
1:	jmp *%rsi

function tail_call_with_a_frame
	sub $16, %rsp
	jmp other@PLT  # error: stack

function conditional_tail_call_with_a_changed_register
	mov %rbx, %rax
	mov %rdi, %rbx
	test %rbx, %rbx
	jz other@PLT  # error: rbx
	mov %rax, %rbx
	ret

function indirect_tail_call_with_a_changed_register
	xor %r14d, %r14d
	jmp *8(%rdi)  # error: r14

function call_that_does_not_return
	test %rdi, %rdi
	jnz 1f
	push %rax
	xor %ebx, %ebx
	call abort@PLT
1:	ret

function ends_with_a_call
	push %rax
	xor %ebx, %ebx
	call fatal@PLT
	.size ends_with_a_call, . - ends_with_a_call

function trap
	test %rdi, %rdi
	jnz 1f
	xor %ebx, %ebx
	ud2
1:	ret

function with_a_cold_part
	push %rbx
	mov %rdi, %rbx
	test %rdi, %rdi
	jz .Lcold
.Lback:
	pop %rbx
	ret  # error: r12
	.section .text.unlikely, "ax", @progbits
helper with_a_cold_part.cold
.Lcold:
	mov %rbx, %r12
	jmp .Lback

function falls_into_the_next
	xor %ebx, %ebx  # error: rbx
function the_next
	ret

function unknown_call_between_labels
	push %rbx
	test %rdi, %rdi
	jz 1f
	xor %ebx, %ebx
	call other@PLT
1:	pop %rcx
	ret  # error: rbx

function unknown_call_before_a_wrong_join
	test %rdi, %rdi
	jz 1f
	push %rax
	call other@PLT
1:	ret  # error: stack
