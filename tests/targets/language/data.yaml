# Types, and the globals that are laid out by them.
- name: records in any order, laid out as in C
  source: |
    var @x $outer {
        .inner { .wide #0x0807060504030201 .narrow #9 }
        .tag #1
        #2
    }
    type $outer {
        .tag $8
        .count $16
        .inner $inner
        .self $outer ^2 *
    }
    type $inner { .narrow $8 .wide $64 }
    func $8 @byte $64 %offset {
        $8 * %p = add @x %offset
        $8 %b = load %p
        ret %b
    }
  ssa:
    lines:
      - type $inner { .narrow $8 .wide $64 }
      - type $outer { .tag $8 .count $16 .inner $inner .self $8 * }
      - "align #8 var @x"
  calls:
    - {function: byte, arguments: [0], result: 1}
    - {function: byte, arguments: [1], result: 0}
    - {function: byte, arguments: [2], result: 2}
    - {function: byte, arguments: [8], result: 9}
    - {function: byte, arguments: [16], result: 1}
    - {function: byte, arguments: [23], result: 8}
    - {function: byte, arguments: [31], result: 0}

- name: every shape of type prints as it was written
  source: &shapes |
    type $number union { .whole $64 .real $f64 }
    type $vector align #16 { $f32 ^4 }
    type $blob opaque align #8 #24
    type $empty { }
    type $nested { record { $8 union align #4 { $8 $16 } ^3 } opaque #2 }
    func record { $64 $64 } @pair $8 ^2 ^3 $blob
  ssa: *shapes

- name: typed values print as their bytes
  source: |
    type $number union { .whole $16 .real $f32 }
    var @none $64
    const @grid $16 ^2 ^2 { { #1 #2 } { #3 } }
    const @name $8 ^8 "ab"
    var @real $number { .real #1 }
    var @whole $number { #-1 }
    var @odd $12 #-1
    var @wide $72 #-2
    align #32 var @pointers $8 * ^3 { @grid +4 #0 @name -1 }
    align #1 var @raised $32 #1
  ssa: |
    type $number union { .whole $16 .real $f32 }
    align #8 var @none { zero #8 }
    align #2 const @grid { "\x01\0\x02\0\x03\0" zero #2 }
    align #1 const @name { "ab" zero #6 }
    align #4 var @real { "\0\0\x80?" }
    align #4 var @whole { "\xff\xff" zero #2 }
    align #2 var @odd { "\xff\x0f" }
    align #16 var @wide { "\xfe\xff\xff\xff\xff\xff\xff\xff\xff\0\0\0\0\0\0\0" }
    align #32 var @pointers { @grid +4 "\0\0\0\0\0\0\0\0" @name -1 }
    align #4 var @raised { "\x01\0\0\0" }

- name: pieces have no padding, and strings keep every byte
  source: |
    const @text "a\n\r\t\\\";}\0\x001"
    align #1 var @mixed {
        $8 #1 $16 #2    ; no gap
        zero #3 zero #0 ""
        @text +1
    }
    var @nothing { }
  ssa: |
    align #8 const @text { "a\n\r\t\\\";}\0\x001" }
    align #1 var @mixed { "\x01\x02\0" zero #3 @text +1 }
    align #8 var @nothing { }

- name: attributes and declarations print as they were written
  source: &attributes |
    extern @environ
    extern thread @error
    func signext $8 $f64 @outside env $64 zeroext $16 ...
    local align #4 var @hidden { zero #4 }
    common align #8 var @shared { zero #16 }
    local thread align #8 var @mine { "x" }
    section ".table" "aw" align #8 var @entry { @start }

    local section ".text.start" func @start {
    .only
        ret
    }
  ssa: *attributes

- name: addresses in data lead to their globals
  source: |
    type $node { .value $64 .next $node * }
    var @head $node { .next @tail .value #40 }
    var @tail $node { #2 }
    func $64 @total {
        $node * %next = load @head +8
        $64 %a = load @head
        $64 %b = load %next
        %a = add %a %b
        ret %a
    }
  calls:
    - {function: total, result: 42}
