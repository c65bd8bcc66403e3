# Mistakes in the bodies of functions.

- name: an empty body
  language: qbe
  source: |
    function $f() {
    }
  error: {line: 2, column: 1, text: "expected a label such as @start, not '}'"}

- name: an unknown instruction
  language: qbe
  source: |
    function $f() {
    @start
        %x =w plus 1, 2
        ret
    }
  error: {line: 3, column: 11, text: "unknown instruction 'plus'"}

- name: a known instruction with more letters
  language: qbe
  source: |
    function $f() {
    @start
        %x =l alloc16xx 1
        ret
    }
  error: {line: 3, column: 11, text: "unknown instruction 'alloc16xx'"}

- name: a missing instruction
  language: qbe
  source: |
    function $f() {
    @start
        %x =w %y
        ret
    }
  error: {line: 3, column: 11, text: "expected an instruction, not '%y'"}

- name: a missing operand
  language: qbe
  source: |
    function $f() {
    @start
        %x =w add 1
        ret
    }
  error: {line: 3, column: 16, text: "expected ',', not the end of the line"}

- name: an operand too many
  language: qbe
  source: |
    function $f() {
    @start
        %x =w neg 1, 2
        ret
    }
  error: {line: 3, column: 16, text: "expected the end of the line, not ','"}

- name: a label as a value
  language: qbe
  source: |
    function $f() {
    @start
        %x =w copy @start
        ret
    }
  error: {line: 3, column: 16, text: "expected a value, not '@start'"}

- name: thread before a temporary
  language: qbe
  source: |
    function $f() {
    @start
        %x =l copy thread %x
        ret
    }
  error: {line: 3, column: 23, text: "expected a global name"}

- name: an unused result
  language: qbe
  source: |
    function $f() {
    @start
        add 1, 2
        ret
    }
  error: {line: 3, column: 5, text: "'add' needs a temporary for its result"}

- name: the result of a store
  language: qbe
  source: |
    function $f() {
    @start
        %x =w storew 1, 2
        ret
    }
  error: {line: 3, column: 9, text: "'storew' has no result"}

- name: a float remainder
  language: qbe
  source: |
    function $f() {
    @start
        %x =d rem d_1, d_2
        ret
    }
  error: {line: 3, column: 9, text: "the result of 'rem' must have type w or l"}

- name: a byte sum
  language: qbe
  source: |
    function $f() {
    @start
        %x =sb add 1, 2
        ret
    }
  error: {line: 3, column: 9, text: "the result of 'add' must have type w or l or s or d"}

- name: a word as an address
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        %x =w loadw %w
        ret %x
    }
  error: {line: 3, column: 17, text: "%w has type w, but l is needed here"}

- name: a single as a double
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        %x =d add %d, %s
        ret 0
    }
  error: {line: 3, column: 19, text: "%s has type s, but d is needed here"}

- name: a float as a condition
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        jnz %s, @end, @end
    @end
        ret 0
    }
  error: {line: 3, column: 9, text: "%s has type s, but w is needed here"}

- name: a float as a result
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        ret %d
    }
  error: {line: 3, column: 9, text: "%d has type d, but w is needed here"}

- name: a mismatch above the assignment
  language: qbe
  source: |
    function $f() {
    @start
        %y =l copy %x
        %x =w copy 1
        ret
    }
  error: {line: 3, column: 16, text: "%x has type w, but l is needed here"}

- name: a long that is later assigned as a word
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        %y =l copy %l
        %l =w copy 1
        ret 0
    }
  error: {line: 3, column: 16, text: "%l has type w, but l is needed here"}

- name: a mismatch in a phi
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
    @next
        %x =l phi @start %w
        ret 0
    }
  error: {line: 4, column: 22, text: "%w has type w, but l is needed here"}

- name: an integer assigned as a float
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        %w =s copy %s
        ret 0
    }
  error: {line: 3, column: 5, text: "%w is assigned both as w and as s"}

- name: a temporary that is never assigned
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        %x =w add %w, %y
        ret %y
    }
  error: {line: 3, column: 19, text: "%y is never assigned"}

