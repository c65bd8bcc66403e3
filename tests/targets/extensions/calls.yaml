# libc and libgcc, which a C compiler built, are the other side of these calls.
- name: sret is where the convention puts the room for a large result
  source: |
    type $big { $64 $64 $64 }
    func @fill sret $64 %room $64 %x {
        $64 %last = add %room $64 #16
        store %last %x
        ret
    }
    func $big @make $64 %x {
        $64 %room = slot $64 #24 $64 #8
        call @fill %room %x
        ret %room
    }
    func $64 @explicit_callee $64 %x {
        $big %r = call unchecked @fill %x
        %r = add %r $64 #16
        $64 %y = load %r
        ret %y
    }
    func $64 @explicit_caller $64 %x {
        $64 %r = slot $64 #24 $64 #8
        call unchecked @make sret %r %x
        %r = add %r $64 #16
        $64 %y = load %r
        ret %y
    }
  calls:
    - {function: explicit_callee, arguments: [77], result: 77}
    - {function: explicit_caller, arguments: [78], result: 78}
- name: the sret address comes back in rax
  targets: [x86_64]
  source: |
    func @nothing sret $64 %room {
        put $32 #1
        ret
    }
    func $64 @back $64 %x {
        $64 %y = call unchecked @nothing %x
        ret %y
    }
  calls:
    - {function: back, arguments: [4096], result: 4096}
- name: sret with a result
  source: |
    func $32 @f sret $64
  error: {line: 1, text: has no result}
- name: a 16-aligned pair is an __int128
  source: |
    type $wide align #16 { $64 $64 }
    func $wide @__divti3 $wide $wide
    const @dividend $wide { #0 #-6 }
    const @divisor $wide { #2 #0 }
    func $64 @high {
        $64 %q = call @__divti3 @dividend @divisor
        %q = add %q $64 #8
        $64 %high = load %q
        ret %high
    }
  calls:
    - {function: high, result: -3}
- name: f128 through libgcc, alone and live across calls
  not-interpreted: libffi cannot pass a $f128
  source: |
    type $quad { $f128 }
    func $quad @__floatditf $64
    func $quad @__subtf3 $quad $quad
    func $64 @__fixtfdi $quad
    func $quad @last $quad %a $quad %b $quad %c $quad %d $quad %e $quad %f $quad %g $quad %h $32 %gap $quad %i {
        $64 %r = call @__subtf3 %i %h
        ret %r
    }
    func $64 @subtract $64 %x $64 %y {
        $64 %a = call @__floatditf %x
        $64 %b = call @__floatditf %y
        $64 %c = call @last %a %a %a %a %a %a %a %b $32 #0 %a
        $64 %r = call @__fixtfdi %c
        ret %r
    }
  calls:
    - {function: subtract, arguments: [0x7fffffffffffffff, 2], result: 0x7ffffffffffffffd}
- name: long double as f128 through libc, named, complex and variadic
  targets: [aarch64, riscv64]
  source: |
    type $long { $f128 }
    type $complex { $f128 $f128 }
    func $long @strtold $64 $64
    func $complex @conjl $complex
    func $32 @printf $64 ...
    const @text "1.0000000000000000000000001\0"
    const @format "%d %.25Lf %.25Lf\n\0"
    func @main {
        $64 %x = call @strtold @text $64 #0
        $64 %z = slot $64 #32 $64 #16
        $64 %imaginary = add %z $64 #16
        blit %z %x $64 #16
        blit %imaginary %x $64 #16
        %z = call @conjl %z
        %imaginary = add %z $64 #16
        $32 %n = call @printf @format $32 #7 $long %z $long %imaginary
        %n = call @printf @format +3 $long %imaginary $long %z
        ret
    }
  output: |
    7 1.0000000000000000000000001 -1.0000000000000000000000001
    -1.0000000000000000000000001 1.0000000000000000000000001
- name: a variadic function saves whole q registers
  targets: [aarch64]
  source: |
    type $long { $f128 }
    type $list { $64 ^4 }
    func $long @strtold $64 $64
    func $32 @vprintf $64 $list
    const @text "1.0000000000000000000000001\0"
    const @format "%.25Lf\n\0"
    func @print $64 %format ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
        $32 %n = call @vprintf %format %list
        ret
    }
    func @main {
        $64 %x = call @strtold @text $64 #0
        call @print @format $long %x
        ret
    }
  output: "1.0000000000000000000000001\n"
- name: a variadic function saves whole xmm registers
  not-interpreted: it reads the register save area without looking at the offsets
  targets: [x86_64]
  source: |
    type $quad { $f128 }
    const @bits { $64 #1 $64 #2 }
    func $64 @upper $64 %unused ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
        %list = add %list $64 #16
        $64 %area = load %list
        %area = add %area $64 #56
        $64 %high = load %area
        ret %high
    }
    func $64 @f {
        $64 %high = call @upper $64 #0 $quad @bits
        ret %high
    }
  calls:
    - {function: f, result: 2}
- name: a bare f128
  source: |
    func @f $f128
  error: {line: 1, text: only a member of an aggregate can be $f128}
- name: f80 in a call on another target
  targets: [aarch64, riscv64]
  source: |
    func @f record { $f80 } %x {
        ret
    }
  error: {line: 1, text: cannot pass or return $f80}
