- name: atomics stay although nothing reads their results, and none is merged with another
  passes: optimize
  source: |
    func @f $64 %p {
        $32 %a = atomic.load relaxed %p
        $32 %b = atomic.load relaxed %p
        atomic.store relaxed %p %a
        atomic.store relaxed %p %a
        $32 %c = atomic.add relaxed %p $32 #0
        fence acquire
        fence acquire
        ret
    }
  ssa:
    lines: [atomic.load, atomic.load, atomic.store, atomic.store, atomic.add, fence, fence]
- name: a slot that is accessed atomically stays in memory
  passes: optimize
  source: |
    func $32 @f {
        $64 %p = slot $64 #4 $64 #4
        store %p $32 #1
        $32 %a = atomic.add relaxed %p $32 #2
        $32 %b = load %p
        atomic.store relaxed %p $32 #10
        $32 %c = load %p
        store %p $32 #100
        $32 %d = atomic.load relaxed %p
        %a = add %a %b
        %a = add %a %c
        %a = add %a %d
        ret %a
    }
  ssa:
    lines: [slot, store, atomic.add, load, atomic.store, load, store, atomic.load]
  calls:
    - {function: f, result: 114}
- name: a load is not reused past an acquire, even of data that is only accessed by name
  passes: optimize
  source: |
    local var @data $32
    func @set $32 %x {
        store @data %x
        ret
    }
    func $32 @f $64 %flag {
        $32 %a = load @data
        $32 %seen = atomic.load acquire %flag
        $32 %b = load @data
        %seen = atomic.swap acq_rel %flag %seen
        $32 %c = load @data
        fence singlethread acquire
        $32 %d = load @data
        %a = add %a %b
        %a = add %a %c
        %a = add %a %d
        ret %a
    }
  ssa:
    lines: [load @data, atomic.load, load @data, atomic.swap, load @data, fence, load @data]
- name: a relaxed access does not keep other places from being forwarded
  passes: optimize
  source: |
    var @data $32
    var @hits $32
    func $32 @f $32 %x {
        store @data %x
        $32 %old = atomic.add relaxed @hits $32 #1
        $32 %y = load @data
        ret %y
    }
  ssa:
    lines: [store @data, atomic.add, ret %x]
- name: a load stays in the loop that waits for its data
  passes: optimize
  source: |
    var @data $32
    func $32 @f $64 %flag {
    .wait
        $32 %ready = atomic.load acquire %flag
        $32 %x = load @data
        jz %ready .wait
        ret %x
    }
  ssa:
    lines: [.wait, atomic.load, load @data]
- name: a relaxed load stays in its loop
  passes: optimize
  source: |
    var @flag $32
    func @f {
    .wait
        $32 %ready = atomic.load relaxed @flag
        jz %ready .wait
        ret
    }
  ssa:
    lines: [.wait, atomic.load relaxed, .wait]
- name: a load does not sink below a release
  passes: optimize
  source: |
    func $32 @f $64 %p $64 %lock $32 %wanted {
        $32 %x = load %p
        atomic.store release %lock $32 #0
        jnz unlikely %wanted .give
        ret $32 #0
    .give
        $32 %y = udiv %x %wanted
        ret %y
    }
  ssa:
    lines: [load %p, atomic.store]
- name: the selector folds no load across a release or a fence
  passes: O2
  source: |
    func $32 @f $64 %p $64 %lock $32 %y {
        $32 %x = load %p
        atomic.store release %lock $32 #0
        %y = add %y %x
        ret %y
    }
    func $64 @g $64 %p $64 %lock {
        $16 %x = load %p
        fence release
        atomic.store relaxed %lock $32 #0
        $64 %y = sext %x
        ret %y
    }
  assembly:
    x86_64: {lines: ["f:", "(%rdi)", "movl $0, (%rsi)", "g:", "(%rdi)", "movl $0, (%rsi)"]}
    aarch64: {lines: ["f:", ldr, stlr, "g:", ldrh, dmb ish, str]}
    riscv64: {lines: ["f:", lw, "fence rw, w", sw, "g:", lhu, "fence rw, w", sw]}
- name: an atomic load and an atomic store do not become one instruction
  passes: O2
  source: |
    func @f $64 %p {
        $32 %x = atomic.load relaxed %p
        %x = add %x $32 #1
        atomic.store relaxed %p %x
        ret
    }
  assembly:
    x86_64: {lines: ["movl (%rdi)", ", (%rdi)"], absent: ["$1, (%rdi)"]}
- name: a selected load stays although nothing reads its result
  passes: select,dce
  source: |
    func @f $64 %p {
        $16 %x = atomic.load acquire %p
        $8 %y = atomic.load relaxed %p
        ret
    }
  assembly:
    x86_64: {lines: [movzwl, movzbl]}
    aarch64: {lines: [ldarh, ldrb]}
    riscv64: {lines: [lhu, fence, lbu]}
- name: stores are neither dropped nor merged across a release
  passes: optimize
  source: |
    func @f $64 %mailbox $32 %n {
        $64 %p = slot $64 #2 $64 #2
        $64 %q = add %p $64 #1
    .again
        store %p $8 #1
        atomic.store release %mailbox %p
        store %q $8 #2
        fence release
        store %p $8 #3
        store %q $8 #4
        %n = sub %n $32 #1
        jp %n .again
        ret
    }
  ssa:
    lines: ["$8 #1", atomic.store, "$8 #2", fence]
- name: a function that only loads atomically is called each time, and orders its caller's accesses
  passes: optimize
  source: |
    var @data $32
    var @flag $32
    local noinline func $32 @poll {
        $32 %x = atomic.load acquire @flag
        ret %x
    }
    func $32 @f {
        $32 %a = load @data
        $32 %first = call @poll
        $32 %second = call @poll
        $32 %b = load @data
        %a = add %a %b
        ret %a
    }
  ssa:
    lines: ["@f", load @data, call @poll, call @poll, load @data]
- name: inlining, unrolling and threading keep the orderings
  passes: optimize
  source: |
    local func @bump $64 %p {
        $32 %old = atomic.add singlethread release %p $32 #1
        ret
    }
    func @f $64 %p {
        $32 %n = $32 #2
    .again
        call @bump %p
        %n = sub %n $32 #1
        jp %n .again
        ret
    }
  ssa:
    lines: [atomic.add singlethread release, atomic.add singlethread release]
    absent: [call, "atomic.add %p"]
- name: an atomic under a condition is not made unconditional
  passes: optimize
  source: |
    func $32 @f $64 %p {
        $32 %x = $32 #7
        jz %p .done
        %x = atomic.load relaxed %p
    .done
        ret %x
    }
  calls:
    - {function: f, arguments: [0], result: 7}
- name: the reaper follows addresses and values through atomics
  passes: reaper
  source: |
    local var @handler $64 @one
    local var @count $32
    local func $32 @one {
        ret $32 #1
    }
    local func $32 @ten {
        ret $32 #10
    }
    func $32 @f {
        store @count $32 #100
        $64 %first = atomic.swap relaxed @handler @ten
        $64 %second = load @handler
        $32 %a = call %first
        $32 %b = call %second
        $32 %c = atomic.load relaxed @count
        %a = add %a %b
        %a = add %a %c
        ret %a
    }
  calls:
    - {function: f, result: 111}
