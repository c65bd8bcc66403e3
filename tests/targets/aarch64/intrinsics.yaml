# scripts/intrinsics tests each intrinsic alone. These cases test the forms that are chosen, the registers of
# lists, and what is refused.
- name: a product takes upper halves and an element, and accumulates
  targets: [aarch64]
  source: |
    target aarch64
    func $32x4 @upper $32x4 %sum $16x8 %a $16x8 %b {
        $16x4 %x = shuffle %a %a #4 #5 #6 #7
        $16x4 %y = shuffle %b %b #4 #5 #6 #7
        $32x4 %p = intrinsic "aarch64.neon.umull" %x %y
        $32x4 %r = add %p %sum
        ret %r
    }
    func $32x4 @element $32x4 %sum $16x4 %a $16x8 %b {
        $16x4 %y = shuffle %b %b #5 #5 #5 #5
        $32x4 %p = intrinsic "aarch64.neon.sqdmull" %y %a
        $32x4 %r = sub.sat %sum %p
        ret %r
    }
    func $32 @f $16 %n {
        $16x8 %a = vector #1 #2 #3 #4 #5 %n #7 #8
        $16x4 %b = vector #1 #2 #3 #4
        $32x4 %r = call @upper $32x4 #1000 %a %a
        %r = call @element %r %b %a
        $32 %x = extract %r #1
        ret %x
    }
  assembly:
    aarch64:
      lines: ["umlal2 v0.4s, v1.8h, v2.8h", "sqdmlsl v0.4s, v1.4h, v"]
      absent: [umull, sqdmull]
  calls:
    - {function: f, arguments: [10], result: 1060}

- name: a difference is not fused with the product that it is taken from
  targets: [aarch64]
  source: |
    target aarch64
    func $32 @f $16 %n {
        $16x4 %a = splat %n
        $32x4 %p = intrinsic "aarch64.neon.smull" %a %a
        $32x4 %one = vector #1 #2 #3 #4
        $32x4 %r = sub %p %one
        $32 %x = extract %r #2
        ret %x
    }
  calls:
    - {function: f, arguments: [-10], result: 97}

- name: shifts by constants take immediates, and narrowing fills an upper half
  targets: [aarch64]
  source: |
    target aarch64
    func $8x16 @g $8x8 %low $16x8 %a {
        $16x8 %b = intrinsic "aarch64.neon.srshl" %a $16x8 #-3
        $16x8 %c = intrinsic "aarch64.neon.sqshl" %b $16x8 #2
        $8x8 %high = intrinsic "aarch64.neon.sqrshrun" %c $32 #1
        $8x16 %r = shuffle %low %high #0 #1 #2 #3 #4 #5 #6 #7 #8 #9 #10 #11 #12 #13 #14 #15
        ret %r
    }
    func $16 @f $16 %n {
        $16x8 %a = splat %n
        $8x16 %r = call @g $8x8 #1 %a
        $8x2 %middle = shuffle %r %r #7 #8
        $16 %x = bitcast %middle
        ret %x
    }
  assembly:
    aarch64:
      lines: ["srshr v", "sqshl v1.8h, v1.8h, #2", "sqrshrun2 v0.16b, v1.8h, #1"]
  calls:
    - {function: f, arguments: [100], result: 0x1A01}
    - {function: f, arguments: [2000], result: 0xFF01}

- name: one value fills several places of a list, and outlives it
  targets: [aarch64]
  source: |
    target aarch64
    func $32 @f $8 %n {
        $64 %p = slot $64 #64 $64 #16
        $8x16 %a = splat %n
        $8x16 %b = add %a $8x16 #1
        intrinsic "aarch64.neon.st4" %a %b %a %a %p
        $8x16 %x $8x16 %y $8x16 %z = intrinsic "aarch64.neon.ld3lane" %b %b %a $64 #15 %p
        $8x16 %t = intrinsic "aarch64.neon.tbx3" %x %x %y %x $8x16 #31
        $8x16 %s = add %t %x
        %s = add %s %z
        %s = add %s %b
        $32 %r = intrinsic "aarch64.neon.uaddlv" %s
        ret %r
    }
  calls:
    - {function: f, arguments: [10], result: 687}

- name: hints and barriers stay, in their order
  targets: [aarch64]
  passes: O2
  source: |
    target aarch64
    func @f {
        intrinsic "aarch64.hint" $32 #1
        intrinsic "aarch64.hint" $32 #1
        intrinsic "aarch64.isb" $32 #15
        intrinsic "aarch64.dmb" $32 #10
        intrinsic "aarch64.dsb" $32 #15
        ret
    }
  assembly:
    aarch64:
      lines: ["hint #1", "hint #1", "isb #15", "dmb #10", "dsb #15"]

- name: an intrinsic that means a portable instruction is folded
  targets: [aarch64]
  passes: O2
  source: |
    target aarch64
    func $8 @f {
        $8x8 %v = intrinsic "aarch64.neon.uqadd" $8x8 #200 $8x8 #100
        $8 %x = extract %v #3
        ret %x
    }
  ssa: {absent: [intrinsic, sat]}
  calls:
    - {function: f, result: 255}

