# scripts/intrinsics compares what each intrinsic computes with clang. These cases are for the rest.

- name: a load folds into an SSE form only if it is aligned
  targets: [x86_64]
  source: |
    target x86_64
    func $32x4 @aligned $16x8 %a $64 %p {
        $16x8 %b = load align #16 %p
        $32x4 %r = intrinsic "x86.sse2.pmadd.wd" %a %b
        ret %r
    }
    func $32x4 @unaligned $16x8 %a $64 %p {
        $16x8 %b = load %p
        $32x4 %r = intrinsic "x86.sse2.pmadd.wd" %a %b
        ret %r
    }
  assembly:
    x86_64:
      lines: ["aligned:", "pmaddwd (%rdi)", "unaligned:", "(%rdi), %xmm", "pmaddwd %xmm"]

- name: a jump reads a test straight from the flags
  targets: [x86_64]
  cpu: x86-64-v2
  not-interpreted: it has an intrinsic
  source: |
    target x86_64
    func $32 @f $64 %a $64 %b {
        $64x2 %left = splat %a
        $64x2 %right = splat %b
        $32 %disjoint = intrinsic "x86.sse41.ptestz" %left %right
        jz %disjoint .overlap
        ret $32 #10
    .overlap
        ret $32 #20
    }
  assembly:
    x86_64:
      lines: [ptest]
      absent: [sete, setne]
  calls:
    - {function: f, arguments: [5, 2], result: 10}
    - {function: f, arguments: [5, 4], result: 20}

- name: a conversion stays on its side of a change of the rounding mode
  targets: [x86_64]
  not-interpreted: it has an intrinsic
  source: |
    target x86_64
    func $32 @f $32 %rounds {
        $64 %saved = slot $64 #4 $64 #4
        $64 %changed = slot $64 #4 $64 #4
        intrinsic "x86.sse.stmxcsr" %saved
        $32 %mode = load %saved
        $32 %upwards = or %mode $32 #0x4000
        store %changed %upwards
        $32 %total = $32 #0
    .loop
        $32 %nearest = intrinsic "x86.sse.cvtss2si" $f32x4 #2.25
        intrinsic "x86.sse.ldmxcsr" %changed
        $32 %above = intrinsic "x86.sse.cvtss2si" $f32x4 #2.25
        intrinsic "x86.sse.ldmxcsr" %saved
        $32 %tens = mul %nearest $32 #10
        %total = add %total %tens
        %total = add %total %above
        %rounds = sub %rounds $32 #1
        jp %rounds .loop
        ret %total
    }
  calls:
    - {function: f, arguments: [3], result: 69}

- name: a vector outlives vzeroupper
  targets: [x86_64]
  cpu: x86-64-v3
  not-interpreted: it has an intrinsic
  source: |
    target x86_64
    func $32 @f $32 %n {
        $32x8 %all = splat %n
        $32x8 %shifted = intrinsic "x86.avx2.pslli.d" %all %n
        intrinsic "x86.avx.vzeroupper"
        $32x8 %again = intrinsic "x86.avx2.pslli.d" %shifted $32 #1
        $32 %r = extract %again #7
        ret %r
    }
  calls:
    - {function: f, arguments: [3], result: 48}

- name: addcarry has its carry first
  targets: [x86_64]
  source: |
    target x86_64
    func $8 $32 @f $8 %carry $32 %a $32 %b {
        $8 %out $32 %sum = intrinsic "x86.addcarry.32" %carry %a %b
        ret %out %sum
    }
  ssa:
    lines: [addc]
  calls:
    - {function: f, arguments: [2, -1, 5], result: [1, 5]}
    - {function: f, arguments: [0, 7, 5], result: [0, 12]}

- name: MMX's masked store touches no byte of the next page, or of the one before
  targets: [x86_64]
  not-interpreted: it has an intrinsic
  source: |
    target x86_64
    extern @mmap
    extern @mprotect
    func $64 @f $64 %offset {
        $64 %pages = call @mmap $64 #0 $64 #12288 $32 #0 $32 #0x22 $32 #-1 $64 #0
        $64 %page = add %pages $64 #4096
        $32 %status = call @mprotect %page $64 #4096 $32 #3
        $64 %place = add %page %offset
        $8x8 %bytes = vector #1 #2 #3 #4 #5 #6 #7 #8
        $8x8 %mask = vector #-1 #0 #127 #-128 #0 #0 #0 #-1
        intrinsic "x86.mmx.maskmovq" %bytes %mask %place
        $64 %r = load %place
        ret %r
    }
  calls:
    - {function: f, arguments: [0], result: 0x0800000004000001}
    - {function: f, arguments: [4088], result: 0x0800000004000001}

