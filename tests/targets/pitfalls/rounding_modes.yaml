# Each operation rounds in the mode that holds where it is written. `@up` tries every target's FE_UPWARD,
# and fesetround refuses those of the others.

- name: selection and allocation keep an operation on its side of a change of the rounding mode
  cpu: {x86_64: x86-64-v3}
  source: |
    func $32 @fesetround $32
    noinline dynamicrounding func @up {
        $32 %status = call @fesetround $32 #0x800
        %status = call @fesetround $32 #0x400000
        %status = call @fesetround $32 #3
        ret
    }
    noinline dynamicrounding func $64 @lastBits $f64 %x {
        $32 %status = call @fesetround $32 #0
        $64 %bits = bitcast %x
        %bits = and %bits $64 #255
        ret %bits
    }
    dynamicrounding func $64 @scalarInLoop $64 %n {
        $f64 %last = $f64 #0
    .loop
        $1 %isLast = eq %n $64 #1
        jz likely %isLast .divide
        call @up
    .divide
        $f64 %third = div $f64 #1 $f64 #3
        %last = max %last %third
        %n = sub %n $64 #1
        jnz %n .loop
        $64 %bits = call @lastBits %last
        ret %bits
    }
    dynamicrounding func $64 @vectorInLoop $64 %n {
        $f64x2 %last = splat #0
    .loop
        $1 %isLast = eq %n $64 #1
        jz likely %isLast .divide
        call @up
    .divide
        $f64x2 %root = sqrt $f64x2 #3
        %last = max %last %root
        %n = sub %n $64 #1
        jnz %n .loop
        $f64 %lane = extract %last $32 #1
        $64 %bits = call @lastBits %lane
        ret %bits
    }
    var @sink $f64x2 #0
    noinline func $64 @laneBits $f64x2 %v {
        store @sink %v
        $f64 %lane = extract %v $32 #1
        $64 %bits = call @lastBits %lane
        ret %bits
    }
    dynamicrounding func $64 @constantAcrossCall {
        $f64x2 %root = sqrt $f64x2 #3
        call @up
        $64 %bits = call @laneBits %root
        ret %bits
    }
    noinline dynamicrounding func $f64x2 @alternate $f64x2 %a $f64x2 %b {
        $f64x2 %difference = sub %a %b
        $f64x2 %sum = add %a %b
        call @up
        $f64x2 %both = shuffle %difference %sum #0 #3
        ret %both
    }
    dynamicrounding func $64 @patternAcrossCall {
        $f64x2 %both = call @alternate $f64x2 #1 $f64x2 #1e-30
        $64 %bits = call @laneBits %both
        ret %bits
    }
    noinline dynamicrounding func $f32x4 @narrow $f64x2 %a $f64x2 %b {
        $f32x2 %lower = ftrunc %a
        $f32x2 %upper = ftrunc %b
        call @up
        $f32x4 %both = shuffle %lower %upper #0 #1 #2 #3
        ret %both
    }
    dynamicrounding func $64 @halvesAcrossCall {
        $f32x4 %both = call @narrow $f64x2 #1.0000000001 $f64x2 #1.0000000001
        $f64x2 %pairs = bitcast %both
        $64 %bits = call @laneBits %pairs
        ret %bits
    }
  calls:
    - {function: scalarInLoop, arguments: [5], result: 0x56}
    - {function: vectorInLoop, arguments: [5], result: 0xAB}
    - {function: constantAcrossCall, result: 0xAA}
    - {function: patternAcrossCall, result: 0}
    - {function: halvesAcrossCall, result: 0}

- name: an operation on constants stays behind ldmxcsr in a loop
  targets: [x86_64]
  not-interpreted: it has an intrinsic
  source: |
    target x86_64
    dynamicrounding func $64 @f $64 %n {
        $64 %mode = slot $64 #4 $64 #4
        $f64x2 %last = splat #0
    .loop
        store %mode $32 #0x5F80
        intrinsic "x86.sse.ldmxcsr" %mode
        $f64x2 %root = sqrt $f64x2 #3
        %last = max %last %root
        store %mode $32 #0x1F80
        intrinsic "x86.sse.ldmxcsr" %mode
        %n = sub %n $64 #1
        jnz %n .loop
        $f64 %lane = extract %last $32 #1
        $64 %bits = bitcast %lane
        %bits = and %bits $64 #255
        ret %bits
    }
  calls: [{function: f, arguments: [3], result: 0xAB}]
