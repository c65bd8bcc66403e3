- name: only the routines that are called get declared
  not-interpreted: libffi cannot pass a $f128
  language: llvm
  source: |
    define double @f(double %x, double %y) {
      %a = fpext double %x to fp128
      %twice = fadd fp128 %a, %a
      %back = fptrunc fp128 %twice to double
      %r = frem double %back, %y
      ret double %r
    }
  ssa:
    lines: [extern @__addtf3, extern @fmod]
    absent: [__subtf3, __divti3, fmodf, memset]
  calls:
    - {function: f, arguments: [5.5, 4.0], result: 3.0}

- name: a module's own routine is called, although no pass sees the call
  language: llvm
  not-interpreted: the interpreter divides by itself
  source: |
    define internal i128 @__udivti3(i128 %a, i128 %b) {
      ret i128 42
    }
    define i64 @f(i64 %n) {
      %w = sext i64 %n to i128
      %q = udiv i128 -1, %w
      %r = trunc i128 %q to i64
      ret i64 %r
    }
  calls:
    - {function: f, arguments: [-3], result: 42}

- name: a routine's name is data
  language: llvm
  source: |
    @fmod = global i32 0
    define double @f(double %x) {
      %r = frem double %x, 2.0
      ret double %r
    }
  error: {line: 3, text: "needs the library's function 'fmod'"}

- name: such data does no harm where the routine is not needed
  language: llvm
  source: |
    @fmod = global i32 3
    @__divti3 = internal global i32 4
    define i32 @f() {
      %a = load i32, ptr @fmod
      %b = load i32, ptr @__divti3
      %r = add i32 %a, %b
      ret i32 %r
    }
  calls:
    - {function: f, result: 7}

- name: a library may define a function by its intrinsic, where that needs no call
  language: llvm
  source: |
    define double @floor(double %x) {
      %r = call double @llvm.floor.f64(double %x)
      ret double %r
    }
    declare double @llvm.floor.f64(double)
  calls:
    - {function: floor, arguments: [-2.5], result: -3.0}
