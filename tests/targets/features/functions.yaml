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
