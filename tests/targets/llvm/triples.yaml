- name: clang's triple and layout for x86_64
  language: llvm
  targets: [x86_64]
  source: |
    target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
    target triple = "x86_64-unknown-linux-gnu"
    define i32 @f(i32 %mode) {
      call i32 @fesetround(i32 %mode)
      %r = call i32 @llvm.get.rounding()
      call i32 @fesetround(i32 0)
      ret i32 %r
    }
    declare i32 @fesetround(i32)
    declare i32 @llvm.get.rounding()
  calls:
    - {function: f, arguments: [3072], result: 0}
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [2048], result: 2}
    - {function: f, arguments: [1024], result: 3}

- name: clang's triple and layout for aarch64
  language: llvm
  targets: [aarch64]
  source: |
    target datalayout = "e-m:e-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"
    target triple = "aarch64-unknown-linux-gnu"
    define i32 @f(i32 %mode) {
      call i32 @fesetround(i32 %mode)
      %r = call i32 @llvm.get.rounding()
      call i32 @fesetround(i32 0)
      ret i32 %r
    }
    declare i32 @fesetround(i32)
    declare i32 @llvm.get.rounding()
  calls:
    - {function: f, arguments: [12582912], result: 0}
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [4194304], result: 2}
    - {function: f, arguments: [8388608], result: 3}

- name: clang's triple and layout for riscv64
  language: llvm
  targets: [riscv64]
  source: |
    target datalayout = "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"
    target triple = "riscv64-unknown-linux-gnu"
    define i32 @f(i32 %mode) {
      call i32 @fesetround(i32 %mode)
      %r = call i32 @llvm.get.rounding()
      call i32 @fesetround(i32 0)
      ret i32 %r
    }
    declare i32 @fesetround(i32)
    declare i32 @llvm.get.rounding()
  calls:
    - {function: f, arguments: [1], result: 0}
    - {function: f, arguments: [0], result: 1}
    - {function: f, arguments: [3], result: 2}
    - {function: f, arguments: [2], result: 3}

- name: pointers of 32 bits
  language: llvm
  source: |
    target triple = "x86_64-unknown-linux-gnux32"
  error: {line: 1, text: "'x86_64-unknown-linux-gnux32' is not supported"}
