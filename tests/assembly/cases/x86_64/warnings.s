.include "function.inc"

function set_on_one_path
	test %rdi, %rdi
	jz 1f
	mov $1, %r11d
1:	imul %r11, %rdi  # warning: r11
	ret

function call_on_one_path
	sub $8, %rsp
	test %rdi, %rdi
	jz 1f
	call other@PLT
1:	mov (%rsi), %rax  # warning: rsi
	add $8, %rsp
	ret

function set_only_for_later_iterations
1:	cmp %r11, %rdi  # warning: r11
	je 2f
	mov (%rdi), %r11
	add $8, %rdi
	jmp 1b
2:	ret

function set_on_both_paths
	test %rdi, %rdi
	jz 1f
	mov $1, %r11d
	jmp 2f
1:	mov $2, %r11d
2:	imul %r11, %rdi
	ret
