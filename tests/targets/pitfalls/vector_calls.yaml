- name: vectors that no register holds cross calls, also in a block that comes before their definition
  source: |
    noinline func $32x3 $1x8 $64 @shift $64x8 %a $1x8 %mask $32x3 %b {
        $64 %last = extract %a #7
        %b = add %b %b
        ret %b %mask %last
    }
    func $64 @f $32 %n {
        j .make
    .use
        $32x3 %r $1x8 %m $64 %last = call @shift %wide %mask %odd
        $32 %lane = extract %r #2
        $8 %bits = bitcast %m
        $64 %sum = zext %lane
        $64 %more = zext %bits
        %sum = add %sum %more
        %sum = add %sum %last
        ret %sum
    .make
        $64 %long = zext %n
        $64x8 %wide = splat %long
        $32x3 %odd = vector #1 #2 %n
        $8 %byte = trunc %n
        $1x8 %mask = bitcast %byte
        j .use
    }
  calls:
    - {function: f, arguments: [100], result: 400}

- name: inreg passes a long vector in parts, and results in a register each
  targets: [x86_64, aarch64]
  source: |
    noinline func inreg $32x8 inreg $8 inreg $f64x2 @twice inreg $32x8 %v inreg $16x3 %w {
        %v = add %v %v
        $16 %lane = extract %w #2
        $8 %byte = trunc %lane
        ret %v %byte $f64x2 undef
    }
    func $32 @f $32 %n {
        $32x8 %v = vector #0 #1 #2 #3 #4 #5 #6 %n
        $16x3 %w = vector #7 #8 #9
        $32x8 %r $8 %byte $f64x2 %unused = call @twice %v %w
        $32 %lane = extract %r #7
        $32 %more = zext %byte
        %lane = add %lane %more
        ret %lane
    }
  calls:
    - {function: f, arguments: [100], result: 209}

- name: inreg is refused where the convention has no rules for it
  targets: [riscv64]
  source: |
    func @f inreg $32x4 %v {
        ret
    }
  error: {line: 1, text: "'inreg' is not supported"}

- name: a mask cannot be inreg
  source: |
    func @f inreg $1x8
  error: {line: 1, text: not for masks}

- name: the only aggregate that is inreg is one of halves
  targets: [x86_64, aarch64]
  source: |
    type $pair { $16 $32 }
    func @f inreg $pair %p {
        ret
    }
  error: {line: 2, text: "$pair cannot be 'inreg'"}

- name: inreg is on all results or on none
  targets: [x86_64, aarch64]
  source: |
    func inreg $32x4 $64 @f {
        ret $32x4 undef $64 #0
    }
  error: {line: 1, text: all must be}

- name: a third scalar float among inreg results is on the x87 stack
  targets: [x86_64]
  source: |
    noinline func inreg $f64x3 @f $f64 %x {
        $f64x3 %v = vector $f64 #1.0 $f64 #2.0 %x
        ret %v
    }
    func $f64 @third $f64 %x {
        $f64x3 %v = call @f %x
        %x = extract %v #2
        ret %x
    }
  assembly:
    x86_64: {lines: ["f:", fldt, ret, "third:", fstpt]}
  calls:
    - {function: third, arguments: [2.5], result: 2.5}

- name: a long vector in a record is aligned as the target's C aligns it
  source: |
    type $padded { $8 $32x8 }
    var @v $padded
  assembly:
    x86_64: {lines: [".size v, 64"]}
    aarch64: {lines: [".size v, 48"]}
    riscv64: {lines: [".size v, 64"]}

- name: slots aligned to 32 and 64 bytes, with arguments on the stack, in small and probed frames
  source: |
    noinline func $64 @low $64 %p $64 %mask {
        %p = and %p %mask
        ret %p
    }
    noinline func $64 @small $64 %a $64 %b $64 %c $64 %d $64 %e $64 %f $64 %g $64 %h $64 %i {
        $64 %p = slot $64 #40 $64 #32
        $64 %bits = call @low %p $64 #31
        %bits = add %bits %i
        ret %bits
    }
    noinline func $64 @large $64 %n {
        $64 %p = slot $64 #20000 $64 #64
        store %p %n
        $64 %bits = call @low %p $64 #63
        %n = load %p
        %n = call @small %n %n %n %n %n %n %n %n %n
        %bits = add %bits %n
        ret %bits
    }
    func $64 @f $64 %size {
        $64 %room = alloca %size $64 #16
        $64 %p = slot $64 #8 $64 #32
        $64 %bits = call @low %p $64 #31
        $64 %zero = call @low %room $64 #15
        $64 %n = call @large %size
        %bits = add %bits %zero
        %bits = add %bits %n
        ret %bits
    }
  assembly:
    x86_64: {lines: ["small:", "andq $-32, %rsp", "large:"]}
  calls:
    - {function: f, arguments: [16], result: 16}
    - {function: f, arguments: [32], result: 32}
    - {function: f, arguments: [48], result: 48}
    - {function: f, arguments: [64], result: 64}

- name: code without registers of 256 bits has no vzeroupper, and spills with VEX
  targets: [x86_64]
  cpu: x86-64-v3
  source: |
    func @g
    func $f32x4 @f $f32x4 %v $f64 %x $64 %p {
        call @g
        store %p %x
        ret %v
    }
  assembly:
    x86_64: {lines: [vmovups, call, vmovups], absent: [vzeroupper]}

- name: a machine register keeps its upper half when the allocator moves it
  targets: [x86_64]
  cpu: x86-64-v3
  source: |
    isa x86_64
    func $32 @f $32 %n {
        &3 size #32 align #32
        %xmm1 = vmovd %n
        %xmm1 = vpbroadcastd.256 %xmm1
        %xmm2 = %xmm1
        $v256 %v = %xmm2
        %v = vpaddd.256 %v %xmm1
        vmovaps.256 [ &3 ] %v
        $32 %r = movl [ &3 +28 ]
        ret %r
    }
  calls:
    - {function: f, arguments: [21], result: 42}

- name: a pointer may be the first of several results
  source: |
    noinline func pointer $64 $f32x2 @pair $64 %p {
        ret %p $f32x2 undef
    }
    func $64 @f $64 %n {
        pointer $64 %p $f32x2 %unused = call @pair %n
        ret %p
    }
  calls:
    - {function: f, arguments: [7], result: 7}
