- name: a loop of 32-bit values compares and branches with no extension
  targets: [riscv64]
  source: |
    func $32 @f signext $32 %n {
        $32 %i = $32 #0
        $32 %sum = $32 #0
    .loop
        %sum = add %sum %i
        %i = add %i $32 #1
        $32 %more = lt %i %n
        jnz %more .loop
        ret %sum
    }
  assembly:
    riscv64:
      lines: [addw, addiw, blt]
      absent: [sext.w, slt, sp]
  calls:
    - {function: f, arguments: [10], result: 45}

- name: a truncated value is extended before it is compared, even through a loop
  source: |
    func $32 @f $64 %wide $64 %rounds {
        $32 %x = $32 #0
    .loop
        $32 %low = trunc %wide
        %x = xor %x %low
        %rounds = sub %rounds $64 #1
        jp %rounds .loop
        jn %x .negative
        ret $32 #1
    .negative
        ret $32 #2
    }
  assembly:
    riscv64:
      lines: [sext.w]
  calls:
    - {function: f, arguments: [0x180000000, 3], result: 2}
    - {function: f, arguments: [0xffffffff00000001, 3], result: 1}

- name: an unsigned 32-bit argument and result travel sign-extended
  source: |
    func $32 @isTop $32 %x {
        $32 %top = eq %x $32 #0x80000000
        ret %top
    }
    func $32 @low $64 %x {
        $32 %low = trunc %x
        ret %low
    }
    func $32 @f $64 %x {
        $32 %direct = trunc %x
        $32 %a = call @isTop %direct
        $32 %returned = call @low %x
        $32 %b = ult %returned $32 #0x80000001
        %a = add %a %b
        ret %a
    }
  calls:
    - {function: f, arguments: [0x80000000], result: 2}
    - {function: f, arguments: [0x7700000001], result: 1}

- name: what a load has extended is not extended again
  targets: [riscv64]
  source: |
    local var @cell $8 #200
    func $64 @f {
        $8 %byte = load @cell
        $32 %word = zext %byte
        $8 %again = trunc %word
        $64 %a = zext %again
        $64 %b = zext %word
        %a = add %a %b
        ret %a
    }
  assembly:
    riscv64:
      lines: ["%pcrel_hi(cell)", lbu]
      absent: [andi, slli]
  calls:
    - {function: f, result: 400}

- name: constants take few instructions, or else a load
  targets: [riscv64]
  source: |
    func $64 @mask {
        ret $64 #0xffffffff
    }
    func $64 @almost {
        ret $64 #0x7fffffff
    }
    func $64 @dense {
        ret $64 #0x123456789abcdef1
    }
  assembly:
    riscv64:
      lines: ["li a0, -1", "srli a0, a0, 32", "lui a0, 524288", "addiw a0, a0, -1", "ld a0, %pcrel_lo", ".quad 0x123456789abcdef1"]
  calls:
    - {function: mask, result: 0xffffffff}
    - {function: almost, result: 0x7fffffff}
    - {function: dense, result: 0x123456789abcdef1}

- name: select has no branch, and bears an undefined side
  targets: [riscv64]
  source: |
    func $f64 @least $f64 %a $f64 %b {
        $32 %less = lt %a %b
        $f64 %r = select %less %a %b
        ret %r
    }
    func $64 @second $64 %which $64 %b {
        $64 %r = select %which $64 undef %b
        ret %r
    }
  assembly:
    riscv64:
      absent: [beq, bne]
  calls:
    - {function: least, arguments: [1.5, 2.5], result: 1.5}
    - {function: least, arguments: [nan, 2.5], result: 2.5}
    - {function: second, arguments: [0, 77], result: 77}

- name: a negated float comparison holds for a NaN
  source: |
    func $32 @f $f32 %a $f32 %b {
        $32 %less = lt %a %b
        jz %less .not
        $32 %whole = ftos %a
        ret %whole
    .not
        ret $32 #100
    }
  assembly:
    riscv64:
      lines: [flt.s, "fcvt.w.s a0, fa0, rtz"]
  calls:
    - {function: f, arguments: [-1.75, 0], result: -1}
    - {function: f, arguments: [nan, 0], result: 100}
    - {function: f, arguments: [0, 0], result: 100}
