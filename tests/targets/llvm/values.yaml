- name: a phi may list a predecessor once for each edge
  language: llvm
  source: |
    define i32 @f(i32 %n) {
      switch i32 %n, label %other [ i32 1, label %join i32 2, label %join ]
    other:
      br label %join
    join:
      %r = phi i32 [ 7, %0 ], [ 7, %0 ], [ %n, %other ]
      ret i32 %r
    }
  calls:
    - {function: f, arguments: [2], result: 7}
    - {function: f, arguments: [3], result: 3}

- name: a phi follows a block that an atomic loop has split
  language: llvm
  source: |
    @cell = global i32 5
    define i32 @f(i32 %n) {
      br label %"the loop"
    "the loop":
      %i = phi i32 [ 0, %0 ], [ %next-i, %"the loop" ]
      %old = atomicrmw add ptr @cell, i32 2 seq_cst, align 4
      %next-i = add i32 %i, 1
      %more = icmp ult i32 %next-i, %n
      br i1 %more, label %"the loop", label %done
    done:
      ret i32 %old
    }
  calls:
    - {function: f, arguments: [3], result: 9}

- name: an odd width touches only its own bytes
  language: llvm
  source: |
    @bytes = global i64 -1
    define i64 @f(i64 %n) {
      %t = trunc i64 %n to i56
      store i56 %t, ptr @bytes
      store i24 0, ptr @bytes
      %r = load i64, ptr @bytes
      ret i64 %r
    }
  calls:
    - {function: f, arguments: [0x1122334455667788], result: 0xFF22334455000000}

- name: a value may be defined below its use
  language: llvm
  source: |
    define i64 @f(i64 %n) {
      br label %define
    use:
      %high = extractvalue { i8, i128 } %pair, 1
      %shifted = lshr i128 %high, 64
      %r = trunc i128 %shifted to i64
      ret i64 %r
    define:
      %wide = sext i64 %n to i128
      %pair = insertvalue { i8, i128 } poison, i128 %wide, 1
      br label %use
    }
  calls:
    - {function: f, arguments: [-5], result: -1}
    - {function: f, arguments: [5], result: 0}

- name: a frozen value is one value
  language: llvm
  source: |
    define i32 @f(i32 %n) {
      %slot = alloca i32
      %unset = load i32, ptr %slot
      %x = freeze i32 %unset
      %y = add i32 %x, %n
      %r = sub i32 %y, %x
      ret i32 %r
    }
  calls:
    - {function: f, arguments: [41], result: 41}

- name: a phi takes a constant expression
  language: llvm
  source: |
    @g = global [4 x i32] zeroinitializer
    define i32 @f() {
      br label %next
    next:
      %x = phi i32 [ trunc (i64 ptrtoint (ptr getelementptr ([4 x i32], ptr @g, i64 0, i64 3) to i64) to i32), %0 ]
      %r = sub i32 %x, ptrtoint (ptr @g to i32)
      ret i32 %r
    }
  calls:
    - {function: f, arguments: [], result: 12}

- name: a small vector is its lanes
  language: llvm
  source: |
    define float @f(i64 %n, i32 %i) {
      %v = bitcast i64 %n to <2 x float>
      %w = shufflevector <2 x float> %v, <2 x float> <float 1.0, float 2.0>, <2 x i32> <i32 3, i32 0>
      %s = fadd <2 x float> %v, %w
      %r = extractelement <2 x float> %s, i32 %i
      ret float %r
    }
  calls:
    - {function: f, arguments: [0x4080000040400000, 0], result: 5.0}
    - {function: f, arguments: [0x4080000040400000, 1], result: 7.0}

- name: a definition may spell out its external linkage
  language: llvm
  source: |
    define external i32 @f() {
      ret i32 7
    }
  calls:
    - {function: f, result: 7}

- name: an integer of any width is one value
  language: llvm
  source: |
    define i64 @f(i64 %n) {
      %w = zext i64 %n to i200
      %square = mul i200 %w, %w
      %sum = add i200 %square, 340282366920938463463374607431768211456
      %high = lshr i200 %sum, 96
      %r = trunc i200 %high to i64
      ret i64 %r
    }
  ssa:
    lines: ["$200 %square", join, "$200 %sum"]
    absent: [umulh]
  calls:
    - {function: f, arguments: [0x8000000000000000], result: 0x140000000}

- name: overflow and saturation are checked arithmetic
  language: llvm
  source: |
    define i8 @product(i8 %a, i8 %b) {
      %pair = call { i8, i1 } @llvm.smul.with.overflow.i8(i8 %a, i8 %b)
      %value = extractvalue { i8, i1 } %pair, 0
      %overflows = extractvalue { i8, i1 } %pair, 1
      %r = select i1 %overflows, i8 99, i8 %value
      ret i8 %r
    }
    define i16 @difference(i16 %a, i16 %b) {
      %r = call i16 @llvm.ssub.sat.i16(i16 %a, i16 %b)
      ret i16 %r
    }
    declare { i8, i1 } @llvm.smul.with.overflow.i8(i8, i8)
    declare i16 @llvm.ssub.sat.i16(i16, i16)
  ssa:
    lines: [mulo, subo]
  calls:
    - {function: product, arguments: [-16, 8], result: -128}
    - {function: product, arguments: [16, 8], result: 99}
    - {function: difference, arguments: [-32000, 1000], result: -32768}
    - {function: difference, arguments: [0, -32768], result: 32767}
    - {function: difference, arguments: [5, 7], result: -2}

- name: a wide integer touches only its own bytes
  language: llvm
  source: |
    @bytes = global [2 x i64] [i64 -1, i64 -1]
    define i64 @f() {
      store i72 4703919738795935662080, ptr @bytes
      %v = load i72, ptr @bytes
      %half = lshr i72 %v, 1
      store i72 %half, ptr @bytes
      %r = load i64, ptr getelementptr (i8, ptr @bytes, i64 8)
      ret i64 %r
    }
  calls:
    - {function: f, result: 0xFFFFFFFFFFFFFF7F}

- name: a wide constant is known to be one
  language: llvm
  source: |
    define i32 @f() {
      %known = call i1 @llvm.is.constant.i128(i128 18446744073709551616)
      %r = zext i1 %known to i32
      ret i32 %r
    }
    declare i1 @llvm.is.constant.i128(i128)
  calls:
    - {function: f, result: 1}

- name: a disjoint or with a constant is an offset
  language: llvm
  source: |
    @table = internal constant [4 x i32] [i32 10, i32 20, i32 30, i32 40]
    define i32 @odd(i64 %i) {
      %even = shl i64 %i, 1
      %next = or disjoint i64 %even, 1
      %p = getelementptr i32, ptr @table, i64 %next
      %x = load i32, ptr %p
      ret i32 %x
    }
    define i8 @sign(i8 %x) {
      %y = or disjoint i8 %x, -128
      ret i8 %y
    }
  ssa:
    absent: ["= or"]
  calls:
    - {function: odd, arguments: [1], result: 40}
    - {function: sign, arguments: [127], result: -1}
