# The syntax of machine code, which is the same for every target.
- name: every form of address, with and without spaces at the brackets
  targets: [x86_64]
  source: |
    isa x86_64
    local const @table $64 ^3 { #1 #20 #300 }
    func $64 @sum $64 $64 {
        %rax = leaq [%rdi]
        %rax = leaq [ %rax -8 ]
        %rax = LEAQ [%rax +16 %rsi *4]
        %rcx = leaq [ %rsi *8 ]
        %rax = leaq [ %rax %rcx ]
        %rcx = leaq [ +4096 ]
        %rax = addq %rax %rcx
        %rax = addq %rax [@table +16]
        ret %rax
    }
    func $f64 @constant {
        %xmm0 = movsd [ $f64 #1.5 ]
        ret %xmm0
    }
  ssa:
    lines: ["-8 ]", "*4 ]", "*8 ]", "[ +4096 ]", "[ @table +16 ]", "[ $f64 #1.5 ]"]
  calls:
    - {function: sum, arguments: [1000, 2], result: 5428}
    - {function: constant, result: 1.5}

- name: virtual registers, places and frame slots
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @difference $64 $64 {
        &3 size #16 align #8
        $64 %a :rdi $64 %b :rsi = entry
        movq [ &3 ] %a
        movq volatile [ &3 +8 ] %b
        $64 %d = movq [ &3 ]
        %d = subq %d [ &3 +8 ]
        ret %d :rax
    }
  ssa:
    lines: ["&3 size #16 align #8", "%a_0 :rdi", "movq volatile [ &3 +8 ] %b_0", "ret %d_1 :rax"]
  calls:
    - {function: difference, arguments: [50, 8], result: 42}

- name: versions of machine registers, moves and falling through
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @triangle $64 %rdi {
        $32 %rax_1 = $64 #0
        %rcx_1_2 = mov %rdi
    .loop
        %rax_1 = addq %rax_1 %rcx_1_2
        %rcx_1_2 = subq %rcx_1_2 $8 #1
        jne .loop
        ret %rax_1
    }
  ssa:
    lines: ["%rax_0 = $64 #0", "%rcx_0 = %rdi", phi, jne .loop]
  calls:
    - {function: triangle, arguments: [100], result: 5050}

- name: constants keep the value that is written
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @mask {
        %rax = movabsq $64 #0xffffffffffff0000
        %rax = orq %rax $16 #0x8000
        ret %rax
    }
  ssa:
    lines: ["movabsq $64 #-65536", "$16 #32768"]
  calls:
    - {function: mask, result: -32768}

- name: a modifier after a global
  targets: [x86_64]
  source: |
    isa x86_64
    var @cell $64 #7
    func $64 @read {
        %rax = movq [ @cell :got ]
        %rax = movq [ %rax ]
        ret %rax
    }
  ssa:
    lines: ["[ @cell :got ]"]
  calls:
    - {function: read, result: 7}

- name: portable names that look like machine registers stay virtual after selection
  source: |
    func $64 @mix $64 %rax $64 %x0 {
        $64 %rcx_1 = mul %rax %x0
        $64 %flags = sub %rcx_1 %rax
        $64 %a[0] = add %flags %x0
        $64 %p = add @cell %a[0]
        $8 %byte = load %p
        $64 %rsp = zext %byte
        ret %rsp
    }
    const @cell "abcdefgh"
  calls:
    - {function: mix, arguments: [2, 3], result: 104}
