- name: slots of separate lifetimes become one, as large and as aligned as each needs
  source: |
    noinline func $64 @use $64 %p $64 %x {
        store %p %x
        ret %p
    }
    func $64 @f {
        $64 %a = slot $64 #64 $64 #8
        $64 %b = slot buffer $64 #16 $64 #32
        lifetime.start %a
        $64 %p = call @use %a $64 #3
        $64 %x = load %p
        lifetime.end %a
        lifetime.start %b
        %p = call @use %b $64 #4
        $64 %y = load %p
        lifetime.end %b
        %p = and %p $64 #31
        %x = add %x %y
        %x = add %x %p
        ret %x
    }
  passes: share-slots
  ssa: {lines: ["slot buffer $64 #64 $64 #32"], absent: ["#16", lifetime]}
  calls: [{function: f, result: 7}]

- name: a life that goes round a loop overlaps one that starts above it
  source: |
    noinline func @set $64 %p $64 %x {
        store %p %x
        ret
    }
    func $64 @f $64 %n {
        $64 %a = slot $64 #16 $64 #8
        $64 %b = slot $64 #24 $64 #8
        $64 %seen = $64 #0
    .loop
        lifetime.start %a
        call @set %a $64 #5
        lifetime.end %a
        jz %seen .first
        $64 %x = load %b
        lifetime.end %b
        ret %x
    .first
        lifetime.start %b
        call @set %b %n
        %seen = $64 #1
        j .loop
    }
  passes: share-slots
  ssa: {lines: ["#16", "#24"]}
  calls: [{function: f, arguments: [9], result: 9}]

- name: a slot without a start lives throughout
  source: |
    noinline func @set $64 %p $64 %x {
        store %p %x
        ret
    }
    func $64 @f {
        $64 %a = slot $64 #16 $64 #8
        $64 %b = slot $64 #24 $64 #8
        call @set %a $64 #5
        lifetime.start %b
        call @set %b $64 #6
        lifetime.end %b
        $64 %x = load %a
        lifetime.end %a
        ret %x
    }
  passes: share-slots
  ssa: {lines: ["#16", "#24"]}
  calls: [{function: f, result: 5}]

- name: a store after a new start is not taken for one that changes nothing
  source: |
    noinline func $64 @swap $64 %p $64 %x {
        $64 %old = load %p
        store %p %x
        ret %old
    }
    func $64 @f {
        $64 %a = slot $64 #8 $64 #8
        $64 %b = slot $64 #8 $64 #8
        lifetime.start %a
        $64 %old = call @swap %a $64 #5
        $64 %x = load %a
        lifetime.end %a
        lifetime.start %b
        store volatile %b $64 #6
        lifetime.end %b
        lifetime.start %a
        store %a %x
        %old = call @swap %a $64 #0
        ret %old
    }
  calls: [{function: f, result: 5}]

- name: the slots of inlined callees share memory
  source: |
    noinline func @set $64 %p $64 %x {
        store %p %x
        ret
    }
    local alwaysinline func $64 @through $64 %x {
        $64 %p = slot $64 #512 $64 #8
        call @set %p %x
        %x = load %p
        ret %x
    }
    func $64 @f {
        $64 %x = call @through $64 #1
        $64 %y = call @through $64 #2
        %x = add %x %y
        ret %x
    }
  passes: optimize
  ssa: {lines: ["%p_0 = slot $64 #512"], absent: ["%p_1 = slot", lifetime]}
  calls: [{function: f, result: 3}]

- name: markers do not keep a slot
  source: |
    func $64 @f $64 %x {
        $64 %p = slot $64 #16 $64 #8
        lifetime.start %p
        $64 %q = add %p $64 #8
        store %q %x
        %x = load %q
        lifetime.end %p
        ret %x
    }
  passes: split-slots,dce
  ssa: {absent: [slot, lifetime]}
  calls: [{function: f, arguments: [4], result: 4}]