- name: a temporary of another function
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        ret 0
    }
    function w $g() {
    @start
        ret %w
    }
  error: {line: 7, column: 9, text: "%w is never assigned"}

- name: an unknown label
  language: qbe
  source: |
    function $f() {
    @start
        jmp @nowhere
    }
  error: {line: 3, column: 9, text: "there is no block @nowhere"}

- name: a label defined twice
  language: qbe
  source: |
    function $f() {
    @start
    @again
    @again
        ret
    }
  error: {line: 4, column: 1, text: "@again is defined twice"}

- name: a jump to the first block
  language: qbe
  source: |
    function $f() {
    @start
        jmp @start
    }
  error: {line: 3, column: 9, text: "@start is the first block"}

- name: an instruction after a jump
  language: qbe
  source: |
    function $f() {
    @start
        ret
        %x =w copy 1
    }
  error: {line: 4, column: 5, text: "expected a label or '}' after a jump"}

- name: falling off the end
  language: qbe
  source: |
    function $f() {
    @start
        %x =w copy 1
    }
  error: {line: 4, column: 1, text: "the last block must end with a jump"}

- name: a value from a function without a result
  language: qbe
  source: |
    function $f() {
    @start
        ret 1
    }
  error: {line: 3, column: 9, text: "$f has no return type"}

- name: a phi in the first block
  language: qbe
  source: |
    function $f() {
    @start
        %x =w phi @start 1
        ret
    }
  error: {line: 3, column: 5, text: "the first block cannot have a phi"}

- name: a phi after an instruction
  language: qbe
  source: |
    function $f() {
    @start
    @next
        %y =w copy 1
        %x =w phi @start 1
        ret
    }
  error: {line: 5, column: 5, text: "a phi must be at the top"}

- name: a phi that names a stranger
  language: qbe
  source: |
    function $f() {
    @start
    @next
        %x =w phi @start 1, @end 2
    @end
        ret
    }
  error: {line: 4, column: 5, text: "'end', which is not a predecessor"}

- name: a phi that names a block twice
  language: qbe
  source: |
    function $f() {
    @start
    @next
        %x =w phi @start 1, @start 2
        ret
    }
  error: {line: 4, column: 5, text: "names 'start' twice"}

- name: a phi that names no block
  language: qbe
  source: |
    function $f() {
    @start
    @next
        %x =l phi @start 1, @nowhere thread $t
        ret
    }
  error: {line: 4, column: 25, text: "there is no block @nowhere"}

- name: a negative allocation
  language: qbe
  source: |
    function $f() {
    @start
        %x =l alloc8 -8
        ret
    }
  error: {line: 3, column: 18, text: "cannot be negative"}

- name: a blit of variable size
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        blit %l, %l, %w
        ret 0
    }
  error: {line: 3, column: 18, text: "expected a constant size"}

- name: vastart without dots
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        vastart %l
        ret 0
    }
  error: {line: 3, column: 5, text: "'vastart' needs a function with '...'"}

- name: an argument without a type
  language: qbe
  source: |
    function w $f(w %w, l %l, s %s, d %d) {
    @start
        call $g(%w)
        ret 0
    }
  error: {line: 3, column: 13, text: "expected a type"}

- name: a missing comma between arguments
  language: qbe
  source: |
    function $f() {
    @start
        call $g(w 1 w 2)
        ret
    }
  error: {line: 3, column: 17, text: "expected ',' or ')'"}

- name: dots twice
  language: qbe
  source: |
    function $f() {
    @start
        call $g(w 1, ..., ...)
        ret
    }
  error: {line: 3, column: 23, text: "only one '...'"}

- name: a late environment argument
  language: qbe
  source: |
    function $f() {
    @start
        call $g(w 1, env 2)
        ret
    }
  error: {line: 3, column: 18, text: "'env' must come first"}

- name: dbgloc without a line
  language: qbe
  source: |
    function $f() {
    @start
        dbgloc
        ret
    }
  error: {line: 3, column: 11, text: "expected a line number"}
