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
    lines: [barrier, store volatile, "barrier %p", load volatile]
    absent: [fence]

- name: acquiring and releasing are barriers on x86_64
  language: llvm
  targets: [x86_64]
  source: |
    define void @f(ptr %p) {
      %v = load atomic i32, ptr %p acquire, align 4
      %w = add i32 %v, 1
      store atomic i32 %w, ptr %p release, align 4
      fence acq_rel
      ret void
    }
  ssa:
    lines: [load volatile, barrier, add, barrier, store volatile, barrier]
    absent: [fence]

- name: acquiring and releasing are fences elsewhere
  language: llvm
  targets: [aarch64, riscv64]
  source: |
    define void @f(ptr %p) {
      %v = load atomic i32, ptr %p acquire, align 4
      %w = add i32 %v, 1
      store atomic i32 %w, ptr %p release, align 4
      fence acq_rel
      ret void
    }
  ssa:
    lines: [load volatile, fence, add, fence, store volatile, fence]

- name: a sequential store is followed by a fence everywhere
  language: llvm
  source: |
    define void @f(ptr %p) {
      store atomic i32 1, ptr %p seq_cst, align 4
      ret void
    }
  ssa:
    lines: [store volatile, fence]
