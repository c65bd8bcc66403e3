- name: a loop over vectors of eight lanes adds the positive elements
  source: |
    const @data $32 ^16 { #1 #-2 #3 #-4 #5 #-6 #7 #-8 #100 #200 #-300 #0 #0 #0 #0 #1000 }
    func $32 @f $64 %bytes {
        $64 %p = @data
        $64 %end = add %p %bytes
        $32x8 %sums = splat #0
    .loop
        $32x8 %x = load %p
        $1x8 %positive = gt %x $32x8 #0
        %x = select %positive %x $32x8 #0
        %sums = add %sums %x
        %p = add %p $64 #32
        $1 %more = ult %p %end
        jnz %more .loop
        $32 %total = reduce.add %sums
        ret %total
    }
  calls:
    - {function: f, arguments: [32], result: 16}
    - {function: f, arguments: [64], result: 1316}

- name: data holds vectors lane by lane, and masks bit by bit
  source: |
    var @lanes $16x3 { #1 #2 #-1 }
    var @same $8x8 #3
    var @mask $1x10 { #1 #0 #0 #1 #0 #0 #0 #0 #0 #1 }
    func $64 $64 $16 @f {
        $64 %a = load @lanes
        $64 %b = load @same
        $16 %c = load @mask
        ret %a %b %c
    }
  calls: [{function: f, result: [0xFFFF00020001, 0x0303030303030303, 0x209]}]

- name: a store leaves the padding after the last lane alone
  source: |
    var @word $64 #-1
    func $64 @f $16 %x {
        $16x3 %v = splat %x
        store @word %v
        $64 %all = load @word
        ret %all
    }
  calls: [{function: f, arguments: [5], result: 0xFFFF000500050005}]

- name: a sum of floats has one order
  source: |
    func $f32 @f $f32 %big {
        $f32 %minus = neg %big
        $f32x4 %v = vector %big #1 %minus #2
        $f32 %sum = reduce.add %v
        ret %sum
    }
  calls: [{function: f, arguments: [1e30], result: 3}]

- name: an index and a count are taken modulo the lanes and the width
  source: |
    func $8 @f $32 %n {
        $8x3 %v = vector #1 #2 #3
        %v = shl %v %n
        $8 %lane = extract %v %n
        ret %lane
    }
  calls:
    - {function: f, arguments: [2], result: 12}
    - {function: f, arguments: [10], result: 8}

- name: a file's own type keeps a name that spells a vector
  source: |
    type $f32x4 { $64 $64 }
    const @pair $f32x4 { #5 #6 }
    func $64 @f {
        $64 %second = load @pair +8
        ret %second
    }
  calls: [{function: f, result: 6}]

- name: a vector slot is promoted
  source: |
    func $32 @f $32 %x {
        $64 %p = slot $64 #256 $64 #16
        $32x64 %v = splat %x
        store align #16 %p %v
        $32x64 %w = load align #16 %p
        $32 %sum = reduce.add %w
        ret %sum
    }
  passes: promote
  ssa: {absent: [slot, load, store]}
  calls: [{function: f, arguments: [2], result: 128}]

- name: a vector of no lanes is no type
  source: |
    func @f $32x0 %v {
        ret
    }
  error: {line: 1, text: "a vector has 1 to 4095 lanes"}

- name: data has a number for each lane
  source: |
    var @v $32x4 { #1 #2 }
  error: {line: 1, text: "the vector has 4 lanes, not 2"}

- name: both operands have one type
  source: |
    func @f $32x4 %a $32x2 %b {
        $32x4 %c = add %a %b
        ret
    }
  error: {line: 2, text: "'add' needs $32x4 here, not $32x2"}

- name: a conversion keeps the number of lanes
  source: |
    func @f $16x8 %a {
        $32x4 %c = sext %a
        ret
    }
  error: {line: 2, text: "'sext' keeps the number of lanes"}

- name: a shuffle names lanes that there are
  source: |
    func @f $32x4 %a {
        $32x2 %c = shuffle %a %a #0 #8
        ret
    }
  error: {line: 2, text: "'shuffle' needs constants from -1 to 7"}

- name: a jump takes no vector
  source: |
    func @f $1x4 %a {
    .again
        jnz %a .again
        ret
    }
  error: {line: 3, text: "'jnz' needs an integer here, not $1x4"}

- name: an atomic instruction takes no vector
  source: |
    func @f $64 %p {
        $32x2 %v = atomic.load %p
        ret
    }
  error: {line: 2, text: "not $32x2"}

- name: an intrinsic needs a target
  source: |
    func @f $16x8 %a {
        $32x4 %c = intrinsic "x86.sse2.pmadd.wd" %a %a
        ret
    }
  error: {line: 2, text: "needs a 'target' line"}
