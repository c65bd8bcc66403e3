# Subtyping, reassignment, and uses that stand above their assignments.

- name: a long in a word context gives its low half
  language: qbe
  source: |
    export function w $halve(l %a) {
    @start
        %r =w udiv %a, 2
        ret %r
    }
    export function w $test(l %a) {
    @start
        jnz %a, @yes, @no
    @yes
        ret 1
    @no
        ret 0
    }
    export function l $extend(l %a) {
    @start
        %b =l extsb %a
        %h =l extuh %a
        %w =l extsw %a
        %r =l add %b, %h
        %r =l add %r, %w
        ret %r
    }
  calls:
    - {function: halve, arguments: [0x10000000a], result: 5}
    - {function: test, arguments: [0x100000000], result: 0}
    - {function: test, arguments: [0x100000001], result: 1}
    - {function: extend, arguments: [0x5ffffff80], result: 65152}

- name: a phi narrows a long that is assigned further down
  language: qbe
  source: |
    export function w $f(w %n) {
    @start
    @loop
        %low =w phi @start 0, @loop %wide
        %wide =l extuw %low
        %wide =l add %wide, 4294967299
        %n =w sub %n, 1
        jnz %n, @loop, @end
    @end
        ret %low
    }
  calls:
    - {function: f, arguments: [1], result: 0}
    - {function: f, arguments: [4], result: 9}

- name: a temporary is used as a word and as a long above its assignment
  language: qbe
  source: |
    export function l $f(l %a) {
    @start
        jmp @assign
    @use
        %low =l extuw %x
        %r =l sub %x, %low
        ret %r
    @assign
        %x =l add %a, 1
        jmp @use
    }
  calls:
    - {function: f, arguments: [0x300000004], result: 0x300000000}

- name: a temporary assigned as a word and as a long is a word
  language: qbe
  source: |
    export function w $wordFirst(l %a) {
    @start
        %x =w copy 1
        %x =l shr %a, 16
        ret %x
    }
    export function w $longFirst(l %a) {
    @start
        %x =l call $labs(l %a)
        %x =w shr %x, 1
        ret %x
    }
    export function w $parameter(l %a) {
    @start
        %a =w shr %a, 1
        ret %a
    }
  calls:
    - {function: wordFirst, arguments: [0x1123456780000], result: 0x12345678}
    - {function: longFirst, arguments: [-4294967302], result: 3}
    - {function: parameter, arguments: [0x100000006], result: 3}

- name: a temporary may be unassigned on some path
  language: qbe
  source: |
    export function w $f(w %c) {
    @start
        jnz %c, @set, @join
    @set
        %x =w copy 7
    @join
        %r =w mul %x, %c
        ret %r
    }
  calls:
    - {function: f, arguments: [0], result: 0}
    - {function: f, arguments: [2], result: 14}

- name: names that differ only in length or in one byte are distinct
  language: qbe
  source: |
    export function w $f() {
    @a_long_label_number_1
        %abcdefg =w copy 1
        %abcdefgh =w copy 2
        %abcdefghi =w copy 4
        %abcdefghijklmnop =w copy 8
        %abcdefghijklmnopq =w copy 16
        %abcdefghiJklmnopq =w copy 32
        jmp @a_long_label_number_11
    @a_long_label_number_2
        ret 0
    @a_long_label_number_11
        %r =w add %abcdefg, %abcdefgh
        %r =w add %r, %abcdefghi
        %r =w add %r, %abcdefghijklmnop
        %r =w add %r, %abcdefghijklmnopq
        %r =w add %r, %abcdefghiJklmnopq
        ret %r
    }
  calls:
    - {function: f, result: 63}

- name: names survive when a short body outgrows its table
  language: qbe
  source: |
    function w $many(
        w %a_long_first_name, w %a, w %b, w %c, w %d, w %e, w %f, w %g, w %h,
        w %i, w %j, w %k, w %l, w %m, w %n, w %o, w %p, w %q,
        w %r, w %s, w %t, w %u, w %v, w %w, w %x, w %y, w %z) {
    @start
        %b =w sub %a_long_first_name, %b
        %z =w mul %z, %b
        ret %z
    }
    export function w $f() {
    @start
        %r =w call $many(w 100, w 1, w 2, w 3, w 4, w 5, w 6, w 7, w 8, w 9, w 10, w 11, w 12, w 13, w 14, w 15, w 16, w 17, w 18, w 19, w 20, w 21, w 22, w 23, w 24, w 25, w 26)
        ret %r
    }
  calls:
    - {function: f, result: 2548}
