# Mistakes in types, data and function headers.

- name: an unknown top-level word
  language: qbe
  source: |
    func $f()
  error: {line: 1, column: 1, text: "expected 'function', 'data' or 'type', not 'func'"}

- name: linkage before a type
  language: qbe
  source: |
    export type :t = { w }
  error: {line: 1, column: 8, text: "expected 'function' or 'data', not 'type'"}

- name: a thread-local function
  language: qbe
  source: |
    thread function $f()
  error: {line: 1, column: 1, text: "only data can be 'thread' or 'common'"}

- name: a section without a name
  language: qbe
  source: |
    section data $a = { w 0 }
  error: {line: 1, column: 9, text: "expected a string"}

- name: a zero byte in a section's name
  language: qbe
  source: |
    section "a\0" data $a = { w 0 }
  error: {line: 1, column: 9, text: "zero byte"}

- name: a control character
  language: qbe
  source: "\u0001"
  error: {line: 1, column: 1, text: "the control character 0x01"}

- name: a non-ASCII name
  language: qbe
  source: |
    data $café = { w 0 }
  error: {line: 1, column: 10, text: "the non-ASCII byte 0xC3"}

- name: a sigil without a name
  language: qbe
  source: |
    data $ = { w 0 }
  error: {line: 1, column: 7, text: "expected a name after '$'"}

- name: an empty quoted symbol
  language: qbe
  source: |
    data $"" = { w 0 }
  error: {line: 1, column: 6, text: "cannot be empty"}

- name: a symbol defined twice
  language: qbe
  source: |
    data $a = { w 0 }
    function $a()
  error: {line: 2, column: 10, text: "$a is defined twice"}

- name: a thread-local symbol in data
  language: qbe
  source: |
    thread data $a = { w 0 }
    data $b = { l $a }
  error: {line: 2, column: 15, text: "$a is thread-local above, but not here"}

- name: a thread-local symbol used plainly
  language: qbe
  source: |
    thread data $a = { w 0 }
    function $f() {
    @start
        %x =w loadw $a
        ret
    }
  error: {line: 4, column: 17, text: "$a is thread-local above, but not here"}

- name: a plain symbol used as thread-local
  language: qbe
  source: |
    data $a = { w 0 }
    function $f() {
    @start
        %x =w loadw thread $a
        ret
    }
  error: {line: 4, column: 24, text: "$a is thread-local here, but not above"}

- name: data without an equals sign
  language: qbe
  source: |
    data $a { w 0 }
  error: {line: 1, column: 9, text: "expected '=', not '{'"}

- name: data cut short
  language: qbe
  source: "data $a = { w 0"
  error: {line: 1, column: 16, text: "expected ',' or '}', not the end of the file"}

- name: an unknown field type in data
  language: qbe
  source: |
    data $a = { q 0 }
  error: {line: 1, column: 13, text: "expected a field type (b, h, w, l, s, d or z), not 'q'"}

- name: a field without items
  language: qbe
  source: |
    data $a = { w }
  error: {line: 1, column: 15, text: "expected a constant or a string"}

- name: a missing comma in data
  language: qbe
  source: |
    data $a = { w 0 b 1 }
  error: {line: 1, column: 17, text: "expected ',' or '}', not 'b'"}

- name: a string of words
  language: qbe
  source: |
    data $a = { w "text" }
  error: {line: 1, column: 15, text: "a string needs the field type b"}

