- name: a constant goes round a loop whose branch it decides
  source: |
    func $64 @f $64 %n {
        $64 %k = $64 #1
    .loop
        $1 %same = eq %k $64 #1
        jnz %same .next
        %k = mul %k %n
    .next
        %n = sub %n $64 #1
        jnz %n .loop
        ret %k
    }
  passes: propagate,dce
  ssa: {lines: ["ret $64 #1"], absent: [mul]}
  calls: [{function: f, arguments: [3], result: 1}]

- name: constants and slots together find what neither does alone
  source: &together |
    func $64 @f $64 %n {
        $64 %p = slot $64 #8 $64 #8
        barrier %p
        store %p $64 #1
    .loop
        $64 %k = load %p
        $1 %same = eq %k $64 #1
        jnz %same .next
        barrier
    .next
        %n = sub %n $64 #1
        jnz %n .loop
        ret %k
    }
  passes: propagate,dce
  ssa: {lines: ["ret $64 #1"], absent: [load]}
  calls: [{function: f, arguments: [3], result: 1}]

- name: one after the other they do not
  source: *together
  passes: propagate(only=slots),propagate(only=constants),propagate(only=slots),propagate(only=constants),dce
  ssa: {lines: [load, barrier], absent: ["ret $64 #1"]}

- name: a narrowing store in a loop gets one fresh register, and then goes
  source: |
    func $64 @f $64 %n {
        $64 %p = slot $64 #8 $64 #8
        barrier %p
        store %p $64 #5
        $64 %sum = $64 #0
    .loop
        $8 %low = load %p
        $64 %wide = zext %low
        %sum = add %sum %wide
        $64 %next = add %wide $64 #200
        store %p %next
        %n = sub %n $64 #1
        jnz %n .loop
        ret %sum
    }
  passes: propagate,dead-stores,dce
  ssa: {lines: [phi, trunc], absent: [load, store]}
  calls: [{function: f, arguments: [3], result: 359}]

- name: a store stays if a call, a wider load or a later iteration may read it
  source: |
    noinline func $64 @peek $64 %p {
        $64 %v = load %p
        ret %v
    }
    func $64 @f $64 %n {
        $64 %p = slot $64 #8 $64 #8
        store %p $64 #7
        $64 %sum = call @peek %p
        store %p $64 #0
    .loop
        $64 %old = load %p
        %sum = add %sum %old
        $8 %low = trunc %n
        store %p %low
        %n = sub %n $64 #1
        jnz %n .loop
        store %p $64 #99
        ret %sum
    }
  passes: dead-stores
  ssa: {lines: ["#7", "#0", store], absent: ["#99"]}
  calls: [{function: f, arguments: [3], result: 12}]
