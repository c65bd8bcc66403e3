# scripts/llvm_vectors.py compares each instruction with llc. These are the cases that it cannot have.

- name: a vector is one portable vector, and its access keeps its alignment
  language: llvm
  source: |
    @cell = global <4 x i32> <i32 1, i32 2, i32 3, i32 4>
    define i32 @f(i32 %n) {
      %v = load <4 x i32>, ptr @cell, align 16
      %w = shl <4 x i32> %v, splat (i32 4)
      %r = extractelement <4 x i32> %w, i32 %n
      ret i32 %r
    }
  ssa:
    lines: ["$32x4 %v_0 = load align #16 @cell", "$32x4 %w_0 = shl %v_0 $32 #4"]
  calls:
    - {function: f, arguments: [2], result: 48}

- name: poison does not trap
  language: llvm
  source: |
    @sink = global [16 x i64] zeroinitializer
    define i32 @f(i32 %n) {
      %v = insertelement <3 x i32> poison, i32 %n, i32 %n
      %w = shl <3 x i32> %v, <i32 32, i32 poison, i32 -1>
      %x = lshr <3 x i32> %w, %v
      %a = extractelement <3 x i32> %x, i32 %n
      %b = extractelement <3 x i32> %x, i128 -1
      %odd = insertelement <3 x i40> undef, i40 1, i32 %n
      %c = extractelement <3 x i40> %odd, i32 %n
      store volatile i32 %a, ptr @sink
      store volatile i32 %b, ptr @sink
      store volatile i40 %c, ptr @sink
      %frozen = freeze <3 x i32> poison
      %zeros = sub <3 x i32> %frozen, %frozen
      %r = call i32 @llvm.vector.reduce.or.v3i32(<3 x i32> %zeros)
      ret i32 %r
    }
    declare i32 @llvm.vector.reduce.or.v3i32(<3 x i32>)
  calls:
    - {function: f, arguments: [2000000000], result: 0}
    - {function: f, arguments: [-1], result: 0}

- name: lanes are packed in memory, and a store leaves the padding alone
  language: llvm
  source: |
    @flags = global { <12 x i1>, <3 x i4>, <3 x i8> } { <12 x i1> <i1 1, i1 0, i1 0, i1 1, i1 undef, i1 1, i1 0, i1 0, i1 0, i1 1, i1 1, i1 0>, <3 x i4> <i4 1, i4 -1, i4 3>, <3 x i8> splat (i8 5) }
    @cell = global i64 -1
    define i64 @initialiser() {
      %r = load i64, ptr @flags
      ret i64 %r
    }
    define i64 @stored() {
      store <3 x i8> <i8 1, i8 2, i8 3>, ptr @cell
      store <8 x i1> <i1 0, i1 1, i1 0, i1 0, i1 0, i1 0, i1 1, i1 0>, ptr getelementptr (i8, ptr @cell, i64 4)
      %r = load i64, ptr @cell
      ret i64 %r
    }
  calls:
    - {function: initialiser, result: 0x0005050503F10629}
    - {function: stored, result: 0xFFFFFF42FF030201}

