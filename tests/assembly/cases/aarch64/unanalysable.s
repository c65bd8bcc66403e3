.include "function.inc"

function runs_into_data
	add x0, x0, #1
	.word 0x04a03000  // error: cannot be analysed
	ret

function jumps_between_labels
	b 1f + 4  // error: cannot be analysed
1:	mov x0, #0
	ret

function checked_nonetheless
	mov x19, #0
	ret  // error: x19
