- name: an array is split into registers once its loops are unrolled
  source: |
    func $64 @f $64 %x {
        $64 %array = slot $64 #32 $64 #8
        $64 %i = $64 #0
    .fill
        $1 %more = lt %i $64 #4
        jz %more .done
        $64 %at = mul %i $64 #8
        %at = add %array %at
        %x = mul %x $64 #3
        store %at %x
        %i = add %i $64 #1
        j .fill
    .done
        $64 %third = add %array $64 #16
        $64 %a = load %array
        $64 %b = load %third
        %a = add %a %b
        ret %a
    }
  passes: optimize
  ssa: {absent: [slot, phi, load]}
  calls: [{function: f, arguments: [1], result: 30}]

- name: a load is reused across a store to another field, but not to another pointer
  source: |
    noinline func $64 @g $64 %p $64 %q {
        $64 %a = load %p
        $64 %next = add %p $64 #8
        store %next $64 #1
        $64 %b = load %p
        store %q $64 #2
        $64 %c = load %p
        %a = add %a %b
        %a = add %a %c
        ret %a
    }
    func $64 @f {
        $64 %p = slot $64 #16 $64 #8
        store %p $64 #10
        $64 %r = call @g %p %p
        ret %r
    }
  passes: number
  ssa: {lines: [load, "#1", "#2", load], absent: ["%b_0"]}
  calls: [{function: f, result: 22}]

