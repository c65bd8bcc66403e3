- name: virtual registers follow the convention
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @sum $64 %n {
        $64 %total = movq $64 #0
    .loop
        %total = addq %total %n
        %n = subq %n $64 #1
        jg .loop
        ret %total
    }
    func $f64 @scale $64 %n $f64 %x {
        $64 %total = call @sum %n
        $f64 %y = cvtsi2sdq %total
        %y = mulsd %y %x
        %y = addsd %y [ $f64 #0.25 ]
        ret %y
    }
  ssa:
    lines: ["%n_0 :rdi = entry", "%n_1 = phi", "%n_2 %flags_1 = subq %n_1", "jg .loop %flags_1", "ret %total_2 :rax"]
  calls:
    - {function: sum, arguments: [100], result: 5050}
    - {function: scale, arguments: [4, 1.5], result: 15.25}

- name: implicit operands and partial writes
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f $64 %rdi $64 %rsi {
        %rax = movq %rdi
        cqto
        idivq %rsi
        $64 %quotient = movq %rax
        %rax = movq $64 #0x700
        cmpq %rdx $64 #0
        %rax = setne
        %rax = addq %rax %quotient
        ret
    }
  ssa:
    lines:
      - "%rdx_0 = cqto %rax_0"
      - "%rax_1 %rdx_1 %flags_0 = idivq %rsi %rax_0 %rdx_0"
      - "%flags_1 = cmpq %rdx_1"
      - "%rax_3 = setne %rax_2 %flags_1"
      - "ret %rax_4"
  calls:
    - {function: f, arguments: [17, 5], result: 0x704}
    - {function: f, arguments: [15, 5], result: 0x703}

- name: flags join at a phi and survive the moves on its edges
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f $64 %which $64 %a $64 %b {
        testq %which %which
        je .other
        cmpq %a %b
        $64 %yes = $64 #0
        $64 %no = %b
        jmp .join
    .other
        cmpq %b %a
        %yes = %a
        %no = $64 #0
    .join
        %no = cmovlq %no %yes
        ret %no
    }
  ssa:
    lines: ["%flags_3 = phi", "cmovlq"]
  calls:
    - {function: f, arguments: [1, 3, 4], result: 0}
    - {function: f, arguments: [1, 5, 4], result: 4}
    - {function: f, arguments: [0, 5, 4], result: 5}
    - {function: f, arguments: [0, 3, 4], result: 0}

- name: a callee-saved register beside virtual ones is saved
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @inner $64 %x {
        %rbx = xorl %rbx %rbx
        %rbx = subq %rbx %x
        %x = movq %rbx
        ret %x
    }
    func $64 @outer $64 %rdi {
        pushq %rbx
        %rbx = movq %rdi
        call @inner
        %rax = imulq %rax %rbx
        %rbx = popq
        ret
    }
  assembly:
    x86_64:
      lines: ["inner:", "pushq %rbx", "xorl %ebx, %ebx", "popq %rbx", "outer:", "pushq %rbx", "movq %rdi, %rbx", "call inner"]
  calls:
    - {function: outer, arguments: [7], result: -49}

- name: machine registers alone are emitted as they stand
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f $64 %rdi {
        %r11 = movq %rdi
        nop
        %rax = leaq [ %r11 +1 %r11 *2 ]
        ret
    }
  assembly:
    x86_64:
      lines: ["movq %rdi, %r11", nop, "leaq 1(%r11,%r11,2), %rax", ret]
      absent: [rsp, push]
  calls:
    - {function: f, arguments: [5], result: 16}

- name: a vector is spilled whole across a call
  targets: [x86_64]
  source: |
    isa x86_64
    const @pair $64 ^2 { #11 #22 }
    local func @spoil {
        %xmm0 = xorps %xmm0 %xmm0
        ret
    }
    func $64 @f {
        &3 size #16 align #16
        $64 %p = movq [ @pair :got ]
        $v128 %v = movups [ %p ]
        call @spoil
        movups [ &3 ] %v
        $64 %high = movq [ &3 +8 ]
        ret %high
    }
  calls:
    - {function: f, result: 22}

- name: pushing among virtual registers keeps the frame in reach
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f $64 %a {
        &3 size #8 align #8
        movq [ &3 ] %a
        pushq %a
        $64 %b = movq [ &3 ]
        $64 %c = popq
        %b = addq %b %c
        ret %b
    }
  calls:
    - {function: f, arguments: [21], result: 42}

- name: flags that have been overwritten cannot be read
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f $64 %a {
        %flags_0 = cmpq %a $64 #1
        %flags_1 = cmpq %a $64 #2
        %a = sete %a %flags_0
        ret %a
    }
  error: {line: 5, text: "%flags no longer holds the version"}

- name: two operands cannot be in one register
  targets: [x86_64]
  source: |
    isa x86_64
    func @f $64 %a $64 %b {
        call @f %a :rdi %b :rdi
        ret
    }
  error: {line: 3, text: two operands need the same register}

- name: a two-address form overwrites its first operand
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = addq %rbx %rcx
        ret
    }
  error: {line: 3, text: addq}

- name: an immediate has to fit
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = addq %rax $64 #0x80000000
        ret
    }
  error: {line: 3, text: addq}

- name: the stack pointer is no index
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %rax = leaq [ %rax %rsp ]
        ret
    }
  error: {line: 3, text: leaq}

- name: a machine register is where its name says
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f {
        ret %rbx :rax
    }
  error: {line: 3, text: cannot be placed in another}

- name: a machine argument keeps its register and virtual ones take the rest
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @sub $64 %a $64 %b {
        %a = subq %a %b
        ret %a
    }
    func $64 @f $64 %b {
        %rdi = movq $64 #100
        $64 %r = call @sub %rdi %b
        ret %r
    }
  calls:
    - {function: f, arguments: [7], result: 93}

- name: a result in a register that returns nothing is refused
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f $64 %a {
        %rcx = leaq [ %a +1 ]
        ret %rcx
    }
  error: {line: 4, text: passes nothing in %rcx}
