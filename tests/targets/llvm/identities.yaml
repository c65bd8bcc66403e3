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
