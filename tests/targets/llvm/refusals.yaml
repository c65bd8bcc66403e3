- name: a general vector
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load <4 x i32>, ptr %p
      ret void
    }
  error: {line: 2, text: "<4 x i32> is not supported"}

- name: half
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load half, ptr %p
      ret void
    }
  error: {line: 2, text: "'half' is not supported"}

- name: an integer of 4097 bits
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load i4097, ptr %p
      ret void
    }
  error: {line: 2, text: "i4097 is not supported"}

- name: an address space
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load ptr addrspace(1), ptr %p
      ret void
    }
  error: {line: 2, text: "'addrspace' is not supported"}

- name: exceptions
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      invoke void %p() to label %a unwind label %a
    a:
      ret void
    }
  error: {line: 2, text: "'invoke' is not supported"}

- name: inline assembly
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      call void asm "nop", ""()
      ret void
    }
  error: {line: 2, text: "inline assembly is not supported"}

- name: empty assembly that reads a register
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %r = call i64 asm "", "={sp}"()
      ret void
    }
  error: {line: 2, text: "reads a named register"}

- name: module assembly
  language: llvm
  source: |
    module asm "nop"
  error: {line: 1, text: "'module asm' is not supported"}

- name: an ifunc
  language: llvm
  source: |
    @f = ifunc void (), ptr @g
  error: {line: 1, text: "'ifunc' is not supported"}

- name: another calling convention
  language: llvm
  source: |
    declare win64cc void @f()
  error: {line: 1, text: "'win64cc' is not supported"}

- name: an attribute that changes the convention
  language: llvm
  source: |
    declare void @f(i32 inreg)
  error: {line: 1, text: "'inreg' is not supported"}

- name: a naked function
  language: llvm
  source: |
    define void @f() #0 {
      unreachable
    }
    attributes #0 = { naked }
  error: {line: 1, text: "'naked' is not supported"}

- name: a result in three registers
  language: llvm
  source: |
    declare { i64, i64, i64 } @f()
  error: {line: 1, text: "{ i64, i64, i64 } is not supported"}

- name: an unknown intrinsic
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %r = call ptr @llvm.returnaddress(i32 0)
      ret void
    }
    declare ptr @llvm.returnaddress(i32)
  error: {line: 2, text: "'llvm.returnaddress' is not supported"}

- name: a library function that is defined by its intrinsic
  language: llvm
  source: |
    define double @floor(double %x) {
      %r = call double @llvm.floor.f64(double %x)
      ret double %r
    }
    declare double @llvm.floor.f64(double)
  error: {line: 2, text: "llvm.floor needs the C library's floor, but this module defines that name, which is not supported"}

- name: an intrinsic whose library function is defined later, under another name
  language: llvm
  source: |
    define internal float @least(float %x, float %y) {
      %r = call float @llvm.minnum.f32(float %x, float %y)
      ret float %r
    }
    @fminf = alias float (float, float), ptr @least
    declare float @llvm.minnum.f32(float, float)
  error: {line: 2, text: "llvm.minnum needs the C library's fminf"}

- name: an intrinsic with the wrong types
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %r = call i32 @llvm.ctpop.i32(ptr %p)
      ret void
    }
    declare i32 @llvm.ctpop.i32(ptr)
  error: {line: 2, text: "with these types"}

- name: an argument of more than 128 bits
  language: llvm
  source: |
    declare void @f(i129)
  error: {line: 1, text: "i129 is not supported"}

- name: an atomic of 128 bits
  targets: [x86_64, riscv64]
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load atomic i128, ptr %p seq_cst, align 16
      ret void
    }
  error: {line: 2, text: "i128 is not supported"}

- name: another system
  language: llvm
  source: |
    target triple = "x86_64-apple-macosx"
  error: {line: 1, text: "'x86_64-apple-macosx' is not supported"}

- name: another layout
  language: llvm
  source: |
    target datalayout = "E-m:e"
  error: {line: 1, text: "'datalayout' is not supported"}

- name: a distance between globals in data
  language: llvm
  source: |
    @a = global i8 0
    @b = global i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @b to i64))
  error: {line: 2, text: "an address plus an offset"}
