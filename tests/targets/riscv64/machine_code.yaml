- name: virtual registers follow the convention, and zero has no versions
  targets: [riscv64]
  source: |
    isa riscv64
    func $64 @sum $64 %n {
        $64 %total = mv %zero
    .loop
        %total = add %total %n
        %zero = addi %n $64 #5
        %n = addi %n $64 #-1
        blt %zero %n .loop
        ret %total
    }
    func $f64 @scale $64 %n $f64 %x {
        $64 %total = call @sum %n
        $f64 %y = fcvt.d.l %total
        $f64 %quarter = fld [ $f64 #0.25 ]
        %y = fmadd.d %y %x %quarter
        ret %y
    }
  ssa:
    lines: ["%n_0 :a0 = entry", "%n_1 = phi", "%zero = addi", "blt %zero %n_2 .loop", "ret %total_2 :a0 %ra"]
  assembly:
    riscv64:
      lines: ["scale:", "sd ra,", "call sum", "ld ra,", ret]
  calls:
    - {function: sum, arguments: [100], result: 5050}
    - {function: scale, arguments: [4, 1.5], result: 15.25}

- name: machine registers alone are emitted as they stand
  targets: [riscv64]
  source: |
    isa riscv64
    func $64 @f $64 %a0 {
        %t6 = not %a0
        nop
        %a0 = neg %t6
        ret
    }
  assembly:
    riscv64:
      lines: ["xori t6, a0, -1", nop, "sub a0, zero, t6", ret]
      absent: [sp]
  calls:
    - {function: f, arguments: [5], result: 6}

- name: the load that restores ra is not dead
  targets: [riscv64]
  passes: dce
  source: |
    isa riscv64
    local func $64 @seven {
        %a0 = li $64 #7
        ret
    }
    func $64 @f {
        &3 size #8 align #8
        sd %ra [ &3 ]
        call @seven
        %ra = ld [ &3 ]
        ret
    }
  ssa:
    lines: ["%ra_0 = ld", "ret %a0_0 %ra_0"]
  calls:
    - {function: f, result: 7}

- name: saved registers and ra beside virtual ones are saved
  targets: [riscv64]
  source: |
    isa riscv64
    func $64 @f $64 %x {
        %ra = addi %x $64 #1
        %s3 = slli %ra $64 #4
        $64 %r = mv %s3
        ret %r
    }
  assembly:
    riscv64:
      lines: ["sd ra,", "sd s3,", "ld ra,", "ld s3,", ret]
  calls:
    - {function: f, arguments: [2], result: 48}

- name: li builds any constant
  targets: [riscv64]
  source: |
    isa riscv64
    func $64 @f $64 %which {
        $64 %entry $64 %other = jumptable %which .dense .largest .least .rounded
    .dense
        $64 %r = li $64 #0x8fedcba987654b21
        ret %r
    .largest
        %r = li $64 #0x7fffffffffffffff
        ret %r
    .least
        %r = li $64 #0x8000000000000000
        ret %r
    .rounded
        %r = li $64 #0x7ffff80000000800
        ret %r
    }
  calls:
    - {function: f, arguments: [0], result: 0x8fedcba987654b21}
    - {function: f, arguments: [1], result: 0x7fffffffffffffff}
    - {function: f, arguments: [2], result: 0x8000000000000000}
    - {function: f, arguments: [3], result: 0x7ffff80000000800}

- name: an immediate has to fit
  targets: [riscv64]
  source: |
    isa riscv64
    func @f {
        %a0 = addi %a0 $64 #2048
        ret
    }
  error: {line: 3, text: addi}

- name: a displacement has to fit
  targets: [riscv64]
  source: |
    isa riscv64
    func @f {
        %a0 = ld [ %a0 +2048 ]
        ret
    }
  error: {line: 3, text: ld}

- name: an address has no index
  targets: [riscv64]
  source: |
    isa riscv64
    func @f {
        %a0 = ld [ %a0 %a1 ]
        ret
    }
  error: {line: 3, text: ld}

- name: a far store does not overwrite the function's own t6
  targets: [riscv64]
  source: |
    isa riscv64
    func @f {
        %t6 = li $64 #1
        sd %t6 [ %sp +4096 ]
        ret
    }
  error: {line: 4, text: "takes %t6"}
