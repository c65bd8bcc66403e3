- name: each function and block that is a value is classified
  passes: clos-prepare
  source: |
    use clos
    func @elsewhere $clos
    func $clos @f $64 %n {
        func @kept {
            jz %n .named
            clos.jump %back %leaves
        }
        func @leaves {
            put %n
            ret
        }
        $clos %leaves = clos.make @leaves
        $clos %back = clos.block .back
        $clos %passed = clos.block .passed
        $clos %near = clos.block .near
        $clos %kept = clos.make @kept
        call @elsewhere %passed
        clos.call %kept
        clos.jump %near
    .back
        $clos %result = clos.arguments
        ret %result
    .passed
        put $64 #1
    .near
        put $64 #2
    .named
        put $64 #3
        ret %leaves
    }
  ssa:
    lines: [clos.outer, clos.escaping @f/leaves, clos.return, clos.firstclass, clos.plain, clos.local @f/kept]

- name: a closure captures values when it is made, and a direct call when it is called
  source: |
    use clos
    func @main {
        func @show {
            put %n
            %n = add %n $64 #10
            put %n
            ret
        }
        $64 %n = $64 #1
        $clos %f = clos.make @show
        %n = $64 #2
        clos.call %f
        clos.call %f
        call @show
        put %n
        ret
    }
  output: "1\n11\n1\n11\n2\n12\n2\n"

- name: mutually recursive functions get their environment as scalars
  passes: clos
  source: |
    use clos
    func $64 @parity $64 %n $64 %if_even $64 %if_odd {
        func $64 @even $64 %n {
            jz %n .end
            %n = sub %n $64 #1
            %n = call @odd %n
            ret %n
    .end
            ret %if_even
        }
        func $64 @odd $64 %n {
            jz %n .end
            %n = sub %n $64 #1
            %n = call @even %n
            ret %n
    .end
            ret %if_odd
        }
        %n = call @even %n
        ret %n
    }
  ssa: {absent: [slot, load, clos_allocate]}
  calls: [{function: parity, arguments: [7, 10, 20], result: 20}, {function: parity, arguments: [8, 10, 20], result: 10}]

