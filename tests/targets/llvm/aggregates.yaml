# With more than 64 scalars, an aggregate stays in memory.
- name: large aggregates keep their values when phis swap them
  language: llvm
  source: |
    %big = type { [100 x i64], i8 }
    define i64 @swap(i64 %n) {
    entry:
      %one = insertvalue %big zeroinitializer, i64 1, 0, 99
      %two = insertvalue %big %one, i64 2, 0, 99
      br label %loop
    loop:
      %a = phi %big [ %one, %entry ], [ %b, %loop ]
      %b = phi %big [ %two, %entry ], [ %a, %loop ]
      %old = phi %big [ zeroinitializer, %entry ], [ %new, %loop ]
      %i = phi i64 [ 0, %entry ], [ %next, %loop ]
      %next = add i64 %i, 1
      %new = insertvalue %big %old, i64 %next, 0, 7
      %more = icmp ult i64 %next, %n
      br i1 %more, label %loop, label %done
    done:
      %x = extractvalue %big %a, 0, 99
      %y = extractvalue %big %b, 0, 99
      %before = extractvalue %big %old, 0, 7
      %x100 = mul i64 %x, 100
      %y10 = mul i64 %y, 10
      %xy = add i64 %x100, %y10
      %r = add i64 %xy, %before
      ret i64 %r
    }
  calls:
    - {function: swap, arguments: [1], result: 120}
    - {function: swap, arguments: [4], result: 213}

- name: an insertvalue leaves alone what a member, a select or a load has taken before
  language: llvm
  source: |
    %big = type { i32, [80 x i16] }
    @data = global %big zeroinitializer
    define i32 @f(i1 %c) {
      %a = insertvalue %big zeroinitializer, i16 1, 1, 79
      %member = extractvalue %big %a, 1
      %b = insertvalue %big %a, i16 2, 1, 79
      %chosen = select i1 %c, %big %b, %big zeroinitializer
      %frozen = freeze %big %chosen
      %d = insertvalue %big %b, i16 3, 1, 79
      store volatile %big %d, ptr @data
      %loaded = load volatile %big, ptr @data
      %e = insertvalue %big %d, [80 x i16] %member, 1
      store %big %e, ptr @data
      %p = getelementptr %big, ptr @data, i64 0, i32 1, i64 79
      %v1 = load i16, ptr %p
      %v2 = extractvalue %big %frozen, 1, 79
      %v3 = extractvalue %big %loaded, 1, 79
      %m1 = mul i16 %v1, 100
      %m2 = mul i16 %v2, 10
      %s = add i16 %m1, %m2
      %t = add i16 %s, %v3
      %r = zext i16 %t to i32
      ret i32 %r
    }
  calls:
    - {function: f, arguments: [1], result: 123}
    - {function: f, arguments: [0], result: 103}

- name: a chain of insertvalue takes one slot, and no copy
  language: llvm
  source: |
    define i64 @f(ptr %p, i64 %x) {
      %a = load [100000 x i64], ptr %p
      %b = insertvalue [100000 x i64] %a, i64 %x, 0
      %y = extractvalue [100000 x i64] %b, 5
      %c = insertvalue [100000 x i64] %b, i64 %y, 1
      %d = insertvalue [100000 x i64] %c, i64 %x, 2
      %r = extractvalue [100000 x i64] %d, 1
      ret i64 %r
    }
  ssa: {lines: ["slot $64 #800000", "blit %0 %p", store, load, store, store, load], absent: ["%2 = slot", "%5 = slot", "%8 = slot"]}

- name: large aggregates are passed, returned and returned by a tail call
  language: llvm
  source: |
    %big = type { [70 x i32], double, i128 }
    define %big @step(%big %v, i32 %n) noinline {
      %x = extractvalue %big %v, 0, 69
      %sum = add i32 %x, %n
      %w = insertvalue %big %v, i32 %sum, 0, 69
      %less = sub i32 %n, 1
      %more = icmp ne i32 %less, 0
      br i1 %more, label %again, label %done
    again:
      %r = musttail call %big @step(%big %w, i32 %less)
      ret %big %r
    done:
      ret %big %w
    }
    define i64 @f(i32 %n) {
      %r = call %big @step(%big { [70 x i32] zeroinitializer, double 2.0, i128 1000 }, i32 %n)
      %a = extractvalue %big %r, 0, 69
      %b = extractvalue %big %r, 2
      %a64 = zext i32 %a to i64
      %b64 = trunc i128 %b to i64
      %s = add i64 %a64, %b64
      ret i64 %s
    }
  calls:
    - {function: f, arguments: [10], result: 1055}

