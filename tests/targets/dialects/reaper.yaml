- name: drops dead functions, data, parameters and results
  passes: reaper
  source: |
    local const @unread "never"
    local var @only_written $64
    local func @unused {
        put @unread
        ret
    }
    local func $64 $64 @helper $64 %dead $64 %x {
        $64 %twice = mul %dead $64 #2
        store @only_written %twice
        ret %twice %x
    }
    func $64 @f $64 %x $64 %ignored {
        $64 %a $64 %b = call @helper %ignored %x
        ret %b
    }
  ssa:
    lines: ["func $64 @helper $64 %x {", "func $64 @f $64 %x $64 %ignored {"]
    absent: [unused, unread, only_written, mul]
  calls: [{function: f, arguments: [7, 9], result: 7}]

- name: drops values that only circulate through recursion and phis
  passes: reaper
  source: |
    local func $64 @walk $64 %n $64 %idle {
        jz %n .end
        %n = sub %n $64 #1
        %idle = mul %idle $64 #3
        %idle = call @walk %n %idle
    .end
        ret %idle
    }
    func $64 @f $64 %n {
        $64 %r = call @walk %n %n
        ret %n
    }
  ssa:
    lines: ["func @walk $64 %n {"]
    absent: [mul, phi]
  calls: [{function: f, arguments: [3], result: 3}]

- name: follows a record through recursion, and calls its one function directly
  passes: reaper
  source: |
    local func $64 @used $64 %x {
        %x = add %x $64 #1
        ret %x
    }
    local func $64 @stored $64 %x {
        ret %x
    }
    local func $64 @run $64 %record $64 %n {
        jz %n .now
        %n = sub %n $64 #1
        %n = call @run %record %n
    .now
        $64 %code = load %record
        %n = call %code %n
        ret %n
    }
    func $64 @f $64 %n {
        $64 %record = slot $64 #16 $64 #8
        store %record @used
        $64 %second = add %record $64 #8
        store %second @stored
        %n = call @run %record %n
        ret %n
    }
  ssa:
    lines: [call @used]
    absent: [stored, store, slot, load]
  calls: [{function: f, arguments: [3], result: 4}]

- name: follows a record that is copied from data
  passes: reaper
  source: |
    local func $64 @one {
        ret $64 #1
    }
    local func $64 @two {
        ret $64 #2
    }
    local const @table { @one @two }
    func $64 @f {
        $64 %record = slot $64 #16 $64 #8
        blit %record @table $64 #16
        %record = add %record $64 #8
        $64 %code = load %record
        $64 %r = call %code
        ret %r
    }
  ssa:
    lines: [call @two]
    absent: ["@one"]
  calls: [{function: f, result: 2}]

- name: the callees of one call keep one signature
  passes: reaper
  source: |
    local func $64 @first $64 %a $64 %b $64 %c {
        ret %a
    }
    local func $64 @third $64 %a $64 %b $64 %c {
        ret %c
    }
    func $64 @f $64 %x {
        $64 %code = select %x @first @third
        %x = call %code $64 #1 $64 #2 $64 #3
        ret %x
    }
  ssa:
    lines: ["@first $64 %a $64 %c {", "@third $64 %a $64 %c {"]
  calls: [{function: f, arguments: [1], result: 1}, {function: f, arguments: [0], result: 3}]

- name: keeps what escapes, or is read at another width or at a variable offset
  passes: reaper
  source: |
    func @qsort $64 $64 $64 $64
    local func $32 @compare $64 %a $64 %b {
        $32 %x = load %a
        $32 %y = load %b
        %x = sub %x %y
        ret %x
    }
    func $64 @f $64 %offset {
        $64 %sorted = slot $64 #8 $64 #8
        store %sorted $64 #0x100000002
        call @qsort %sorted $64 #2 $64 #4 @compare
        $64 %halves = slot $64 #8 $64 #8
        store %halves $32 #3
        $64 %at = add %halves $64 #4
        store %at $32 #4
        $64 %indexed = slot $64 #16 $64 #8
        %at = add %indexed $64 #8
        store %at $64 #0x50
        %at = add %indexed %offset
        $64 %a = load %sorted
        $64 %b = load %halves
        $64 %c = load %at
        %a = add %a %b
        %a = add %a %c
        ret %a
    }
  calls: [{function: f, arguments: [8], result: 0x600000054}]

