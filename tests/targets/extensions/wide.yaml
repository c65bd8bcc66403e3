- name: a literal of any size wraps to its type, and put prints it whole
  source: |
    func @main {
        put $128 #170141183460469231731687303715884105727
        put $128 #-170141183460469231731687303715884105728
        put $128 #0xffff_ffff_ffff_ffff_ffff_ffff_ffff_ffff
        put $65 #0x1_0000_0000_0000_0000
        put $65 #0x6_8000_0000_0000_0000
        put $192 #0x123456789abcdeffedcba98765432100f1e2d3c4b5a6978
        put $1000 #-10000000000000000000000000000000000000000
        put $256 #0
        ret
    }
  output: |
    170141183460469231731687303715884105727
    -170141183460469231731687303715884105728
    -1
    -18446744073709551616
    9223372036854775808
    27898229935051914480226618602452055723401069111537199480
    -10000000000000000000000000000000000000000
    0

- name: a literal that no immediate holds is read as a join
  source: |
    func $128 @f {
        ret $128 #0x2_0000_0000_0000_0001
    }
  ssa:
    lines: ["= join $64 #1 $64 #2"]

- name: data holds a wide integer as a store would write it
  source: |
    const @number $130 #-0x1_0000_0000_0000_0002
    const @mixed { $8 #1 $128 #0x5_0000_0000_0000_0007 }
    func @main {
        $130 %x = load @number
        put %x
        $256 %all = load @number
        put %all
        $64 %high = load @mixed +9
        put %high
        ret
    }
  output: |
    -18446744073709551618
    1361129467683753853835051685653363294206
    5

- name: join drops the bits that its type lacks, and split fills them with zeros
  source: |
    func $64 $64 @f $64 %low $64 %high {
        $72 %x = join %low %high
        %low %high = split %x
        ret %low %high
    }
  calls:
    - {function: f, arguments: [-5, -1], result: [-5, 255]}

- name: a wide register goes round a loop
  source: |
    func $2200 @factorial $64 %n {
        $2200 %product = $2200 #1
    .loop
        $2200 %factor = zext %n
        %product = mul %product %factor
        %n = sub %n $64 #1
        jp %n .loop
        ret %product
    }
    func @main {
        $2200 %x = call @factorial $64 #40
        put %x
        $2200 %y = call @factorial $64 #300
        $2200 %z = call @factorial $64 #297
        %x = udiv %y %z
        put %x
        ret
    }
  output: |
    815915283247897734345611269596115894272000000000
    26730600

- name: a phi takes a wide literal, and follows a block that a loop has split
  source: |
    func $256 @f $256 %a $256 %b {
    .start
        jz %b .end
    .divide
        $256 %q = div %a %b
    .end
        $256 %r = phi .start $256 #0x1_0000_0000_0000_0000 .divide %q
        ret %r
    }
    func @main {
        $256 %x = call @f $256 #-100 $256 #7
        put %x
        %x = call @f $256 #-100 $256 #0
        put %x
        ret
    }
  output: |
    -14
    18446744073709551616

- name: a switch tells wide values apart by all of their words
  source: |
    func $32 @small $64 %low $64 %high {
        $128 %x = join %low %high
        switch %x .other $128 #0 .zero $128 #-1 .minus
    .zero
        ret $32 #1
    .minus
        ret $32 #2
    .other
        ret $32 #0
    }
    func $32 @large $64 %low $64 %high {
        $128 %x = join %low %high
        switch %x .other $128 #5 .five $128 #0x1_0000_0000_0000_0005 .more
    .five
        ret $32 #1
    .more
        ret $32 #2
    .other
        ret $32 #0
    }
    func $32 @known {
        switch $128 #0 .other $128 #0x1_0000_0000_0000_0000 .more
    .more
        ret $32 #2
    .other
        ret $32 #0
    }
  calls:
    - {function: small, arguments: [0, 0], result: 1}
    - {function: small, arguments: [-1, -1], result: 2}
    - {function: small, arguments: [-1, 0], result: 0}
    - {function: small, arguments: [0, 1], result: 0}
    - {function: large, arguments: [5, 0], result: 1}
    - {function: large, arguments: [5, 1], result: 2}
    - {function: large, arguments: [5, 2], result: 0}
    - {function: known, result: 0}

- name: wide integers are among several results, and pass through a pointer
  source: |
    func $8 $128 $200 @three $200 %a $128 %b {
        ret $8 #7 %b %a
    }
    func @main {
        $64 %callee = hide @three
        $8 %x $128 %y $200 %z = call %callee $200 #0x123456789abcdeffedcba98765432100f1e2d3c4b5a6978 $128 #-3
        put %x
        put %y
        put %z
        ret
    }
  output: |
    7
    -3
    27898229935051914480226618602452055723401069111537199480

- name: a variadic function reads wide integers
  source: |
    func @show $64 %count ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
    .loop
        $128 %a = vaarg %list
        put %a
        $192 %b = vaarg %list
        put %b
        $64 %c = vaarg %list
        put %c
        %count = sub %count $64 #1
        jp %count .loop
        ret
    }
    func @main {
        call @show $64 #3 $128 #-1 $192 #2 $64 #3 $128 #1267650600228229401496703205376 $192 #27898229935051914480226618602452055723401069111537199480 $64 #6 $128 #-7 $192 #-8 $64 #9
        ret
    }
  output: |
    -1
    2
    3
    1267650600228229401496703205376
    27898229935051914480226618602452055723401069111537199480
    6
    -7
    -8
    9

