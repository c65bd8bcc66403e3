.include "function.inc"

function jump_table
	str x19, [sp, #-16]!
	mov x19, x1
	adrp x1, .Ltable
	add x1, x1, :lo12:.Ltable
	ldrb w1, [x1, w0, uxtw]
	adr x2, .Lbase
	add x1, x2, w1, sxtb #2
	br x1
.Lbase:
	.section .rodata
.Ltable:
	.byte (.Lright - .Lbase) / 4, (.Lwrong - .Lbase) / 4
	.text
.Lright:
	ldr x19, [sp], #16
	ret
.Lwrong:
	add sp, sp, #16
	ret  // error: x19

function tail_calls
	cbz x0, 1f
	b other
1:	mov x16, x1
	br x16

function tail_call_with_a_frame
	sub sp, sp, #16
	b other  // error: stack

function indirect_tail_call_with_a_changed_register
	mov x24, #0
	br x1  // error: x24

function tail_call_without_the_return_address
	bl other
	b other  // error: return address

function call_that_does_not_return
	cbnz x0, 1f
	sub sp, sp, #16
	mov x19, #0
	bl abort
1:	ret

function ends_with_a_call
	mov x19, #0
	bl fatal
	.size ends_with_a_call, . - ends_with_a_call

function trap
	cbnz x0, 1f
	mov x19, #0
	brk #1000
1:	ret

function with_a_cold_part
	str x19, [sp, #-16]!
	mov x19, x0
	cbnz x0, .Lback
	b .Lcold
.Lback:
	ldr x19, [sp], #16
	ret  // error: x20
	.section .text.unlikely, "ax", %progbits
helper with_a_cold_part.cold
.Lcold:
	mov x20, x19
	b .Lback
