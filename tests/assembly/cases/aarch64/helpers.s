.include "function.inc"

// Takes x9, gives x10, and overwrites x19.
helper private
	lsl x19, x9, #1
	add x10, x19, x9
	ret

function saves_for_its_helper
	stp x19, x30, [sp, #-16]!
	mov x9, x0
	mov x11, #5
	bl private
	add x0, x10, x11
	ldp x19, x30, [sp], #16
	ret

function does_not_save_for_its_helper
	mov x15, x30
	mov x9, x0
	bl private
	mov x30, x15
	ret  // error: x19

// Its address is taken, so anyone may call it.
helper callback
	mov x22, #0
	ret  // error: x22

function takes_an_address
	adr x0, callback
	ret
