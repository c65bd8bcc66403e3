.include "function.inc"

function runs_into_data
	addi a0, a0, 1
	.word 0x0000000b  # error: cannot be analysed
	ret

function jumps_between_labels
	j 1f + 4  # error: cannot be analysed
1:	lui a0, 0x12345
	ret

function checked_nonetheless
	li s0, 0
	ret  # error: s0
