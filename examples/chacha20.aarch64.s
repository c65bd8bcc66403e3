// The ChaCha20 block function of RFC 8439, in NEON with virtual registers.
//
//     void chacha20_block(uint32_t out[16], const uint32_t in[16]);
//
//     usm-ssa -t aarch64 -S chacha20.aarch64.s -o chacha20.s
//
// The state is a 4 by 4 matrix of words, with a row in each of the vectors a, b, c and d. Each lane is then a
// column, and one sequence of instructions does four quarter rounds at once.

// Sets `row` to (row ^ other), rotated left by `bits`. NEON has no rotation, so one shift makes the high bits
// and another inserts the low ones.
.macro xor_rotate row, other, bits
        eor     v<mixed>.16b, v<\row>.16b, v<\other>.16b
        shl     v<\row>.4s, v<mixed>.4s, #\bits
        sri     v<\row>.4s, v<mixed>.4s, #(32 - \bits)
.endm

// A quarter round on each column.
.macro round
        add     v<a>.4s, v<a>.4s, v<b>.4s
        eor     v<d>.16b, v<d>.16b, v<a>.16b
        rev32   v<d>.8h, v<d>.8h                // to swap a word's halves is to rotate it by 16
        add     v<c>.4s, v<c>.4s, v<d>.4s
        xor_rotate b, c, 12
        add     v<a>.4s, v<a>.4s, v<b>.4s
        xor_rotate d, a, 8
        add     v<c>.4s, v<c>.4s, v<d>.4s
        xor_rotate b, c, 7
.endm

// Turns the rows b, c and d by these numbers of words.
.macro turn_rows by_b, by_c, by_d
        ext     v<b>.16b, v<b>.16b, v<b>.16b, #(4 * \by_b)
        ext     v<c>.16b, v<c>.16b, v<c>.16b, #(4 * \by_c)
        ext     v<d>.16b, v<d>.16b, v<d>.16b, #(4 * \by_d)
.endm

        .text
        .p2align 2
        .globl  chacha20_block
        .type   chacha20_block, %function
chacha20_block:
        .cfi_startproc
        // The arguments arrive in machine registers: x0 is `out` and x1 is `in`.
        // The virtual registers of a list are given consecutive machine registers.
        ld1     {v<a_in>.4s, v<b_in>.4s, v<c_in>.4s, v<d_in>.4s}, [x1]
        mov     v<a>.16b, v<a_in>.16b
        mov     v<b>.16b, v<b_in>.16b
        mov     v<c>.16b, v<c_in>.16b
        mov     v<d>.16b, v<d_in>.16b

        mov     w<rounds>, #20
1:      round                                   // on the columns
        turn_rows 1, 2, 3                       // brings each diagonal into a column
        round
        turn_rows 3, 2, 1                       // and back
        subs    w<rounds>, w<rounds>, #2
        b.ne    1b

        // Adding the input is what keeps the rounds from being undone.
        add     v<a>.4s, v<a>.4s, v<a_in>.4s
        add     v<b>.4s, v<b>.4s, v<b_in>.4s
        add     v<c>.4s, v<c>.4s, v<c_in>.4s
        add     v<d>.4s, v<d>.4s, v<d_in>.4s
        st1     {v<a>.4s, v<b>.4s, v<c>.4s, v<d>.4s}, [x0]
        ret
        .cfi_endproc
        .size   chacha20_block, . - chacha20_block

        .section .note.GNU-stack, "", %progbits
