# A stack probe overwrites %t6, or what stands in for it, without naming it.

- name: the probe's limit is not in t3 when that is the scratch register
  targets: [riscv64]
  source: |
    reserve %t0 %t1 %t2 %t6 func $64 @f $64 %n {
        $64 %room = slot $64 #20000 $64 #16
        $64 %end = add %room $64 #19992
        store %room %n
        store %end $64 #2
        $64 %a = load %room
        $64 %b = load %end
        %a = add %a %b
        ret %a
    }
  calls: [{function: f, arguments: [40], result: 42}]

- name: the probe's limit is not in t2 when that is the scratch register
  targets: [riscv64]
  source: |
    reserve %t0 %t1 %t3 %t6 func $64 @f $64 %n {
        $64 %room = slot $64 #20000 $64 #16
        $64 %end = add %room $64 #19992
        store %room %n
        store %end $64 #2
        $64 %a = load %room
        $64 %b = load %end
        %a = add %a %b
        ret %a
    }
  calls: [{function: f, arguments: [40], result: 42}]

- name: the probe's limit is not in t1 when that is the scratch register
  targets: [riscv64]
  source: |
    reserve %t0 %t2 %t3 %t6 func $64 @f $64 %n {
        $64 %room = slot $64 #20000 $64 #16
        $64 %end = add %room $64 #19992
        store %room %n
        store %end $64 #2
        $64 %a = load %room
        $64 %b = load %end
        %a = add %a %b
        ret %a
    }
  calls: [{function: f, arguments: [40], result: 42}]

- name: a probe cannot take t6 from code that is emitted as written
  targets: [riscv64]
  source: |
    isa riscv64
    func $64 @f {
        %t6 = li $64 #42
        %sp = stackprobe %a1
        %a0 = addi %t6 $64 #0
        ret
    }
  error: {line: 4, text: "a stack probe needs %t6"}

- name: a probe's limit cannot be in t6
  targets: [riscv64]
  source: |
    isa riscv64
    func @f {
        %sp = stackprobe %t6
        ret
    }
  error: {line: 3, text: "a stack probe needs %t6"}

- name: a probe cannot take what stands in for a reserved t6
  targets: [riscv64]
  source: |
    isa riscv64
    reserve %t6 func @f {
        %sp = stackprobe %t3
        ret
    }
  error: {line: 3, text: "a stack probe needs %t3"}

- name: the prologue's probe cannot take t6 from the entry
  targets: [riscv64]
  source: |
    isa riscv64
    func $64 @f {
        &3 size #1536 align #16
        %t6 = entry
        sd %t6 [ &3 ]
        %a0 = ld [ &3 ]
        ret
    }
  error: {line: 4, text: "a stack probe needs %t6"}
