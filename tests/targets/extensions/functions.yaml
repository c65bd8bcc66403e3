- name: bit operations and upper products take the hardware's instructions
  source: |
    func $64 @mixed $64 %x $64 %n {
        $64 %a = rotl %x %n
        $64 %b = bswap %a
        $64 %c = umulh %b %x
        $64 %d = clz %c
        $64 %e = ctz %d
        ret %e
    }
  assembly:
    x86_64: {lines: [rolq, bswapq, mulq, bsrq, bsfq]}
    aarch64: {lines: [ror, rev, umulh, clz, rbit, clz]}
    riscv64: {lines: [mulhu]}
  calls:
    - {function: mixed, arguments: [0, 5], result: 6}
    - {function: mixed, arguments: [-1, 5], result: 64}

- name: fma rounds once, and is an instruction where there is one
  source: |
    func $f64 @fused $f64 %x $f64 %y $f64 %z {
        $f64 %r = fma %x %y %z
        ret %r
    }
  assembly:
    x86_64: {lines: [call]}
    aarch64: {lines: [fmadd]}
    riscv64: {lines: [fmadd.d]}
  calls:
    - {function: fused, arguments: [134217729, 134217727, -18014398509481984], result: -1}

- name: a barrier stays, keeps its slot in memory, and has no code
  source: |
    func $64 @kept $64 %x {
        $64 %cell = slot $64 #8 $64 #8
        store %cell %x
        barrier %cell $f32 #1
        $64 %y = load %cell
        barrier
        ret %y
    }
  passes: promote,fold,dce
  ssa:
    lines: [slot, store, barrier, load, barrier]
  assembly:
    x86_64: {absent: [fence, call, xmm]}
    aarch64: {absent: [dmb, fmov]}
    riscv64: {absent: [fence, call, fmv]}
  calls:
    - {function: kept, arguments: [7], result: 7}

- name: bswap of part of a byte
  source: |
    func $12 @f $12 %x {
        $12 %y = bswap %x
        ret %y
    }
  error: {line: 2, text: "needs whole bytes"}

- name: sqrt of an integer
  source: |
    func $32 @f $32 %x {
        $32 %y = sqrt %x
        ret %y
    }
  error: {line: 2, text: "needs a float"}

- name: fma of two operands
  source: |
    func $f32 @f $f32 %x {
        $f32 %y = fma %x %x
        ret %y
    }
  error: {line: 2, text: "3 operands"}
