- name: long double through libc, with more calls than the x87 stack has places
  targets: [x86_64]
  source: |
    type $long { $f80 }
    type $complex { $f80 $f80 }
    func $long @strtold $64 $64
    func $complex @conjl $complex
    func $32 @printf $64 ...
    const @text "1.000000000000000001\0"
    const @format "%d %.18Lf %.18Lf\n\0"
    func $long @parse {
        $64 %x = call @strtold @text $64 #0
        ret %x
    }
    func $long @anything {
        ret $64 undef
    }
    func $complex @conjugate $long %real $long %imaginary {
        $64 %z = slot $64 #32 $64 #16
        $64 %second = add %z $64 #16
        blit %z %real $64 #16
        blit %second %imaginary $64 #16
        %z = call @conjl %z
        ret %z
    }
    func @main {
        $32 %left = $32 #20
    .again
        $64 %unused = call @parse
        %unused = call @anything
        $64 %x = call @parse
        $64 %z = call @conjugate %x %x
        %left = sub %left $32 #1
        jp %left .again
        $64 %imaginary = add %z $64 #16
        $32 %n = call @printf @format $32 #7 $long %z $long %imaginary
        ret
    }
  output: "7 1.000000000000000001 -1.000000000000000001\n"
- name: arithmetic keeps 64 bits, and the order of its operands
  targets: [x86_64]
  source: |
    var @a $f80
    var @b $f80
    func $64 @compute $64 %x $64 %y $64 %z {
        $64 %c = slot $64 #16 $64 #16
        f80.from @a %x
        f80.from @b %y
        f80.from %c %z
        f80.sub @a @a @b
        f80.div @a @a %c
        f80.mul @b @b %c
        f80.add %c @a @b
        $64 %r = f80.to %c
        ret %r
    }
  calls:
    - {function: compute, arguments: [0x7fffffffffffffff, 3, 2], result: 0x4000000000000004}
    - {function: compute, arguments: [-100, 1, 4], result: -21}
- name: conversions
  targets: [x86_64]
  source: |
    var @a $f80
    func $64 @truncate $f64 %x {
        f80.from @a %x
        $64 %r = f80.to @a
        ret %r
    }
    func $f64 @widen $f32 %x {
        f80.from @a %x
        $f64 %r = f80.to @a
        ret %r
    }
    func $f32 @round_after_truncating {
        f80.from @a $64 #16777219
        $64 %whole = f80.to @a
        f80.from @a %whole
        $f32 %r = f80.to @a
        ret %r
    }
  calls:
    - {function: truncate, arguments: [2.9], result: 2}
    - {function: truncate, arguments: [-2.9], result: -2}
    - {function: widen, arguments: [-1.5], result: -1.5}
    - {function: round_after_truncating, result: 16777220.0}
- name: comparison
  targets: [x86_64]
  source: |
    var @a $f80 ^2
    func $32 @compare $f64 %x $f64 %y {
        f80.from @a %x
        f80.from @a +16 %y
        $32 %left = $32 #10
    .again
        $32 %r = f80.cmp @a @a +16
        %left = sub %left $32 #1
        jp %left .again
        ret %r
    }
  calls:
    - {function: compare, arguments: [2, 1], result: 0}
    - {function: compare, arguments: [1, 2], result: 1}
    - {function: compare, arguments: [0.0, -0.0], result: 2}
    - {function: compare, arguments: [nan, 1], result: 3}
- name: f80 arithmetic on another target
  targets: [aarch64, riscv64]
  source: |
    func @f $64 %p {
        f80.add %p %p %p
        ret
    }
  error: {line: 2, text: "cannot compile 'f80.add'"}
