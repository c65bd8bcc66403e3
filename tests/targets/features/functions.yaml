# Each function's own CPU.

- name: a function's CPU prints and reads back
  targets: [x86_64]
  source: |
    cpu "x86-64-v2,+aes" func $32 @f {
        ret $32 #1
    }
  ssa:
    lines: ['cpu "x86-64-v2,+aes" func $32 @f']
  calls:
    - {function: f, result: 1}

- name: an unknown CPU is refused where it is named
  targets: [riscv64]
  source: |
    func @f {
        ret
    }
    cpu "x86-64" func @g {
        ret
    }
  error: {line: 4, column: 5, text: "unknown CPU 'x86-64' for riscv64: use rv64gc"}

- name: a feature of the baseline cannot be taken away
  targets: [x86_64]
  source: |
    cpu "x86-64-v3,-sse2" func @g {
        ret
    }
  error: {line: 1, text: "'-sse2' is not supported"}

- name: LLVM's CPU and features add up, in either order
  targets: [x86_64]
  language: llvm
  source: |
    define void @model() "target-cpu"="skylake" {
      ret void
    }
    define void @less() "target-features"="-avx,-movbe,+sha" "target-cpu"="x86-64-v3" {
      ret void
    }
    define void @implied() #0 {
      ret void
    }
    define void @future() "target-cpu"="znver99" "target-features"="+popcnt,+unheard-of,-avx512f" {
      ret void
    }
    define void @plain() "target-cpu"="x86-64" "target-features"="+cmov,+sse2" {
      ret void
    }
    attributes #0 = { "target-features"="+avx512f" }
  ssa:
    lines:
      - cpu "x86-64-v3,+adx,+aes,+pclmul,+rdrnd,+rdseed" func @model
      - cpu "x86-64-v2,+bmi,+bmi2,+lzcnt,+sha" func @less
      - cpu "x86-64,+sse3,+ssse3,+sse4.1,+sse4.2,+avx,+avx2,+fma,+f16c" func @implied
      - cpu "x86-64,+popcnt" func @future
      - cpu "x86-64" func @plain

- name: LLVM's version of Arm implies its features
  targets: [aarch64]
  language: llvm
  source: |
    define void @f() "target-cpu"="generic" "target-features"="+v8.2a,+crypto,+neon,-fmv" {
      ret void
    }
  ssa:
    lines: ['cpu "armv8.1-a,+aes,+sha2" func @f']

- name: a function is inlined only where its features are present
  targets: [riscv64]
  passes: inline
  source: |
    local cpu "rv64gc,+zbb" func $64 @counts $64 %a {
        $64 %n = clz %a
        ret %n
    }
    func $64 @plain $64 %a {
        $64 %n = add %a $64 #1
        ret %n
    }
    func $64 @baseline $64 %a {
        $64 %n = call @counts %a
        ret %n
    }
    cpu "rva22u64" func $64 @newer $64 %a {
        $64 %m = call @plain %a
        $64 %n = call @counts %m
        ret %n
    }
  ssa:
    lines: ["func $64 @baseline", "call @counts", "func $64 @newer", "add", "clz"]
    absent: ["call @plain"]
  calls:
    - {function: baseline, arguments: [1], result: 63}
    - {function: newer, arguments: [1], result: 62}

- name: the features of --cpu count for the caller
  targets: [riscv64]
  cpu: rv64gc,+zbb
  passes: inline
  source: |
    local cpu "rv64gc,+zbb" func $64 @counts $64 %a {
        $64 %n = clz %a
        ret %n
    }
    cpu "rv64gc" func $64 @f $64 %a {
        $64 %n = call @counts %a
        ret %n
    }
  ssa:
    absent: [call]

- name: a function that has to be inlined needs its features in the caller
  targets: [x86_64]
  language: llvm
  source: |
    define internal i32 @inner(i32 %a) alwaysinline "target-features"="+bmi2" {
      ret i32 %a
    }
    define i32 @outer(i32 %a) "target-cpu"="x86-64-v2" {
      %b = call i32 @inner(i32 %a)
      ret i32 %b
    }
  error: {line: 5, text: "'inner' must be inlined, but is for a CPU with bmi2, which 'outer' may not use"}

