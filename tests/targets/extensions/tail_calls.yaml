# A function that calls @depth learns where its stack pointer is. With no stack used, that never changes.
- name: mutual tail calls take no stack
  source: |
    func $64 @even $64 %n {
        jz %n .yes
        %n = sub %n $64 #1
        tailcall @odd %n
    .yes
        ret $64 #1
    }
    func $64 @odd $64 %n {
        jz %n .no
        %n = sub %n $64 #1
        tailcall @even %n
    .no
        ret $64 #0
    }
  ssa: {lines: ["tailcall @odd %n_", "tailcall @even %n_"]}
  assembly:
    x86_64: {lines: ["jmp odd"], absent: [call, rsp]}
    aarch64: {lines: ["b odd"], absent: [x30, sp]}
    riscv64: {lines: ["tail odd"], absent: [call, sp]}
  calls:
    - {function: even, arguments: [1200001], result: 0}
    - {function: odd, arguments: [7], result: 1}

- name: an indirect tail call restores the saved registers and the stack
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline  func $64 @f $64 %n $64 %sum {
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: a tail call after a dynamic allocation
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline  func $64 @f $64 %n $64 %sum {
        $64 %room = alloca $64 #48 $64 #16
        store volatile %room %n
        barrier %room
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: a tail call from a realigned frame
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline  func $64 @f $64 %n $64 %sum {
        $64 %room = slot $64 #64 $64 #64
        store volatile %room %n
        barrier %room
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: a tail call from a frame that is probed
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline  func $64 @f $64 %n $64 %sum {
        $64 %room = slot $64 #70000 $64 #8
        store volatile %room %n
        barrier %room
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: a tail call from a frame with a frame record
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline framepointer  func $64 @f $64 %n $64 %sum {
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: a tail call checks the canary first
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline sspreq  func $64 @f $64 %n $64 %sum {
        $64 %room = slot buffer $64 #16 $64 #8
        store volatile %room %n
        barrier %room
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  assembly:
    x86_64: {lines: ["%fs:", "%fs:", "jmp *%r10"]}
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: a tail call authenticates the return address, and lands on a mark
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline signreturn branchtargets  func $64 @f $64 %n $64 %sum {
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  targets: [aarch64]
  assembly:
    aarch64: {lines: [paciasp, autiasp, "br x17"]}
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: a tail call with the convention preserve_none
  source: |
    noinline func $64 @depth {
        $64 %here = slot $64 #8 $64 #8
        %here = hide %here
        ret %here
    }
    var @first $64
    var @next $64 @f
    noinline  func preserve_none $64 @f $64 %n $64 %sum {
        $64 %here = call @depth
        $64 %first = load @first
        %first = select %first %first %here
        store @first %first
        %here = sub %here %first
        %sum = add %sum %here
        jz %n .done
        %sum = add %sum %n
        %n = sub %n $64 #1
        $64 %next = load volatile @next
        tailcall preserve_none %next %n %sum
    .done
        ret %sum
    }
    func $64 @run $64 %n {
        $64 %r = call @f %n $64 #0
        ret %r
    }
  targets: [x86_64, aarch64]
  calls:
    - {function: run, arguments: [100], result: 5050}

- name: stack arguments that change places do not overwrite one another
  source: |
    noinline func $64 @rotate $64 %n $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 $64 %a11 $64 %a12 $64 %a13 {
        jz %n .done
        %n = sub %n $64 #1
        tailcall @back %n %a0 %a13 %a12 %a11 %a10 %a9 %a8 %a7 %a6 %a5 %a4 %a3 %a2 %a1
    .done
        $64 %r = $64 #0
        %r = mul %r $64 #3
        %r = add %r %a0
        %r = mul %r $64 #3
        %r = add %r %a1
        %r = mul %r $64 #3
        %r = add %r %a2
        %r = mul %r $64 #3
        %r = add %r %a3
        %r = mul %r $64 #3
        %r = add %r %a4
        %r = mul %r $64 #3
        %r = add %r %a5
        %r = mul %r $64 #3
        %r = add %r %a6
        %r = mul %r $64 #3
        %r = add %r %a7
        %r = mul %r $64 #3
        %r = add %r %a8
        %r = mul %r $64 #3
        %r = add %r %a9
        %r = mul %r $64 #3
        %r = add %r %a10
        %r = mul %r $64 #3
        %r = add %r %a11
        %r = mul %r $64 #3
        %r = add %r %a12
        %r = mul %r $64 #3
        %r = add %r %a13
        ret %r
    }
    noinline func $64 @back $64 %n $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 $64 %a11 $64 %a12 $64 %a13 {
        tailcall @rotate %n %a13 %a12 %a11 %a10 %a9 %a8 %a7 %a6 %a5 %a4 %a3 %a2 %a1 %a0
    }
    func $64 @run $64 %n {
        $64 %r = call @rotate %n $64 #1 $64 #2 $64 #3 $64 #4 $64 #5 $64 #6 $64 #7 $64 #8 $64 #9 $64 #10 $64 #11 $64 #12 $64 #13 $64 #14
        ret %r
    }
  calls:
    - {function: run, arguments: [5], result: 15542945}

- name: stack arguments that change places do not overwrite one another, with the convention fast
  source: |
    noinline func fast $64 @rotate $64 %n $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 $64 %a11 $64 %a12 $64 %a13 {
        jz %n .done
        %n = sub %n $64 #1
        tailcall @back %n %a0 %a13 %a12 %a11 %a10 %a9 %a8 %a7 %a6 %a5 %a4 %a3 %a2 %a1
    .done
        $64 %r = $64 #0
        %r = mul %r $64 #3
        %r = add %r %a0
        %r = mul %r $64 #3
        %r = add %r %a1
        %r = mul %r $64 #3
        %r = add %r %a2
        %r = mul %r $64 #3
        %r = add %r %a3
        %r = mul %r $64 #3
        %r = add %r %a4
        %r = mul %r $64 #3
        %r = add %r %a5
        %r = mul %r $64 #3
        %r = add %r %a6
        %r = mul %r $64 #3
        %r = add %r %a7
        %r = mul %r $64 #3
        %r = add %r %a8
        %r = mul %r $64 #3
        %r = add %r %a9
        %r = mul %r $64 #3
        %r = add %r %a10
        %r = mul %r $64 #3
        %r = add %r %a11
        %r = mul %r $64 #3
        %r = add %r %a12
        %r = mul %r $64 #3
        %r = add %r %a13
        ret %r
    }
    noinline func fast $64 @back $64 %n $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 $64 %a11 $64 %a12 $64 %a13 {
        tailcall @rotate %n %a13 %a12 %a11 %a10 %a9 %a8 %a7 %a6 %a5 %a4 %a3 %a2 %a1 %a0
    }
    func $64 @run $64 %n {
        $64 %r = call @rotate %n $64 #1 $64 #2 $64 #3 $64 #4 $64 #5 $64 #6 $64 #7 $64 #8 $64 #9 $64 #10 $64 #11 $64 #12 $64 #13 $64 #14
        ret %r
    }
  calls:
    - {function: run, arguments: [5], result: 15542945}

- name: a tail call may have other arguments, and fewer on the stack
  source: |
    noinline func $64 @take $f64 %x $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 {
        %a0 = ftos %x
        $64 %r = $64 #0
        %r = mul %r $64 #3
        %r = add %r %a0
        %r = mul %r $64 #3
        %r = add %r %a1
        %r = mul %r $64 #3
        %r = add %r %a2
        %r = mul %r $64 #3
        %r = add %r %a3
        %r = mul %r $64 #3
        %r = add %r %a4
        %r = mul %r $64 #3
        %r = add %r %a5
        %r = mul %r $64 #3
        %r = add %r %a6
        %r = mul %r $64 #3
        %r = add %r %a7
        %r = mul %r $64 #3
        %r = add %r %a8
        %r = mul %r $64 #3
        %r = add %r %a9
        ret %r
    }
    noinline func $64 @give $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 $64 %a11 {
        tailcall @take $f64 #7.0 %a11 %a10 %a9 %a8 %a7 %a6 %a5 %a4 %a3 %a2
    }
    func $64 @run {
        $64 %r = call @give $64 #0 $64 #1 $64 #2 $64 #3 $64 #4 $64 #5 $64 #6 $64 #7 $64 #8 $64 #9 $64 #10 $64 #11
        ret %r
    }
  calls:
    - {function: run, arguments: [], result: 231275}

- name: aggregates in memory change places, and the result goes to the first caller
  source: |
    type $big { $64 $64 $64 }
    var @one $big { #1 #2 #3 }
    var @two $big { #4 #5 #6 }
    noinline func $big @swap $64 %n $big %a $big %b {
        jz %n .done
        %n = sub %n $64 #1
        tailcall @swap %n %b %a
    .done
        ret %a
    }
    func $64 @run $64 %n {
        $big %r = call @swap %n @one @two
        $64 %low = load %r
        %r = add %r $64 #16
        $64 %high = load %r
        %high = mul %high $64 #10
        %high = add %high %low
        ret %high
    }
  calls:
    - {function: run, arguments: [3], result: 64}
    - {function: run, arguments: [4], result: 31}

- name: a small aggregate in the caller's slot is read before the frame goes
  source: |
    type $pair { $64 $f64 }
    noinline func $64 $f64 @open $pair %p {
        $64 %a = load %p
        %p = add %p $64 #8
        $f64 %b = load %p
        ret %a %b
    }
    func $64 $f64 @close $64 %a $f64 %b {
        $64 %p = slot $64 #16 $64 #8
        $64 %q = add %p $64 #8
        store %p %a
        store %q %b
        tailcall @open %p
    }
  calls:
    - {function: close, arguments: [3, 0.5], result: [3, 0.5]}

- name: wide integers and vectors cross a tail call
  source: |
    noinline func $128 @last $32x4 %v $128 %w {
        $32 %lane = extract %v #2
        $128 %x = zext %lane
        %w = add %w %x
        ret %w
    }
    noinline func $128 @first $128 %w $32 %k {
        $32x4 %v = splat %k
        %w = shl %w $32 #64
        tailcall @last %v %w
    }
    func $64 $64 @run {
        $128 %w = call @first $128 #5 $32 #9
        $64 %low $64 %high = split %w
        ret %low %high
    }
  calls:
    - {function: run, arguments: [], result: [9, 5]}

- name: a tail call of the C library, which in memory is far away
  source: |
    func $64 @labs $64
    func $32 @printf $64 ...
    const @format "%ld %.1f\n\0"
    func $64 @size $64 %x {
        tailcall @labs %x
    }
    func $32 @show $64 %x $f64 %y {
        tailcall @printf @format ... %x %y
    }
  calls:
    - {function: size, arguments: [-4], result: 4}
    - {function: show, arguments: [12, 0.5], result: 7}
  output: "12 0.5\n"

- name: a variadic function forwards what it has not named
  source: |
    func $32 @printf $64 ...
    const @format "%ld %ld %ld %ld %ld %ld %ld %ld %ld %ld %.1f\n\0"
    noinline func $32 @thunk $64 %ignored ... {
        $64 %length = call @strlen @format
        barrier %length
        tailcall forward @printf @format ...
    }
    func $64 @strlen $64
    func $32 @run {
        $32 %r = call @thunk $64 #0 ... $64 #0 $64 #1 $64 #2 $64 #3 $64 #4 $64 #5 $64 #6 $64 #7 $64 #8 $64 #9 $f64 #2.5
        ret %r
    }
  not-interpreted: the arguments stay where the convention has put them
  calls:
    - {function: run, arguments: [], result: 24}
  output: "0 1 2 3 4 5 6 7 8 9 2.5\n"

- name: a function with a tail call can be inlined at an ordinary call
  source: |
    noinline func $64 @twice $64 %x {
        %x = add %x %x
        ret %x
    }
    local func $64 @forward $64 %x $64 %unused {
        jz %x .zero
        tailcall @twice %x
    .zero
        ret $64 #-1
    }
    func $64 @run $64 %x {
        $64 %r = call @forward %x %x
        %r = add %r $64 #1
        ret %r
    }
  passes: optimize,tail-calls
  ssa: {lines: ["func $64 @run", "call @twice", add], absent: [tailcall, "@forward"]}
  calls:
    - {function: run, arguments: [4], result: 9}
    - {function: run, arguments: [0], result: 0}

- name: a local function keeps the unused parameters whose room its tail call needs
  source: |
    local noinline func $64 @take $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 {
        $64 %r = $64 #0
        %r = mul %r $64 #3
        %r = add %r %a0
        %r = mul %r $64 #3
        %r = add %r %a1
        %r = mul %r $64 #3
        %r = add %r %a2
        %r = mul %r $64 #3
        %r = add %r %a3
        %r = mul %r $64 #3
        %r = add %r %a4
        %r = mul %r $64 #3
        %r = add %r %a5
        %r = mul %r $64 #3
        %r = add %r %a6
        %r = mul %r $64 #3
        %r = add %r %a7
        %r = mul %r $64 #3
        %r = add %r %a8
        %r = mul %r $64 #3
        %r = add %r %a9
        %r = mul %r $64 #3
        %r = add %r %a10
        ret %r
    }
    local noinline func $64 @give $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 {
        tailcall @take %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0
    }
    func $64 @run $64 %x {
        $64 %r = call @give %x $64 #0 $64 #1 $64 #2 $64 #3 $64 #4 $64 #5 $64 #6 $64 #7 $64 #8 $64 #9
        ret %r
    }
  calls:
    - {function: run, arguments: [2], result: 177146}

- name: a main without a result still gives the status 0
  source: |
    noinline func @show $64 %x {
        put %x
        ret
    }
    func @main {
        tailcall @show $64 #17
    }
  output: "17\n"

- name: more stack arguments than the caller has are refused
  source: |
    func @many $64 $64 $64 $64 $64 $64 $64 $64 $64 $64
    func @f $64 %a0 {
        tailcall @many %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0
    }
  error: {line: 3, text: "this cannot be a tail call: its arguments need"}

- name: other results are refused
  source: |
    func $32 @g
    func $64 @f {
        tailcall @g
    }
  error: {line: 3, text: "'@g' has other results than its caller"}

- name: a copy that would lie in the caller's frame is refused
  source: |
    type $big { $64 $64 $64 }
    func @g $big
    func @f $64 %p {
        tailcall @g %p
    }
  error: {line: 4, text: "this cannot be a tail call"}

- name: a callee that preserves less is refused
  source: |
    func @g
    func preserve_most @f {
        tailcall @g
    }
  error: {line: 3, text: "the caller has to preserve"}

- name: only a variadic function can forward
  source: |
    func @g ...
    func @f {
        tailcall forward @g ...
    }
  error: {line: 3, text: "can forward only in a variadic function"}

- name: the optimiser marks the calls whose results are only returned
  source: |
    func $64 @labs $64
    func $64 @llabs $64
    func $64 @f $64 %x {
        jn %x .other
        $64 %r = call @labs %x
        j .done
    .other
        %r = call @llabs %x
    .done
        ret %r
    }
  passes: optimize,tail-calls
  ssa: {lines: ["call tail @", ret, "call tail @", ret], absent: [phi]}
  assembly:
    x86_64: {absent: [call]}
    aarch64: {absent: [x30]}
    riscv64: {absent: [call]}
  calls:
    - {function: f, arguments: [-3], result: 3}
    - {function: f, arguments: [4], result: 4}

- name: no tail call passes the address of the caller's slot, or follows its escape
  source: |
    var @kept $64
    noinline func $64 @read $64 %p {
        $64 %room = slot $64 #256 $64 #8
        call @memset %room $32 #0 $64 #256
        barrier %room
        $64 %x = load %p
        ret %x
    }
    func @memset $64 $32 $64
    noinline func $64 @read_kept {
        $64 %p = load volatile @kept
        $64 %x = call notail @read %p
        ret %x
    }
    func $64 @passed $64 %x {
        $64 %p = slot $64 #8 $64 #8
        store %p %x
        %x = call @read %p
        ret %x
    }
    func $64 @escaped $64 %x {
        $64 %p = slot $64 #8 $64 #8
        store %p %x
        store volatile @kept %p
        %x = call @read_kept
        ret %x
    }
    func $64 @dynamic $64 %x {
        $64 %p = alloca %x $64 #8
        store %p %x
        %x = call @read %p
        ret %x
    }
  passes: optimize,tail-calls
  ssa: {lines: ["call notail @read"], absent: ["call tail"]}
  calls:
    - {function: passed, arguments: [41], result: 41}
    - {function: escaped, arguments: [42], result: 42}
    - {function: dynamic, arguments: [43], result: 43}

- name: an option, setjmp or a look at the frame rules out ordinary tail calls
  source: |
    func @g $64
    func $32 @_setjmp $64
    notailcalls func @forbidden {
        call @g $64 #0
        ret
    }
    func @twice $64 %buffer {
        $32 %again = call @_setjmp %buffer
        call @g $64 #0
        ret
    }
    func @looks {
        $64 %frame = frameaddress $64 #0
        call @g %frame
        ret
    }
  passes: optimize,tail-calls
  ssa: {lines: [notailcalls], absent: ["call tail"]}

- name: a marked call stays a call if its arguments or its result do not suit
  source: |
    noinline func $64 @take $64 %a0 $64 %a1 $64 %a2 $64 %a3 $64 %a4 $64 %a5 $64 %a6 $64 %a7 $64 %a8 $64 %a9 $64 %a10 {
        $64 %r = $64 #0
        %r = mul %r $64 #3
        %r = add %r %a0
        %r = mul %r $64 #3
        %r = add %r %a1
        %r = mul %r $64 #3
        %r = add %r %a2
        %r = mul %r $64 #3
        %r = add %r %a3
        %r = mul %r $64 #3
        %r = add %r %a4
        %r = mul %r $64 #3
        %r = add %r %a5
        %r = mul %r $64 #3
        %r = add %r %a6
        %r = mul %r $64 #3
        %r = add %r %a7
        %r = mul %r $64 #3
        %r = add %r %a8
        %r = mul %r $64 #3
        %r = add %r %a9
        %r = mul %r $64 #3
        %r = add %r %a10
        ret %r
    }
    func $64 @many $64 %a0 {
        $64 %r = call tail @take %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0 %a0
        ret %r
    }
    noinline func zeroext $8 @byte $8 %x {
        ret %x
    }
    noinline func signext $8 @signed $8 %x {
        %x = call tail @byte %x
        ret %x
    }
    func $32 @extended $8 %x {
        $32 %r = call unchecked @signed %x
        ret %r
    }
  calls:
    - {function: many, arguments: [1], result: 88573}
    - {function: extended, arguments: [-2], result: -2}

- name: recursion in a tail position becomes a loop
  source: |
    func $64 @gcd $64 %a $64 %b {
        $64 %r = %a
        jz %b .done
        $64 %rest = urem %a %b
        %r = call @gcd %b %rest
    .done
        ret %r
    }
    func $64 @count $64 %n $128 %sum {
        jz %n .done
        %n = sub %n $64 #1
        %sum = add %sum $128 #3
        tailcall @count %n %sum
    .done
        $64 %r = trunc %sum
        ret %r
    }
    noinline func $64 @chain $64 %n $64 %outer {
        $64 %own = slot $64 #8 $64 #8
        store %own %n
        jz %n .done
        %n = sub %n $64 #1
        $64 %r = call @chain %n %own
        ret %r
    .done
        %r = load %outer
        ret %r
    }
  passes: ssa,tail-recursion
  ssa: {lines: [phi, phi, "call @chain"], absent: ["call @gcd", tailcall]}
  calls:
    - {function: gcd, arguments: [84, 60], result: 12}
    - {function: chain, arguments: [3, 0], result: 1}
