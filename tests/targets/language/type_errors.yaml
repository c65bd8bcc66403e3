# Types and type definitions that are refused.
- name: an unknown type
  source: |
    var @x $pair
  error: {line: 1, column: 8, text: "unknown type '$pair'"}
- name: a pointer to an unknown type
  source: |
    var @x $pair *
  error: {line: 1, column: 8, text: "unknown type '$pair'"}
- name: an integer that is too wide
  source: |
    var @x $16384
  error: {line: 1, column: 8, text: 'at most 16383'}
- name: a type without a name
  source: |
    type $ { $8 }
  error: {line: 1, column: 6, text: 'a type needs a name'}
- name: a built-in type defined
  source: |
    type $f32 { $8 }
  error: {line: 1, column: 6, text: "'$f32' is a built-in type"}
- name: a type defined twice
  source: |
    type $a { $8 }
    type $a { $8 }
  error: {line: 2, column: 6, text: "the type '$a' is defined twice"}
- name: a type that contains itself
  source: |
    type $a { $b ^2 }
    type $b { $a }
  error: {line: 2, column: 11, text: "the type '$a' contains itself"}
- name: a field label used twice
  source: |
    type $a { .x $8 .x $8 }
  error: {line: 1, column: 17, text: "the field '.x' is defined twice"}
- name: a label without a field
  source: |
    type $a { .x }
  error: {line: 1, column: 14, text: "expected a type, found '}'"}
- name: a label in an unnamed record
  source: |
    var @x record { .x $8 }
  error: {line: 1, column: 17, text: 'only the fields of a named type can have labels'}
- name: a record that is never closed
  source: |
    type $a { $8
  error: {line: 1, column: 9, text: "this '{' is never closed"}
- name: text after a definition
  source: |
    type $a { $8 } $8
  error: {line: 1, column: 16, text: 'expected the end of the line'}
- name: an alignment that is no power of two
  source: |
    type $a align #12 { $8 }
  error: {line: 1, column: 15, text: 'a power of two'}
- name: a negative size
  source: |
    type $a opaque #-1
  error: {line: 1, column: 16, text: 'a size must be from 0 to'}
- name: a length that is not a number
  source: |
    var @x $8 ^x
  error: {line: 1, column: 11, text: 'needs a decimal number'}
- name: an array that is too large
  source: |
    var @x $64 ^1099511627776
  error: {line: 1, column: 12, text: 'a type may have at most'}
- name: arrays nested too deeply
  source: |
    var @x $8 ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^ ^
  error: {line: 1, column: 523, text: 'types may nest at most 256 deep'}
- name: flags in memory
  source: |
    var @x $flags
  error: {line: 1, column: 8, text: 'only a register of machine code can be $flags'}
- name: the condition codes in a signature
  source: |
    func @f $flags
  error: {line: 1, column: 9, text: 'only a register of machine code can be $flags'}
- name: the condition codes in portable code
  source: |
    func @f {
        $flags %v = $flags undef
        ret
    }
  error: {line: 2, column: 5, text: 'needs an integer or a float'}
