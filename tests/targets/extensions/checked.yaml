- name: each checked operation gives the wrapped value and a flag
  source: |
    func $8 $1 @addo $8 %a $8 %b {
        $8 %r $1 %o = addo %a %b
        ret %r %o
    }
    func $16 $8 @uaddo $16 %a $16 %b {
        $16 %r $8 %o = uaddo %a %b
        ret %r %o
    }
    func $32 $32 @subo $32 %a $32 %b {
        $32 %r $32 %o = subo %a %b
        ret %r %o
    }
    func $64 $64 @usubo $64 %a $64 %b {
        $64 %r $64 %o = usubo %a %b
        ret %r %o
    }
    func $64 $8 @mulo $64 %a $64 %b {
        $64 %r $8 %o = mulo %a %b
        ret %r %o
    }
    func $12 $8 @umulo $12 %a $12 %b {
        $12 %r $8 %o = umulo %a %b
        ret %r %o
    }
    func $32 $8 @addc $32 %a $32 %b $8 %c {
        $32 %r $8 %o = addc %a %b %c
        ret %r %o
    }
    func $64 $8 @subb $64 %a $64 %b $8 %c {
        $64 %r $8 %o = subb %a %b %c
        ret %r %o
    }
  calls:
    - {function: addo, arguments: [127, 1], result: [-128, 1]}
    - {function: addo, arguments: [-1, 1], result: [0, 0]}
    - {function: uaddo, arguments: [65535, 2], result: [1, 1]}
    - {function: uaddo, arguments: [32767, 1], result: [32768, 0]}
    - {function: subo, arguments: [0, -2147483648], result: [-2147483648, 1]}
    - {function: subo, arguments: [-1, -2147483648], result: [2147483647, 0]}
    - {function: usubo, arguments: [1, 2], result: [-1, 1]}
    - {function: usubo, arguments: [2, 2], result: [0, 0]}
    - {function: mulo, arguments: [0x100000000, 0x80000000], result: [0x8000000000000000, 1]}
    - {function: mulo, arguments: [0x100000000, -0x80000000], result: [0x8000000000000000, 0]}
    - {function: umulo, arguments: [64, 64], result: [0, 1]}
    - {function: umulo, arguments: [63, 65], result: [4095, 0]}
    - {function: addc, arguments: [-1, 0, 2], result: [0, 1]}
    - {function: addc, arguments: [-1, 0, 0], result: [-1, 0]}
    - {function: subb, arguments: [5, 5, 128], result: [-1, 1]}
    - {function: subb, arguments: [5, 4, 1], result: [0, 0]}

- name: a checked addition branches on the hardware's flag
  source: |
    func $64 @f $64 %a $64 %b {
        $64 %sum $1 %overflows = addo %a %b
        jnz %overflows .failed .done
    .done
        ret %sum
    .failed
        ret $64 #-1
    }
  assembly:
    x86_64:
      lines: [addq, jo]
      absent: [seto, setb, cmp, test]
    aarch64:
      lines: [adds, b.vs]
      absent: [cset, cmp]
    riscv64:
      lines: [add, slt, slti, bne]
      absent: [xor, sltu]
  calls:
    - {function: f, arguments: [2, 3], result: 5}
    - {function: f, arguments: [0x7fffffffffffffff, 3], result: -1}

- name: a checked product branches on the hardware's flag
  source: |
    func $64 @signed $64 %a $64 %b {
        $64 %product $1 %overflows = mulo %a %b
        jnz %overflows .failed
        ret %product
    .failed
        ret $64 #-1
    }
    func $64 @unsigned $64 %a $64 %b {
        $64 %product $1 %overflows = umulo %a %b
        jnz %overflows .failed
        ret %product
    .failed
        ret $64 #-1
    }
  assembly:
    x86_64:
      lines: ["signed:", imulq, jo, "unsigned:", mulq, jo]
      absent: [seto, setb, cmp, test]
    aarch64:
      lines: ["signed:", smulh, "asr #63", b.ne, "unsigned:", umulh, cbnz]
      absent: [cset]
    riscv64:
      lines: ["signed:", mulh, srai, bne, "unsigned:", mulhu, bne]
      absent: [sltu]
  calls:
    - {function: signed, arguments: [-6, 7], result: -42}
    - {function: signed, arguments: [0x4000000000000000, 2], result: -1}
    - {function: unsigned, arguments: [0x4000000000000000, 2], result: 0x8000000000000000}
    - {function: unsigned, arguments: [0x4000000000000000, 4], result: -1}

- name: a flag stays out of registers although other code comes before its jump
  source: |
    var @cell $64
    func $64 @stores $64 %a $64 %b {
        $64 %sum $8 %carries = uaddo %a %b
        store @cell %sum
        jnz %carries .failed
        ret $64 #0
    .failed
        ret $64 #1
    }
    func $64 @computes $64 %a $64 %b {
        $64 %sum $8 %carries = uaddo %a %b
        $64 %small = ult %sum $64 #5
        $64 %other = select %small %a %b
        jnz %carries .failed
        ret %other
    .failed
        ret %sum
    }
  assembly:
    x86_64:
      absent: [seto, setb]
    aarch64:
      absent: [cset]
  calls:
    - {function: stores, arguments: [-1, 1], result: 1}
    - {function: stores, arguments: [-2, 1], result: 0}
    - {function: computes, arguments: [-1, 9], result: 8}
    - {function: computes, arguments: [1, 2], result: 1}
    - {function: computes, arguments: [1, 7], result: 7}

