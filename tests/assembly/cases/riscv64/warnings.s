.include "function.inc"

function set_on_one_path
	beqz a0, 1f
	li t4, 1
1:	add a0, a0, t4  # warning: t4
	ret

function call_on_one_path
	addi sp, sp, -16
	sd ra, 8(sp)
	beqz a0, 1f
	call other
1:	ld a0, 0(a3)  # warning: a3
	ld ra, 8(sp)
	addi sp, sp, 16
	ret

function set_only_for_later_iterations
1:	beq a0, t4, 2f  # warning: t4
	ld t4, 0(a0)
	addi a0, a0, 8
	j 1b
2:	ret

function set_on_both_paths
	beqz a0, 1f
	li t4, 1
	j 2f
1:	li t4, 2
2:	add a0, a0, t4
	ret