- name: a string without its closing quote
  language: qbe
  source: |
    data $a = { b "text\" }
  error: {line: 1, column: 15, text: "no closing quote"}

- name: a 32-bit address
  language: qbe
  source: |
    data $a = { w $a }
  error: {line: 1, column: 15, text: "an address needs the field type l"}

- name: an offset that is no number
  language: qbe
  source: |
    data $a = { l $a + $a }
  error: {line: 1, column: 20, text: "expected an integer"}

- name: a hexadecimal integer
  language: qbe
  source: |
    data $a = { w 0x10 }
  error: {line: 1, column: 15, text: "expected a decimal integer, not '0x10'"}

- name: an integer of 65 bits
  language: qbe
  source: |
    data $a = { l 18446744073709551616 }
  error: {line: 1, column: 15, text: "does not fit in 64 bits"}

- name: a float without digits
  language: qbe
  source: |
    data $a = { d d_ 1 }
  error: {line: 1, column: 15, text: "expected a floating-point number after 'd_'"}

- name: a negative run of zeros
  language: qbe
  source: |
    data $a = { z -1 }
  error: {line: 1, column: 15, text: "expected a size, not '-1'"}

- name: too much data
  language: qbe
  source: |
    data $a = { z 1099511627776, b 0 }
  error: {line: 1, column: 6, text: "data may have at most 1099511627776 bytes"}

- name: common data with contents
  language: qbe
  source: |
    common data $a = { w 1 }
  error: {line: 1, column: 13, text: "common data must be all zeros"}

- name: an alignment of three
  language: qbe
  source: |
    data $a = align 3 { w 0 }
  error: {line: 1, column: 17, text: "must be a power of two"}

- name: too large an alignment
  language: qbe
  source: |
    type :t = align 2097152 { w }
  error: {line: 1, column: 17, text: "an alignment may be at most 1048576"}

- name: a type without its sigil
  language: qbe
  source: |
    type t = { w }
  error: {line: 1, column: 6, text: "expected a type name"}

- name: a type that contains itself
  language: qbe
  source: |
    type :t = { w, :t }
  error: {line: 1, column: 16, text: "the type :t is not defined before this use"}

- name: a type defined below its use in a body
  language: qbe
  source: |
    function $f() {
    @start
        call $g(:t 0)
        ret
    }
    type :t = { w }
  error: {line: 3, column: 13, text: "the type :t is not defined before this use"}

- name: an unknown field type in a type
  language: qbe
  source: |
    type :t = { sb }
  error: {line: 1, column: 13, text: "expected a field type (b, h, w, l, s, d or :name)"}

- name: a missing comma in a type
  language: qbe
  source: |
    type :t = { w w }
  error: {line: 1, column: 15, text: "expected ',' or '}'"}

- name: an opaque type without an alignment
  language: qbe
  source: |
    type :t = { 8 }
  error: {line: 1, column: 6, text: "the opaque type :t needs an alignment"}

- name: too large a type
  language: qbe
  source: |
    type :t = { l 1099511627776 }
  error: {line: 1, column: 13, text: "a type may have at most"}

- name: a byte parameter without a sign
  language: qbe
  source: |
    function $f(b %a)
  error: {line: 1, column: 13, text: "expected a type (w, l, s, d, sb, ub, sh, uh or :name), not 'b'"}

- name: a parameter without a name
  language: qbe
  source: |
    function $f(w)
  error: {line: 1, column: 14, text: "expected a parameter name"}

- name: a missing comma between parameters
  language: qbe
  source: |
    function $f(w %a w %b)
  error: {line: 1, column: 18, text: "expected ',' or ')'"}

- name: a parameter after the dots
  language: qbe
  source: |
    function $f(..., w %a)
  error: {line: 1, column: 16, text: "expected ')'"}

- name: a late environment parameter
  language: qbe
  source: |
    function $f(w %a, env %e)
  error: {line: 1, column: 19, text: "'env' must come first"}

- name: two parameters of one name
  language: qbe
  source: |
    function $f(w %a, l %a) {
    @start
        ret
    }
  error: {line: 1, column: 21, text: "two parameters are named %a"}

- name: a body that runs to the end of the file
  language: qbe
  source: |
    function $f() {
    @start
        ret # }
  error: {line: 1, column: 10, text: "the body of $f has no closing '}'"}

- name: a body that runs into the next function
  language: qbe
  source: |
    function $f() {
    @start
        jmp @end
    @end
        ret
    function $g() {
    @start
        ret
    }
  error: {line: 6, column: 1, text: "the body of $f has no closing '}'"}