- name: results of every size come back
  language: llvm
  source: |
    define { ptr, ptr, ptr } @three(ptr %p) noinline {
      %r = insertvalue { ptr, ptr, ptr } zeroinitializer, ptr %p, 2
      ret { ptr, ptr, ptr } %r
    }
    define [4 x float] @floats(float %x) noinline {
      %r = insertvalue [4 x float] [float 1.0, float 2.0, float 3.0, float poison], float %x, 3
      ret [4 x float] %r
    }
    define i640 @long(i64 %x) noinline {
      %w = zext i64 %x to i640
      %r = shl i640 %w, 570
      ret i640 %r
    }
    define i64 @f(i64 %x) {
      %p = inttoptr i64 %x to ptr
      %t = call { ptr, ptr, ptr } @three(ptr %p)
      %q = extractvalue { ptr, ptr, ptr } %t, 2
      %y = ptrtoint ptr %q to i64
      %w = call i640 @long(i64 %y)
      %s = lshr i640 %w, 570
      %z = trunc i640 %s to i64
      %g = sitofp i64 %z to float
      %v = call [4 x float] @floats(float %g)
      %c = extractvalue [4 x float] %v, 2
      %d = extractvalue [4 x float] %v, 3
      %e = fsub float %d, %c
      %r = fptosi float %e to i64
      ret i64 %r
    }
  calls:
    - {function: f, arguments: [45], result: 42}

- name: an argument has no more scalars than llc can take
  language: llvm
  source: |
    declare void @f([1000000000 x i8])
  error: {line: 1, text: an argument may consist of at most 65535}

- name: a musttail call is followed by a return
  language: llvm
  source: |
    define void @f(ptr %p) {
      musttail call void @f(ptr %p)
      unreachable
    }
  error: {line: 2, text: "must be followed by a 'ret'"}

- name: a large aggregate comes from an invoke, and reaches a phi in its landing pad
  language: llvm
  source: |
    @_ZTIl = external constant ptr
    declare i32 @__gxx_personality_v0(...)
    declare ptr @__cxa_allocate_exception(i64)
    declare void @__cxa_throw(ptr, ptr, ptr)
    declare ptr @__cxa_begin_catch(ptr)
    declare void @__cxa_end_catch()
    define preserve_mostcc void @check(i64 %x) noinline {
      %bad = icmp eq i64 %x, 0
      br i1 %bad, label %throw, label %done
    throw:
      %e = call ptr @__cxa_allocate_exception(i64 8)
      call void @__cxa_throw(ptr %e, ptr @_ZTIl, ptr null)
      unreachable
    done:
      ret void
    }
    define [80 x i64] @make(i64 %x) noinline {
      call preserve_mostcc void @check(i64 %x)
      %r = insertvalue [80 x i64] zeroinitializer, i64 %x, 79
      ret [80 x i64] %r
    }
    define i64 @f(i64 %x, i64 %y) personality ptr @__gxx_personality_v0 {
    entry:
      %a = invoke [80 x i64] @make(i64 %x) to label %next unwind label %pad
    next:
      %b = invoke [80 x i64] @make(i64 %y) to label %done unwind label %pad
    pad:
      %last = phi [80 x i64] [ zeroinitializer, %entry ], [ %a, %next ]
      %caught = landingpad { ptr, i32 } catch ptr null
      %e = extractvalue { ptr, i32 } %caught, 0
      %o = call ptr @__cxa_begin_catch(ptr %e)
      call void @__cxa_end_catch()
      br label %done
    done:
      %v = phi [80 x i64] [ %b, %next ], [ %last, %pad ]
      %r = extractvalue [80 x i64] %v, 79
      ret i64 %r
    }
  calls:
    - {function: f, arguments: [1, 2], result: 2}
    - {function: f, arguments: [1, 0], result: 1}
    - {function: f, arguments: [0, 2], result: 0}
