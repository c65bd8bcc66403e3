- name: a store through a relative pointer reaches its target
  language: llvm
  source: |
    @cells = internal global [2 x i32] [i32 1, i32 2]
    @table = internal constant { i32, i32 } { i32 0, i32 add (i32 trunc (i64 sub (
        i64 ptrtoint (ptr getelementptr (i8, ptr @cells, i64 8) to i64),
        i64 ptrtoint (ptr getelementptr (i8, ptr @table, i64 4) to i64)) to i32), i32 -4) }
    define i32 @f(i32 %n) {
      store i32 5, ptr getelementptr (i8, ptr @cells, i64 4)
      %p = call ptr @llvm.load.relative.i32(ptr getelementptr (i8, ptr @table, i64 4), i32 0)
      store i32 %n, ptr %p
      %r = load i32, ptr getelementptr (i8, ptr @cells, i64 4)
      ret i32 %r
    }
    declare ptr @llvm.load.relative.i32(ptr, i32)
  calls:
    - {function: f, arguments: [9], result: 9}

- name: a relative pointer that plain arithmetic follows
  language: llvm
  source: |
    @cell = internal global i32 1
    @link = internal constant i32 trunc (i64 sub (i64 ptrtoint (ptr @cell to i64), i64 ptrtoint (ptr @link to i64)) to i32)
    define i32 @f(i32 %n) {
      store i32 5, ptr @cell
      %distance = load i32, ptr @link
      %wide = sext i32 %distance to i64
      %sum = add i64 %wide, ptrtoint (ptr @link to i64)
      %p = inttoptr i64 %sum to ptr
      store i32 %n, ptr %p
      %r = load i32, ptr @cell
      ret i32 %r
    }
  calls:
    - {function: f, arguments: [9], result: 9}

- name: a distance between two other globals
  language: llvm
  source: |
    @a = global i32 1
    @b = global i32 1
    @c = global i32 trunc (i64 sub (i64 ptrtoint (ptr @a to i64), i64 ptrtoint (ptr @b to i64)) to i32)
  error: {line: 3, text: 'distance from the same variable'}

- name: a relative address in USM text
  source: |
    const @text "abc"
    const @link { zero #4 relative @text +1 }
    func $32 @f {
        $64 %place = add @link $64 #4
        $32 %distance = load %place
        $64 %wide = sext %distance
        $64 %sum = add %place %wide
        $64 %p = hide %sum
        $8 %byte = load %p
        $32 %r = zext %byte
        ret %r
    }
  calls:
    - {function: f, result: 98}