- name: the counters and the random numbers arrive whole
  targets: [x86_64]
  cpu: x86-64-v3,+rdrnd
  not-interpreted: it has an intrinsic
  source: |
    target x86_64
    func $64 @enabled {
        $64 %state = intrinsic "x86.xgetbv" $32 #0
        $64 %r = and %state $64 #7
        ret %r
    }
    func $32 @advances {
        $64 %first = intrinsic "x86.rdtsc"
    .again
        $64 %second $32 %core = intrinsic "x86.rdtscp"
        $32 %same = eq %first %second
        jnz %same .again
        $64 %elapsed = sub %second %first
        $32 %r = ult %elapsed $64 #0x10000000000
        ret %r
    }
    func $64 @randomBits {
        $64 %seen = $64 #0
        $32 %left = $32 #100
    .again
        $64 %number $32 %valid = intrinsic "x86.rdrand.64"
        %seen = or %seen %number
        %left = sub %left %valid
        jp %left .again
        ret %seen
    }
  calls:
    - {function: enabled, result: 7}
    - {function: advances, result: 1}
    - {function: randomBits, result: -1}

- name: a missing feature is named
  targets: [x86_64]
  source: |
    target x86_64
    func $8x16 @f $8x16 %a $32 %n {
        $8x16 %r = intrinsic "x86.ssse3.pshuf.b.128" %a %a
        ret %r
    }
  error: {line: 3, text: "the intrinsic 'x86.ssse3.pshuf.b.128' needs the CPU feature 'ssse3'"}

- name: an instruction that has only VEX forms needs its feature
  targets: [x86_64]
  source: |
    target x86_64
    func $32x4 @f $32x4 %a $32 %n {
        $32x4 %r = intrinsic "x86.avx2.psllv.d" %a %a
        ret %r
    }
  error: {line: 3, text: "needs the CPU feature 'avx2'"}

- name: the comparisons above 7 need AVX
  targets: [x86_64]
  source: |
    target x86_64
    func $f32x4 @f $f32x4 %a $32 %n {
        $f32x4 %r = intrinsic "x86.sse.cmp.ps" %a %a $8 #8
        ret %r
    }
  error: {line: 3, text: "needs the CPU feature 'avx'"}

- name: other types are refused
  targets: [x86_64]
  source: |
    target x86_64
    func $32x4 @f $32x4 %a $32 %n {
        $32x4 %r = intrinsic "x86.sse2.pmadd.wd" %a %a
        ret %r
    }
  error: {line: 3, text: "has no form that takes $32x4 $32x4 and gives $32x4"}

- name: a missing operand is refused
  targets: [x86_64]
  source: |
    target x86_64
    func $f32x4 @f $f32x4 %a $32 %n {
        $f32x4 %r = intrinsic "x86.sse.min.ps" %a
        ret %r
    }
  error: {line: 3, text: "has no form that takes $f32x4 and gives $f32x4"}

- name: an immediate must be a constant
  targets: [x86_64]
  cpu: x86-64-v2
  source: |
    target x86_64
    func $f32x4 @f $f32x4 %a $32 %n {
        $f32x4 %r = intrinsic "x86.sse41.round.ps" %a %n
        ret %r
    }
  error: {line: 3, text: "operand 2 of the intrinsic 'x86.sse41.round.ps' must be a constant from 0 to 255"}

- name: a gather's scale is checked
  targets: [x86_64]
  cpu: x86-64-v3
  source: |
    target x86_64
    func $32x4 @f $32x4 %a $32 %n {
        $32x4 %r = intrinsic "x86.avx2.gather.d.d" %a $64 #0 %a %a $8 #3
        ret %r
    }
  error: {line: 3, text: "must be 1, 2, 4 or 8"}

- name: AVX-512 is refused by name
  targets: [x86_64]
  cpu: x86-64-v3
  source: |
    target x86_64
    func $32x4 @f $32x4 %a $32 %n {
        $32x4 %r = intrinsic "x86.avx512.conflict.d.128" %a
        ret %r
    }
  error: {line: 3, text: "has no intrinsic 'x86.avx512.conflict.d.128'"}

- name: the instructions that only the system may run get their operands in the right registers
  targets: [x86_64]
  cpu: x86-64-v2
  source: |
    target x86_64
    func $64 @f {
        intrinsic "x86.sse3.monitor" $64 #1 $32 #2 $32 #3
        intrinsic "x86.sse3.mwait" $32 #4 $32 #5
        $64 %count = intrinsic "x86.rdpmc" $32 #6
        ret %count
    }
  assembly:
    x86_64:
      lines: ["$1, %eax", "$2, %ecx", "$3, %edx", monitor, "$4, %ecx", "$5, %eax", mwait, "$6, %ecx", rdpmc]