- name: a function that is compared but never called keeps only its address
  passes: reaper
  source: |
    local func @marker {
        put $64 #1
        ret
    }
    func $64 @f $64 %x {
        $64 %p = select %x @marker $64 #0
        %x = eq %p @marker
        ret %x
    }
  ssa: {lines: ["@marker", trap], absent: [put]}
  calls: [{function: f, arguments: [1], result: 1}, {function: f, arguments: [0], result: 0}]

- name: a set of more than eight callees is any
  passes: reaper
  source: |
    local func $64 @a $64 %x { ret $64 #1 }
    local func $64 @b $64 %x { ret $64 #2 }
    local func $64 @c $64 %x { ret $64 #3 }
    local func $64 @d $64 %x { ret $64 #4 }
    local func $64 @e $64 %x { ret $64 #5 }
    local func $64 @g $64 %x { ret $64 #6 }
    local func $64 @h $64 %x { ret $64 #7 }
    local func $64 @i $64 %x { ret $64 #8 }
    local func $64 @k $64 %x { ret %x }
    func $64 @f $64 %x {
        $64 %p = select %x @k @a
        %p = select %x %p @b
        %p = select %x %p @c
        %p = select %x %p @d
        %p = select %x %p @e
        %p = select %x %p @g
        %p = select %x %p @h
        %p = select %x %p @i
        %x = call %p %x
        ret %x
    }
  ssa: {lines: ["@a $64 %x {", "@i $64 %x {"]}
  calls: [{function: f, arguments: [42], result: 42}, {function: f, arguments: [0], result: 8}]

- name: by default, a call of an old version goes through a closure that is known
  passes: reaper
  source: &versions |
    local func $64 @old $64 %closure { ret $64 #7 }
    local replaces @old func $64 @new1 $64 %closure { ret $64 #7 }
    local replaces @old func $64 @new2 $64 %closure { ret $64 #7 }
    func $64 @f $64 %x {
        $64 %closure = slot $64 #8 $64 #8
        $64 %code = select %x @new1 @new2
        store %closure %code
        %x = call @old %closure
        ret %x
    }
  ssa: {lines: ["@new1", "@new2", load, "call %"], absent: ["@old"]}
  calls: &seven [{function: f, arguments: [1], result: 7}]

- name: yes keeps the direct call
  passes: reaper(preserve-direct-calls=yes)
  source: *versions
  ssa: {lines: [call @old], absent: ["@new1"]}
  calls: *seven

- name: by default, the call stays if the closure may come from anywhere
  passes: reaper
  source: &unknown |
    local func $64 @old $64 %closure { ret $64 #7 }
    replaces @old func $64 @new $64 %closure { ret $64 #7 }
    var @anywhere { @new }
    func $64 @f $64 %x {
        %x = call @old @anywhere
        ret %x
    }
  ssa: {lines: [call @old]}
  calls: *seven

- name: no lets the old version die even then
  passes: reaper(preserve-direct-calls=no)
  source: *unknown
  ssa: {lines: [load @anywhere, "call %"], absent: ["@old"]}
  calls: *seven

- name: a function that never allocates keeps its direct calls
  passes: reaper(preserve-direct-calls=no)
  source: |
    use clos
    local func $64 @old $clos %closure { ret $64 #7 }
    local replaces @old func $64 @new $clos %closure { ret $64 #7 }
    noalloc func $64 @f $64 %x {
        $clos %closure = clos.pack @new
        %x = call @old %closure
        ret %x
    }
  ssa: {lines: [call @old], absent: ["@new"]}
  calls: *seven

- name: versions have one signature
  source: |
    func $64 @old $64 %closure { ret %closure }
    replaces @old func @new $64 %closure { ret }
  error: {line: 2, column: 10, text: one signature}

- name: a newer version may fall back on the older one
  passes: reaper
  source: |
    local func $64 @old $64 %closure { ret $64 #7 }
    local replaces @old func $64 @new $64 %closure {
        $64 %r = call @old %closure
        ret %r
    }
    local const @closure { @new }
    func $64 @f $64 %x {
        %x = call @old @closure
        ret %x
    }
  calls: *seven
