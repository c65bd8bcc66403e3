# Machine-code syntax that is refused.
- name: a portable opcode
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        term
    }
  error: {line: 3, column: 5, text: "unknown opcode 'term' on x86_64"}
- name: operands that suit no form
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = addq %rax %xmm0
        ret
    }
  error: {line: 3, column: 5, text: "'addq' cannot take these operands on x86_64"}
- name: an address without brackets
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = leaq %rdi %rsi
        ret
    }
  error: {line: 3, column: 5, text: "'leaq' cannot take these operands"}
- name: an address in a move
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = [ %rdi ]
        ret
    }
  error: {line: 3, column: 5, text: 'cannot take these operands'}
- name: an address that is not closed
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = leaq [ %rdi +8
        ret
    }
  error: {line: 3, column: 26, text: "expected ']'"}
- name: an offset from a constant
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = leaq [ $64 #1 +8 ]
        ret
    }
  error: {line: 3, column: 26, text: "expected an index or ']'"}
- name: a machine register in upper case
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %RAX = %rdi
        ret
    }
  error: {line: 3, column: 5, text: "the machine's is spelled '%rax'"}
- name: a type of another bank
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        $f64 %rax = %rdi
        ret
    }
  error: {line: 3, column: 10, text: "'%rax' is $64, not $f64"}
- name: an unknown place
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        $64 %a :x0 = entry
        ret
    }
  error: {line: 3, column: 12, text: "unknown machine register ':x0'"}
- name: an unknown modifier
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = leaq [ @f :near ]
        ret
    }
  error: {line: 3, column: 22, text: "unknown symbol modifier ':near'"}
- name: a constant beyond 64 bits
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = $64 #0x10000000000000000
        ret
    }
  error: {line: 3, column: 16, text: 'does not fit in 64 bits'}
- name: a slot that is not declared
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = leaq [ &3 ]
        ret
    }
  error: {line: 3, column: 5, text: "unknown frame slot '&3'"}
- name: a fixed slot by its number
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = leaq [ &1 ]
        ret
    }
  error: {line: 3, column: 19, text: 'numbered ones start at &3'}
- name: slots out of order
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        &4 size #8
        ret
    }
  error: {line: 3, column: 5, text: 'slots are declared in order: expected &3'}
- name: a slot without a size
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        &3 #8
        ret
    }
  error: {line: 3, column: 8, text: "expected 'size'"}
- name: a fixed slot declared twice
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        &outgoing size #8
        &outgoing size #16
        ret
    }
  error: {line: 4, column: 5, text: 'declared twice'}
- name: a phi below an instruction
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        .a jmp .b
        .b %rax = %rdi
        %rcx = phi .a %rsi
        ret
    }
  error: {line: 5, column: 5, text: 'a phi must be at the top'}
- name: some parameters without names
  targets: [x86_64]
  source: |
    isa x86_64
    func @f $64 %rdi $64 {
        ret
    }
  error: {line: 2, column: 6, text: 'either all parameters have names or none has'}

- name: a parameter has to fit a register, even if it is never read
  targets: [x86_64]
  source: |
    isa x86_64
    func @f $65 %x {
        ret
    }
  error: {line: 2, text: no machine register can hold $65}
