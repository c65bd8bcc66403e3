- name: an undefined weak symbol is zero, in code and in data, and one that libc defines is not
  source: |
    extern weak @nobody_defines_this
    weak hidden func @nor_this
    weak func $32 @abs $32
    var @holder $64 @nobody_defines_this
    weak protected var @mine $32 #5
    weak func $32 @own {
        $32 %x = load @mine
        ret %x
    }
    func $64 @missing {
        $64 %held = load @holder
        $64 %sum = or %held @nobody_defines_this
        %sum = or %sum @nor_this
        jz %sum .done
        call @nor_this
    .done
        ret %sum
    }
    func $32 @present {
        $32 %a = call @own
        %a = neg %a
        %a = call @abs %a
        ret %a
    }
  ssa:
    lines: [extern weak @nobody_defines_this, weak hidden func @nor_this, weak protected align, weak func $32 @own]
  assembly:
    x86_64:
      lines: [.weak own, "nobody_defines_this@GOTPCREL", .weak mine, .protected mine, .weak nor_this, .hidden nor_this]
  calls:
    - {function: missing, result: 0}
    - {function: present, result: 5}
- name: aliases of a function, of data and of thread-local data
  source: |
    weak alias @twice @double
    local alias @third @numbers +8
    hidden alias @own_second @own +4
    var @numbers $32 ^3 { #1 #2 #3 }
    thread var @own $32 ^2 { #10 #20 }
    var @pointer $64 @third
    local func $32 @double $32 %x {
        %x = add %x %x
        ret %x
    }
    func $32 @sum {
        $64 %p = load @pointer
        store %p $32 #4
        $32 %a = load @third
        $32 %b = load @numbers +8
        %p = tlsaddr @own
        %p = add %p $64 #4
        store %p $32 #100
        %p = tlsaddr @own_second
        $32 %c = load %p
        %a = add %a %b
        %a = add %a %c
        %a = call @twice %a
        ret %a
    }
  calls:
    - {function: sum, result: 216}
    - {function: twice, arguments: [21], result: 42}
- name: a function is aligned as it asks
  source: |
    func $64 @first {
        $64 %low = and @second $64 #1023
        ret %low
    }
    align #1024 func @second {
        ret
    }
  assembly:
    x86_64:
      lines: ["first:", .balign 1024, "second:"]
  calls:
    - {function: first, result: 0}
- name: constructors run by rising priority, and destructors the other way
  source: |
    local section ".init_array" var @i3 $64 @three
    local section ".init_array.00200" var @i2 $64 @two
    local section ".init_array.00101" var @i1 $64 @one
    local section ".fini_array.00101" var @f1 $64 @one
    local section ".fini_array" var @f3 $64 @three
    local section ".fini_array.00200" var @f2 $64 @two
    func @one {
        put $32 #1
        ret
    }
    func @two {
        put $32 #2
        ret
    }
    func @three {
        put $32 #3
        ret
    }
    func @main {
        put $32 #0
        ret
    }
  output: "1\n2\n3\n0\n3\n2\n1\n"
- name: the target line is kept
  targets: [x86_64]
  source: |
    target x86_64
    func @f {
        ret
    }
  ssa:
    lines: [target x86_64, func @f]
- name: two target lines
  source: |
    target x86_64
    target aarch64
  error: {line: 2, text: at most one 'target' line}
- name: an alias of an alias
  source: |
    var @a $8
    alias @b @a
    alias @c @b
  error: {line: 3, text: an alias must stand for a function or data that this file defines}
- name: an alias of a common variable
  source: |
    common var @a $8
    alias @b @a
  error: {line: 2, text: which is common}
- name: an alias into a function
  source: |
    alias @b @f +4
    func @f {
        ret
    }
  error: {line: 1, text: cannot have an offset into a function}
