- name: nothing after an instruction that is skipped gets lost
  language: llvm
  source: |
    @x = global i32 1, !note !{i32 1} @y = global i32 2 !0 = !{} declare void @llvm.assume(i1) declare
    void @llvm.lifetime.start.p0(ptr) define i32 @f() !note !{} { %p = alloca i32 call void
    @llvm.lifetime.start.p0(ptr %p) store i32 4, ptr %p, align 4, !tbaa !0 store i32 8, ptr @x call void
    @llvm.assume(i1 true) [ "align"(ptr %p, i64 4) ] load i32, ptr %p, !range !{i32 0, i32 9} load i32, ptr @x
    call i32 @g() nounwind add i32 %1, %2 add i32 %4, %3 ret i32 %5 uselistorder ptr %p, { 1, 0, 2, 3 } }
    define i32 @g() { load i32, ptr @y ret i32 %1 }
  calls:
    - {function: f, result: 14}

- name: a brace in a comment or a name does not end a body
  language: llvm
  source: |
    define i32 @f() { ; }
      %"}" = add i32 1, /* "
    }
    */ 2
      ret i32 %"}" }
  calls:
    - {function: f, result: 3}

- name: a comment that does not end
  language: llvm
  source: |
    define void @f() {
      ret void /* }
  error: {line: 2, column: 12, text: 'expected a comment that */ ends'}

- name: a typed pointer is blamed on its version
  language: llvm
  source: |
    declare i32 @f(i32*)
    !llvm.ident = !{!0}
    !0 = !{!"clang version 14.0.6"}
  error:
    line: 1
    text: "write 'ptr'; only LLVM 19 to 22 can be read, and this file is from 'clang version 14.0.6'"

- name: an unknown instruction names the versions and the producer
  language: llvm
  source: |
    define void @f() {
      call void @f()
      teleport i32 1
      ret void
    }
    !llvm.ident = !{!1}
    !10 = !{!"other"}
    !1 = !{!"rustc version 1.120.0"}
  error:
    line: 3
    text: "not 'teleport'; only LLVM 19 to 22 can be read, and this file is from 'rustc version 1.120.0'"

- name: an unknown attribute names the versions
  language: llvm
  source: |
    define void @f() denormal_fpenv(ieee) { ret void }
  error: {line: 1, text: "the attribute 'denormal_fpenv' is not supported; only LLVM 19 to 22 can be read"}

- name: any error names a producer that is too new
  language: llvm
  source: |
    @x = global float +inf
    !llvm.ident = !{!0}
    !0 = !{!"clang version 24.1.0"}
  error: {line: 1, text: "only LLVM 19 to 22 can be read, and this file is from 'clang version 24.1.0'"}
