# Labels, falling through, phis as people write them, and the names that are printed.
- name: falling through becomes jumps, and an unneeded second label is left out
  source: |
    func $64 @sign $64 %x {
        jn %x .negative .other
    .negative
        ret $64 #-1
    .other
        jz %x .zero .positive
    .positive
        $64 %r = $64 #1
    .end
        ret %r
    .zero
        ret $64 #0
    }
  ssa: |
    func $64 @sign $64 %x {
    .L0
        jn %x .negative .other
    .negative
        ret $64 #-1
    .other
        jz %x .zero
    .positive
        $64 %r_0 = $64 #1
        j .end
    .end
        ret %r_0
    .zero
        ret $64 #0
    }
  calls:
    - {function: sign, arguments: [-5], result: -1}
    - {function: sign, arguments: [0], result: 0}
    - {function: sign, arguments: [5], result: 1}

- name: several labels mark one instruction, and code after a return is its own block
  source: |
    func $64 @pick $64 %x {
        jp %x .first
        jn %x .second
        ret $64 #0
        ret $64 #99
    .first ; a comment may follow a label
    .second .third ret $64 #1
    }
  calls:
    - {function: pick, arguments: [1], result: 1}
    - {function: pick, arguments: [-1], result: 1}
    - {function: pick, arguments: [0], result: 0}

- name: a label in a phi stands for the unlabelled blocks below it
  source: |
    func $64 @classify $64 %x {
    .start
        jz %x .zero
        jn %x .end
        j .end
    .zero
        j .end
    .end
        $64 %r = phi .start %x .zero $64 #100
        ret %r
    }
  calls:
    - {function: classify, arguments: [0], result: 100}
    - {function: classify, arguments: [-3], result: -3}
    - {function: classify, arguments: [4], result: 4}

- name: an independent phi moves to the top, and phis read before they write
  source: |
    func $64 @swap $64 %n {
    .start
        j .loop
    .loop
        $64 %a = phi .start $64 #1 .loop %b
        %n = sub %n $64 #1
        $64 %b = phi .start $64 #2 .loop %a
        jp %n .loop
        ret %b
    }
  calls:
    - {function: swap, arguments: [1], result: 2}
    - {function: swap, arguments: [2], result: 1}
    - {function: swap, arguments: [3], result: 2}

- name: a type may be written below a use, or on an operand
  source: |
    func $32 @late {
        j .assign
    .use
        %y = add %x $32 %x
        ret $32 %y
    .assign
        %x = $32 #4
        j .use
    }
  calls:
    - {function: late, result: 8}

- name: invented names never clash with those in use
  source: |
    func $64 @clash $64 %a_0 $64 %0 {
        $64 %a = add %a_0 %0
        %a = mul %a %a_0
        $64 % = add %a %0
    .L0
        ret %
    }
  ssa: |
    func $64 @clash $64 %a_0 $64 %0 {
    .L1
        $64 %a_1 = add %a_0 %0
        $64 %a_2 = mul %a_1 %a_0
        $64 %1 = add %a_2 %0
        j .L0
    .L0
        ret %1
    }
  calls:
    - {function: clash, arguments: [2, 3], result: 13}

- name: a register that is only read is undefined
  source: |
    func $64 @masked {
        $64 %zero = and $64 %never $64 #0
        ret %zero
    }
  ssa:
    lines: ["and $64 undef $64 #0"]
  calls:
    - {function: masked, result: 0}

- name: volatile accesses keep their mark
  source: |
    var @cell $32
    func $32 @touch {
        store volatile @cell $32 #5
        $32 %x = load volatile @cell
        ret %x
    }
  ssa:
    lines: [store volatile @cell, load volatile @cell]
  calls:
    - {function: touch, result: 5}
