- name: labels of different functions have different addresses
  language: llvm
  source: |
    define ptr @f() {
      br label %here
    here:
      ret ptr blockaddress(@f, %here)
    }
    define ptr @g() {
      indirectbr ptr blockaddress(@g, %there), [label %here, label %there]
    here:
      ret ptr null
    there:
      ret ptr blockaddress(@g, %there)
    }
    define i32 @differ() {
      %a = call ptr @f()
      %b = call ptr @g()
      %unequal = icmp ne ptr %a, %b
      %reached = icmp ne ptr %b, null
      %both = and i1 %unequal, %reached
      %result = zext i1 %both to i32
      ret i32 %result
    }
  calls:
    - {function: differ, result: 1}

- name: variadic scalars are in the save area while registers last
  targets: [x86_64]
  source: |
    func $64 @second $64 %fixed ... {
        $64 %list = slot $64 #32 $64 #8
        vastart %list
        $32 %offset = load %list
        $64 %p = add %list $64 #16
        $64 %area = load %p
        $64 %wide = zext %offset
        %p = add %area %wide
        %p = add %p $64 #8
        $64 %value = load %p
        ret %value
    }
    func $64 @f {
        $64 %value = call @second $64 #1 ... $64 #2 $f64 #2.5 $64 #3
        ret %value
    }
  calls:
    - {function: f, result: 3}

- name: weights that favour one way by far are a hint, and others are none
  language: llvm
  source: |
    define i32 @f(i1 %a, i1 %b, i1 %c) {
      br i1 %a, label %second, label %end, !nosanitize !{}, !prof !2
    second:
      br i1 %b, label %third, label %end, !nosanitize !3, !prof !0
    third:
      br i1 %c, label %last, label %end, !prof !1
    last:
      br i1 %a, label %end, label %end, !prof !2
    end:
      ret i32 7
    }
    !0 = !{!"branch_weights", !"expected", i32 1, i32 2000}
    !1 = !{!"branch_weights", i32 -2147483648, i32 0}
    !2 = !{!"branch_weights", i32 127, i32 1}
    !3 = !{}
  ssa: {lines: ["jnz %a", "jnz unlikely %b", "jnz likely %c", "jnz %a"]}
