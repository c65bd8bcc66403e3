- name: a narrower load of a stored value keeps its extension
  source: |
    func $64 @signed $64 %x {
        $64 %p = slot $64 #8 $64 #8
        barrier %p
        store %p %x
        $64 %q = add %p $64 #1
        $8 %byte = load %q
        $64 %wide = sext %byte
        ret %wide
    }
    func $64 @unsigned $64 %x {
        $64 %p = slot $64 #8 $64 #8
        barrier %p
        store %p %x
        $16 %half = load %p
        $64 %wide = zext %half
        ret %wide
    }
  passes: optimize
  ssa: {absent: [load]}
  calls:
    - {function: signed, arguments: [0x128034], result: -128}
    - {function: unsigned, arguments: [-1], result: 65535}

- name: a negated float comparison holds for a NaN
  source: |
    func $32 @value $f64 %a $f64 %b {
        $1 %less = lt %a %b
        $1 %not = xor %less $1 #1
        $32 %r = zext %not
        ret %r
    }
    func $32 @branch $f64 %a $f64 %b {
        $32 %less = lt %a %b
        $32 %not = eq %less $32 #0
        jz %not .no
        $32 %more = ge %a %b
        jnz %more .no
        ret $32 #7
    .no
        ret $32 #0
    }
    func $32 @itself $f64 %a {
        $32 %r = eq %a %a
        ret %r
    }
  calls:
    - {function: value, arguments: [nan, 1], result: 1}
    - {function: value, arguments: [0, 1], result: 0}
    - {function: branch, arguments: [nan, 1], result: 7}
    - {function: branch, arguments: [2, 1], result: 0}
    - {function: itself, arguments: [nan], result: 0}

- name: constants that are hoisted or rebuilt do not come between a comparison and its reader
  source: |
    func $64 @f $64 %n $64 %x {
        $64 %sum = $64 #0
        $1 %small = ult %x $64 #10
        jz %n .end
    .loop
        $1 %odd = trunc %n
        $64 %k = select %odd $64 #0 $64 #0x123456789
        $64 %m = select %small %k $64 #0
        %sum = add %sum %m
        %n = sub %n $64 #1
        jnz %n .loop
    .end
        ret %sum
    }
  calls:
    - {function: f, arguments: [4, 3], result: 0x2468ACF12}
    - {function: f, arguments: [4, 30], result: 0}

- name: a division and a load stay below their guards
  source: |
    func $64 @f $64 %n $64 %d $64 %p {
        $64 %sum = $64 #0
    .loop
        jz %n .end
        jz %d .skip
        $64 %q = div $64 #100 %d
        %sum = add %sum %q
    .skip
        jz %p .next
        $64 %v = load %p
        %sum = add %sum %v
    .next
        %n = sub %n $64 #1
        j .loop
    .end
        ret %sum
    }
    func $64 @never $64 %n $64 %d {
        $64 %sum = $64 #0
    .loop
        jz %n .end
        $64 %q = div $64 #100 %d
        $64 %v = load %d
        %sum = add %sum %q
        %sum = add %sum %v
        %n = sub %n $64 #1
        j .loop
    .end
        ret %sum
    }
  calls:
    - {function: f, arguments: [3, 0, 0], result: 0}
    - {function: f, arguments: [3, 7, 0], result: 42}
    - {function: never, arguments: [0, 0], result: 0}

- name: a division stays below a call that may not return
  source: |
    func @exit $32
    noinline func @check $64 %d {
        jnz %d .fine
        call @exit $32 #3
    .fine
        ret
    }
    noinline func $64 @f $64 %n $64 %d {
    .loop
        call @check %d
        $64 %q = div $64 #100 %d
        %n = sub %n %q
        jp %n .loop
        ret %n
    }
    func $32 @main {
        $64 %r = call @f $64 #5 $64 #0
        ret $32 #0
    }
  status: 3

- name: a block that is reached only by its address stays
  language: llvm
  source: |
    @table = internal constant [2 x ptr] [ptr blockaddress(@f, %one), ptr blockaddress(@f, %two)]
    define i32 @f(i64 %i) {
    entry:
      %at = getelementptr ptr, ptr @table, i64 %i
      %to = load ptr, ptr %at
      indirectbr ptr %to, [label %one, label %two]
    one:
      br label %end
    two:
      br label %end
    end:
      %r = phi i32 [1, %one], [2, %two]
      ret i32 %r
    }
  calls:
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [1], result: 2}

- name: an address in a loop is compared with a store of the iteration before
  source: |
    func $64 @f $64 %n {
        $64 %p = slot $64 #64 $64 #8
        store %p $64 #1
    .loop
        $64 %v = load %p
        %p = add %p $64 #8
        %v = add %v %v
        store %p %v
        %n = sub %n $64 #1
        jnz %n .loop
        ret %v
    }
  calls:
    - {function: f, arguments: [5], result: 32}

- name: a wrapping counter is not widened
  source: |
    func $64 @f $32 %i {
        $64 %sum = $64 #0
        $32 %end = add %i $32 #2
    .loop
        $64 %wide = sext %i
        %sum = add %sum %wide
        %i = add %i $32 #1
        $1 %more = ne %i %end
        jnz %more .loop
        ret %sum
    }
  calls:
    - {function: f, arguments: [0x7FFFFFFF], result: -1}

- name: a shared expression takes no exponential time
  source: |
    func $64 @f $64 %x $64 %n {
        $64 %sum = $64 #0
    .loop
        $64 %v = add %x %n
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %v = xor %v %n
        %v = add %v %v
        %v = mul %v %v
        %sum = add %sum %v
        %n = sub %n $64 #1
        jnz %n .loop
        ret %sum
    }
  calls:
    - {function: f, arguments: [5, 3], result: 1260853894098069304}

- name: phis in an irreducible cycle that has been cut off do not stand for each other
  passes: number
  source: |
    func $64 @f $64 %x $64 %y {
    .start
        $64 %never = sub %x %x
        jnz %never .left .on
    .on
        jnz %never .right .end
    .left
        $64 %a = phi .right %c .start %x
        put %a
        j .right
    .right
        $64 %b = phi .left %a .on %y
        $64 %c = add %b $64 #0
        jnz %c .left .end
    .end
        ret %y
    }
  calls: [{function: f, arguments: [1, 2], result: 2}]
