- name: orderings print as they are read, except for the default
  source: |
    func @f $64 %p $32 %x {
        $32 %a = atomic.load acquire %p
        atomic.store singlethread release %p %x
        $32 %b = atomic.add relaxed %p %x
        $32 %c = atomic.umax acq_rel %p %x
        $32 %d = atomic.swap seq_cst %p %x
        $32 %e = cas %p %x %x
        fence singlethread
        fence release
        ret
    }
  ssa:
    lines: [atomic.load acquire %p, atomic.store singlethread release %p, atomic.add relaxed %p,
            atomic.umax acq_rel %p, atomic.swap %p, cas %p, fence singlethread, fence release]
- name: the two orderings of a cas become the one that covers both
  source: |
    func @f $64 %p $32 %x {
        $32 %a = cas relaxed relaxed %p %x %x
        $32 %b = cas relaxed acquire %p %x %x
        $32 %c = cas release relaxed %p %x %x
        $32 %d = cas release acquire %p %x %x
        $32 %e = cas acq_rel relaxed %p %x %x
        $32 %f = cas release seq_cst %p %x %x
        $32 %g = cas seq_cst acquire %p %x %x
        ret
    }
  ssa:
    lines: [cas relaxed %p, cas acquire %p, cas release %p, cas acq_rel %p, cas acq_rel %p, cas %p, cas %p]
- name: a pointer is exchanged like any $64
  source: |
    var @first $64 #7
    var @second $64 #9
    var @head $64 @first
    func $64 @f {
        $64 %old = atomic.swap acq_rel @head @second
        $64 %same = cas @head @second %old
        $64 %now = atomic.load acquire @head
        $64 %tens = load %same
        $64 %ones = load %now
        %tens = mul %tens $64 #10
        %ones = add %tens %ones
        ret %ones
    }
  calls:
    - {function: f, result: 97}
- name: updates that need loops may share a block, feed its own phis, and stand before a switch
  source: |
    func $64 @f $64 %n {
        $64 %p = slot $64 #16 $64 #8
        $64 %q = add %p $64 #8
        store %p $64 #0
        store %q $f64 #0.0
        $64 %sum = $64 #0
    .loop
        $64 %a = atomic.nand %p %n
        $f64 %b = atomic.add %q $f64 #1.5
        $64 %c = atomic.nand %p $64 #-1
        %sum = add %sum %a
        %n = sub %n $64 #1
        jp %n .loop
        %b = atomic.max %q $f64 #0.0
        $64 %whole = ftos %b
        switch %whole .done $64 #3 .done $64 #6 .six
    .six
        %whole = $64 #60
    .done
        %sum = add %sum %whole
        ret %sum
    }
  calls:
    - {function: f, arguments: [2], result: 3}
    - {function: f, arguments: [4], result: 60}
    - {function: f, arguments: [6], result: 9}
- name: an update takes its own address, or an undefined value
  source: |
    func $64 @f {
        $64 %p = slot $64 #8 $64 #8
        store %p $64 #5
        $64 %five = atomic.swap %p %p
        $64 %same = atomic.sub %p %p
        $64 %zero = atomic.add %p $64 undef
        $64 %any = cas %p $64 undef $64 undef
        %same = sub %same %p
        %five = add %five %same
        %five = add %five %zero
        ret %five
    }
  calls:
    - {function: f, result: 5}
- name: a load cannot release
  source: |
    func @f $64 %p {
        $32 %x = atomic.load release %p
        ret
    }
  error: {line: 2, text: "'atomic.load' cannot be 'release': its ordering is relaxed, acquire or seq_cst"}
- name: a load cannot be acq_rel
  source: |
    func @f $64 %p {
        $32 %x = atomic.load acq_rel %p
        ret
    }
  error: {line: 2, text: "'atomic.load' cannot be 'acq_rel'"}
- name: a store cannot acquire
  source: |
    func @f $64 %p {
        atomic.store acquire %p %p
        ret
    }
  error: {line: 2, text: "'atomic.store' cannot be 'acquire': its ordering is relaxed, release or seq_cst"}
- name: a store cannot be acq_rel
  source: |
    func @f $64 %p {
        atomic.store acq_rel %p %p
        ret
    }
  error: {line: 2, text: "'atomic.store' cannot be 'acq_rel'"}
- name: a fence cannot be relaxed
  source: |
    func @f {
        fence relaxed
        ret
    }
  error: {line: 2, text: "'fence' cannot be 'relaxed'"}
- name: a cas that fails cannot release
  source: |
    func @f $64 %p {
        %p = cas acq_rel release %p %p %p
        ret
    }
  error: {line: 2, text: "its second ordering cannot be 'release'"}
- name: only a cas has two orderings
  source: |
    func @f $64 %p {
        %p = atomic.add acq_rel acquire %p %p
        ret
    }
  error: {line: 2, text: "acquire"}
- name: a plain load has no ordering
  source: |
    func @f $64 %p {
        %p = load acquire %p
        ret
    }
  error: {line: 2, text: "acquire"}
- name: a float has no bitwise update
  source: |
    func @f $64 %p $f64 %x {
        %x = atomic.xor %p %x
        ret
    }
  error: {line: 2, text: "'atomic.xor' needs an integer"}
- name: a float has no unsigned update
  source: |
    func @f $64 %p $f64 %x {
        %x = atomic.umin %p %x
        ret
    }
  error: {line: 2, text: "'atomic.umin' needs an integer"}
- name: an update has one type
  source: |
    func @f $64 %p $32 %x {
        %p = atomic.add %p %x
        ret
    }
  error: {line: 2, text: "type mismatch"}
- name: a single bit is not stored atomically
  source: |
    func @f $64 %p $1 %x {
        atomic.store %p %x
        ret
    }
  error: {line: 2, text: "needs $8, $16, $32 or $64"}
