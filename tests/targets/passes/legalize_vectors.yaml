- name: each part of an access stays volatile, and keeps the alignment that its offset allows
  targets: [x86_64, aarch64]
  passes: legalize-vectors
  source: |
    func @copy $64 %from $64 %to {
        $32x7 %v = load volatile align #32 %from
        store align #8 %to %v
        ret
    }
  ssa:
    lines: ["= load volatile align #32", "= load volatile align #16", "= load volatile align #8",
            "store align #8", "store align #8", "store align #8"]
    absent: [$32x7]

- name: without a vector unit, each lane is a scalar and a lane that is not read costs nothing
  targets: [riscv64]
  passes: legalize-vectors
  source: |
    func $32 @third $32 %a $32 %b {
        $32x4 %v = splat %a
        $32x4 %w = vector #1 #2 %b #4
        $32x4 %product = mul %v %w
        $32 %lane = extract %product $32 #2
        ret %lane
    }
  ssa:
    lines: [mul %a %b, ret]
    absent: [x4, "#1", "#4"]
  calls:
    - {function: third, arguments: [6, 7], result: 42}

- name: a mask keeps the width of its lanes through a phi, and becomes an integer by its signs
  targets: [x86_64, aarch64]
  passes: legalize-vectors
  source: |
    func $8 @matches $64 %p $64 %end {
        $1x8 %any = $1x8 #0
    .next
        $16x8 %v = load %p
        $1x8 %here = eq %v $16x8 #7
        %any = or %any %here
        %p = add %p $64 #16
        $1 %more = ult %p %end
        jnz %more .next
        $8 %bits = bitcast %any
        ret %bits
    }
  ssa:
    lines: [phi, eq, or, signbits]
    absent: [$1x8, $8x8, sext]

- name: the constants of an expansion are made before a loop
  targets: [x86_64]
  passes: legalize-vectors(optimize=yes)
  source: |
    func @convert $64 %p $64 %end {
        j .next
    .next
        $32x8 %v = load %p
        $f32x8 %w = utof %v
        store %p %w
        %p = add %p $64 #32
        $1 %more = ult %p %end
        jnz %more .next
        ret
    }
  ssa:
    lines: [splat, splat, splat, splat, phi, load]

- name: a function that is legal gains nothing
  targets: [x86_64, aarch64]
  passes: legalize-vectors,legalize-vectors
  source: |
    func $1x20 @passOn $1x20 %m $32x7 %v {
        call @other %v
        ret %m
    }
    extern @other
  ssa:
    lines: [split, split, join, call, join, ret]
    absent: [signbits, shuffle, insert]

- name: parts that are cut in another way are put together all the same
  source: |
    func $32 @recut $16 %a $32 %b {
        $16x3 %v = join %a %b
        %v = add %v $16x3 #1
        $8 %first $8x4 %middle $8 %last = split %v
        $32 %bits = bitcast %middle
        ret %bits
    }
  calls:
    - {function: recut, arguments: [0x0102, 0x05060304], result: 0x07030501}

- name: an intrinsic on a vector that the CPU has no register for is refused
  targets: [x86_64]
  source: |
    target x86_64
    func @f $64 %p {
        $8x32 %v = load %p
        %v = intrinsic "x86.avx2.pshuf.b" %v %v
        store %p %v
        ret
    }
  error: {line: 4, text: "the intrinsic 'x86.avx2.pshuf.b' needs a register for"}

- name: a test of all the bits of a mask is a reduction where the hardware has one
  source: |
    func $32 @anyAndAll $32 %n {
        $32x6 %lanes = vector #0 #1 #2 #3 #4 #5
        $32x6 %limit = splat %n
        $1x6 %m = lt %lanes %limit
        $6 %bits = bitcast %m
        $32 %any = ne %bits $6 #0
        $32 %all = eq %bits $6 #-1
        $32 %sum = add %any %all
        ret %sum
    }
  calls:
    - {function: anyAndAll, arguments: [0], result: 0}
    - {function: anyAndAll, arguments: [5], result: 1}
    - {function: anyAndAll, arguments: [6], result: 2}

- name: NEON finds any lane of a mask without gathering its bits
  targets: [aarch64]
  source: |
    func $1 @hasZero $8x16 %v {
        $1x16 %m = eq %v $8x16 #0
        $16 %bits = bitcast %m
        $1 %any = ne %bits $16 #0
        ret %any
    }
  assembly:
    aarch64:
      lines: [cmeq, umaxv]
      absent: [addv]

- name: AVX without AVX2 stays in halves from the first integer operation to the last
  targets: [x86_64]
  cpu: x86-64-v2,+avx
  source: |
    func $32x8 @scale $32x8 %v $32x8 %w {
        %v = add %v %w
        %v = and %v $32x8 #255
        %v = mul %v %w
        ret %v
    }
  assembly:
    x86_64:
      lines: [vpaddd, vpaddd, vpmulld, vpmulld, vinsertf128]
      absent: ["(%rip), %ymm"]