- name: a feature that the function's CPU lacks
  targets: [aarch64]
  cpu: armv8-a
  source: |
    target aarch64
    func $32 @f $32 %a $32 %b {
        $32 %r = intrinsic "aarch64.crc32w" %a %b
        ret %r
    }
  error: {line: 3, text: "the intrinsic 'aarch64.crc32w' needs the CPU feature 'crc'"}

- name: an arrangement that the instruction lacks
  targets: [aarch64]
  source: |
    target aarch64
    func $64x2 @f $64x2 %a {
        $64x2 %r = intrinsic "aarch64.neon.uhadd" %a %a
        ret %r
    }
  error: {line: 3, text: "'aarch64.neon.uhadd' has no form that takes $64x2 $64x2 and gives $64x2"}

- name: floats where integers belong
  targets: [aarch64]
  source: |
    target aarch64
    func $32x4 @f $32x4 %a $f32x4 %b {
        $32x4 %r = intrinsic "aarch64.neon.uabd" %a %b
        ret %r
    }
  error: {line: 3, text: "has no form that takes $32x4 $f32x4"}

- name: a wide integer
  targets: [aarch64]
  source: |
    target aarch64
    func $128 @f $128 %a {
        $128 %r = intrinsic "aarch64.neon.sshl" %a %a
        ret %r
    }
  error: {line: 3, text: "'aarch64.neon.sshl' cannot take or give a wide integer"}

- name: too few results
  targets: [aarch64]
  source: |
    target aarch64
    func $8x16 @f $64 %p {
        $8x16 %r = intrinsic "aarch64.neon.ld2" %p
        ret %r
    }
  error: {line: 3, text: "'aarch64.neon.ld2' has no form"}

- name: a count that is out of range
  targets: [aarch64]
  source: |
    target aarch64
    func $8x8 @f $16x8 %a {
        $8x8 %r = intrinsic "aarch64.neon.rshrn" %a $32 #9
        ret %r
    }
  error: {line: 3, text: "operand 2 of the intrinsic 'aarch64.neon.rshrn' must be a constant from 1 to 8"}

- name: a lane that is no constant
  targets: [aarch64]
  source: |
    target aarch64
    func @f $32x2 %a $64 %lane $64 %p {
        intrinsic "aarch64.neon.st2lane" %a %a %lane %p
        ret
    }
  error: {line: 3, text: "operand 3 of the intrinsic 'aarch64.neon.st2lane' must be a constant from 0 to 1"}

- name: a hint that would write a register
  targets: [aarch64]
  source: |
    target aarch64
    func @f {
        intrinsic "aarch64.hint" $32 #25
        ret
    }
  error: {line: 3, text: "must be a constant from 0 to 5"}

- name: an intrinsic of SVE
  targets: [aarch64]
  language: llvm
  source: |
    declare i64 @llvm.aarch64.sve.cntb(i32)
    define i64 @f() {
      %r = call i64 @llvm.aarch64.sve.cntb(i32 31)
      ret i64 %r
    }
  error: {line: 3, text: "aarch64.sve.cntb"}

- name: lists and narrow factors keep out of reserved registers
  targets: [aarch64]
  passes: O2
  source: |
    target aarch64
    const @numbers $16 ^16 { #0 #1 #2 #3 #4 #5 #6 #7 #8 #9 #10 #11 #12 #13 #14 #15 }
    reserve %v7 %v16 %v21 %v25 %v30 func $16 @f $16 %n {
        $64 %from = hide $64 @numbers
        $16x16 %all = load %from
        $16x8 %even = shuffle %all %all #0 #2 #4 #6 #8 #10 #12 #14
        $16x8 %odd = shuffle %all %all #1 #3 #5 #7 #9 #11 #13 #15
        $16x4 %factor = shuffle %odd %odd #2 #2 #2 #2
        $16x4 %ns = splat %n
        $32x4 %products = intrinsic "aarch64.neon.umull" %ns %factor
        $8x16 %low = bitcast %even
        $8x16 %high = bitcast %products
        $8x16 %indices = vector #2 #3 #16 #17 #4 #5 #99 #99 #99 #99 #99 #99 #99 #99 #99 #99
        $8x16 %bytes = intrinsic "aarch64.neon.tbl2" %low %high %indices
        $16x8 %found = bitcast %bytes
        $64 %to = slot $64 #32 $64 #16
        intrinsic "aarch64.neon.st2" %found %odd %to
        %all = load %to
        $16 %sum = reduce.add %all
        ret %sum
    }
  assembly:
    aarch64:
      lines: ["ld2 {", ".h[2]", tbl, "st2 {"]
      absent: [v7., v16., v21., v25., v30.]
  calls: [{function: f, arguments: [10], result: 120}]

- name: a factor that has the bits of a float constant is built in both halves
  targets: [aarch64]
  passes: promote,select
  source: |
    target aarch64
    func $16 @f $8 %n {
        $f64 %bits = freeze $f64 #2.0
        $8x8 %factor = bitcast %bits
        $8x16 %ns = splat %n
        $8x16 %all = insert %ns $8 #1 #0
        %all = add %all %ns
        $8x8 %upper = shuffle %all %all #8 #9 #10 #11 #12 #13 #14 #15
        $16x8 %products = intrinsic "aarch64.neon.umull" %upper %factor
        $16 %last = extract %products #7
        ret %last
    }
  assembly:
    aarch64:
      lines: [umull2]
  calls: [{function: f, arguments: [5], result: 640}]
