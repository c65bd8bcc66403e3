- name: each update of 128 bits
  cpu: {x86_64: x86-64-v2}
  source: |
    align #16 var @cell $128 ^3 { #-1 #0 #-1 }
    local func $128 @add $128 %x {
        %x = atomic.add @cell +16 %x
        ret %x
    }
    local func $128 @sub $128 %x {
        %x = atomic.sub @cell +16 %x
        ret %x
    }
    local func $128 @xor $128 %x {
        %x = atomic.xor @cell +16 %x
        ret %x
    }
    local func $128 @or $128 %x {
        %x = atomic.or @cell +16 %x
        ret %x
    }
    local func $128 @and $128 %x {
        %x = atomic.and @cell +16 %x
        ret %x
    }
    local func $128 @nand $128 %x {
        %x = atomic.nand @cell +16 %x
        ret %x
    }
    local func $128 @min $128 %x {
        %x = atomic.min @cell +16 %x
        ret %x
    }
    local func $128 @max $128 %x {
        %x = atomic.max @cell +16 %x
        ret %x
    }
    local func $128 @umin $128 %x {
        %x = atomic.umin @cell +16 %x
        ret %x
    }
    local func $128 @umax $128 %x {
        %x = atomic.umax @cell +16 %x
        ret %x
    }
    local func $128 @swap $128 %x {
        %x = atomic.swap @cell +16 %x
        ret %x
    }
    local func @try $64 %update {
        atomic.store relaxed @cell +16 $128 #0x8000000000000001ffffffffffffffff
        $128 %old = call %update $128 #0x123456789abcdef0000000000000001
        put %old
        %old = atomic.load acquire @cell +16
        put %old
        ret
    }
    func @main {
        call @try @add
        call @try @sub
        call @try @xor
        call @try @or
        call @try @and
        call @try @nand
        call @try @min
        call @try @max
        call @try @umin
        call @try @umax
        call @try @swap
        $128 %below = load @cell
        $128 %above = load @cell +32
        %below = and %below %above
        put %below
        ret
    }
  assembly:
    aarch64: {lines: [bl __aarch64_cas16_acq_rel]}
  output: |
    -170141183460469231694793815568465002497
    -168628817385265060765826218743274930176
    -170141183460469231694793815568465002497
    168628817385265060839613195038113136638
    -170141183460469231694793815568465002497
    -168628817385265060802719706890694033410
    -170141183460469231694793815568465002497
    -168628817385265060784272962816984481793
    -170141183460469231694793815568465002497
    18446744073709551617
    -170141183460469231694793815568465002497
    -18446744073709551618
    -170141183460469231694793815568465002497
    -170141183460469231694793815568465002497
    -170141183460469231694793815568465002497
    1512366075204170928967596825190072321
    -170141183460469231694793815568465002497
    1512366075204170928967596825190072321
    -170141183460469231694793815568465002497
    -170141183460469231694793815568465002497
    -170141183460469231694793815568465002497
    1512366075204170928967596825190072321
    -1
- name: a cas of 128 bits compares both words
  cpu: {x86_64: x86-64-v2}
  source: |
    align #16 var @cell $128 #5
    func @main {
        $128 %old = cas @cell $128 #0x10000000000000005 $128 #6
        put %old
        %old = cas @cell $128 #4 $128 #7
        put %old
        %old = cas relaxed @cell %old $128 #-8
        put %old
        %old = atomic.sub singlethread @cell $128 #-0x8000000000000000
        %old = atomic.load @cell
        put %old
        ret
    }
  output: "5\n5\n5\n9223372036854775800\n"
- name: two threads that count in 128 bits lose no carry
  cpu: {x86_64: x86-64-v2}
  source: |
    func $32 @pthread_create $64 $64 $64 $64
    func $32 @pthread_join $64 $64
    align #16 var @total $128
    func $64 @count $64 %unused {
        $32 %left = $32 #5000
    .again
        $128 %old = atomic.add relaxed @total $128 #0x7fffffffffffffff
        %left = sub %left $32 #1
        jp %left .again
        ret $64 #0
    }
    func @main {
        $64 %place = slot $64 #8 $64 #8
        $32 %status = call @pthread_create %place $64 #0 @count $64 #0
        $64 %nothing = call @count $64 #0
        $64 %thread = load %place
        %status = call @pthread_join %thread $64 #0
        $128 %total = load @total
        put %total
        ret
    }
  output: "92233720368547758070000\n"
- name: without an instruction, a load calls libatomic and writes nothing
  targets: [x86_64, riscv64]
  source: |
    func $128 @f $64 %p {
        $128 %x = atomic.load relaxed %p
        ret %x
    }
  assembly:
    x86_64: {lines: [call __atomic_load@PLT]}
    riscv64: {lines: [call __atomic_load]}
- name: no atomic has more than 128 bits
  source: |
    func @f $64 %p $256 %x {
        atomic.store %p %x
        ret
    }
  error: {line: 2, text: "(or $128, or a float) here, not $256"}
