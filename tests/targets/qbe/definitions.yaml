# Types, data, linkage and the layout of the text.

- name: strings take the assembler's escapes
  language: qbe
  source: |
    data $text = { b "a\tb\\\"\101\x42\0601 # } $x" "!", b 0 }
    export function w $main() {
    @start
        %r =w call extern $puts(l $text)
        ret 0
    }
  output: "a\tb\\\"AB01 # } $x!\n"

- name: data is packed and may span lines
  language: qbe
  source: |
    export
    data $a = align 16 {
        b 1 258,  # a comment
        z 1, h -2,
        b 7,
        s s_1, l $a + 3,
    }
    export function l $bytes() {
    @start
        %r =l loadl $a
        ret %r
    }
    export function l $offset() {
    @start
        %p =l add $a, 10
        %q =l loadl %p
        %r =l sub %q, $a
        ret %r
    }
  calls:
    - {function: bytes, result: 0x000007fffe000201}
    - {function: offset, result: 3}

- name: linkage words reach the symbol
  language: qbe
  source: |
    section ".mine" "aw"
    data $placed = { w 4 }
    common data $shared = align 4 { z 4 }
    export function w $f() {
    @start
        %a =w loadw $placed
        %b =w loadw $shared
        %r =w add %a, %b
        ret %r
    }
  assembly:
    x86_64:
      lines: [.mine, .comm]
  calls:
    - {function: f, result: 4}

- name: a dollar, a brace or a hash may hide in a name or a comment
  language: qbe
  source: |
    data $"a } # b" = { w 1 }
    data $a$b.c = { w 20 }
    data $"\x70lain" = { w 300 }
    export function w $f() {
    @$start # } thread $plain "
        %$x =w loadw $"a } # b"
        %thread$y =w loadw $a$b.c
        %z =w loadw $plain
        %r =w add %$x, %thread$y
        %r =w add %r, %z
        ret %r
    }
  calls:
    - {function: f, result: 321}

- name: a type name means its last definition above the use
  language: qbe
  source: |
    type :t = { d }
    function d $first(:t %p) {
    @start
        %r =d loadd %p
        ret %r
    }
    data $value = { d d_1.5, l 40 }
    export function d $old() {
    @start
        %r =d call $first(:t $value)
        ret %r
    }
    type :t = { :t, l }
    function :t $identity(:t %p) {
    @start
        ret %p
    }
    export function l $new() {
    @start
        %p =:t call $identity(:t $value)
        %p =l add %p, 8
        %r =l loadl %p
        ret %r
    }
  calls:
    - {function: old, result: 1.5}
    - {function: new, result: 40}

- name: unions, arrays and opaque types are copied whole
  language: qbe
  source: |
    type :union = { { b 3, } { h, w 4 } }
    type :opaque = align 8 { 24 }
    type :empty = {}
    data $words = { w 1 2 3 4 5 6 }
    function w $last(:union %u, :empty %e, :opaque %o) {
    @start
        %p =l add %u, 16
        %q =l add %o, 20
        %a =w loadw %p
        %b =w loadw %q
        storew 0, %p
        storew 0, %q
        %r =w mul %a, %b
        ret %r
    }
    export function w $f() {
    @start
        %r =w call $last(:union $words, :empty $words, :opaque $words)
        ret %r
    }
  calls:
    - {function: f, result: 30}
    - {function: f, result: 30}

- name: debug directives change nothing
  language: qbe
  source: |
    dbgfile "f.c"
    export function w $f(w %a) {
    @start
        dbgloc 1
    @next
        dbgloc 2, 5
        %r =w phi @start %a
        ret %r
    }
  calls:
    - {function: f, arguments: [9], result: 9}

- name: a byte order mark, CRLF, tabs, tight spacing and no final newline
  language: qbe
  source: "\uFEFF# caf\u00e9\r\nexport function w\t$f(w%a,w%b)\r\n{\r\n@start \r\n\r\n\t%r=w sub%a,%b#\u00e9\r\n\tret\t%r\r\n}"
  calls:
    - {function: f, arguments: [9, 2], result: 7}
