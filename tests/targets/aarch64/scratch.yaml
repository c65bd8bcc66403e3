# What overwrites %x16 or %x17 without naming it.

- name: a constant in memory cannot take x16 from code that is emitted as written
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        %x16 = movz $16 #42
        %v0 = ldr.d [ $f64 #0.1 ]
        %x0 = mov %x16
        ret
    }
  error: {line: 4, text: "a constant in memory needs %x16"}

- name: a constant in memory cannot take x16 from the entry
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        %x16 = entry
        %v0 = ldr.d [ $f64 #0.1 ]
        %x0 = mov %x16
        ret
    }
  error: {line: 4, text: "a constant in memory needs %x16"}

- name: x16 is live round a loop
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        %x16 = movz $16 #42
    .again
        %x0 = mov %x16
        %v0 = ldr.d [ $f64 #0.1 ]
        cbz %x1 .again .done
    .done
        ret
    }
  error: {line: 6, text: "needs %x16"}

- name: a partial write keeps x16 live
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        %x16 = movz $16 #42
        %v0 = ldr.d [ $f64 #0.1 ]
        %x16 = movk $16 #1
        %x0 = mov %x16
        ret
    }
  error: {line: 4, text: "needs %x16"}

- name: a constant in memory may take x16 between two values
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        %x16 = movz $16 #40
        %x0 = mov %x16
        %v0 = ldr.d [ $f64 #0.1 ]
        %x16 = movz $16 #2
        %x0 = add %x0 %x16
        ret
    }
  calls: [{function: f, result: 42}]

- name: a constant in memory cannot take a reserved x16
  targets: [aarch64]
  source: |
    isa aarch64
    reserve %x16 func @f {
        %v0 = ldr.d [ $f64 #0.1 ]
        ret
    }
  error: {line: 2, text: "reserving %x16 is not supported"}

- name: a probe cannot take x16 from code that is emitted as written
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        %x16 = movz $16 #42
        %sp = stackprobe %x1
        %x0 = mov %x16
        ret
    }
  error: {line: 4, text: "a stack probe needs %x16"}

- name: a probe's limit cannot be in x16
  targets: [aarch64]
  source: |
    isa aarch64
    func @f {
        %sp = stackprobe %x16
        ret
    }
  error: {line: 3, text: "a stack probe needs %x16"}

- name: the prologue's probe cannot take x16 from the entry
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        &3 size #2048 align #16
        %x16 = entry
        str %x16 [ &3 ]
        %x0 = ldr [ &3 ]
        ret
    }
  error: {line: 4, text: "a stack probe needs %x16"}

- name: a far stack argument cannot take x16 from the entry
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f {
        %x16 = entry
        %x0 = ldr [ &incoming +40000 ]
        %x0 = add %x0 %x16
        ret
    }
  error: {line: 4, text: "needs %x16"}

- name: a return address cannot wait in a reserved x17
  targets: [aarch64]
  source: |
    isa aarch64
    reserve %x17 func @f {
        entry
        %x19 = mov %x30
        ret %x19
    }
  error: {line: 2, text: "reserving %x17 is not supported"}