- name: hide, freeze, barrier and isconstant take wide integers
  source: |
    func @main {
        $130 %x = hide $130 #1267650600228229401496703205377
        barrier %x $128 #1
        %x = freeze %x
        put %x
        $128 %known = isconstant %x
        put %known
        $128 %any = freeze $128 undef
        %any = sub %any %any
        put %any
        ret
    }
  output: |
    1267650600228229401496703205377
    0
    0

- name: arithmetic on 128 bits takes the hardware's carry and its whole product
  source: |
    func $128 @sum $128 %a $128 %b {
        $128 %r = add %a %b
        ret %r
    }
    func $128 @product $64 %a $64 %b {
        $128 %x = sext %a
        $128 %y = sext %b
        $128 %r = mul %x %y
        ret %r
    }
    func $32 @less $128 %a $128 %b {
        $1 %holds = ult %a %b
        jnz %holds .yes
        ret $32 #0
    .yes
        ret $32 #1
    }
    func @main {
        $128 %x = call @product $64 #-0x7fffffffffffffff $64 #1000
        %x = call @sum %x $128 #0xffffffffffffffff
        put %x
        $32 %holds = call @less $128 #0xffffffffffffffff $128 #0x10000000000000000
        put %holds
        ret
    }
  assembly:
    x86_64:
      lines: ["sum:", addq, adcq, ret, "product:", imulq, ret, "less:", cmpq, sbbq, jb]
      absent: [seto, setb]
    aarch64:
      lines: ["sum:", adds, adc, ret, "product:", smulh, ret, "less:", cmp, sbcs, b.cc]
      absent: [cset, umulh]
    riscv64:
      lines: ["sum:", add, sltu, add, add, ret, "product:", mulh, ret]
      absent: [mulhu]
  output: |
    -9204925292781066255385
    1

- name: a division of 128 bits calls libgcc, and the optimiser leaves it alone
  source: |
    func $128 @quotient $128 %a $128 %b {
        $128 %q = div %a %b
        ret %q
    }
    func @main {
        $128 %x = call @quotient $128 #-1000000000000000000000000000000 $128 #100000000000000000001
        put %x
        %x = urem $128 #-1 $128 #0x7000_0000_0000_0001
        put %x
        $f64 %f = utof $128 #-1
        $200 %y = ftou %f
        put %y
        ret
    }
  assembly:
    x86_64: {lines: [__divti3]}
    aarch64: {lines: [__divti3]}
    riscv64: {lines: [__divti3]}
  output: |
    -9999999999
    2799952225473771232
    340282366920938463463374607431768211456

