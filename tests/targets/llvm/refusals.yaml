- name: a vector of 4096 lanes
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load <4096 x i8>, ptr %p
      ret void
    }
  error: {line: 2, text: "<4096 x i8> is not supported: it may have at most 4095 lanes"}

- name: a vector with odd lanes that no integer holds
  language: llvm
  source: |
    @v = global <128 x i128> zeroinitializer
  error: {line: 1, text: "<128 x i128> is not supported: it may have at most 127 lanes"}

- name: a scalable vector
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load <vscale x 4 x i32>, ptr %p
      ret void
    }
  error: {line: 2, text: "a 'vscale' vector is not supported"}

- name: an intrinsic that no target has
  language: llvm
  source: |
    define void @f(<16 x i32> %v) {
      %r = call <16 x i32> @llvm.x86.avx512.conflict.d.512(<16 x i32> %v)
      ret void
    }
    declare <16 x i32> @llvm.x86.avx512.conflict.d.512(<16 x i32>)
  error: {line: 2, text: "the intrinsic 'llvm.x86.avx512.conflict.d.512' is not supported"}

- name: an intrinsic whose vectors differ in length
  language: llvm
  source: |
    define void @f(ptr %p, <4 x i32> %v) {
      call void @llvm.masked.store.v4i32.p0(<4 x i32> %v, ptr %p, i32 4, <2 x i1> zeroinitializer)
      ret void
    }
    declare void @llvm.masked.store.v4i32.p0(<4 x i32>, ptr, i32, <2 x i1>)
  error: {line: 2, text: "llvm.masked.store is not supported with these types"}

- name: a shuffle past its vectors
  language: llvm
  source: |
    define void @f(<4 x i32> %v) {
      %r = shufflevector <4 x i32> %v, <4 x i32> %v, <2 x i32> <i32 0, i32 8>
      ret void
    }
  error: {line: 2, text: "a mask must hold constants below 8"}

- name: an address that does not start at a byte
  language: llvm
  source: |
    @v = global <2 x i100> <i100 0, i100 ptrtoint (ptr @v to i100)>
  error: {line: 1, text: "an address in a lane of <2 x i100> is not supported"}

- name: addresses as the words of a long constant
  language: llvm
  source: |
    define void @f(ptr %p) {
      store i256 bitcast (<4 x i64> splat (i64 ptrtoint (ptr @f to i64)) to i256), ptr %p
      ret void
    }
  error: {line: 2, text: "a constant 'bitcast' of an address to i256 is not supported"}

- name: a masked access to lanes that share bytes
  language: llvm
  source: |
    define void @f(ptr %p) {
      call void @llvm.masked.store.v2i4.p0(<2 x i4> zeroinitializer, ptr %p, i32 1, <2 x i1> zeroinitializer)
      ret void
    }
    declare void @llvm.masked.store.v2i4.p0(<2 x i4>, ptr, i32, <2 x i1>)
  error: {line: 2, text: "llvm.masked.store is not supported with these types"}

- name: a number that no half is
  language: llvm
  source: |
    @h = global half 2049.0
  error: {line: 1, text: "a half cannot hold this constant exactly"}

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

- name: an invoke without a personality
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      invoke void %p() to label %a unwind label %a
    a:
      ret void
    }
  error: {line: 2, text: 'needs a personality'}

- name: an ifunc whose resolver is only declared
  language: llvm
  source: |
    @f = ifunc void (), ptr @g
    declare ptr @g()
  error: {line: 1, text: "an ifunc must name something that the module defines"}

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

- name: a convention that preserves whole vector registers
  language: llvm
  source: |
    declare preserve_allcc void @f()
  error: {line: 1, text: "'preserve_allcc' is not supported"}

- name: an unknown intrinsic
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %r = call ptr @llvm.eh.dwarf.cfa(i32 0)
      ret void
    }
    declare ptr @llvm.eh.dwarf.cfa(i32)
  error: {line: 2, text: "'llvm.eh.dwarf.cfa' is not supported"}

- name: a library function that is defined by its intrinsic
  language: llvm
  source: |
    define i32 @fegetround() {
      %r = call i32 @llvm.get.rounding()
      ret i32 %r
    }
    declare i32 @llvm.get.rounding()
  error: {line: 2, text: "llvm.get.rounding needs the C library's fegetround, but this module defines that name, which is not supported"}

- name: an intrinsic whose library function is defined later, under another name
  language: llvm
  source: |
    define internal fp128 @down(fp128 %x) {
      %r = call fp128 @llvm.floor.f128(fp128 %x)
      ret fp128 %r
    }
    @floorl = alias fp128 (fp128), ptr @down
    @floorf128 = alias fp128 (fp128), ptr @down
    declare fp128 @llvm.floor.f128(fp128)
  error: {line: 2, text: "llvm.floor needs the C library's floor"}

- name: an intrinsic with the wrong types
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %r = call i32 @llvm.ctpop.i32(ptr %p)
      ret void
    }
    declare i32 @llvm.ctpop.i32(ptr)
  error: {line: 2, text: "with these types"}

- name: an atomic of 256 bits
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %v = load atomic i256, ptr %p seq_cst, align 32
      ret void
    }
  error: {line: 2, text: "i256 is not supported"}

- name: a parameter in a register of AVX-512
  targets: [x86_64]
  language: llvm
  source: |
    define internal fastcc void @own(<16 x float> %v) "target-features"="+avx512f" {
      ret void
    }
    define void @f(<16 x float> %v) "target-features"="+avx2,+avx512f" {
      ret void
    }
  error: {line: 4, text: "<16 x float> is not supported with the feature '+avx512f'"}

- name: a result in a register of AVX-512
  targets: [x86_64]
  language: llvm
  source: |
    declare <8 x i64> @g(<4 x i64>)
    define void @f(<4 x i64> %v) #0 {
      %r = call <8 x i64> @g(<4 x i64> %v)
      ret void
    }
    attributes #0 = { "target-features"="+avx512f" }
  error: {line: 3, text: "<8 x i64> is not supported with the feature '+avx512f'"}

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

- name: the address of a block in assembly
  language: llvm
  source: |
    define void @f() {
      call void asm sideeffect "nop", "r"(ptr blockaddress(@f, %there))
      br label %there
    there:
      ret void
    }
  error: {line: 2, text: "a 'blockaddress' as an operand of assembly is not supported"}

- name: assembly with labels whose addresses are known
  language: llvm
  source: |
    @table = global ptr blockaddress(@f, %there)
    define void @f() {
      callbr void asm sideeffect "nop", "!i"() to label %next [label %there]
    next:
      ret void
    there:
      ret void
    }
  error: {line: 3, text: "'callbr' in a function that has a 'blockaddress' is not supported"}
