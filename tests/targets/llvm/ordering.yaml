- name: what needs no instruction still orders accesses
  language: llvm
  source: |
    define i32 @f(ptr %p) {
      fence syncscope("singlethread") seq_cst
      store volatile i32 1, ptr %p
      call void asm sideeffect "", "r,~{memory}"(ptr %p)
      %v = load atomic i32, ptr %p monotonic, align 4
      ret i32 %v
    }
  ssa:
    lines: [fence singlethread, store volatile, "barrier %p", atomic.load relaxed]
  assembly:
    x86_64: {absent: [fence, lock]}
    aarch64: {absent: [dmb]}
    riscv64: {absent: [fence]}

- name: every atomic instruction keeps its ordering
  language: llvm
  source: |
    define void @f(ptr %p) {
      %u = load atomic i32, ptr %p unordered, align 4
      %v = load atomic i32, ptr %p acquire, align 4
      store atomic i32 %v, ptr %p release, align 4
      fence acq_rel
      %a = atomicrmw nand ptr %p, i32 %u monotonic, align 4
      %b = atomicrmw volatile fmax ptr %p, float 1.0 acquire, align 4
      %c = cmpxchg weak ptr %p, i32 1, i32 2 release acquire, align 4
      %d = cmpxchg ptr %p, ptr null, ptr %p monotonic monotonic, align 8
      ret void
    }
  ssa:
    lines: [atomic.load relaxed, atomic.load acquire, atomic.store release, fence acq_rel, atomic.nand relaxed,
            atomic.max acquire, cas acq_rel, cas relaxed]
    absent: [jnz, barrier, volatile]

- name: an ordering that the instruction cannot have
  language: llvm
  source: |
    define i32 @f(ptr %p) {
      %v = load atomic i32, ptr %p release, align 4
      ret i32 %v
    }
  error: {line: 2, text: "cannot be 'release'"}

- name: atomics of 128 bits
  language: llvm
  targets: [aarch64]
  source: |
    @cell = global i128 18446744073709551615, align 16
    define i64 @high() {
      %v = load atomic i128, ptr @cell acquire, align 16
      %shifted = lshr i128 %v, 64
      %r = trunc i128 %shifted to i64
      ret i64 %r
    }
    define i64 @add(i64 %n) {
      %wide = sext i64 %n to i128
      %old = atomicrmw add ptr @cell, i128 %wide seq_cst, align 16
      %r = trunc i128 %old to i64
      ret i64 %r
    }
    define i32 @swap() {
      %pair = cmpxchg ptr @cell, i128 18446744073709551616, i128 -1 seq_cst seq_cst, align 16
      %swapped = extractvalue { i128, i1 } %pair, 1
      %r = zext i1 %swapped to i32
      ret i32 %r
    }
    define i64 @least() {
      store atomic i128 5, ptr @cell release, align 16
      %old = atomicrmw min ptr @cell, i128 -36893488147419103232 monotonic, align 16
      %r = trunc i128 %old to i64
      ret i64 %r
    }
  calls:
    - {function: swap, result: 0}
    - {function: add, arguments: [1], result: -1}
    - {function: high, result: 1}
    - {function: swap, result: 1}
    - {function: high, result: -1}
    - {function: least, result: 5}
    - {function: high, result: -2}
