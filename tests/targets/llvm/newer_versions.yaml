- name: the attributes and flags of LLVM 20 to 22
  language: llvm
  source: |
    @pair = global [2 x i32] [i32 5, i32 6]
    define i32 @get(ptr dead_on_return captures(address, ret: provenance) %p) #0 {
      %q = getelementptr inbounds nuw i8, ptr %p, i64 4
      %v = load i32, ptr %q
      ret i32 %v
    }
    define i32 @f(i32 %n) {
      %slot = alloca i32
      call void @llvm.lifetime.start.p0(ptr %slot)
      store i32 %n, ptr %slot
      %a = load i32, ptr %slot
      call void (...) @llvm.fake.use(i32 %a)
      call void @llvm.lifetime.end.p0(ptr nonnull %slot)
      %p = call ptr @llvm.launder.invariant.group.p0(ptr @pair)
      %known = call i1 @llvm.public.type.test(ptr %p, metadata !"_ZTS1A")
      call void @llvm.assume(i1 %known)
      %b = call i32 @get(ptr %p)
      %end = ptrtoaddr ptr getelementptr (i8, ptr @pair, i64 8) to i64
      %size = sub i64 %end, ptrtoaddr (ptr @pair to i64)
      %c = trunc nuw nsw i64 %size to i32
      %less = icmp samesign ult i32 %a, %b
      %allowed = call i1 @llvm.allow.runtime.check(metadata !"x")
      %both = and i1 %less, %allowed
      %r = select i1 %both, i32 %c, i32 %b
      ret i32 %r
    }
    declare void @llvm.lifetime.start.p0(ptr)
    declare void @llvm.lifetime.end.p0(ptr)
    declare void @llvm.fake.use(...)
    declare void @llvm.assume(i1)
    declare ptr @llvm.launder.invariant.group.p0(ptr)
    declare i1 @llvm.public.type.test(ptr, metadata)
    declare i1 @llvm.allow.runtime.check(metadata)
    attributes #0 = { nocreateundeforpoison memory(read, errnomem: none) "frame-pointer"="non-leaf-no-reserve" }
  calls:
    - {function: f, arguments: [2], result: 8}
    - {function: f, arguments: [7], result: 6}

- name: a type test that guards something is refused
  language: llvm
  source: |
    define i1 @f(ptr %p) {
      %known = call i1 @llvm.type.test(ptr %p, metadata !"_ZTS1A")
      ret i1 %known
    }
    declare i1 @llvm.type.test(ptr, metadata)
  error: {line: 3, text: 'llvm.type.test is supported only in llvm.assume'}

- name: exceptions of half cannot be kept
  language: llvm
  source: |
    define half @f(float %x) strictfp {
      %r = call half @llvm.experimental.constrained.fptrunc.f16.f32(float %x, metadata !"round.dynamic", metadata !"fpexcept.strict")
      ret half %r
    }
    declare half @llvm.experimental.constrained.fptrunc.f16.f32(float, metadata, metadata)
  error: {line: 2, text: 'f16.f32 is not supported: no exception'}
