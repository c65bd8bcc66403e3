.include "function.inc"

# Takes r11, gives r10, and overwrites rbx. It needs no aligned stack.
helper private
	lea (%r11,%r11), %rbx
	lea (%rbx,%r11), %r10
	ret

function saves_for_its_helper
	push %rbx
	mov %rdi, %r11
	mov $5, %ecx
	call private
	lea (%r10,%rcx), %rax
	pop %rbx
	ret

function does_not_save_for_its_helper
	mov %rdi, %r11
	call private
	ret  # error: rbx

# Its address is taken, so anyone may call it.
helper callback
	xor %r12d, %r12d
	ret  # error: r12

function takes_an_address
	lea callback(%rip), %rax
	ret

helper leaves_a_frame
	push %rax
	ret  # error: stack

function calls_it
	call leaves_a_frame
	ret

helper needs_r11
	imul %r11, %rdi
	ret

function does_not_give_r11
	call needs_r11  # error: r11
	ret

helper calls_out
	call other@PLT
	ret

function aligned_for_its_helper
	call calls_out
	ret

function misaligned_for_its_helper
	push %rax
	call calls_out  # error: align
	pop %rax
	ret