- name: a wide integer crosses to C as __int128 does
  source: |
    func $128 @__umodti3 $128 $128
    func @main {
        $128 %x = call @__umodti3 $128 #100000000000000000000000000007 $128 #100000000000000000000
        put %x
        ret
    }
  output: |
    7

- name: two words are returned in their registers, and not through memory
  source: |
    func $64 $64 @halves $64 %a $64 %b {
        $128 %x = zext %a
        $128 %y = zext %b
        %x = mul %x %y
        $64 %low $64 %high = split %x
        ret %low %high
    }
    func $64 @f $64 %a $64 %b {
        $64 %low $64 %high = call @halves %a %b
        %low = sub %low %high
        ret %low
    }
  assembly:
    x86_64: {absent: ["(%rsp)"]}
  calls:
    - {function: halves, arguments: [-1, 6], result: [-6, 5]}
    - {function: f, arguments: [-1, 6], result: -11}

- name: wide integers and checked arithmetic stand in a nested function
  source: |
    use clos
    func $64 @f $64 %a {
        func $64 @inner {
            $128 %x = zext %a
            %x $1 %o = umulo %x $128 #0x3_0000_0000_0000_0000
            $64 %low $64 %high = split %x
            ret %high
        }
        $clos %closure = clos.make @inner
        $64 %r = clos.call %closure
        ret %r
    }
  calls:
    - {function: f, arguments: [5], result: 15}

- name: wide integers and checked arithmetic stand among inferred types
  source: |
    use dyn
    local func @triple %a {
        $64 %tripled $1 %o = mulo %a $64 #3
        $128 %x = zext %tripled
        %y = add %x $128 #0x2_0000_0000_0000_0000
        $64 %low $64 %high = split %y
        %sum = add %low %high
        ret %sum
    }
    func $64 @f $64 %a {
        $64 %r = call @triple %a
        ret %r
    }
  calls:
    - {function: f, arguments: [5], result: 17}

- name: inlining dissolves the borders between words
  passes: optimize
  source: |
    local func $128 @larger $128 %a $128 %b {
        $1 %less = lt %a %b
        jnz %less .second
        ret %a
    .second
        ret %b
    }
    func $64 @f $64 %a {
        $128 %x = sext %a
        %x = call @larger %x $128 #3
        $64 %r = trunc %x
        ret %r
    }
  ssa:
    absent: ["$128", join, split, call]
  calls:
    - {function: f, arguments: [-9], result: 3}
    - {function: f, arguments: [9], result: 9}

- name: the widest integer shifts and multiplies
  source: |
    func @main {
        $16383 %one = hide $16383 #1
        $16383 %x = shl %one $16 #8000
        %x = sub %x $16383 #1
        $16383 %square = mul %x %x
        $16383 %ones = popcount %square
        $64 %count = trunc %ones
        put %count
        %x = shr %square $16 #15990
        $64 %top = trunc %x
        put %top
        ret
    }
  output: |
    8000
    1023

- name: a join has one operand for each word
  source: |
    func @f {
        $129 %x = join $64 #1 $64 #2
        ret
    }
  error: {line: 2, text: "'join' takes 1 target and 3 operands, not 1 and 2"}

- name: a split needs a wide integer
  source: |
    func @f $64 %x {
        $64 %y = split %x
        ret
    }
  error: {line: 2, text: "'split' needs an integer of more than 64 bits here"}

- name: the large cases of a switch differ too
  source: |
    func @f $128 %x {
        switch %x .end $128 #0x10000000000000000 .end $128 #18446744073709551616 .end
    .end
        ret
    }
  error: {line: 2, text: "has the same case twice"}

- name: an integer of no bits cannot be compiled
  source: |
    func @f {
        $128 %x = zext $0 #0
        put %x
        ret
    }
  error: {line: 2, text: "cannot compile $0"}
