- name: virtual registers follow the convention, and a call gets the link register saved
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @sum $64 %n {
        $64 %total = movz $16 #0
    .loop
        %total = add %total %n
        %n = subs %n $12 #1
        b.gt .loop
        ret %total
    }
    func $f64 @scale $64 %n $f64 %x {
        $64 %total = bl @sum %n
        $f64 %y = scvtf.d %total
        $f64 %quarter = fmov.d $f64 #0.25
        %y = fmul.d %y %x
        %y = fadd.d %y %quarter
        ret %y
    }
  ssa:
    lines: ["%n_0 :x0 = entry", "%n_2 %flags_0 = subs %n_1", "b.gt .loop %flags_0", "ret %x30 %total_2 :x0",
            "%x30_0 = bl @sum", "ret %x30_0 %y_2 :v0"]
  calls:
    - {function: sum, arguments: [100], result: 5050}
    - {function: scale, arguments: [4, 1.5], result: 15.25}

- name: movk reads the old value, and the zero register has no versions
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %x0 {
        %x1 = MOVZ $16 #1 $8 #16
        %x1 = movk $16 #2
        %xzr = subs %x0 %x1
        %x0 = csel.hi %x1 %xzr
        ret
    }
  ssa:
    lines: ["%x1_1 = movk $16 #2 %x1_0", "%xzr %flags_0 = subs %x0 %x1_1", "%x0_0 = csel.hi %x1_1 %xzr %flags_0"]
  calls:
    - {function: f, arguments: [0x10003], result: 0x10002}
    - {function: f, arguments: [0x10002], result: 0}

- name: movk leaves a value that lives on alone
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %a {
        $64 %b = movk $16 #7 $8 #32 %a
        %b = sub %b %a
        ret %b
    }
  calls:
    - {function: f, arguments: [9], result: 0x700000000}

- name: machine registers alone are emitted as they stand, and the operand of ret is an address
  targets: [aarch64]
  source: |
    isa aarch64
    local func @twice {
        %x5 = mov %x30
        %x30 = movz $16 #0
        %x0 = add %x0 %x0
        ret %x5
    }
    func $64 @f $64 %x0 {
        %sp = stp.pre %x29 %x30 %sp $64 #-16
        bl @twice
        b.al .out
        udf $16 #0
    .out
        %x29 %x30 %sp = ldp.post %sp $64 #16
        ret
    }
  assembly:
    aarch64:
      lines: ["mov x5, x30", "ret x5", "stp x29, x30, [sp, #-16]!", "bl twice", b.al, "ldp x29, x30, [sp], #16"]
      absent: [str, sub]
  calls:
    - {function: f, arguments: [21], result: 42}

- name: an address in a saved register outlasts the epilogue
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %a {
        %x19 = mov %x30
        %x30 = movz $16 #0
        %a = add %a $12 #1
        ret %x19 %a
    }
  calls:
    - {function: f, arguments: [1], result: 2}

- name: a branch that always jumps is not negated
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        b.nv .taken .other
    .taken
        %x0 = movz $16 #1
        ret
    .other
        %x0 = movz $16 #2
        ret
    }
  calls:
    - {function: f, result: 1}

- name: a vector is spilled whole across calls
  targets: [aarch64]
  source: |
    isa aarch64
    local const @pair $64 ^2 { #11 #22 }
    local func @spoil {
        %v8 = fmov.d %v8
        %v9 = fmov.d %v9
        ret
    }
    func $64 @f {
        &3 size #32 align #16
        $64 %p = adrp @pair
        %p = add %p @pair :lo12
        $v128 %v = ldr.q [ %p ]
        bl @spoil
        str.q %v [ &3 ]
        bl @spoil
        str.q %v [ &3 +16 ]
        $64 %high = ldr [ &3 +24 ]
        ret %high
    }
  calls:
    - {function: f, result: 22}

- name: flags that have been overwritten cannot be read
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %a {
        %flags_0 = cmp %a $12 #1
        %flags_1 = cmp %a $12 #2
        %a = cset.eq %flags_0
        ret %a
    }
  error: {line: 5, text: "%flags no longer holds the version"}

- name: a sum with an immediate cannot read the zero register
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %x0 = add %xzr $12 #1
        ret
    }
  error: {line: 3, text: "'add' cannot take"}

- name: the stack pointer is no second operand
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %x0 = add %x0 %sp
        ret
    }
  error: {line: 3, text: "'add' cannot take"}

- name: an immediate has to fit
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %x0 = add %x0 $64 #4097
        ret
    }
  error: {line: 3, text: "'add' cannot take"}

- name: a logical immediate is one run of ones
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %x0 = and %x0 $64 #5
        ret
    }
  error: {line: 3, text: "'and' cannot take"}

- name: a long offset has to be aligned
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %x0 = ldr [ %x0 +260 ]
        ret
    }
  error: {line: 3, text: "'ldr' cannot take"}

- name: a pair loads two registers
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %x0 %x0 = ldp [ %x1 ]
        ret
    }
  error: {line: 3, text: "'ldp' cannot take"}

- name: a base that moves is not stored
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %x0 = str.pre %x0 %x0 $64 #8
        ret
    }
  error: {line: 3, text: "'str.pre' cannot take"}

- name: a machine register in upper case is no virtual register
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        $64 %X0 = movz $16 #0
        ret
    }
  error: {line: 3, column: 9, text: "the machine's is spelled '%x0'"}

- name: portable code may use such a name
  source: |
    func $64 @f $64 %X0 $64 %RAX $64 %A0 {
        $64 %sum = add %X0 %RAX
        %sum = add %sum %A0
        ret %sum
    }
  calls:
    - {function: f, arguments: [1, 2, 4], result: 7}

- name: a constant in memory is loaded through its page
  targets: [aarch64]
  source: |
    isa aarch64
    func $f64 @double {
        $f64 %x = ldr.d [ $f64 #0.1 ]
        ret %x
    }
    func $f32 @single {
        $f32 %x = ldr.s [ $f32 #0.3 ]
        ret %x
    }
  assembly:
    aarch64:
      lines: ["adrp x16", "[x16, :lo12:", .rodata.cst8, ".quad 0x3fb999999999999a", .rodata.cst4, ".long 0x3e99999a"]
  calls:
    - {function: double, result: 0.1}
    - {function: single, result: 0.3}

- name: a constant in memory cannot take the scratch register from the function
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %n {
        %x16 = mov %n
        %v0 = ldr.d [ $f64 #0.1 ]
        %n = mov %x16
        ret %n
    }
  error: {line: 4, text: "needs %x16"}
