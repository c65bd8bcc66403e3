- name: machine code names an arrangement, a lane and a vector constant
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %x {
        $32x4 %a = dup.4s %x
        $32x4 %b = ldr.q [ $32x4 #1 #2 #3 #4 ]
        $32x4 %sum = movi.4s $8 #1 $8 #8
        %sum = mla.4s %b %a $8 #3
        %sum = ins.s $8 #0 %xzr
        $f64 %total = uaddlv.4s %sum
        $64 %result = umov.d %total $8 #0
        ret %result
    }
  assembly:
    aarch64:
      lines: ["[x16, :lo12:", ", #1, lsl #8", ".s[3]", ".s[0], wzr"]
  calls: [{function: f, arguments: [10], result: 858}]

- name: a list has consecutive registers
  targets: [aarch64]
  source: |
    isa aarch64
    const @bytes $8 ^16 { #0 #1 #2 #3 #4 #5 #6 #7 #8 #9 #10 #11 #12 #13 #14 #15 }
    func $64 @odd $64 %p {
        $8x8 %even :v31 $8x8 %odd :v0 = ld2.8b %p
        $64 %result = umov.d %odd $8 #0
        ret %result
    }
    func $64 @f {
        $64 %p = adrp @bytes :got
        %p = ldr %p @bytes :got_lo12
        $64 %result = bl @odd %p
        ret %result
    }
  calls: [{function: f, result: 0x0F0D0B0907050301}]

- name: a list with a gap is refused
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %v0 %v2 = ld2.8b %x0
        ret
    }
  error: {line: 3, text: "'ld2.8b' cannot take these operands"}

- name: a list of virtual registers has to be placed
  targets: [aarch64]
  source: |
    isa aarch64
    func @f $64 %p {
        $8x8 %even $8x8 %odd = ld2.8b %p
        ret
    }
  error: {line: 3, text: "'ld2.8b' cannot take these operands"}

- name: a lane of 16 bits is a factor only in the first 16 registers
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %v0 = mul.8h %v1 %v16 $8 #7
        ret
    }
  error: {line: 3, text: "'mul.8h' cannot take these operands"}

- name: a lane beyond the type of its register is refused
  targets: [aarch64]
  source: |
    isa aarch64
    func @f $64 %x {
        $32x2 %v = dup.2s %x
        %v = ins.s $8 #2 %x
        ret
    }
  error: {line: 4, text: "'ins.s' cannot take these operands"}

- name: a constant fills the register that it is loaded into
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %v0 = ldr.q [ $32x2 #1 #2 ]
        ret
    }
  error: {line: 3, text: "'ldr.q' cannot take these operands"}

- name: extensions and halves fold into long and narrow instructions
  targets: [aarch64]
  source: |
    func $16x8 @accumulate $16x8 %sum $8x16 %a $8x16 %b {
        $8x8 %x = shuffle %a %a #8 #9 #10 #11 #12 #13 #14 #15
        $8x8 %y = shuffle %b %b #8 #9 #10 #11 #12 #13 #14 #15
        $16x8 %wideX = zext %x
        $16x8 %wideY = zext %y
        $16x8 %product = mul %wideX %wideY
        %sum = add %sum %product
        ret %sum
    }
    func $8x16 @round $16x8 %a $16x8 %b {
        %a = add %a $16x8 #4
        %a = shr %a $32 #3
        %b = sar %b $32 #2
        $8x8 %x = trunc %a
        $8x8 %y = trunc.usat %b
        $8x16 %both = shuffle %x %y #0 #1 #2 #3 #4 #5 #6 #7 #8 #9 #10 #11 #12 #13 #14 #15
        ret %both
    }
    func $f32x4 @scale $f32x4 %sum $f32x4 %a $f32x4 %b {
        $f32x4 %lane = shuffle %b %b #2 #2 #2 #2
        %sum = fma %a %lane %sum
        ret %sum
    }
  assembly:
    aarch64:
      lines:
        - umlal2 v0.8h, v1.16b, v2.16b
        - "rshrn v0.8b, v0.8h, #3"
        - "sqshrun2 v0.16b, v1.8h, #2"
        - fmla v0.4s, v1.4s, v2.s[2]
      absent: [ushll, dup, "ext v", xtn]

