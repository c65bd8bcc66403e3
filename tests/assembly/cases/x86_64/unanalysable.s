.include "function.inc"

function runs_into_data
	inc %rdi
	.byte 0x0f, 0xa7, 0xc8  # error: cannot be analysed
	ret

function jumps_between_labels
	jmp 1f + 1  # error: cannot be analysed
1:	mov $0xc3, %eax
	ret

function checked_nonetheless
	xor %ebx, %ebx
	ret  # error: rbx

function runs_off_the_end
	inc %rdi  # error: cannot be analysed