- name: constant expressions on vectors
  language: llvm
  source: |
    @numbers = global [4 x i32] [i32 10, i32 20, i32 30, i32 40]
    @places = global <2 x ptr> getelementptr (i32, ptr @numbers, <2 x i64> <i64 3, i64 1>)
    @recast = global <4 x i16> bitcast (<2 x i32> add (<2 x i32> <i32 1, i32 65536>, <2 x i32> splat (i32 2)) to <4 x i16>)
    @long = global <2 x i130> <i130 -1, i130 5>
    define i32 @throughData() {
      %p = load <2 x ptr>, ptr @places
      %v = call <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr> %p, i32 4, <2 x i1> splat (i1 true), <2 x i32> poison)
      %r = call i32 @llvm.vector.reduce.mul.v2i32(<2 x i32> %v)
      ret i32 %r
    }
    define i32 @inBody(i32 %n) {
      %p = extractelement <2 x ptr> shufflevector (<2 x ptr> insertelement (<2 x ptr> <ptr @numbers, ptr null>, ptr getelementptr (i32, ptr @numbers, i64 2), i32 1), <2 x ptr> poison, <2 x i32> <i32 1, i32 0>), i32 %n
      %r = load i32, ptr %p
      ret i32 %r
    }
    define i64 @halvesOfAddress() {
      %v = xor <2 x i32> bitcast (i64 ptrtoint (ptr @numbers to i64) to <2 x i32>), <i32 0, i32 1>
      %whole = bitcast <2 x i32> %v to i64
      %r = xor i64 %whole, extractelement (<2 x i64> ptrtoint (<2 x ptr> <ptr null, ptr @numbers> to <2 x i64>), i32 1)
      ret i64 %r
    }
    define i64 @bits() {
      %r = load i64, ptr @recast
      ret i64 %r
    }
    define i64 @longLanes() {
      %v = load <2 x i130>, ptr @long
      %w = add <2 x i130> %v, <i130 4, i130 680564733841876926926749214863536422912>
      %top = lshr <2 x i130> %w, <i130 0, i130 126>
      %narrow = trunc <2 x i130> %top to <2 x i32>
      %r = bitcast <2 x i32> %narrow to i64
      ret i64 %r
    }
    declare <2 x i32> @llvm.masked.gather.v2i32.v2p0(<2 x ptr>, i32, <2 x i1>, <2 x i32>)
    declare i32 @llvm.vector.reduce.mul.v2i32(<2 x i32>)
  calls:
    - {function: throughData, result: 800}
    - {function: inBody, arguments: [0], result: 30}
    - {function: inBody, arguments: [1], result: 10}
    - {function: halvesOfAddress, result: 0x100000000}
    - {function: bits, result: 0x0001000200000003}
    - {function: longLanes, result: 0x0000000800000003}

- name: a constant of a phi is made on its edge, also after a block that was split
  language: llvm
  source: |
    @cell = global <2 x half> <half 1.0, half 0xH4000>
    define i32 @f(i32 %n) {
      %small = icmp ult i32 %n, 2
      br i1 %small, label %done, label %update
    update:
      %old = atomicrmw fadd ptr @cell, <2 x half> splat (half 0.5) seq_cst, align 4
      br label %done
    done:
      %v = phi <2 x i32> [ <i32 1, i32 2>, %0 ], [ splat (i32 7), %update ]
      %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %v)
      %bits = load i32, ptr @cell
      %r = add i32 %bits, %sum
      ret i32 %r
    }
    declare i32 @llvm.vector.reduce.add.v2i32(<2 x i32>)
  calls:
    - {function: f, arguments: [1], result: 0x40003C03}
    - {function: f, arguments: [2], result: 0x41003E0E}

- name: a sum of floats keeps its order unless it may be reassociated
  language: llvm
  source: |
    define float @ordered(float %start) {
      %r = call float @llvm.vector.reduce.fadd.v4f32(float %start, <4 x float> <float 1.0e+09, float 1.0, float -1.0e+09, float 1.0>)
      ret float %r
    }
    define float @free(float %start) {
      %r = call reassoc float @llvm.vector.reduce.fadd.v4f32(float %start, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>)
      ret float %r
    }
    declare float @llvm.vector.reduce.fadd.v4f32(float, <4 x float>)
  calls:
    - {function: ordered, arguments: [3.0], result: 1.0}
    - {function: free, arguments: [3.0], result: 13.0}