- name: a shuffle is one instruction if any size of lane allows it
  targets: [aarch64]
  source: |
    func $16x8 @pairs $16x8 %a $16x8 %b {
        %a = shuffle %a %b #12 #13 #4 #5 #14 #-1 #6 #7
        ret %a
    }
    func $32x4 @slide $32x4 %a $32x4 %b {
        %a = shuffle %a %b #3 #4 #-1 #6
        ret %a
    }
    func $32x4 @replace $32x4 %a $32x4 %b {
        %a = shuffle %a %b #0 #1 #7 #3
        ret %a
    }
  assembly:
    aarch64:
      lines: ["zip2 v0.4s, v1.4s, v0.4s", "ext v0.16b, v0.16b, v1.16b, #12", "ins v0.s[2], v1.s[3]"]
      absent: [tbl]

- name: neighbouring and interleaved accesses are combined unless they are volatile
  targets: [aarch64]
  passes: O2
  source: |
    func @pair $64 %to $64 %from {
        $32x8 %v = load %from
        %v = neg %v
        store %to %v
        ret
    }
    func $32x4 @member $64 %from {
        $32x12 %all = load %from
        $32x4 %second = shuffle %all %all #1 #4 #7 #10
        ret %second
    }
    func @interleave $64 %to $32x4 %a $32x4 %b {
        $32x8 %both = shuffle %a %b #0 #4 #1 #5 #2 #6 #3 #7
        store %to %both
        ret
    }
    func @device $64 %to $64 %from {
        $32x8 %v = load volatile %from
        %v = shuffle %v %v #0 #4 #1 #5 #2 #6 #3 #7
        store volatile %to %v
        ret
    }
  assembly:
    aarch64:
      lines: [ldp q, stp q, "ld3 {", "st2 {", "device:", ldr q, ldr q, str q, str q]

- name: a load does not move up to its neighbour past a flag and a barrier
  targets: [aarch64]
  passes: O2
  source: |
    func $32x4 @f $64 %data $64 %flag {
        $32x4 %first = load %data
        $32 %ready = load volatile %flag
        barrier
        $64 %next = add %data $64 #16
        $32x4 %second = load %next
        %first = add %first %second
        ret %first
    }
  assembly:
    aarch64:
      lines: [ldr q, ldr w, ldr q]

- name: a store does not move down to its neighbour past the load of a lane
  targets: [aarch64]
  passes: O2
  source: |
    func $32x4 @copy $64 %to $64 %from $32x4 %a $32x4 %b {
        store %to %a
        $32 %x = load %from
        $32x4 %r = insert %b %x #1
        $64 %next = add %to $64 #16
        store %next %b
        ret %r
    }
    func $32 @f $32 %n {
        $64 %p = slot $64 #32 $64 #16
        store %p $32 #1
        $32x4 %a = splat %n
        $64 %callee = hide $64 @copy
        $32x4 %r = call %callee %p %p %a $32x4 #2
        $32 %x = extract %r #1
        ret %x
    }
  assembly:
    aarch64:
      lines: [str q, "ld1 {", str q]
  calls: [{function: f, arguments: [7], result: 7}]

- name: pairs reach slots that are far away or not aligned
  targets: [aarch64]
  passes: O2
  source: |
    noinline func @escape $64 %a $64 %b $64 %c $64 %d {
        barrier %a %b %c %d
        ret
    }
    func $32 @f $32 %n {
        $64 %odd = slot $64 #3 $64 #1
        $64 %near = slot $64 #32 $64 #1
        $64 %large = slot $64 #70001 $64 #1
        $64 %far = slot $64 #32 $64 #1
        $32x8 %v = vector %n #1 #2 #3 #4 #5 #6 %n
        store %near %v
        %v = add %v %v
        store %far %v
        call @escape %odd %near %large %far
        %v = load %near
        $32x8 %w = load %far
        %v = add %v %w
        $32 %sum = reduce.add %v
        ret %sum
    }
  assembly:
    aarch64:
      lines: [stp q, stp q, ldp q, ldp q]
  calls: [{function: f, arguments: [10], result: 123}]
