- name: every kind of access reaches a far slot, and the flags survive
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %x {
        &3 size #2000000 align #16
        cmp %x $12 #1
        str %x [ &3 +257 ]
        $64 %p = lea [ &3 +257 ]
        %x = ldr [ %p ]
        stp %x %x [ &3 +512 ]
        %x = ldr [ &3 +520 ]
        strb %x [ &3 +4096 ]
        %p = lea [ &3 +4097 ]
        %x = ldrb [ %p -1 ]
        str %x [ &3 +32768 ]
        %x $64 %unused = ldp [ &3 +32768 ]
        str.w %x [ &3 +1048579 ]
        %p = lea [ &3 +1048579 ]
        %x = ldr.w [ %p ]
        %x = csinc.eq %x %x
        ret %x
    }
  calls:
    - {function: f, arguments: [1], result: 1}
    - {function: f, arguments: [77], result: 78}

- name: past 16 MiB, a frame is made in steps and an offset in the scratch register
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %x {
        &3 size #33554448 align #16
        %x = ldr [ &3 +33554440 ]
        ret %x
    }
  assembly:
    aarch64:
      lines: ["sub x10, sp, #16773120", "sub x10, x10, #16773120", "sub x10, x10, #8192", "sub x10, x10, #16", "mov sp, x10",
              "movz w16, #512, lsl #16", "add x16, sp, x16", "ldr x0, [x16, #8]", "add sp, sp, #16773120"]

- name: a far slot cannot take the scratch register from the function
  targets: [aarch64]
  source: |
    isa aarch64
    func $64 @f $64 %x {
        &3 size #65536 align #16
        %x16 = mov %x
        str %x [ &3 +40000 ]
        %x = mov %x16
        ret %x
    }
  error: {line: 5, text: "needs %x16"}

- name: stack arguments are reached across a large dynamic frame
  targets: [aarch64]
  source: |
    func $64 @g $64 %a $64 %b $64 %c $64 %d $64 %e $64 %f $64 %g $64 %h $64 %ninth {
        $64 %fixed = slot $64 #100000 $64 #8
        $64 %grown = alloca %a $64 #16
        $64 %last = add %fixed $64 #99992
        store volatile %last %ninth
        store volatile %grown %h
        $64 %x = load volatile %last
        $64 %y = load volatile %grown
        %x = sub %x %y
        ret %x
    }
    func $64 @f $64 %x {
        %x = call @g $64 #4000 %x %x %x %x %x %x $64 #2 %x
        ret %x
    }
  calls:
    - {function: f, arguments: [44], result: 42}

# A module with a memcpy of its own has its copies spelled out, which makes the long code.
- name: a bit test past 32 KiB skips a jump
  targets: [aarch64]
  source: |
    local func @memcpy {
        ret
    }
    local var @from $64 ^4096 { #7 }
    local var @to $64 ^4096
    func $64 @copy $64 %to $64 %from $64 %x {
        $64 %bit = and %x $64 #4
        jz %bit .skip
        blit %to %from $64 #32768
    .skip
        %x = load %to
        ret %x
    }
    func $64 @f $64 %x {
        %x = call @copy @to @from %x
        ret %x
    }
  assembly:
    aarch64:
      lines: ["tbnz x2, #2, .+8", "b .L"]
  calls:
    - {function: f, arguments: [3], result: 0}
    - {function: f, arguments: [4], result: 7}
