# Mistakes that are known to be made in calling conventions. The oracles are libffi, libc and the ABI.

- name: integers and floats overflow their registers onto the stack
  source: |
    func @f $8 %a0 $f32 %a1 $64 %a2 $f64 %a3 $16 %a4 $f64 %a5 $32 %a6 $f32 %a7 $8 %a8 $f32 %a9 $64 %a10 $f64 %a11 $16 %a12 $f64 %a13 $32 %a14 $f32 %a15 $8 %a16 $f32 %a17 $64 %a18 $f64 %a19 $16 %a20 $f64 %a21 $32 %a22 $f32 %a23 {
        put %a0
        $32 %a1i = ftos %a1
        put %a1i
        put %a2
        $32 %a3i = ftos %a3
        put %a3i
        put %a4
        $32 %a5i = ftos %a5
        put %a5i
        put %a6
        $32 %a7i = ftos %a7
        put %a7i
        put %a8
        $32 %a9i = ftos %a9
        put %a9i
        put %a10
        $32 %a11i = ftos %a11
        put %a11i
        put %a12
        $32 %a13i = ftos %a13
        put %a13i
        put %a14
        $32 %a15i = ftos %a15
        put %a15i
        put %a16
        $32 %a17i = ftos %a17
        put %a17i
        put %a18
        $32 %a19i = ftos %a19
        put %a19i
        put %a20
        $32 %a21i = ftos %a21
        put %a21i
        put %a22
        $32 %a23i = ftos %a23
        put %a23i
        ret
    }
  calls:
    - function: f
      arguments: [-1, -2, -3, -4, -5, -6, -7, -8, -9, -10, -11, -12,
                  -13, -14, -15, -16, -17, -18, -19, -20, -21, -22, -23, -24]
  output: "-1\n-2\n-3\n-4\n-5\n-6\n-7\n-8\n-9\n-10\n-11\n-12\n-13\n-14\n-15\n-16\n-17\n-18\n-19\n-20\n-21\n-22\n-23\n-24\n"

- name: a variadic call into C passes more integers and floats than there are registers
  source: |
    func $32 @printf $64 %format ...
    const @format "%d %g %d %g %d %g %d %g %d %g %d %g %d %g %d %g %d %g %s\n\x00"
    const @end "end\x00"

    func @main {
        $32 %n = call @printf @format $32 #0 $f64 #0.5 $32 #1 $f64 #1.5 $32 #2 $f64 #2.5 $32 #3 $f64 #3.5 $32 #4 $f64 #4.5 $32 #5 $f64 #5.5 $32 #6 $f64 #6.5 $32 #7 $f64 #7.5 $32 #8 $f64 #8.5 @end
        ret
    }
  output: "0 0.5 1 1.5 2 2.5 3 3.5 4 4.5 5 5.5 6 6.5 7 7.5 8 8.5 end\n"

- name: a variadic function hands its list to C
  source: |
    func $32 @vprintf $64 %format $64 %list
    const @format "%ld %g %ld\n\x00"

    func @print $f64 %unused $64 %format ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
        $64 %skipped = vaarg %list
        put %skipped
        $32 %n = call @vprintf %format %list
        ret
    }

    func @main {
        call @print $f64 #9.0 @format $64 #1 $64 #2 $f64 #3.5 $64 #4
        ret
    }
  targets: [x86_64, aarch64]
  output: "1\n2 3.5 4\n"

- name: a variadic function hands its list to C, where that is a bare pointer
  source: |
    func $32 @vprintf $64 %format $64 %list
    const @format "%ld %g %ld\n\x00"

    func @print $f64 %unused $64 %format ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
        $64 %skipped = vaarg %list
        put %skipped
        $64 %next = load %list
        $32 %n = call @vprintf %format %next
        ret
    }

    func @main {
        call @print $f64 #9.0 @format $64 #1 $64 #2 $f64 #3.5 $64 #4
        ret
    }
  targets: [riscv64]
  output: "1\n2 3.5 4\n"

