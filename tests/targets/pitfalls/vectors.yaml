# Faults of splitting, padding and packing vectors. tests/matrix tries each operation on its own.

- name: no access reaches into the next page
  source: |
    extern @mmap
    extern @mprotect
    extern @getpagesize

    noinline func $64 @pageEnd {
        $32 %short = call @getpagesize
        $64 %page = zext %short
        $64 %both = add %page %page
        $64 %start = call @mmap $64 #0 %both $32 #3 $32 #0x22 $32 #-1 $64 #0
        $64 %end = add %start %page
        call @mprotect %end %page $32 #0
        ret %end
    }

    noinline func @doubleBytes $64 %p {
        $8x7 %v = load %p
        %v = add %v %v
        store %p %v
        ret
    }

    noinline func @addFloats $64 %p $f32x3 %more {
        $f32x3 %v = load %p
        %v = add %more %v
        store %p %v
        ret
    }

    noinline func $32 @widenPair $64 %p {
        $8x2 %v = load %p
        $32x2 %wide = zext %v
        $32 %sum = reduce.add %wide
        ret %sum
    }

    noinline func @flipMask $64 %p {
        $1x20 %m = load %p
        %m = xor %m $1x20 #1
        store %p %m
        ret
    }

    noinline func $32 @maskedTail $64 %p $32 %count {
        $32x7 %lanes = vector #0 #1 #2 #3 #4 #5 #6
        $32x7 %limit = splat %count
        $1x7 %on = lt %lanes %limit
        masked.store %p %limit %on
        $32x7 %v = masked.load %p %on $32x7 #100
        $32 %sum = reduce.add %v
        ret %sum
    }

    noinline func $32 @allLanesOn $64 %p $32 %zero {
        $32x3 %zeros = splat %zero
        $1x3 %on = eq %zeros $32x3 #0
        masked.store %p $32x3 #5 %on
        $32x3 %v = masked.load %p %on %zeros
        $32 %sum = reduce.add %v
        ret %sum
    }

    func $32 @main {
        $64 %end = call @pageEnd
        $64 %p = sub %end $64 #7
        store %p $8x7 #3
        call @doubleBytes %p
        %p = sub %end $64 #2
        $32 %n = call @widenPair %p
        put %n
        %p = sub %end $64 #3
        call @flipMask %p
        $8x3 %flipped = load %p
        $24 %bits = bitcast %flipped
        put %bits
        %p = sub %end $64 #12
        store %p $f32x3 #1.5
        call @addFloats %p $f32x3 #2.5
        $f32x3 %floats = load %p
        $f32 %total = reduce.add %floats
        %n = ftos %total
        put %n
        %n = call @allLanesOn %p $32 #0
        put %n
        %p = sub %end $64 #8
        %n = call @maskedTail %p $32 #2
        put %n
        ret $32 #0
    }
  output: |
    12
    653817
    12
    15
    504

- name: padding is never divided, and reaches no reduction or bitcast
  source: |
    func $32 @quotients $32 %n {
        $32x3 %divisors = vector %n #2 #5
        $32x3 %v = div $32x3 #100 %divisors
        $32 %sum = reduce.add %v
        ret %sum
    }

    func $32 @sumOfSplat $32 %n {
        $32x5 %v = splat %n
        $32 %sum = reduce.add %v
        ret %sum
    }

    func $32 @bits $16 %n {
        $16x5 %v = splat %n
        $1x5 %m = gt %v $16x5 #0
        $5 %narrow = bitcast %m
        $32 %wide = zext %narrow
        $32 %signs = signbits %m
        %wide = add %wide %signs
        ret %wide
    }

    func $1 @all $32 %n {
        $32x3 %v = vector %n %n #1
        $1x3 %m = ne %v $32x3 #0
        $1 %all = reduce.and %m
        ret %all
    }
  calls:
    - {function: quotients, arguments: [10], result: 80}
    - {function: sumOfSplat, arguments: [3], result: 15}
    - {function: bits, arguments: [1], result: 62}
    - {function: all, arguments: [4], result: 1}
    - {function: all, arguments: [0], result: 0}

- name: a mask is packed bits in memory and in a bitcast, whatever made it
  source: |
    var @cell $32

    func $32 @stored $64 %n {
        store @cell $32 #-1
        $64x10 %lanes = vector #0 #1 #2 #3 #4 #5 #6 #7 #8 #9
        $64x10 %limit = splat %n
        $1x10 %m = ge %lanes %limit
        store volatile @cell %m
        $32 %bits = load volatile @cell
        ret %bits
    }

    func $64 @wide $64 %low $64 %high {
        $100 %bits = join %low %high
        $1x100 %m = bitcast %bits
        $8x100 %ones = zext %m
        $8 %count = reduce.add %ones
        $64 %result = zext %count
        ret %result
    }
  calls:
    - {function: stored, arguments: [3], result: 0xffff03f8}
    - {function: wide, arguments: [0xff, -1], result: 44}

- name: a count past the width of a lane wraps, in each form
  source: |
    func $32 @shifts $32 %n {
        $8 %small = trunc %n
        $8x16 %counts = splat %small
        $8x16 %each = insert %counts $8 #0 $32 #0
        $8x16 %a = shl $8x16 #1 %n
        $8x16 %b = shr $8x16 #-128 %counts
        $8x16 %c = sar $8x16 #-128 %each
        $8x16 %d = rotl $8x16 #-127 $32 #9
        $8x2 %ab = shuffle %a %b #5 #21
        $8x2 %cd = shuffle %c %d #5 #21
        $8x4 %all = shuffle %ab %cd #0 #1 #2 #3
        $32 %bits = bitcast %all
        ret %bits
    }
  calls:
    - {function: shifts, arguments: [10], result: 0x03e02004}
    - {function: shifts, arguments: [-1], result: 0x03ff0180}

