- name: hide keeps a constant from being folded
  source: |
    func $64 @f {
        $64 %x = hide $64 #6
        %x = mul %x $64 #7
        ret %x
    }
  passes: optimize
  ssa: {lines: [hide, mul], absent: ["#42"]}
  calls: [{function: f, result: 42}]

- name: a frozen undef is one value
  source: |
    func $64 @f $64 %c {
        jz %c .join
        $64 %x = $64 #3
    .join
        $64 %y = freeze %x
        put %c
        $64 %z = hide %y
        %z = sub %z %y
        ret %z
    }
  calls: [{function: f, arguments: [0], result: 0}]

- name: a prefetch stays, and hides no store from a load
  source: |
    func $64 @f $64 %p {
        store %p $64 #5
        prefetch %p $64 #0 $64 #3
        $64 %x = load %p
        ret %x
    }
  passes: optimize
  ssa: {lines: [prefetch, "ret $64 #5"]}

- name: a nobuiltin memcpy stays a call
  source: |
    func @memcpy $64 $64 $64
    func @f $64 %from {
        $64 %to = slot $64 #8 $64 #8
        call nobuiltin @memcpy %to %from $64 #8
        ret
    }
  passes: optimize
  ssa: {lines: ["call nobuiltin @memcpy"]}

- name: with dynamic rounding only what is exact is folded
  source: |
    dynamicrounding func $f64 $f64 $f64 $f64 @f {
        $f64 %exact = add $f64 #1.5 $f64 #2
        $f64 %third = div $f64 #1 $f64 #3
        $f64 %zero = sub $f64 #7 $f64 #7
        $f64 %tiny = mul $f64 #1e-310 $f64 #2
        ret %exact %third %zero %tiny
    }
  passes: optimize
  ssa: {lines: [div, sub, mul, "ret $f64 #3.5"]}

- name: with dynamic rounding no operation is shared, hoisted or sunk across a call
  source: |
    func @change
    func @take $f64
    dynamicrounding func @f $f64 %x $f64 %y $64 %n {
        $f64 %before = div %x %y
        call @change
    .loop
        call @change
        $f64 %inside = div %x %y
        call @take %inside
        %n = sub %n $64 #1
        jp %n .loop
        jz unlikely %n .rare
        ret
    .rare
        call @take %before
        ret
    }
  passes: optimize
  ssa: {lines: ["%before_0 = div", "call @change", "call @change", "%inside_0 = div"]}

- name: a caller takes on its callee's stack protector, unless it has none
  source: |
    local sspreq func $64 @guarded $64 %x {
        ret %x
    }
    ssp func $64 @raised $64 %x {
        %x = call @guarded %x
        ret %x
    }
    func $64 @exempt $64 %x {
        %x = call @guarded %x
        ret %x
    }
  passes: optimize
  ssa: {lines: ["sspreq func $64 @raised", "func $64 @exempt", "call @guarded"], absent: ["sspreq func $64 @exempt"]}
  calls: [{function: raised, arguments: [2], result: 2}]

- name: a volatile vector is one access, and a volatile fill stays
  language: llvm
  source: |
    declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
    define i16 @f() {
      %p = alloca [3 x i32]
      call void @llvm.memset.p0.i64(ptr %p, i8 1, i64 12, i1 true)
      %v = load volatile <4 x i16>, ptr %p
      store volatile <4 x i16> %v, ptr %p
      %lane = extractelement <4 x i16> %v, i32 3
      ret i16 %lane
    }
  passes: optimize
  ssa: {lines: [store volatile, store volatile, "= load volatile", store volatile], absent: ["$16 %v = load"]}
  calls: [{function: f, result: 257}]

- name: volatile copies, moves and fills of any length write the right bytes
  language: llvm
  source: |
    declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
    declare void @llvm.memcpy.p0.p0.i64(ptr, ptr, i64, i1)
    declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)
    define i32 @f(i64 %n) {
      %a = alloca [64 x i8]
      %b = alloca [64 x i8]
      call void @llvm.memset.p0.i64(ptr %b, i8 0, i64 64, i1 false)
      call void @llvm.memset.p0.i64(ptr %a, i8 7, i64 %n, i1 true)
      call void @llvm.memcpy.p0.p0.i64(ptr %b, ptr %a, i64 %n, i1 true)
      %next = getelementptr i8, ptr %b, i64 1
      call void @llvm.memmove.p0.p0.i64(ptr %next, ptr %b, i64 31, i1 true)
      %end = getelementptr i8, ptr %b, i64 %n
      %x = load i32, ptr %end, align 1
      ret i32 %x
    }
  calls:
    - {function: f, arguments: [0], result: 0}
    - {function: f, arguments: [8], result: 7}
    - {function: f, arguments: [21], result: 7}

- name: a marker on what is not an alloca takes all markers with it
  language: llvm
  source: |
    declare void @llvm.lifetime.start.p0(i64, ptr)
    declare void @use(ptr)
    define void @f(i1 %c) {
      %a = alloca [8 x i64]
      %b = alloca [8 x i64]
      call void @llvm.lifetime.start.p0(i64 64, ptr %a)
      %either = select i1 %c, ptr %a, ptr %b
      call void @llvm.lifetime.start.p0(i64 64, ptr nonnull %either)
      call void @use(ptr %either)
      ret void
    }
  ssa: {absent: [lifetime]}

- name: an intrinsic is not taken for one whose name it starts with
  language: llvm
  source: |
    declare i32 @llvm.abs.other.i32(i32, i1)
    define i32 @f(i32 %x) {
      %y = call i32 @llvm.abs.other.i32(i32 %x, i1 false)
      ret i32 %y
    }
  error: {line: 3, text: "'llvm.abs.other.i32' is not supported"}

- name: with dynamic rounding a float counter is not moved below a call
  source: |
    func @change $f64
    dynamicrounding func $f64 @f $f64 %x $64 %n {
    .loop
        $f64 %next = add %x $f64 #0.1
        call @change %x
        %x = %next
        %n = sub %n $64 #1
        jp %n .loop
        ret %x
    }
  passes: optimize
  ssa: {lines: ["#0.1", "call @change"]}

- name: an inlined alloca is freed where its function returned
  source: |
    local alwaysinline func $64 @take $64 %n {
        $64 %p = alloca %n $64 #16
        store volatile %p %n
        ret %p
    }
    func $64 @f $64 %n {
        $64 %first = call @take %n
        $64 %second = call @take %n
        %first = sub %first %second
        ret %first
    }
  passes: optimize
  ssa: {lines: [stacksave, alloca, stackrestore, alloca], absent: [call]}
  calls: [{function: f, arguments: [64], result: 0}]

- name: the labels of a body that is only available keep their addresses
  language: llvm
  source: |
    @table = internal constant [2 x ptr] [ptr blockaddress(@pick, %two), ptr blockaddress(@pick, %one)]
    define available_externally i32 @pick(i64 %i) alwaysinline {
      %entry = getelementptr ptr, ptr @table, i64 %i
      %label = load ptr, ptr %entry
      indirectbr ptr %label, [label %one, label %two]
    one:
      ret i32 1
    two:
      ret i32 2
    }
    define i32 @f(i64 %i) {
      %r = call i32 @pick(i64 %i)
      ret i32 %r
    }
  calls: [{function: f, arguments: [0], result: 2}, {function: f, arguments: [1], result: 1}]

- name: an access may promise any alignment
  language: llvm
  source: |
    define void @f(ptr align 4294967296 %p) {
      store volatile i32 1, ptr null, align 4294967296
      ret void
    }
  ssa: {lines: [store volatile]}
