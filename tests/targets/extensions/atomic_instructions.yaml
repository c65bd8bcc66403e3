- name: loads
  source: |
    func $32 @relaxed $64 %p {
        $32 %x = atomic.load relaxed %p
        ret %x
    }
    func $8 @acquire $64 %p {
        $8 %x = atomic.load acquire %p
        ret %x
    }
    func $64 @seq_cst $64 %p {
        $64 %x = atomic.load seq_cst %p
        ret %x
    }
  assembly:
    x86_64:
      lines: ["relaxed:", "movl (%rdi)", "acquire:", "movzbl (%rdi)", "seq_cst:", "movq (%rdi)"]
      absent: [fence, lock]
    aarch64:
      lines: ["relaxed:", "ldr w", "acquire:", "ldarb w", "seq_cst:", "ldar x"]
      absent: [dmb]
    riscv64:
      lines: ["relaxed:", lw, "acquire:", lbu, "fence r, rw", "seq_cst:", "fence rw, rw", "ld ", "fence r, rw"]
- name: stores
  source: |
    func @relaxed $64 %p $32 %x {
        atomic.store relaxed %p %x
        ret
    }
    func @release $64 %p {
        atomic.store release %p $16 #0
        ret
    }
    func @seq_cst $64 %p $64 %x {
        atomic.store seq_cst %p %x
        ret
    }
  assembly:
    x86_64:
      lines: ["relaxed:", "movl %esi, (%rdi)", "release:", "movw $0, (%rdi)", "seq_cst:", "xchgq %rsi, (%rdi)"]
      absent: [fence, lock]
    aarch64:
      lines: ["relaxed:", "str w1, [x0]", "release:", "stlrh wzr, [x0]", "seq_cst:", "stlr x1, [x0]"]
      absent: [dmb]
    riscv64:
      lines: ["relaxed:", sw, "release:", "fence rw, w", "sh zero", "seq_cst:", "fence rw, w", sd, "fence rw, rw"]
- name: fences
  source: |
    func @acquire {
        fence acquire
        ret
    }
    func @release {
        fence release
        ret
    }
    func @acq_rel {
        fence acq_rel
        ret
    }
  assembly:
    x86_64: {absent: [fence, lock]}
    aarch64: {lines: ["acquire:", dmb ishld, "release:", dmb ish, "acq_rel:", dmb ish]}
    riscv64: {lines: ["acquire:", "fence r, rw", "release:", "fence rw, w", "acq_rel:", fence.tso]}
- name: only an acquire fence is limited to loads
  source: |
    func @f {
        fence release
        fence acq_rel
        fence seq_cst
        ret
    }
  assembly:
    x86_64: {lines: [mfence]}
    aarch64: {lines: [dmb ish, dmb ish, dmb ish], absent: [ishld, ishst]}
    riscv64: {lines: ["fence rw, w", fence.tso, "fence rw, rw"], absent: ["fence r,"]}
- name: what is relaxed or within one thread is indivisible, but not ordered
  source: |
    func $32 @f $64 %p $32 %x {
        %x = atomic.load relaxed %p
        %x = atomic.load singlethread %p
        atomic.store relaxed %p %x
        atomic.store singlethread %p %x
        fence singlethread
        %x = atomic.add singlethread %p %x
        %x = cas singlethread %p %x %x
        ret %x
    }
  assembly:
    x86_64: {lines: ["movl (%rdi)", "movl (%rdi)", movl, movl, lock xaddl, lock cmpxchgl], absent: [fence]}
    aarch64: {lines: [ldxr, stxr, ldxr, stxr], absent: [lda, stl, dmb]}
    riscv64: {lines: ["amoadd.w ", "lr.w ", "sc.w "], absent: [fence, .aq, .rl]}
- name: an update in each ordering
  source: |
    func $32 @f $64 %p $32 %x {
        %x = atomic.add relaxed %p %x
        %x = atomic.add acquire %p %x
        %x = atomic.add release %p %x
        %x = atomic.add acq_rel %p %x
        %x = atomic.add seq_cst %p %x
        ret %x
    }
  assembly:
    x86_64:
      lines: [lock xaddl, lock xaddl, lock xaddl, lock xaddl, lock xaddl]
      absent: [fence, cmpxchg]
    aarch64:
      lines: [ldxr w, add w, stxr w, ldaxr w, stxr w, ldxr w, stlxr w, ldaxr w, stlxr w, ldaxr w, stlxr w]
      absent: [dmb, cmp]
    riscv64:
      lines: ["amoadd.w ", "amoadd.w.aq ", "amoadd.w.rl ", amoadd.w.aqrl, amoadd.w.aqrl]
      absent: [fence, lr.]
