.include "function.inc"

# Takes t4, gives t5, and overwrites s1.
helper private
	slli s1, t4, 1
	add t5, s1, t4
	ret

function saves_for_its_helper
	addi sp, sp, -16
	sd ra, 8(sp)
	sd s1, 0(sp)
	mv t4, a0
	li a2, 5
	jal private
	add a0, t5, a2
	ld s1, 0(sp)
	ld ra, 8(sp)
	addi sp, sp, 16
	ret

function does_not_save_for_its_helper
	mv t6, ra
	mv t4, a0
	jal private
	mv ra, t6
	ret  # error: s1

# Its address is taken, so anyone may call it.
helper callback
	li s2, 0
	ret  # error: s2

function takes_an_address
	lla a0, callback
	ret

function recursive
	addi sp, sp, -16
	sd ra, 8(sp)
	beqz a0, 1f
	addi a0, a0, -1
	li a3, 1
	call recursive
	add a0, a0, a3  # error: a3
1:	ld ra, 8(sp)
	addi sp, sp, 16
	ret
