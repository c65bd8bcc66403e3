- name: SSE rows read vector constants, and the allocator brings a blend's mask to xmm0
  targets: [x86_64]
  cpu: x86-64-v2
  source: |
    isa x86_64
    func $64 @f $f64 %unused $64 %n {
        $32x4 %a = movq %n
        %a = paddd %a [ $32x4 #1 #2 #3 #4 ]
        $32x4 %mask = movdqa [ $16x8 #0 #0 #0 #-1 #0 #0 #0 #0 ]
        $32x4 %b = pshufd %a $8 #0xff
        $32x4 %c = blendvps %a %b %mask
        %c = pslld %c $8 #4
        $64 %r = pextrq %c $8 #0
        ret %r
    }
  ssa:
    lines: ["paddd %a_0 [ $32x4 #1 #2 #3 #4 ]"]
  assembly:
    x86_64:
      lines: ["blendvps %xmm0,"]
  calls:
    - {function: f, arguments: [0.0, 0x500000006], result: 0x4000000070}

- name: a constant that is shorter than what the row reads is filled with zeros
  targets: [x86_64]
  source: |
    isa x86_64
    func $64 @f {
        $64x2 %ones = pcmpeqd $64x2 undef $64x2 undef
        $64x2 %kept = pand %ones [ $16 #-1 ]
        %kept = por %kept [ $8x4 #0 #0 #0 #1 ]
        $64x2 %upper = pshufd %kept $8 #0xee
        %kept = paddq %kept %upper
        $64 %r = movq %kept
        ret %r
    }
  calls:
    - {function: f, result: 0x100ffff}

- name: VEX rows have three operands, and 256 bits where their names say so
  targets: [x86_64]
  cpu: x86-64-v3
  source: |
    isa x86_64
    func $64 @f $64 %rdi {
        %xmm1 = vmovq %rdi
        %xmm9 = vpbroadcastq.256 %xmm1
        %xmm2 = vpaddq.256 %xmm9 [ $64x4 #1 #2 #3 #4 ]
        %xmm3 = vextracti128.256 %xmm2 $8 #1
        %xmm4 = vpaddq %xmm3 %xmm2
        vzeroupper
        %rax = vpextrq %xmm4 $8 #1
        ret
    }
  assembly:
    x86_64:
      lines: ["vpbroadcastq %xmm1, %ymm9", "vextracti128 $1, %ymm2, %xmm3", "vpaddq %xmm2, %xmm3, %xmm4"]
  calls:
    - {function: f, arguments: [100], result: 206}

- name: a virtual register outlives vzeroall
  targets: [x86_64]
  cpu: x86-64-v3
  source: |
    isa x86_64
    func $64 @f $64 %n {
        $64x2 %one = vmovq %n
        $64x4 %all = vpbroadcastq.256 %one
        vzeroall
        $64x2 %upper = vextracti128.256 %all $8 #1
        $64 %r = vmovq %upper
        ret %r
    }
  calls:
    - {function: f, arguments: [77], result: 77}

- name: a gather gets three registers, even from one value
  targets: [x86_64]
  cpu: x86-64-v3
  source: |
    isa x86_64
    func $32 @f $32 %n {
        &3 size #16
        movl [ &3 +4 ] %n
        $64 %table = leaq [ &3 +8 ]
        $32x4 %ones = vpcmpeqd $32x4 undef $32x4 undef
        $32x4 %got $32x4 %left = vpgatherdd %ones [ %table %ones *4 ] %ones
        $32 %r = vpextrd %got $8 #2
        ret %r
    }
  calls:
    - {function: f, arguments: [1234], result: 1234}

- name: a gather cannot write its index
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %xmm0 %xmm1 = vpgatherdd %xmm0 [ %rdi %xmm0 *4 ] %xmm1
        ret
    }
  error: {line: 3, text: "'vpgatherdd' cannot take these operands"}

- name: a result of 256 bits needs a register of 256 bits
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        $32x4 %a = vmovups.256 [ %rdi ]
        ret
    }
  error: {line: 3, text: "'vmovups.256' cannot take these operands"}

- name: a constant has at most 32 bytes
  targets: [x86_64]
  source: |
    isa x86_64
    func @f {
        %xmm0 = movups [ $64x5 #1 #2 #3 #4 #5 ]
        ret
    }
  error: {line: 3, text: at most 32 bytes}

- name: with AVX, scalar floats use the VEX forms and need no copies
  targets: [x86_64]
  cpu: x86-64-v3
  passes: O2
  source: |
    func $f64 @f $f64 %a $f64 %b $64 %n {
        $f64 %c = stof %n
        $f64 %difference = sub %a %b
        $f64 %quotient = div %a %difference
        $f64 %root = sqrt %b
        $f64 %sum = add %quotient %root
        $f64 %r = sub %c %sum
        ret %r
    }
  assembly:
    x86_64:
      lines: [vcvtsi2sdq, vsubsd, vdivsd, vsqrtsd, vaddsd, vsubsd]
      absent: [movaps]
  calls:
    - {function: f, arguments: [8.0, 4.0, 10], result: 6.0}
