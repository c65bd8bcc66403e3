.include "function.inc"

function not_released
	sub $16, %rsp
	ret  # error: stack

function released_twice_on_one_path
	sub $16, %rsp
	test %rdi, %rdi
	jz 1f
	add $16, %rsp
1:	add $16, %rsp
	ret  # error: stack

function misaligned_at_a_call
	call other@PLT  # error: align
	ret

function misaligned_at_an_indirect_call
	push %rbx
	push %rbp
	call *%rdi  # error: align
	pop %rbp
	pop %rbx
	ret

function arguments_on_the_stack
	sub $16, %rsp
	push $7
	call other@PLT
	add $24, %rsp
	ret

function large_frame
	mov $0x12340, %eax
	sub %rax, %rsp
	lea 0x12340(%rsp), %rsp
	ret

function realigned
	push %rbp
	mov %rsp, %rbp
	push %rbx
	and $-32, %rsp
	sub $64, %rsp
	mov %rdi, %rbx
	mov %rbx, (%rsp)
	call other@PLT
	mov -8(%rbp), %rbx
	leave
	ret

function realigned_with_the_old_pointer_on_the_stack
	mov %rsp, %rax
	sub $128, %rsp
	and $-64, %rsp
	mov %rax, 56(%rsp)
	call other@PLT
	mov 56(%rsp), %rsp
	ret

function realigned_and_not_put_back
	sub $64, %rsp
	and $-64, %rsp
	add $64, %rsp
	ret  # error: stack

function with_alloca
	push %rbp
	mov %rsp, %rbp
	add $15, %rdi
	and $-16, %rdi
	sub %rdi, %rsp
	mov %rsp, %rdi
	movq $0, (%rsp)
	call other@PLT
	leave
	ret

function alloca_not_released
	and $-16, %rdi
	sub %rdi, %rsp
	ret  # error: stack

function grows_in_a_loop
1:	push %rdi
	dec %rdi
	jnz 1b
	pop %rdi
	ret  # error: stack

function saves_the_flags
	pushfq
	popfq
	ret

function probes_in_a_loop
	lea -16384(%rsp), %r11
1:	sub $4096, %rsp
	orq $0, (%rsp)
	cmp %r11, %rsp
	jne 1b
	add $16384, %rsp
	ret

function misaligned_on_one_path
	push %rbp
	mov %rsp, %rbp
	test %rdi, %rdi
	jz 1f
	push %rdi
1:	call other@PLT  # error: align
	leave
	ret

function misaligned_after_realigning
	push %rbp
	mov %rsp, %rbp
	and $-32, %rsp
	push %rdi
	call other@PLT  # error: align
	leave
	ret

function misaligned_after_alloca
	push %rbp
	mov %rsp, %rbp
	shl $4, %rdi
	sub %rdi, %rsp
	push %rdi
	call other@PLT  # error: align
	leave
	ret
