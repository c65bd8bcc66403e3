# In a module that defines memcpy, a blit is a run of loads and stores of any length.
- name: a branch passes 256 bytes
  targets: [riscv64]
  source: |
    local func @memcpy {
        trap
    }
    func $64 @f $64 %n {
        $64 %from = slot $64 #512 $64 #8
        $64 %to = slot $64 #512 $64 #8
        store %from $64 #0
    .loop
        jz %n .done
        $64 %count = load %from
        %count = add %count $64 #3
        store %from %count
        blit %to %from $64 #512
        %n = sub %n $64 #1
        j .loop
    .done
        $64 %result = load %from
        ret %result
    }
  assembly:
    riscv64:
      lines: [beq, "j .L"]
      absent: [".+8"]
  calls:
    - {function: f, arguments: [0], result: 0}
    - {function: f, arguments: [5], result: 15}

- name: a jump passes 2 KiB
  targets: [riscv64]
  source: |
    local func @memcpy {
        trap
    }
    func $64 @f $64 %n {
        $64 %from = slot $64 #1024 $64 #8
        $64 %to = slot $64 #1024 $64 #8
        store %from $64 #0
    .loop
        jz %n .done
        $64 %count = load %from
        %count = add %count $64 #3
        store %from %count
        blit %to %from $64 #1024
        blit %to %from $64 #1024
        blit %to %from $64 #1024
        %n = sub %n $64 #1
        j .loop
    .done
        $64 %result = load %from
        ret %result
    }
  assembly:
    riscv64:
      lines: [beq, "jal zero"]
      absent: [".+8"]
  calls:
    - {function: f, arguments: [0], result: 0}
    - {function: f, arguments: [5], result: 15}

- name: a branch passes 4 KiB
  targets: [riscv64]
  source: |
    local func @memcpy {
        trap
    }
    func $64 @f $64 %n {
        $64 %from = slot $64 #4096 $64 #8
        $64 %to = slot $64 #4096 $64 #8
        store %from $64 #0
    .loop
        jz %n .done
        $64 %count = load %from
        %count = add %count $64 #3
        store %from %count
        blit %to %from $64 #4096
        %n = sub %n $64 #1
        j .loop
    .done
        $64 %result = load %from
        ret %result
    }
  assembly:
    riscv64:
      lines: [".+8", "jal zero", "jal zero"]
  calls:
    - {function: f, arguments: [0], result: 0}
    - {function: f, arguments: [5], result: 15}

- name: a branch and a jump pass 1 MiB
  targets: [riscv64]
  source: |
    local func @memcpy {
        trap
    }
    func $64 @f $64 %n {
        $64 %from = slot $64 #65536 $64 #8
        $64 %to = slot $64 #65536 $64 #8
        store %from $64 #0
    .loop
        jz %n .done
        $64 %count = load %from
        %count = add %count $64 #3
        store %from %count
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        blit %to %from $64 #65536
        %n = sub %n $64 #1
        j .loop
    .done
        $64 %result = load %from
        ret %result
    }
  assembly:
    riscv64:
      lines: [".+12", jump, jump]
  calls:
    - {function: f, arguments: [0], result: 0}
    - {function: f, arguments: [5], result: 15}

- name: slots on both sides of 2 KiB, from either pointer
  targets: [riscv64]
  source: |
    isa riscv64
    func $64 @fixed $64 %x $f64 %y {
        &3 size #8192 align #16
        sd %x [ &3 +2040 ]
        fsd %y [ &3 +2048 ]
        sw %x [ &3 +6144 ]
        $64 %p = lea [ &3 +4095 ]
        $64 %a = ld [ %p -2047 ]
        $64 %b = ld [ &3 +2040 ]
        $64 %c = lw [ &3 +6144 ]
        %a = add %a %b
        %a = add %a %c
        ret %a
    }
    func $64 @moving $64 %x {
        &3 size #8192 align #16
        sd %x [ &3 ]
        %sp = lea [ %sp -4096 ]
        sd %zero [ %sp ]
        $64 %a = ld [ &3 ]
        ret %a
    }
  assembly:
    riscv64:
      lines: ["2040(sp)", "lui t6, 1", "add t6, t6, sp", "fsd fa0, -2048(t6)"]
  calls:
    - {function: fixed, arguments: [3, 2.0], result: 0x4000000000000006}
    - {function: moving, arguments: [9], result: 9}
