; What clang does not write: values above their definitions, rare constants, and globals in any order.
%pair = type { i8, <2 x i16>, [2 x half] }
%0 = type <{ i1, i200 }>

define internal i32 @first() {
  ret i32 1
}
@early = alias i8, getelementptr (i8, ptr @pair, i64 4)
@chosen = ifunc i32 (), ptr @resolve
@pair = global %pair { i8 -1, <2 x i16> <i16 1, i16 undef>, [2 x half] [half 1.0, half 0xH7E01] }
@0 = private constant %0 <{ i1 true, i200 -12345678901234567890123456789012345678901234567890 }>
@long = global [3 x i256] [i256 0, i256 18446744073709551616, i256 9223372036854775808], align 64
@floats = global { x86_fp80, fp128, bfloat, float } { x86_fp80 0xKC000C90FDAA22168C235, fp128 0xL0123456789ABCDEF4000921FB54442D1, bfloat 0xR3F80, float 0x7FF4000000000000 }
@lanes = global { <3 x i1>, <2 x i128>, <2 x ptr>, <4 x i24> } { <3 x i1> <i1 1, i1 0, i1 1>, <2 x i128> <i128 -1, i128 5>, <2 x ptr> <ptr @pair, ptr null>, <4 x i24> splat (i24 7) }
@sum = global i64 add (i64 ptrtoint (ptr @long to i64), i64 -9223372036854775808)
@ranged = global ptr getelementptr inbounds inrange(-8, 16) ([3 x i256], ptr @long, i64 0, i64 1)
@thread = thread_local(localexec) global [2 x i32] [i32 1, i32 2]
@threadAlias = thread_local(localexec) alias i32, ptr @thread
@"\01quoted name" = common hidden global i16 0
@outside = available_externally constant i32 7
@opaque = external protected global %unknown
%unknown = type opaque
@llvm.used = appending global [2 x ptr] [ptr @sum, ptr @resolve], section "llvm.metadata"
@llvm.global_dtors = appending global [2 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 101, ptr @first, ptr null }, { i32, ptr, ptr } { i32 1, ptr null, ptr null }]

define internal ptr @resolve() {
  ret ptr @first
}

declare { i32, [2 x i8] } @take({ i32, [2 x i8] }, ...)

define i32 @backwards(i32 %n, ptr %p) {
  br label %first
last:
  %s = select i1 %c, i32 %x, i32 %y
  store i32 %y, ptr %q
  %g = getelementptr i32, ptr %q, i32 %x
  %m = extractvalue { i32, [2 x i8] } %r, 0
  %v = call { i32, [2 x i8] } ({ i32, [2 x i8] }, ...) %q({ i32, [2 x i8] } %r, i32 %y, double %d)
  %w = cmpxchg weak volatile ptr %g, i32 %x, i32 %m syncscope("singlethread") acq_rel monotonic
  switch i32 %s, label %first [ i32 1, label %done i32 -7, label %last ]
first:
  %x = phi i32 [ %n, %0 ], [ %s, %last ]
  %k = phi <2 x i64> [ <i64 1, i64 ptrtoint (ptr @pair to i64)>, %0 ], [ %k, %last ]
  %y = or disjoint i32 %x, 4
  %c = icmp sgt i32 %y, %n
  %q = load ptr, ptr %p, align 4294967296
  %d = uitofp nneg i32 %y to double
  %r = call { i32, [2 x i8] } ({ i32, [2 x i8] }, ...) @take({ i32, [2 x i8] } { i32 1, [2 x i8] c"a\00" })
  br i1 %c, label %last, label %done, !prof !0
done:
  ret i32 %y
}

define i128 @constants(ptr %p, i128 %w, <4 x i32> %v) {
  %a = alloca i8, i64 3, align 65536
  store ptr getelementptr (i32, ptr @thread, i64 1), ptr @threadAlias
  store i64 xor (i64 ptrtoint (ptr @pair to i64), i64 ptrtoint (ptr @long to i64)), ptr %a
  store <2 x i32> bitcast (i64 ptrtoint (ptr @pair to i64) to <2 x i32>), ptr %p
  store <2 x ptr> getelementptr (i8, ptr @pair, <2 x i64> <i64 1, i64 2>), ptr %p
  store i32 extractelement (<2 x i32> bitcast (i64 ptrtoint (ptr @pair to i64) to <2 x i32>), i32 1), ptr %p
  store <2 x i32> insertelement (<2 x i32> bitcast (i64 ptrtoint (ptr @pair to i64) to <2 x i32>), i32 3, i32 ptrtoint (ptr null to i32)), ptr %p
  store [3 x double] [double 1.0, double -0.0, double 2.5], ptr %p
  store [70 x i8] c"0123456789012345678901234567890123456789012345678901234567890123456789", ptr %p
  store %pair poison, ptr %p
  %s = shufflevector <4 x i32> %v, <4 x i32> <i32 1, i32 poison, i32 3, i32 4>, <2 x i32> <i32 6, i32 poison>
  %e = getelementptr i16, <2 x ptr> <ptr @pair, ptr @opaque>, <2 x i32> %s
  store <2 x ptr> %e, ptr @"\01quoted name"
  %o = load i32, ptr @outside
  %f = freeze i32 %o
  %u = atomicrmw umax ptr %p, i32 %f seq_cst
  %n = call i32 @chosen()
  switch i128 %w, label %other [ i128 36893488147419103232, label %wide ]
wide:
  ret i128 -170141183460469231731687303715884105728
other:
  ret i128 %w
}

!0 = !{!"branch_weights", i32 1, i32 -1}
