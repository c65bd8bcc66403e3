# Numbers, strings and names that are not well formed.
- name: a zero byte
  source: "func @f\0 {"
  error: {line: 1, column: 8, text: 'a zero byte'}
- name: a zero byte between tokens
  source: "func @f \0"
  error: {line: 1, column: 9, text: 'a zero byte'}
- name: a number without a type
  source: |
    func @f {
        put #1
        ret
    }
  error: {line: 2, column: 9, text: "a number needs a type before it, as in '$64 #1'"}
- name: a number without digits
  source: |
    func @f {
        put $64 #0x
        ret
    }
  error: {line: 2, column: 13, text: "'#0x' is not an integer"}
- name: an 8 in an octal number
  source: |
    func @f {
        put $64 #08
        ret
    }
  error: {line: 2, column: 13, text: "'#08' is not an integer"}
- name: two underscores
  source: |
    func @f {
        put $64 #1__0
        ret
    }
  error: {line: 2, column: 13, text: 'is not an integer'}
- name: a final underscore
  source: |
    func @f {
        put $64 #1_
        ret
    }
  error: {line: 2, column: 13, text: 'is not an integer'}
- name: a fraction for an integer
  source: |
    func @f {
        put $64 #1.5
        ret
    }
  error: {line: 2, column: 13, text: 'is not an integer'}
- name: a comment that touches a word
  source: |
    func @f {
        ret;done
    }
  error: {line: 2, column: 5, text: "unknown opcode 'ret;done'"}
- name: an equals sign that touches a register
  source: |
    func @f {
        $64 %a= $64 #1
        ret
    }
  error: {line: 2, column: 17, text: "expected a register, found '#1'"}
- name: a wide constant with a wrong digit
  source: |
    var @x $128 #0x80000000000000000g
  error: {line: 1, column: 13, text: is not an integer}
- name: a hexadecimal float
  source: |
    var @x $f64 #0x10
  error: {line: 1, column: 13, text: 'is not a decimal float'}
- name: a float that overflows
  source: |
    var @x $f32 #1e39
  error: {line: 1, column: 13, text: 'out of the range of $f32'}
- name: a float that underflows to zero
  source: |
    var @x $f64 #1e-400
  error: {line: 1, column: 13, text: 'out of the range of $f64'}
- name: a NaN without payload
  source: |
    var @x $f64 #nan:0
  error: {line: 1, column: 13, text: 'the payload of this NaN'}
- name: a NaN payload that is too wide
  source: |
    var @x $f32 #nan:0x800000
  error: {line: 1, column: 13, text: 'from 1 to 0x7fffff'}
- name: an offset beyond 64 bits
  source: |
    var @x $64 @x +0x10000000000000000
  error: {line: 1, column: 15, text: 'does not fit in 64 bits'}
- name: a string that is not closed
  source: |
    const @x "abc
  error: {line: 1, column: 10, text: 'the closing quote is missing'}
- name: an unknown escape
  source: |
    const @x "a\q"
  error: {line: 1, column: 10, text: 'unknown escape'}
- name: an octal escape
  source: |
    const @x "\012"
  error: {line: 1, column: 10, text: 'unknown escape'}
- name: a short hexadecimal escape
  source: |
    const @x "\x4"
  error: {line: 1, column: 10, text: 'unknown escape'}
- name: a zero byte in a name
  source: |
    extern @"a\0"
  error: {line: 1, column: 8, text: 'a name cannot hold a zero byte'}
- name: a global without a name
  source: |
    extern @""
  error: {line: 1, column: 8, text: 'a global needs a name'}
- name: lines that end with a carriage return alone
  source: "; comment\rfunc @f\r"
  error: {line: 1, column: 10, text: carriage return}
