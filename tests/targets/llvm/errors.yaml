- name: an unknown value
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      store i32 %m, ptr %p
      ret void
    }
  error: {line: 2, text: "unknown value %m"}

- name: an unknown label
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      br label %nowhere
    }
  error: {line: 2, text: "unknown label %nowhere"}

- name: an unknown global
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      store i32 %n, ptr @g
      ret void
    }
  error: {line: 2, text: "unknown global @g"}

- name: a value of another type
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      store i64 %n, ptr %p
      ret void
    }
  error: {line: 2, text: "expected i64, not i32"}

- name: a name defined twice
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %n = add i32 1, 2
      ret void
    }
  error: {line: 2, text: "%n is defined twice"}

- name: a use above its definition
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %a = add i32 %b, 1
      %b = add i32 %n, 1
      ret void
    }
  error: {line: 2, text: "does not dominate"}

- name: a use beside its definition
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      br i1 true, label %a, label %b
    a:
      %x = add i32 %n, 1
      br label %b
    b:
      store i32 %x, ptr %p
      ret void
    }
  error: {line: 7, text: "does not dominate"}

- name: a block without a terminator
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      store i32 %n, ptr %p
    }
  error: {line: 3, text: "expected a terminator"}

- name: a jump to the entry
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
    top:
      br label %top
    }
  error: {line: 3, text: "entry block"}

- name: a phi that names no predecessor
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      br label %a
    a:
      %x = phi i32 [ 1, %a ]
      ret void
    }
  error: {line: 4, text: "not a predecessor"}

- name: a repeated case
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      switch i32 %n, label %a [ i32 1, label %a i32 1, label %a ]
    a:
      ret void
    }
  error: {line: 2, text: "same case twice"}

- name: a member that does not exist
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      %q = getelementptr { i8 }, ptr %p, i32 0, i32 1
      ret void
    }
  error: {line: 2, text: "a constant below 1"}

- name: a type that contains itself
  language: llvm
  source: |
    %t = type { %t }
  error: {line: 1, text: "cannot contain itself"}

- name: a string of the wrong length
  language: llvm
  source: |
    @s = global [2 x i8] c"abc"
  error: {line: 1, text: "3 bytes, not 2"}

- name: a cycle of aliases
  language: llvm
  source: |
    @a = alias i8, ptr @a
  error: {line: 1, text: "no cycle"}

- name: a body that does not end
  language: llvm
  source: |
    define void @f() {
      ret void
  error: {line: 1, text: "is never closed"}

- name: a repeated case that no immediate holds
  language: llvm
  source: |
    define void @f(i128 %n) {
      switch i128 %n, label %a [ i128 18446744073709551616, label %a i128 18446744073709551616, label %a ]
    a:
      ret void
    }
  error: {line: 2, text: "same case twice"}

- name: a phi below another instruction
  language: llvm
  source: |
    define void @f(ptr %p, i32 %n) {
      br label %a
    a:
      %q = bitcast ptr %p to ptr
      %x = phi i32 [ 1, %0 ]
      ret void
    }
  error: {line: 5, text: "at the top of its block"}