- name: IR for the baseline gains the features that leave its convention alone
  targets: [x86_64]
  cpu: x86-64-v3
  language: llvm
  source: |
    define <8 x float> @twice(ptr %p) "target-cpu"="x86-64" {
      %v = load <8 x float>, ptr %p
      %w = fadd <8 x float> %v, %v
      ret <8 x float> %w
    }
    define i64 @count(i64 %a) "target-cpu"="x86-64" {
      %n = call i64 @llvm.ctpop.i64(i64 %a)
      ret i64 %n
    }
    declare i64 @llvm.ctpop.i64(i64)
  assembly:
    x86_64: {lines: [addps, addps, popcntq], absent: [ymm, vaddps]}
  calls:
    - {function: count, arguments: [255], result: 8}

- name: a wide vector cannot pass between a function with AVX and one without
  targets: [x86_64]
  source: |
    func $32 @first $32x8 %v {
        $32 %x = extract %v $32 #7
        ret %x
    }
    cpu "x86-64-v3" func $32 @f $32 %a {
        $32x8 %v = splat %a
        $32 %x = call @first %v
        ret %x
    }
  error: {line: 7, text: "'f' and 'first' pass a vector of 256 bits in different ways, as only one has avx"}

- name: nor can a record that holds one
  targets: [x86_64]
  source: |
    type $box { .v $f32x8 }
    cpu "x86-64-v3" func @g $box %b {
        ret
    }
    func @f $64 %p {
        call @g $box %p
        ret
    }
  error: {line: 6, text: "pass a vector of 256 bits in different ways"}

- name: inlining does not change how a vector is passed
  targets: [x86_64]
  passes: inline
  source: |
    noinline cpu "x86-64" func $32 @last $32x8 %v {
        $32 %x = extract %v $32 #7
        ret %x
    }
    cpu "x86-64" func $32 @middle $32 %a {
        $32x8 %v = splat %a
        $32 %x = call @last %v
        ret %x
    }
    cpu "x86-64" func $32 @narrow $32x4 %v {
        $32 %x = extract %v $32 #3
        ret %x
    }
    cpu "x86-64-v3" func $32 @f $32 %a {
        $32 %x = call @middle %a
        $32x4 %v = splat %x
        $32 %y = call @narrow %v
        ret %y
    }
  ssa:
    lines: ["func $32 @f", "call @middle"]
    absent: ["call @narrow"]
  calls:
    - {function: f, arguments: [42], result: 42}

- name: a feature's instruction stays behind the test for it
  targets: [riscv64]
  source: |
    local cpu "rv64gc,+zbb" func $64 @fast $64 %a {
        $64 %n = popcount %a
        ret %n
    }
    func $64 @f $64 %has $64 %a $64 %count {
        $64 %sum = $64 #0
    .loop
        jz %has .next
        $64 %n = call @fast %a
        %sum = add %sum %n
    .next
        %count = sub %count $64 #1
        jnz %count .loop
        ret %sum
    }
  passes: optimize
  ssa:
    lines: ["func $64 @f ", "%has", "%has", "call @fast"]
  assembly:
    riscv64: {lines: [".option push", ".option arch, +zbb", cpop, ".option pop", "f:", "call fast"]}
  calls:
    - {function: f, arguments: [1, 7, 2], result: 6}

- name: a program can ask for the processor's features as __builtin_cpu_supports does
  targets: [x86_64]
  source: |
    extern @__cpu_model
    func @__cpu_indicator_init
    func $32 @has_sse2 {
        call @__cpu_indicator_init
        $64 %address = add @__cpu_model $64 #12
        $32 %features = load %address
        %features = and %features $32 #16
        ret %features
    }
  calls:
    - {function: has_sse2, result: 16}