- name: a mask goes round a loop between lanes of different widths
  source: |
    const @bytes $8x8 ^3 { { #1 #0 #0 #0 #0 #0 #0 #0 } { #0 #0 #1 #0 #0 #0 #0 #0 } { #0 #0 #0 #0 #0 #0 #0 #1 } }

    func $64 @seen $64 %count {
        $1x8 %seen = $1x8 #0
        $64 %p = @bytes
    .next
        $8x8 %v = load %p
        $1x8 %here = ne %v $8x8 #0
        %seen = or %seen %here
        %p = add %p $64 #8
        %count = sub %count $64 #1
        jnz %count .next
        $64x8 %weights = vector #1 #2 #4 #8 #16 #32 #64 #128
        $64x8 %chosen = select %seen %weights $64x8 #1000
        $64 %sum = reduce.add %chosen
        ret %sum
    }
  calls:
    - {function: seen, arguments: [1], result: 7001}
    - {function: seen, arguments: [3], result: 5133}

- name: an unspecified lane of a mask chooses one whole operand, and a frozen vector has one value
  source: |
    func $1 @chooses $32 %n {
        $32x4 %v = splat %n
        $1x4 %m = eq %v $32x4 #1
        $1x4 %partly = shuffle %m $1x4 undef #0 #-1 #4 #-1
        $1x4 %frozen = freeze %partly
        $32x4 %r = select %frozen $32x4 #0x0f0f $32x4 #0xf0f0
        $1x4 %first = eq %r $32x4 #0x0f0f
        $1x4 %second = eq %r $32x4 #0xf0f0
        $1x4 %either = or %first %second
        $1 %all = reduce.and %either
        ret %all
    }

    func $1 @agrees $32 %n {
        $32x6 %partly = insert $32x6 undef %n $32 #1
        $32x6 %frozen = freeze %partly
        $32x6 %hidden = hide %frozen
        $1x6 %same = eq %frozen %hidden
        $1 %all = reduce.and %same
        ret %all
    }
  calls:
    - {function: chooses, arguments: [0x55], result: 1}
    - {function: agrees, arguments: [7], result: 1}

- name: the longest vector works
  source: |
    var @table $8x4095

    func $16 @longest $8 %n $32 %index {
        $8x4095 %v = splat %n
        %v = insert %v $8 #0 %index
        store @table %v
        $8x4095 %w = load volatile @table
        $1x4095 %m = ne %w $8x4095 #0
        $16x4095 %ones = zext %m
        $16 %count = reduce.add %ones
        ret %count
    }
  calls:
    - {function: longest, arguments: [9, 5000], result: 4094}

- name: the readers of a frozen vector agree although it was made in other lanes
  language: llvm
  source: |
    @copy = internal global <4 x i32> zeroinitializer
    define i32 @differences(i64 %x) {
      %partly = insertelement <2 x i64> poison, i64 %x, i32 0
      %words = bitcast <2 x i64> %partly to <4 x i32>
      %frozen = freeze <4 x i32> %words
      store volatile <4 x i32> %frozen, ptr @copy
      %stored = load volatile <4 x i32>, ptr @copy
      %a = shufflevector <4 x i32> %frozen, <4 x i32> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 2>
      %b = shufflevector <4 x i32> %stored, <4 x i32> poison, <4 x i32> <i32 2, i32 3, i32 0, i32 2>
      %bits = xor <4 x i32> %a, %b
      %any = call i32 @llvm.vector.reduce.or.v4i32(<4 x i32> %bits)
      ret i32 %any
    }
    declare i32 @llvm.vector.reduce.or.v4i32(<4 x i32>)
  calls:
    - {function: differences, arguments: [0x1234567811223344], result: 0}

- name: a lane comes from the upper half of a long constant
  cpu: {x86_64: x86-64-v3}
  source: |
    func $32 @last {
        $64x4 %longs = vector #1 #2 #3 #0x500000004
        $64x4 %frozen = freeze %longs
        $32x8 %words = bitcast %frozen
        $32 %x = extract %words #7
        ret %x
    }
  calls:
    - {function: last, result: 5}

- name: the bytes of an integer are extended half by half
  cpu: {x86_64: "x86-64-v2,+avx"}
  source: |
    var @words $32x8

    func $32 @sum $64 %x {
        $8x8 %bytes = bitcast %x
        $32x8 %wide = sext %bytes
        store volatile @words %wide
        %wide = load volatile @words
        $32 %sum = reduce.add %wide
        ret %sum
    }
  calls:
    - {function: sum, arguments: [0x08070605040302ff], result: 34}

- name: a load from inside a stored integer is not all of it
  source: |
    var @room $64

    func $8 @second $32 %n {
        $24 %x = trunc %n
        store @room %x
        $64 %inside = add @room $64 #1
        $8x3 %v = load %inside
        $8 %first = extract %v #0
        ret %first
    }
  calls:
    - {function: second, arguments: [0x030201], result: 2}

- name: getelementptr finds no padding between lanes
  language: llvm
  source: |
    @v = internal global <4 x i24> <i24 1, i24 2, i24 3, i24 4>
    define i32 @lane(i64 %i) {
      %p = getelementptr <4 x i24>, ptr @v, i64 0, i64 %i
      %x = load i24, ptr %p, align 1
      %y = load i24, ptr getelementptr (<4 x i24>, ptr @v, i64 0, i64 3), align 1
      %product = mul i24 %x, %y
      %r = zext i24 %product to i32
      ret i32 %r
    }
  calls:
    - {function: lane, arguments: [2], result: 12}