- name: a saturating addition selects on the hardware's flag
  source: |
    func $32 @f $32 %a $32 %b {
        $32 %sum $1 %carries = uaddo %a %b
        %sum = select %carries $32 #-1 %sum
        ret %sum
    }
  assembly:
    x86_64:
      lines: [addl, cmovb]
      absent: [seto, setb, test]
    aarch64:
      lines: [adds, csel]
      absent: [cset, cmp]
  calls:
    - {function: f, arguments: [0xfffffff0, 17], result: -1}
    - {function: f, arguments: [3, 17], result: 20}

- name: carries and borrows go from one word to the next in the hardware's flag
  source: |
    func $64 @top $64 %a0 $64 %a1 $64 %b0 $64 %b1 {
        $64 %s0 $1 %c = uaddo %a0 %b0
        $64 %s1 %c = addc %a1 %b1 %c
        $64 %s2 %c = addc %s0 %s1 %c
        ret %s2
    }
    func $64 @difference $64 %a0 $64 %a1 $64 %b0 $64 %b1 {
        $64 %d0 $1 %c = usubo %a0 %b0
        $64 %d1 %c = subb %a1 %b1 %c
        $64 %d2 %c = subb %d0 %d1 %c
        ret %d2
    }
  assembly:
    x86_64:
      lines: [addq, adcq, adcq, subq, sbbq, sbbq]
      absent: [seto, setb]
    aarch64:
      lines: [adds, adcs, adc, subs, sbcs, sbc]
      absent: [cset, cmp]
  calls:
    - {function: top, arguments: [-1, -1, 3, 0], result: 3}
    - {function: top, arguments: [1, 2, 3, 4], result: 10}
    - {function: difference, arguments: [0, 0, 1, 0], result: -1}
    - {function: difference, arguments: [9, 5, 1, 2], result: 5}

- name: one multiplication gives both halves of a product
  source: |
    func $64 @f $64 %a $64 %b {
        $64 %low = mul %a %b
        $64 %high = umulh %b %a
        $64 %folded = xor %low %high
        ret %folded
    }
  assembly:
    x86_64:
      lines: [mulq]
      absent: [imul]
  calls:
    - {function: f, arguments: [-1, 6], result: -1}
    - {function: f, arguments: [7, 6], result: 42}

- name: an operation whose flag is unused becomes the plain one
  passes: dce
  source: |
    func $32 @f $32 %a $32 %b {
        $32 %sum $1 %o = addo %a %b
        $32 %product $1 %p = umulo %sum %b
        ret %product
    }
  ssa:
    lines: ["= add %a", "= mul %sum"]
    absent: [addo, mulo]
  calls:
    - {function: f, arguments: [2, 3], result: 15}

- name: constants fold into both results
  passes: fold
  source: |
    func $8 $8 @f {
        $8 %sum $8 %carry = uaddo $8 #200 $8 #100
        %sum %carry = addc %sum $8 #211 %carry
        ret %sum %carry
    }
  ssa:
    lines: ["ret $8 #0 $8 #1"]
    absent: [add]
  calls:
    - {function: f, result: [0, 1]}

- name: the optimiser drops a check that cannot fail, and shares equal ones
  passes: optimize
  source: |
    func $32 @small $8 %a $8 %b {
        $32 %x = zext %a
        $32 %y = zext %b
        $32 %product $1 %o = mulo %x %y
        jnz %o .failed
        ret %product
    .failed
        trap
    }
    func $8 @twice $32 %a $32 %b {
        $32 %x $8 %first = subo %a %b
        $32 %y $8 %second = subo %a %b
        $8 %difference = sub %first %second
        ret %difference
    }
  ssa:
    lines: ["@small", "= mul ", "@twice", "ret $8 #0"]
    absent: [mulo, subo, trap]
  calls:
    - {function: small, arguments: [255, 255], result: 65025}
    - {function: twice, arguments: [-2147483648, 1], result: 0}

- name: checked arithmetic needs two targets
  source: |
    func $32 @f $32 %a {
        $32 %sum = addo %a %a
        ret %sum
    }
  error: {line: 2, text: "'addo' takes 2 targets and 2 operands, not 1 and 2"}

- name: checked arithmetic takes no floats
  source: |
    func @f $f32 %a {
        $f32 %sum $1 %o = mulo %a %a
        ret
    }
  error: {line: 2, text: "'mulo' needs an integer here"}

- name: an addition with carry needs its carry
  source: |
    func @f $32 %a {
        $32 %sum $1 %o = addc %a %a
        ret
    }
  error: {line: 2, text: "'addc' takes 2 targets and 3 operands"}

- name: the value and the flag are two registers
  source: |
    func @f $32 %a {
        $32 %sum %sum = addo %a %a
        ret
    }
  error: {line: 2, text: "'addo' needs two different targets"}