- name: a small aggregate argument becomes scalars
  passes: clos
  source: |
    use clos
    type $pair { $32 $f64 }
    const @pair $pair { #3 #0.5 }
    func $f64 @f $f64 %scale {
        func $f64 @scaled $pair %p {
            $32 %whole = load %p
            store %p $32 #0
            %p = add %p $64 #8
            $f64 %part = load %p
            $f64 %sum = stof %whole
            %sum = add %sum %part
            %sum = mul %sum %scale
            ret %sum
        }
        $clos %c = clos.make @scaled
        $f64 %r = clos.call %c $pair @pair
        ret %r
    }
  ssa: {lines: [call @f/scaled.flat], absent: ["$pair %", "$pair @pair"]}
  calls: [{function: f, arguments: [2], result: 7}]

- name: a choice of known closures becomes a choice of direct calls
  passes: clos
  source: |
    use clos
    func $64 @labs $64
    func $64 @f $64 %which $64 %n {
        func $64 @plus $64 %x {
            %x = add %x %n
            ret %x
        }
        $clos %c = clos.make @plus
        jz %which .call
        %c = clos.make @labs
    .call
        $64 %r = clos.call %c $64 #-5
        ret %r
    }
  ssa: {lines: [switch], absent: ["call %", clos_allocate]}
  calls: [{function: f, arguments: [0, 2], result: -3}, {function: f, arguments: [1, 2], result: 5}]

- name: a closure that only calls another is that other
  passes: clos
  source: |
    use clos
    func $clos @f $clos %inner {
        func $64 @forward $64 %x {
            $64 %r = clos.call %inner %x
            ret %r
        }
        $clos %c = clos.make @forward
        ret %c
    }
  ssa: {lines: ["ret %inner"], absent: [forward]}

- name: closures that outlive an iteration come from the file's allocator, without what they never read
  source: |
    use clos
    local var @arena $64 ^16
    local var @used $64
    local func $64 @clos_allocate $64 %size {
        put %size
        $64 %used = load @used
        $64 %memory = add @arena %used
        %used = add %used %size
        store @used %used
        ret %memory
    }
    local func @stop { ret }
    func @main {
        func @link {
            put %i
            clos.call %chain
            $64 %idle = add %spare %i
            ret
        }
        $clos %chain = clos.make @stop
        $64 %i = $64 #2
        $64 %spare = $64 #9
    .grow
        %chain = clos.make @link
        %i = sub %i $64 #1
        jnz %i .grow
        clos.call %chain
        ret
    }
  output: "24\n24\n1\n2\n"

- name: a jump from another frame finds the registers as they last were, again and again
  source: |
    use clos
    noinline func @throw $clos %to $f64 %x {
        clos.jump %to %x $8 #1
    }
    func $f64 @f $64 %n {
        $f64 %total = $f64 #0
        $clos %back = clos.block .back
    .again
        %n = sub %n $64 #1
        %total = add %total $f64 #0.5
        call @throw %back %total
        trap
    .back
        $f64 %got $8 %flag = clos.arguments
        %total = add %total %got
        jnz %n .again
        ret %total
    }
  calls: [{function: f, arguments: [3], result: 7}]

- name: a jump within one function needs no setjmp
  passes: clos
  source: |
    use clos
    func $64 @f $64 %n {
        $clos %k = clos.block .end
        %n = mul %n $64 #2
        clos.jump %k $64 #1
    .end
        $64 %more = clos.arguments
        %n = add %n %more
        ret %n
    }
  ssa: {absent: [setjmp]}
  calls: [{function: f, arguments: [4], result: 9}]

- name: a function that captures has no plain address
  source: |
    use clos
    func $64 @f $64 %n {
        func $64 @g { ret %n }
        ret @g
    }
  error: {line: 4, text: no plain address}

- name: a free register needs an owner
  source: |
    use clos
    func @f {
        func @g {
            put %nobody
            ret
        }
        ret
    }
  error: {line: 4, text: never given a type}

- name: a known closure is called as its signature says
  source: |
    use clos
    func @g $64 %x { ret }
    func @f {
        $clos %c = clos.make @g
        clos.call %c $32 #1
        ret
    }
  error: {line: 5, text: does not fit}

- name: control cannot fall into a block that takes arguments
  source: |
    use clos
    func @f {
        $clos %k = clos.block .end
        put $64 #1
    .end
        $64 %x = clos.arguments
        ret
    }
  error: {line: 4, text: only 'clos.jump'}

- name: an unknown dialect is named
  source: use nothing
  error: {line: 1, column: 5, text: unknown dialect 'nothing'}

- name: alloca is refused where a jump would free it
  source: |
    use clos
    func @f $64 %size {
        func @leave { j .out }
        $64 %memory = alloca %size $64 #8
        call @leave
    .out
        ret
    }
  error: {line: 4, text: another can jump into}

- name: a register that is assigned before an inner function reads it is not captured
  source: |
    use clos
    func $64 @f $64 %x {
        func $64 @middle {
            func $64 @inner { ret %x }
            $64 %x = $64 #5
            %x = call @inner
            ret %x
        }
        $64 %code = @middle
        %x = call %code
        ret %x
    }
  calls: [{function: f, arguments: [1], result: 5}]

- name: a closure captures vectors among scalars, and takes and returns one
  source: |
    use clos
    noinline func $clos @adder $32 %k $32x4 %n $1x4 %m $8x3 %odd $f64x4 %w {
        func $32x4 @add $32x4 %x {
            $32x4 %sum = add %x %n
            $32x4 %whole = ftos %w
            %sum = select %m %sum %whole
            $8 %byte = reduce.add %odd
            $32 %last = zext %byte
            %last = add %last %k
            %sum = insert %sum %last #1
            ret %sum
        }
        $clos %f = clos.make @add
        ret %f
    }
    func $32 @f $32 %k {
        $1x4 %m = vector #1 #0 #1 #0
        $f64x4 %w = vector #100 #200 #300 #4000
        $clos %f = call @adder %k $32x4 #40 %m $8x3 #2 %w
        $clos %next = call @adder $32 #0 $32x4 #0 %m $8x3 #0 $f64x4 #0
        $32x4 %r = clos.call %f $32x4 #2
        $32x4 %zero = clos.call %next $32x4 #0
        %r = add %r %zero
        $32 %total = reduce.add %r
        ret %total
    }
  calls: [{function: f, arguments: [5], result: 4095}]

- name: a jump out of a call passes vectors, and finds those that were live
  source: |
    use clos
    func @throw $clos %k $32x8 %v {
        clos.jump %k %v $32 #1000
    }
    func $32 @f $32 %n {
        $32x8 %kept = splat %n
        $32 %beside = $32 #7
        $clos %k = clos.block .out
        %kept = add %kept %kept
        $32x8 %thrown = vector #1 #2 #3 #4 #5 #6 #7 #8
        call @throw %k %thrown
        ret $32 #0
    .out
        $32x8 %v $32 %after = clos.arguments
        %v = mul %v %kept
        $32 %total = reduce.add %v
        %total = add %total %after
        %total = add %total %beside
        ret %total
    }
  calls: [{function: f, arguments: [5], result: 1367}]

- name: the type of a captured vector is checked where it is used
  source: |
    use clos
    func @f $32x4 %a $16x8 %b {
        func @g {
            $32x4 %sum = add %a %b
            ret
        }
        call @g
        ret
    }
  error: {line: 4, text: "needs $32x4 here, not $16x8"}

- name: a field may not lie inside a vector
  source: |
    use clos
    func $clos @f $32x4 %a {
        $clos %c = clos.pack @f %a $64 #1
        ret %c
    }
  error: {line: 3, text: fills several fields}

- name: the code that receives the vectors of a jump or for an external function has the CPU that sends them
  targets: [x86_64]
  passes: clos
  source: |
    use clos
    func @external $32x8
    func @elsewhere $clos $clos
    cpu "x86-64-v3" func $32x8 @f {
        $clos %k = clos.block .out
        $clos %c = clos.make @external
        call @elsewhere %k %c
        trap
    .out
        $32x8 %v = clos.arguments
        ret %v
    }
  ssa: {lines: ['cpu "x86-64-v3" func @f.out', 'cpu "x86-64-v3" func @external.code']}
