- name: an index is extended and scaled in the access
  targets: [aarch64]
  source: |
    local const @table $32 ^4 { #10 #20 #-30 #40 }
    func $64 @at $64 %base $32 %i {
        $64 %wide = sext %i
        $64 %offset = mul %wide $64 #4
        $64 %p = add %base %offset
        $32 %x = load %p
        $64 %y = sext %x
        ret %y
    }
    func $64 @f $32 %i {
        $64 %middle = add @table $64 #8
        $64 %x = call @at %middle %i
        ret %x
    }
  assembly:
    aarch64:
      lines: ["ldrsw x0, [x0, w1, sxtw #2]", adrp, ":lo12:table"]
      absent: [mul, lsl, ":got:"]
  calls:
    - {function: f, arguments: [0], result: -30}
    - {function: f, arguments: [-2], result: 10}

- name: shifts, extensions and products fold into their users
  targets: [aarch64]
  source: |
    func $64 @shifted $64 %a $64 %b {
        $64 %high = sar %b $64 #7
        %a = xor %high %a
        ret %a
    }
    func $64 @extended $64 %a $8 %b {
        $64 %wide = sext %b
        %wide = shl %wide $64 #2
        %a = sub %a %wide
        ret %a
    }
    func $32 @product $32 %a $32 %b $32 %c {
        $32 %p = mul %a %b
        %p = add %p %c
        %p = rem %p %b
        ret %p
    }
    func $32 @field $32 %a {
        %a = shr %a $32 #28
        %a = and %a $32 #0xff
        ret %a
    }
  assembly:
    aarch64:
      lines: ["eor x0, x0, x1, asr #7", "sub x0, x0, w1, sxtb #2", madd, sdiv, msub, "ubfx w0, w0, #28, #4"]
  calls:
    - {function: shifted, arguments: [1, -256], result: -1}
    - {function: extended, arguments: [100, -3], result: 112}
    - {function: product, arguments: [3, 5, 7], result: 2}
    - {function: field, arguments: [-1], result: 15}

- name: constants take the shortest sequence
  targets: [aarch64]
  source: |
    func $64 @pattern {
        ret $64 #0x0f0f0f0f0f0f0f0f
    }
    func $64 @ones {
        ret $64 #0xffff1234ffff5678
    }
    func $64 @zeros {
        ret $64 #0x1234000056780000
    }
    func $f64 @floats $f64 %x {
        %x = mul %x $f64 #-1.9375
        %x = add %x $f64 #32.0
        ret %x
    }
  assembly:
    aarch64:
      lines: ["orr x0, xzr, #0xf0f0f0f0f0f0f0f", "movn x0, #43399", "movk x0, #4660, lsl #32", ret,
              "movz x0, #22136, lsl #16", "movk x0, #4660, lsl #48", ret, "#-1.9375", "#16448, lsl #48"]
  calls:
    - {function: pattern, result: 0x0f0f0f0f0f0f0f0f}
    - {function: ones, result: 0xffff1234ffff5678}
    - {function: zeros, result: 0x1234000056780000}
    - {function: floats, arguments: [16], result: 1}

- name: tests of zero, of a bit and of the sign need no flags
  targets: [aarch64]
  source: |
    func $32 @f $64 %x {
        jz %x .zero
        jn %x .negative
        $64 %bit = and %x $64 #0x10000000000
        jnz %bit .set
        ret $32 #0
    .zero
        ret $32 #1
    .negative
        ret $32 #2
    .set
        ret $32 #3
    }
  assembly:
    aarch64:
      lines: ["z x0, .L", "z x0, #63", "z x0, #40"]
      absent: [cmp, tst]
  calls:
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [-5], result: 2}
    - {function: f, arguments: [0x10000000001], result: 3}
    - {function: f, arguments: [0x20080000000], result: 0}

- name: a negated float comparison fuses and holds for a NaN
  targets: [aarch64]
  source: |
    func $32 @branch $f64 %a $f64 %b {
        $32 %less = lt %a %b
        jz %less .not
        ret $32 #1
    .not
        ret $32 #2
    }
    func $f32 @choose $f32 %a $f32 %b {
        $32 %low = le %a $f32 #0.0
        $32 %high = eq %low $32 #0
        $f32 %r = select %high %b %a
        ret %r
    }
  assembly:
    aarch64:
      lines: ["fcmp d0, d1", "fcmp s0, #0.0", "fcsel s0, s1, s0, hi"]
      absent: [cset]
  calls:
    - {function: branch, arguments: [1, 2], result: 1}
    - {function: branch, arguments: [2, 2], result: 2}
    - {function: branch, arguments: [nan, 2], result: 2}
    - {function: choose, arguments: [-1, 7], result: -1}
    - {function: choose, arguments: [nan, 7], result: 7}

- name: an unsigned comparison with a small negative constant
  targets: [aarch64]
  source: |
    func $32 @f $32 %x {
        $32 %below = ult %x $32 #-5
        ret %below
    }
  assembly:
    aarch64:
      lines: ["cmn w0, #5", "cset w0, cc"]
  calls:
    - {function: f, arguments: [-6], result: 1}
    - {function: f, arguments: [-5], result: 0}
    - {function: f, arguments: [0], result: 1}

- name: only a function that calls saves the link register, and saves go in pairs
  targets: [aarch64]
  source: |
    var @cell $64 #5
    func $64 @leaf {
        $64 %x = load @cell
        ret %x
    }
    func $64 @f $64 %n {
        $64 %sum = $64 #0
    .loop
        $64 %x = call @leaf
        %sum = add %sum %x
        %n = sub %n $64 #1
        jp %n .loop
        ret %sum
    }
  assembly:
    aarch64:
      lines: ["adrp x0, :got:cell", "[x0, :got_lo12:cell]", "f:", "stp x19, x20, [sp, #-32]!", "str x30, [sp, #16]",
              "ldp x19, x20, [sp], #32"]
  calls:
    - {function: f, arguments: [3], result: 15}
