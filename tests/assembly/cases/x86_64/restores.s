.include "function.inc"

function never_saved
	mov $1, %ebx
	ret  # error: rbx

function one_byte_changed
	mov $1, %r12b
	ret  # error: r12

function changed_implicitly
	xor %eax, %eax
	xor %ecx, %ecx
	cpuid
	ret  # error: rbx

function saved_and_restored
	push %rbx
	push %rbp
	sub $8, %rsp
	mov %rdi, %rbx
	mov %rsi, %rbp
	call other@PLT
	lea (%rbx,%rbp), %rax
	add $8, %rsp
	pop %rbp
	pop %rbx
	ret

function skipped_on_one_path
	push %rbx
	mov %rdi, %rbx  # note:
	test %rsi, %rsi
	jz 1f
	pop %rbx
	ret
1:	pop %rcx
	ret  # error: rbx; error: -> 1 (line 37) -> line 38

function swapped
	push %rbx
	push %r12
	xor %ebx, %ebx
	xor %r12d, %r12d
	pop %rbx
	pop %r12
	ret  # error: rbx; error: r12

function half_saved
	mov %ebx, -8(%rsp)
	xor %ebx, %ebx
	mov -8(%rsp), %ebx
	ret  # error: rbx

function slot_overwritten
	push %rbx
	xor %ebx, %ebx
	movb $0, 7(%rsp)
	pop %rbx
	ret  # error: rbx

function saved_in_the_red_zone
	mov %rbx, -128(%rsp)
	xor %ebx, %ebx
	mov -128(%rsp), %rbx
	ret

function red_zone_across_a_call
	sub $8, %rsp
	mov %rbx, -16(%rsp)
	xor %ebx, %ebx
	call other@PLT
	mov -16(%rsp), %rbx
	add $8, %rsp
	ret  # error: rbx

function kept_in_other_registers
	mov %rbx, %r11
	movq %rbp, %xmm8
	xchg %r12, %rdi
	xor %ebx, %ebx
	xor %ebp, %ebp
	mov %r11, %rbx
	movq %xmm8, %rbp
	xchg %rdi, %r12
	ret

function kept_where_a_call_overwrites_it
	sub $8, %rsp
	mov %rbx, %r11
	xor %ebx, %ebx
	call other@PLT
	mov %r11, %rbx
	add $8, %rsp
	ret  # error: rbx

function saved_through_a_copy_of_the_stack_pointer
	mov %rsp, %rax
	push %rbx
	xor %ebx, %ebx
	mov -8(%rax), %rbx
	lea (%rax), %rsp
	ret

function changed_in_a_loop
1:	dec %rdi
	jz 2f
	mov %rdi, %r15
	jmp 1b
2:	ret  # error: r15

function return_address_overwritten
	mov %rdi, (%rsp)
	ret  # error: return address

function return_address_put_back
	pop %r11
	push %r11
	rep ret

function vector_store_over_a_slot
	push %rbx
	xor %ebx, %ebx
	movdqu %xmm0, -8(%rsp)
	pop %rbx
	ret  # error: rbx

function slot_changed_in_place
	push %rbx
	incq (%rsp)
	pop %rbx
	ret  # error: rbx

function conditional_move
	test %rdi, %rdi
	cmovz %rsi, %rbx
	ret  # error: rbx

function saved_in_a_vector_that_is_then_changed
	movq %rbx, %xmm8
	xor %ebx, %ebx
	pinsrb $0, %edi, %xmm8
	movq %xmm8, %rbx
	ret  # error: rbx