- name: a cas in each ordering
  source: |
    func $64 @f $64 %p $64 %x $64 %y {
        %x = cas relaxed %p %x %y
        %x = cas acquire %p %x %y
        %x = cas release %p %x %y
        %x = cas acq_rel %p %x %y
        %x = cas seq_cst %p %x %y
        ret %x
    }
  assembly:
    x86_64:
      lines: [lock cmpxchgq, lock cmpxchgq, lock cmpxchgq, lock cmpxchgq, lock cmpxchgq]
      absent: [fence]
    aarch64:
      lines: [ldxr x, cmp x, stxr w, ldaxr x, stxr w, ldxr x, stlxr w, ldaxr x, stlxr w, ldaxr x, stlxr w]
      absent: [dmb]
    riscv64:
      lines: ["lr.d ", "sc.d ", "lr.d.aq ", "sc.d ", "lr.d ", sc.d.rl, "lr.d.aq ", sc.d.rl, lr.d.aqrl, sc.d.rl]
      absent: [fence]
- name: each update of a whole register
  source: |
    func $64 @f $64 %p $64 %x {
        %x = atomic.swap %p %x
        %x = atomic.sub %p %x
        %x = atomic.and %p %x
        %x = atomic.or %p %x
        %x = atomic.xor %p %x
        %x = atomic.min %p %x
        %x = atomic.max %p %x
        %x = atomic.umin %p %x
        %x = atomic.umax %p %x
        %x = atomic.nand %p %x
        ret %x
    }
  assembly:
    x86_64:
      lines: [xchgq, negq, lock xaddq, andq, lock cmpxchgq, orq, lock cmpxchgq, xorq, lock cmpxchgq, cmov]
      absent: [lock and, lock or, lock xor]
    aarch64:
      lines: [ldaxr, stlxr, ldaxr, sub x, and x, orr x, eor x, ", lt", ", gt", ", cc", ", hi", and x, mvn x, stlxr]
      absent: [b.ne]
    riscv64:
      lines: [amoswap.d, amoadd.d, amoand.d, amoor.d, amoxor.d, amomin.d, amomax.d, amominu.d, amomaxu.d, lr.d]
- name: a narrow update
  source: |
    func $8 @f $64 %p $8 %x {
        %x = atomic.swap acquire %p %x
        %x = atomic.add release %p %x
        %x = atomic.and relaxed %p %x
        %x = atomic.or acq_rel %p %x
        ret %x
    }
  assembly:
    x86_64: {lines: [xchgb, lock xaddb, lock cmpxchgb, lock cmpxchgb]}
    aarch64: {lines: [ldaxrb, stxrb, ldxrb, stlxrb, ldxrb, stxrb, ldaxrb, stlxrb]}
    riscv64: {lines: ["lr.w.aq ", "sc.w ", "lr.w ", sc.w.rl, "amoand.w ", amoor.w.aqrl]}
- name: an update whose result nothing reads needs no register for it
  targets: [x86_64]
  source: |
    var @counts $32 ^4
    func @f $64 %p $64 %i $16 %x {
        $32 %a = atomic.add @counts +4 $32 #1
        $16 %b = atomic.sub %p %x
        $64 %offset = shl %i $8 #3
        $64 %q = add %p %offset
        $64 %c = atomic.and %q $64 #-2
        $8 %d = atomic.or %p $8 #-128
        $64 %e = atomic.xor %p $64 #0x100000000
        ret
    }
  assembly:
    x86_64:
      lines: ["lock addl $1, ", "lock subw %dx, (%rdi)", "lock andq $-2, (%rdi,%rsi,8)", "lock orb $-128, (%rdi)",
              movabsq, lock xorq]
      absent: [cmpxchg, xadd]
- name: a float is computed outside the loop of exclusive accesses
  source: |
    func $f64 @f $64 %p $f64 %x {
        %x = atomic.add acquire %p %x
        ret %x
    }
  assembly:
    x86_64: {lines: [addsd, lock cmpxchgq, jne]}
    aarch64: {lines: [fadd, ldaxr, cmp, stxr], absent: [stlxr]}
    riscv64: {lines: [fadd.d, "lr.d.aq ", "sc.d "]}