- name: a lane that is masked off touches no memory
  language: llvm
  source: |
    define i64 @f(i64 %n) {
      %mask = trunc i64 %n to i2
      %m = bitcast i2 %mask to <2 x i1>
      call void @llvm.masked.compressstore.v2i32(<2 x i32> zeroinitializer, ptr null, <2 x i1> %m)
      %long = call <2 x i128> @llvm.masked.load.v2i128.p0(ptr null, i32 16, <2 x i1> %m, <2 x i128> <i128 1, i128 2>)
      %v = trunc <2 x i128> %long to <2 x i32>
      %w = call <2 x i32> @llvm.masked.expandload.v2i32(ptr null, <2 x i1> %m, <2 x i32> %v)
      %x = call <2 x i32> @llvm.experimental.vector.compress.v2i32(<2 x i32> %w, <2 x i1> <i1 0, i1 1>, <2 x i32> splat (i32 9))
      %r = bitcast <2 x i32> %x to i64
      ret i64 %r
    }
    declare void @llvm.masked.compressstore.v2i32(<2 x i32>, ptr, <2 x i1>)
    declare <2 x i128> @llvm.masked.load.v2i128.p0(ptr, i32, <2 x i1>, <2 x i128>)
    declare <2 x i32> @llvm.masked.expandload.v2i32(ptr, <2 x i1>, <2 x i32>)
    declare <2 x i32> @llvm.experimental.vector.compress.v2i32(<2 x i32>, <2 x i1>, <2 x i32>)
  calls:
    - {function: f, arguments: [4], result: 0x900000002}

- name: vectors and halves among variadic arguments, and behind empty assembly
  language: llvm
  source: |
    define internal i32 @take(i32 %n, ...) {
      %list = alloca [4 x i64]
      call void @llvm.va_start.p0(ptr %list)
      %v = va_arg ptr %list, <4 x i32>
      %h = va_arg ptr %list, half
      %hidden = call <4 x i32> asm "", "=X,0"(<4 x i32> %v)
      %lane = extractelement <4 x i32> %hidden, i32 %n
      %whole = fptosi half %h to i32
      %r = add i32 %lane, %whole
      ret i32 %r
    }
    define i32 @f(i32 %n) {
      %r = call i32 (i32, ...) @take(i32 %n, <4 x i32> <i32 1, i32 2, i32 3, i32 4>, half 100.0)
      ret i32 %r
    }
    declare void @llvm.va_start.p0(ptr)
  calls:
    - {function: f, arguments: [3], result: 104}

- name: the bits of a half, and the extremes of long floats
  language: llvm
  not-interpreted: libffi cannot pass a $f128
  source: |
    define double @throughHalf(double %x) {
      %bits = call i16 @llvm.convert.to.fp16.f64(double %x)
      %r = call double @llvm.convert.from.fp16.f64(i16 %bits)
      %same = call double @llvm.canonicalize.f64(double %r)
      ret double %same
    }
    define i64 @extremes(i64 %a, i64 %b) {
      %x = bitcast i64 %a to double
      %y = bitcast i64 %b to double
      %p = fpext double %x to fp128
      %q = fpext double %y to fp128
      %least = call fp128 @llvm.minimum.f128(fp128 %p, fp128 %q)
      %most = call fp128 @llvm.maxnum.f128(fp128 %p, fp128 %q)
      %high = fptrunc fp128 %least to float
      %low = fptrunc fp128 %most to float
      %v = insertelement <2 x float> poison, float %low, i32 0
      %w = insertelement <2 x float> %v, float %high, i32 1
      %r = bitcast <2 x float> %w to i64
      ret i64 %r
    }
    declare i16 @llvm.convert.to.fp16.f64(double)
    declare double @llvm.convert.from.fp16.f64(i16)
    declare double @llvm.canonicalize.f64(double)
    declare fp128 @llvm.minimum.f128(fp128, fp128)
    declare fp128 @llvm.maxnum.f128(fp128, fp128)
  calls:
    - {function: throughHalf, arguments: [2049.0000001], result: 2050.0}
    - {function: throughHalf, arguments: [2049.0], result: 2048.0}
    # 2 and -1; -0 and 0; 2 and a NaN, both ways
    - {function: extremes, arguments: [0x4000000000000000, 0xBFF0000000000000], result: 0xBF80000040000000}
    - {function: extremes, arguments: [0x8000000000000000, 0], result: 0x8000000000000000}
    - {function: extremes, arguments: [0x4000000000000000, 0x7FF8000000000000], result: 0x7FC0000040000000}
    - {function: extremes, arguments: [0x7FF8000000000000, 0x4000000000000000], result: 0x7FC0000040000000}
