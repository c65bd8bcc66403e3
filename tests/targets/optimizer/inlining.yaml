- name: small callees are inlined and then dropped, and noinline is honoured
  source: |
    local func $64 @twice $64 %x {
        %x = add %x %x
        ret %x
    }
    local noinline func $64 @kept $64 %x {
        ret %x
    }
    func $64 @f $64 %x {
        %x = call @twice %x
        %x = call @twice %x
        %x = call @kept %x
        ret %x
    }
  passes: optimize
  ssa: {lines: ["call @kept"], absent: [twice]}
  calls: [{function: f, arguments: [3], result: 12}]

- name: alwaysinline is honoured even where the call is cold
  source: |
    local alwaysinline func $64 @mix $64 %x {
    .loop
        %x = mul %x %x
        put %x
        put %x
        put %x
        put %x
        put %x
        jn %x .loop
        ret %x
    }
    func $64 @f $64 %x {
        jz likely %x .end
        %x = call @mix %x
        %x = call @mix %x
    .end
        ret %x
    }
  passes: optimize
  ssa: {absent: [call]}
  calls: [{function: f, arguments: [2], result: 16}]

- name: a weak function may be replaced, so it is called
  source: |
    weak func $64 @one {
        ret $64 #1
    }
    func $64 @f {
        $64 %x = call @one
        ret %x
    }
  passes: optimize
  ssa: {lines: ["call @one"]}

- name: a caller of setjmp is left alone
  source: |
    func $32 @_setjmp $64
    func @longjmp $64 $32
    var @place $64 ^64
    local func @leave {
        call @longjmp @place $32 #5
        ret
    }
    local func $32 @guarded {
        $32 %r = call @_setjmp @place
        jnz %r .end
        call @leave
    .end
        ret %r
    }
    func $32 @f {
        $32 %r = call @guarded
        ret %r
    }
  passes: optimize
  ssa: {lines: ["call @leave", "call @guarded"]}
  calls: [{function: f, result: 5}]

- name: the callee changes its own copy of an aggregate, and its result outlasts the next call
  source: |
    type $pair { $64 $64 }
    local func $pair @bump $pair %p {
        $64 %v = load %p
        %v = add %v $64 #1
        store %p %v
        ret %p
    }
    func $64 @f $64 %x {
        $64 %p = slot $64 #16 $64 #8
        store %p %x
        $pair %q = call @bump $pair %p
        $pair %r = call @bump $pair %q
        $64 %a = load %p
        $64 %b = load %q
        $64 %c = load %r
        %a = mul %a %b
        %a = mul %a %c
        ret %a
    }
  passes: optimize
  ssa: {absent: [call, slot]}
  calls: [{function: f, arguments: [2], result: 24}]

- name: a call through a constant argument becomes direct, and is inlined in turn
  source: |
    local func $64 @square $64 %x {
        %x = mul %x %x
        ret %x
    }
    local func $64 @apply $64 %g $64 %x {
        %x = call %g %x
        ret %x
    }
    func $64 @f $64 %x {
        %x = call @apply @square %x
        ret %x
    }
  passes: optimize
  ssa: {absent: [call]}
  calls: [{function: f, arguments: [7], result: 49}]

- name: recursion ends, and stack that a callee takes is given back
  source: |
    local func $64 @even $64 %n {
        jz %n .yes
        %n = sub %n $64 #1
        %n = call @odd %n
        ret %n
    .yes
        ret $64 #1
    }
    local func $64 @odd $64 %n {
        jz %n .no
        %n = sub %n $64 #1
        %n = call @even %n
    .no
        ret %n
    }
    local alwaysinline func @take {
        $64 %p = alloca $64 #65536 $64 #16
        store volatile %p $8 #1
        ret
    }
    func $64 @f $64 %n {
        $64 %r = call @even %n
    .loop
        call @take
        %n = sub %n $64 #1
        jnz %n .loop
        ret %r
    }
  calls: [{function: f, arguments: [1000], result: 1}]

- name: a weak function is inlined only if it is odr, and goes only if it is droppable
  source: |
    weak func $64 @replaceable $64 %x {
        %x = add %x $64 #1
        ret %x
    }
    weak odr func $64 @instantiated $64 %x {
        %x = add %x $64 #20
        ret %x
    }
    weak odr droppable func $64 @fromheader $64 %x {
        %x = add %x $64 #300
        ret %x
    }
    weak droppable func $64 @unused $64 %x {
        ret %x
    }
    func $64 @f $64 %x {
        %x = call @replaceable %x
        %x = call @instantiated %x
        %x = call @fromheader %x
        ret %x
    }
  passes: optimize
  ssa:
    lines: ["weak odr func $64 @instantiated", "call @replaceable"]
    absent: ["call @instantiated", fromheader, unused]
  calls: [{function: f, arguments: [0], result: 321}]

- name: the effects of an odr function are not relied on, since another copy may have kept more
  source: |
    weak odr noinline func $64 @get $64 %p {
        ret $64 #0
    }
    func $64 @f $64 %p {
        $64 %a = load %p
        $64 %unused = call @get %p
        $64 %b = load %p
        %a = add %a %b
        ret %a
    }
  passes: optimize
  ssa: {lines: [load, "call @get", load]}
