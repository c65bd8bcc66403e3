.include "function.inc"

function set_on_one_path
	cbz x0, 1f
	mov x9, #1
1:	add x0, x0, x9  // warning: x9
	ret

function call_on_one_path
	str x30, [sp, #-16]!
	mov x10, x1
	cbz x0, 1f
	bl other
1:	ldr x0, [x10]  // warning: x10
	ldr x30, [sp], #16
	ret

function set_only_for_later_iterations
1:	cbz x9, 2f  // warning: x9
	ldr x9, [x0], #8
	b 1b
2:	ret

function set_on_both_paths
	cbz x0, 1f
	mov x9, #1
	b 2f
1:	mov x9, #2
2:	add x0, x0, x9
	ret