- name: an invariant product leaves the loop, and the address gets a counter
  source: |
    const @row $32 ^8 { #1 #2 #3 #4 #5 #6 #7 #8 }
    func $32 @f $32 %n $32 %stride $32 %k {
        $32 %sum = $32 #0
        $32 %i = $32 #0
    .loop
        $1 %more = lt %i %n
        jz %more .end
        $32 %index = mul nsw %i %stride
        $64 %at = sext %index
        %at = shl %at $64 #2
        %at = add @row %at
        $32 %v = load %at
        $32 %square = mul %k %k
        %v = xor %v %square
        %sum = add %sum %v
        %i = add nsw %i $32 #1
        j .loop
    .end
        ret %sum
    }
  passes: optimize
  ssa: {lines: ["mul %k %k", sext, phi, load]}
  calls:
    - {function: f, arguments: [3, 3, 4], result: 60}
    - {function: f, arguments: [0, 3, 4], result: 0}

- name: a test of a flag that each way in has set is skipped
  source: |
    func $64 @f $64 %x {
        $32 %found = $32 #0
        jz %x .test
        put %x
        %found = $32 #1
    .test
        jz %found .no
        put $64 #1
        ret $64 #10
    .no
        ret $64 #20
    }
  passes: fold,thread-jumps,dce
  ssa: {absent: [phi, "jz %found"]}
  calls: [{function: f, arguments: [0], result: 20}, {function: f, arguments: [4], result: 10}]

- name: a small diamond becomes a select
  source: |
    func $64 @f $64 %x $64 %y {
        $1 %less = lt %x %y
        jz %less .other
        $64 %r = sub %y %x
        j .end
    .other
        %r = sub %x %y
    .end
        ret %r
    }
  passes: if-convert
  ssa: {lines: [select], absent: [jz]}
  calls: [{function: f, arguments: [3, 10], result: 7}, {function: f, arguments: [10, 4], result: 6}]

- name: division by a constant multiplies
  source: |
    func $64 $64 $32 $32 @f $64 %x $32 %y {
        $64 %a = div %x $64 #-7
        $64 %b = udiv %x $64 #7
        $32 %c = rem %y $32 #10
        $32 %d = udiv %y $32 #0xFFFFFFF1
        ret %a %b %c %d
    }
  passes: expand-division
  ssa: {absent: [div, rem]}
  calls:
    - {function: f, arguments: [-15, -15], result: [2, 0x2492492492492490, -5, 1]}
    - {function: f, arguments: [0x7FFFFFFFFFFFFFFF, -16], result: [-1317624576693539401, 1317624576693539401, -6, 0]}

- name: bytes become a swapped load, shifts a rotation, and short library calls accesses
  source: |
    func $64 @memcpy $64 $64 $64
    func $64 @memset $64 $32 $64
    noinline func $16 @big $64 %p {
        $8 %a = load %p
        %p = add %p $64 #1
        $8 %b = load %p
        $16 %high = zext %a
        $16 %low = zext %b
        %high = shl %high $16 #8
        %high = or %high %low
        ret %high
    }
    func $16 @f $32 %x {
        $32 %up = shl %x $32 #8
        $32 %down = shr %x $32 #24
        %x = or %up %down
        $64 %p = slot $64 #4 $64 #4
        $64 %q = slot $64 #24 $64 #8
        store %p %x
        $64 %unused = call @memset %q $32 #1 $64 #24
        %unused = call @memcpy %q %p $64 #1
        $16 %r = call @big %q
        ret %r
    }
  passes: optimize
  ssa: {lines: ["= load", bswap, rotl], absent: ["call @mem", shl]}
  calls: [{function: f, arguments: [0x12345678], result: 0x1201}]

- name: a tree of comparisons becomes a switch
  language: qbe
  source: |
    export function w $f(w %x) {
    @start
        %a =w ceqw %x, 2
        jnz %a, @two, @split
    @split
        %b =w cultw %x, 2
        jnz %b, @low, @high
    @low
        %c =w ceqw %x, 1
        jnz %c, @one, @lowest
    @lowest
        %d =w ceqw %x, 3
        jnz %d, @two, @other
    @high
        %e =w ceqw %x, 4
        jnz %e, @one, @other
    @one
        ret 10
    @two
        ret 20
    @other
        ret 30
    }
  passes: recover-switches
  ssa: {lines: [switch], absent: [jnz]}
  calls:
    - {function: f, arguments: [1], result: 10}
    - {function: f, arguments: [2], result: 20}
    - {function: f, arguments: [3], result: 30}
    - {function: f, arguments: [4], result: 10}
    - {function: f, arguments: [-1], result: 30}

- name: an early return comes before the frame, and an unlikely block after the rest
  source: |
    func $64 @labs $64
    func $64 @f $64 %x {
        jz %x .end
        jn unlikely %x .rare
    .back
        $64 %y = call @labs %x
        %x = add %x %y
        j .end
    .rare
        put %x
        j .back
    .end
        ret %x
    }
  passes: O2
  assembly:
    x86_64: {lines: [test, "%rsp", labs, ret, printf]}
    aarch64: {lines: [cb, "sp", labs, ret, printf]}
    riscv64: {lines: [a0, "sp, sp", labs, printf]}
  calls: [{function: f, arguments: [0], result: 0}, {function: f, arguments: [4], result: 8}, {function: f, arguments: [-4], result: 0}]

- name: each case of an interpreter gets its own dispatch, and all of them share one table
  source: |
    func $64 @f $64 %program {
        $64 %x = $64 #1
    .next
        $64 %code = and %program $64 #15
        %program = shr %program $64 #4
        switch %code .end $64 #1 .c1 $64 #2 .c2 $64 #3 .c3 $64 #4 .c4 $64 #5 .c5 $64 #6 .c6 $64 #7 .c7 $64 #8 .c8 $64 #9 .c9 $64 #10 .c10 $64 #11 .c11 $64 #12 .c12
    .c1
        %x = add %x $64 #5
        j .next
    .c2
        %x = mul %x $64 #3
        j .next
    .c3
        %x = sub %x $64 #2
        j .next
    .c4
        %x = xor %x $64 #9
        j .next
    .c5
        %x = add %x $64 #70
        j .next
    .c6
        %x = mul %x $64 #7
        j .next
    .c7
        %x = sub %x $64 #31
        j .next
    .c8
        %x = xor %x $64 #64
        j .next
    .c9
        %x = add %x $64 #11
        j .next
    .c10
        %x = mul %x $64 #5
        j .next
    .c11
        %x = sub %x $64 #8
        j .next
    .c12
        %x = xor %x $64 #21
        j .next
    .end
        ret %x
    }
  passes: O2
  assembly:
    x86_64: {lines: ["jmp *", "jmp *", "jmp *", .rodata.jumps], absent: ["_c1"]}
    aarch64: {lines: ["br x", "br x", "br x", .rodata.jumps], absent: ["_c1"]}
    riscv64: {lines: [jr, jr, jr, .rodata.jumps], absent: ["_c1"]}
  calls:
    - {function: f, arguments: [0x0], result: 1}
    - {function: f, arguments: [0x123456789abc], result: -316}
    - {function: f, arguments: [0xcba987654321], result: 2884}

- name: a branch on two conditions becomes two branches
  source: |
    func $64 @f $64 %x $64 %y {
        $64 %result = $64 #1
        $1 %low = lt %x $64 #0
        $1 %high = gt %x $64 #9
        $1 %set = ne %y $64 #0
        $1 %outside = or %low %high
        $1 %both = and %outside %set
        jz %both .end
        %result = mul %x %y
    .end
        ret %result
    }
  passes: split-conditions
  ssa: {lines: ["%low", "%high", "%set", phi], absent: ["= and", "= or"]}
  calls:
    - {function: f, arguments: [-2, 3], result: -6}
    - {function: f, arguments: [10, 3], result: 30}
    - {function: f, arguments: [5, 3], result: 1}
    - {function: f, arguments: [10, 0], result: 1}