- name: C returns aggregates of integers
  source: |
    type $words { $32 $32 }
    type $longs { $64 $64 }
    func $words @div $32 %a $32 %b
    func $longs @ldiv $64 %a $64 %b

    func @main {
        $64 %w = call @div $32 #-47 $32 #5
        $64 %l = call @ldiv $64 #50000000003 $64 #10
        $32 %a = load %w
        %w = add %w $64 #4
        $32 %b = load %w
        $64 %c = load %l
        %l = add %l $64 #8
        $64 %d = load %l
        put %a
        put %b
        put %c
        put %d
        ret
    }
  output: "-9\n-2\n5000000000\n3\n"

- name: C takes and returns homogeneous float aggregates
  source: |
    type $floats { $f32 $f32 }
    type $doubles { $f64 $f64 }
    func $floats @conjf $floats %z
    func $doubles @conj $doubles %z
    const @conjfArgument $floats { #3.0 #4.0 }
    const @conjArgument $doubles { #5.0 #2.0 }

    func $f32 @conjfCheck {
        $64 %z = call @conjf @conjfArgument
        $f32 %real = load %z
        %z = add %z $64 #4
        $f32 %imaginary = load %z
        $f32 %r = div %real %imaginary
        ret %r
    }

    func $f64 @conjCheck {
        $64 %z = call @conj @conjArgument
        $f64 %real = load %z
        %z = add %z $64 #8
        $f64 %imaginary = load %z
        $f64 %r = div %real %imaginary
        ret %r
    }
  calls:
    - {function: conjfCheck, result: -0.75}
    - {function: conjCheck, result: -2.5}

# tests/isa/conventions tries the x86_64 cases below on every target, against gcc.
# From here on, a call with `unchecked` spells out in scalars where the System V ABI puts an aggregate.
# It checks a callee against the specification, and the plain call beside it then checks the caller.
- name: an aggregate that only partly fits the integer registers goes on the stack
  source: |
    type $pair { $64 $64 }
    const @pair $pair { #10 #20 }

    func @f $64 %p0 $64 %p1 $64 %p2 $64 %p3 $64 %p4 $pair %pair $64 %last {
        $64 %field0 = load %pair
        put %field0
        $64 %at1 = add %pair $64 #8
        $64 %field1 = load %at1
        put %field1
        put %last
        ret
    }

    func @main {
        call unchecked @f $64 #0 $64 #0 $64 #0 $64 #0 $64 #0 $64 #30 $64 #10 $64 #20
        call @f $64 #0 $64 #0 $64 #0 $64 #0 $64 #0 @pair $64 #30
        ret
    }
  targets: [x86_64]
  output: "10\n20\n30\n10\n20\n30\n"

- name: an aggregate that only partly fits the float registers goes on the stack
  source: |
    type $pair { $f64 $f64 }
    const @pair $pair { #10.0 #20.0 }

    func @f $f64 %p0 $f64 %p1 $f64 %p2 $f64 %p3 $f64 %p4 $f64 %p5 $f64 %p6 $pair %pair $f64 %last {
        $f64 %field0 = load %pair
        $64 %whole0 = ftos %field0
        put %whole0
        $64 %at1 = add %pair $64 #8
        $f64 %field1 = load %at1
        $64 %whole1 = ftos %field1
        put %whole1
        $64 %n = ftos %last
        put %n
        ret
    }

    func @main {
        $f64 %z = $f64 #0.0
        call unchecked @f %z %z %z %z %z %z %z $f64 #30.0 $f64 #10.0 $f64 #20.0
        call @f %z %z %z %z %z %z %z @pair $f64 #30.0
        ret
    }
  targets: [x86_64]
  output: "10\n20\n30\n10\n20\n30\n"

- name: each half of a mixed aggregate goes in its own bank
  source: |
    type $mixed { $f64 $32 $f32 }
    const @mixed $mixed { #10.0 #20 #2.0 }

    func $mixed @f $mixed %m {
        $f64 %field0 = load %m
        $64 %whole0 = ftos %field0
        put %whole0
        $64 %at1 = add %m $64 #8
        $32 %field1 = load %at1
        put %field1
        $64 %at2 = add %m $64 #12
        $f32 %field2 = load %at2
        $64 %whole2 = ftos %field2
        put %whole2
        ret %m
    }

    func @main {
        $64 %m = call @f @mixed
        $64 %high $f64 %low = call unchecked @f $64 #0x4000000000000014 $f64 #10.0
        put %high
        $64 %n = ftos %low
        put %n
        %m = call @f %m
        ret
    }
  targets: [x86_64]
  output: "10\n20\n2\n10\n20\n2\n4611686018427387924\n10\n10\n20\n2\n"

- name: three floats share two registers
  source: |
    type $vector { $f32 ^3 }
    const @vector $vector { { #1.0 #2.0 #3.0 } }

    func @f $vector %v {
        $f32 %field0 = load %v
        $64 %whole0 = ftos %field0
        put %whole0
        $64 %at1 = add %v $64 #4
        $f32 %field1 = load %at1
        $64 %whole1 = ftos %field1
        put %whole1
        $64 %at2 = add %v $64 #8
        $f32 %field2 = load %at2
        $64 %whole2 = ftos %field2
        put %whole2
        ret
    }

    func @main {
        $f64 %both = bitcast $64 #0x400000003F800000
        call unchecked @f %both $f32 #3.0
        call @f @vector
        ret
    }
  targets: [x86_64]
  output: "1\n2\n3\n1\n2\n3\n"

- name: a large aggregate is copied to the stack, and returned through a hidden pointer
  source: |
    type $big { $64 $64 $64 }
    var @big $big { #1 #2 #3 }

    func $big @f $big %b $64 %first {
        store %b %first
        ret %b
    }

    func @show $64 %b {
        $64 %field0 = load %b
        put %field0
        $64 %at1 = add %b $64 #8
        $64 %field1 = load %at1
        put %field1
        $64 %at2 = add %b $64 #16
        $64 %field2 = load %at2
        put %field2
        ret
    }

    func @main {
        $64 %room = slot $64 #24 $64 #8
        $64 %r = call unchecked @f %room $64 #7 $64 #0 $64 #0 $64 #0 $64 #0 $64 #1 $64 #2 $64 #3
        $8 %same = eq %r %room
        put %same
        call @show %room
        %r = call @f @big $64 #8
        call @show %r
        call @show @big
        ret
    }
  targets: [x86_64]
  output: "1\n7\n2\n3\n8\n2\n3\n1\n2\n3\n"

- name: aggregates stand among variadic arguments
  source: |
    type $mixed { $64 $f64 }
    type $big { $64 $64 $64 }
    func $32 @printf $64 %format ...
    const @format "%ld %g %ld %ld %ld %ld %ld %ld\n\x00"
    const @mixed $mixed { #1 #2.5 }
    const @big $big { #6 #7 #8 }

    func @main {
        $32 %n = call @printf @format $mixed @mixed $big @big $64 #3 $mixed @mixed $64 #4 $64 #5
        ret
    }
  targets: [x86_64]
  output: "1 2.5 3 1 4 5 6 7\n"

- name: an over-aligned aggregate is padded and aligned on the stack
  not-interpreted: it spells the padding as arguments, on a stack that libffi aligns to 16 only
  source: |
    type $wide align #32 { $64 }
    const @wide $wide { #77 }

    func @f $64 %p0 $64 %p1 $64 %p2 $64 %p3 $64 %p4 $64 %p5 $64 %p6 $wide %w $64 %last {
        put %p6
        $64 %field0 = load %w
        put %field0
        put %last
        ret
    }

    func @misalignment $64 %p0 $64 %p1 $64 %p2 $64 %p3 $64 %p4 $64 %p5 $64 %p6 $wide %w {
        $64 %low = and %w $64 #31
        put %low
        ret
    }

    func @aligned $64 %pad {
        $64 %unused = alloca %pad $64 #16
        store volatile %unused $8 #0
        $64 %z = $64 #0
        call @misalignment %z %z %z %z %z %z %z @wide
        ret
    }

    func @main {
        $64 %z = $64 #0
        call unchecked @f %z %z %z %z %z %z $64 #5 %z %z %z $64 #77 %z %z %z $64 #9
        call @f %z %z %z %z %z %z $64 #5 @wide $64 #9
        call @aligned $64 #16
        call @aligned $64 #32
        ret
    }
  targets: [x86_64]
  output: "5\n77\n9\n5\n77\n9\n0\n0\n"

- name: an aggregate of an odd size is not read past its end
  source: |
    type $three { $8 ^3 }
    func $32 @mprotect $64 %address $64 %size $32 %protection
    func $64 @aligned_alloc $64 %alignment $64 %size

    func $three @same $three %t {
        ret %t
    }

    func $8 @f {
        $64 %pages = call @aligned_alloc $64 #65536 $64 #131072
        $64 %guard = add %pages $64 #65536
        $32 %failed = call @mprotect %guard $64 #65536 $32 #0
        put %failed
        $64 %last = sub %guard $64 #1
        store %last $8 #42
        $64 %three = sub %guard $64 #3
        $64 %copy = call @same %three
        %copy = add %copy $64 #2
        $8 %r = load %copy
        ret %r
    }
  calls:
    - {function: f, result: 42}
  output: "0\n"

- name: a narrow argument is extended when its signature says so
  source: |
    func @show $32 %a $32 %b {
        put %a
        put %b
        ret
    }

    func @f $64 %x {
        $8 %low = trunc %x
        call unchecked @show signext %low zeroext %low
        ret
    }
  calls:
    - {function: f, arguments: [0x123456F0]}
  output: "-16\n240\n"

- name: alloca works with stack arguments both ways and an over-aligned slot
  source: |
    func $64 @ends $64 %p0 $64 %p1 $64 %p2 $64 %p3 $64 %p4 $64 %p5 $64 %p6 $64 %p7 $64 %p8 $64 %p9 {
        $64 %r = sub %p8 %p9
        ret %r
    }

    func $64 @f $64 %p0 $64 %p1 $64 %p2 $64 %p3 $64 %p4 $64 %p5 $64 %p6 $64 %p7 $64 %p8 $64 %p9 {
        $64 %aligned = slot $64 #8 $64 #128
        store volatile %aligned %p9
        $64 %chain = $64 #0
    .grow
        $64 %cell = alloca %p1 $64 #64
        store %cell %chain
        %chain = %cell
        $64 %low = or %cell %aligned
        %low = and %low $64 #63
        $64 %r = call @ends %p2 %p2 %p2 %p2 %p2 %p2 %p2 %p2 %p8 %low
        put %r
        %p0 = sub %p0 $64 #1
        jp %p0 .grow
        $64 %count = load volatile %aligned
    .walk
        %count = add %count $64 #1
        %chain = load %chain
        jnz %chain .walk
        ret %count
    }
  calls:
    - {function: f, arguments: [3, 9, 0, 0, 0, 0, 0, 0, 55, 100], result: 103}
  output: "55\n55\n55\n"

- name: an aggregate is one of several results
  source: |
    type $pair { $32 $32 }
    const @pair $pair { #5 #6 }

    func $8 $pair @small {
        ret $8 #-1 @pair
    }

    func $pair $f64 $pair @large $64 %p {
        ret %p $f64 #2.0 @pair
    }

    func @show $64 %p {
        $64 %both = load %p
        put %both
        ret
    }

    func @main {
        $8 %byte $64 %first = call @small
        $64 %second $f64 %float $64 %third = call @large %first
        $32 %whole = ftos %float
        put %byte
        put %whole
        call @show %first
        call @show %second
        call @show %third
        ret
    }
  output: "-1\n2\n25769803781\n25769803781\n25769803781\n"

- name: several results travel as a C struct
  source: |
    func $8 $f32 $f64 @inRegisters $8 %a $f32 %b $f64 %c {
        ret %a %b %c
    }

    func $f64 $16 $64 $f32 @inMemory $f32 %d $64 %c $16 %b $f64 %a {
        ret %a %b %c %d
    }
  calls:
    - {function: inRegisters, arguments: [-1, 2.5, 3.5], result: [-1, 2.5, 3.5]}
    - {function: inMemory, arguments: [4.5, 3, -2, 1.5], result: [1.5, -2, 3, 4.5]}
