# Declarations, signatures and data that are refused.
- name: an unknown item
  source: |
    function @f
  error: {line: 1, column: 1, text: "expected 'func', 'type', 'var', 'const', 'alias', 'extern', 'use', 'target' or 'isa'"}
- name: attributes out of order
  source: |
    thread local var @x $8
  error: {line: 1, column: 8, text: "expected 'func', 'var', 'const' or 'alias'"}
- name: an unknown ISA
  source: |
    isa vax
  error: {line: 1, column: 5, text: 'vax'}
- name: two isa lines
  source: |
    isa portable
    isa portable
  error: {line: 2, column: 5, text: "at most one 'isa' line"}
- name: a global declared twice
  source: |
    func @f
    var @f $8
  error: {line: 2, column: 5, text: "the global '@f' is declared twice"}
- name: a function without a name
  source: |
    func $64 %x
  error: {line: 1, column: 10, text: 'expected a name such as @name'}
- name: a thread-local function
  source: |
    thread func @f
  error: {line: 1, column: 1, text: 'are for data, not functions'}
- name: a local declaration
  source: |
    local func @f
  error: {line: 1, column: 1, text: 'a function without a body is external'}
- name: a brace on the next line
  source: |
    func @f
    {
        ret
    }
  error: {line: 2, column: 1, text: "found '{'"}
- name: a body that is never closed
  source: |
    func @f {
        ret
  error: {line: 1, column: 9, text: "this '{' is never closed"}
- name: a missing brace between functions
  source: |
    func @f {
        ret
    func @g {
        ret
    }
  error: {line: 3, column: 9, text: "a '}' is missing above"}
- name: an empty body
  source: |
    func @f {
    }
  error: {line: 1, column: 6, text: 'at least one instruction'}
- name: a parameter without a name
  source: |
    func @f $64 {
        ret
    }
  error: {line: 1, column: 13, text: "expected the parameter's name"}
- name: a parameter without a type
  source: |
    func @f %x
  error: {line: 1, column: 9, text: "expected a type, found '%x'"}
- name: a parameter named twice
  source: |
    func @f $64 %x $64 %x
  error: {line: 1, column: 20, text: "the parameter '%x' is named twice"}
- name: a parameter after the dots
  source: |
    func @f ... $64
  error: {line: 1, column: 13, text: 'expected the end of the line'}
- name: an environment in second place
  source: |
    func @f $64 env $64
  error: {line: 1, column: 13, text: 'only a first, $64 parameter'}
- name: an extended float
  source: |
    func @f signext $f32
  error: {line: 1, column: 9, text: 'only an integer can be extended'}
- name: common data with a value
  source: |
    common var @x $8 #1
  error: {line: 1, column: 12, text: 'can be common'}
- name: common data in a thread
  source: |
    common thread var @x $8
  error: {line: 1, column: 19, text: 'can be common'}
- name: data without contents
  source: |
    var @x
  error: {line: 1, column: 7, text: "expected a type, a string or '{', found the end of the line"}
- name: a piece without a type
  source: |
    var @x { #1 }
  error: {line: 1, column: 10, text: 'expected a type and a value'}
- name: a global that is too large
  source: |
    var @x { zero #0x10000000000 $8 #0 }
  error: {line: 1, column: 30, text: 'a global may have at most'}
- name: braces for a scalar
  source: |
    var @x $8 { #1 }
  error: {line: 1, column: 11, text: 'expected a number'}
- name: a number for an array
  source: |
    var @x $8 ^2 #1
  error: {line: 1, column: 14, text: "expected '{' for a value of $8 ^2"}
- name: too many elements
  source: |
    var @x $8 ^2 { #1 #2 #3 }
  error: {line: 1, column: 22, text: 'too many values for $8 ^2'}
- name: two values for a union
  source: |
    type $u union { $8 $16 }
    var @x $u { #1 #2 }
  error: {line: 2, column: 16, text: 'too many values for $u'}
- name: an unknown field
  source: |
    type $a { .x $8 }
    var @x $a { .y #1 }
  error: {line: 2, column: 13, text: "$a has no field '.y'"}
- name: a field given twice
  source: |
    type $a { .x $8 }
    var @x $a { #1 .x #2 }
  error: {line: 2, column: 19, text: 'this field already has a value'}
- name: a string that is too long
  source: |
    var @x $8 ^2 "abc"
  error: {line: 1, column: 14, text: 'the string is longer than $8 ^2'}
- name: an address in a narrow field
  source: |
    var @x $32 @x
  error: {line: 1, column: 12, text: 'an address is $64, not $32'}
- name: the address of an unknown global
  source: |
    var @x $64 @y
  error: {line: 1, column: 12, text: "unknown global '@y'"}
- name: the address of a thread-local global
  source: |
    thread var @t $8
    var @x $64 @t
  error: {line: 2, column: 12, text: "'t' is thread-local"}
