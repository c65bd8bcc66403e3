; The insertions after the first share a slot across blocks. The one in the loop must not.
; check: build && exits 9 run && [[ $(usm-ssa -t $T $F | grep -c 'blit.*#16000') == 2 ]]
@zeros = global [2000 x i64] zeroinitializer

define i32 @main() {
entry:
  %start = load [2000 x i64], ptr @zeros
  br label %first
first:
  %one = insertvalue [2000 x i64] %start, i64 1, 0
  br label %second
second:
  %two = insertvalue [2000 x i64] %one, i64 2, 1
  br label %loop
loop:
  %sum = phi i64 [0, %second], [%next, %loop]
  %three = insertvalue [2000 x i64] %two, i64 1, 2
  %old = extractvalue [2000 x i64] %three, 1
  %four = insertvalue [2000 x i64] %three, i64 100, 1
  %new = extractvalue [2000 x i64] %four, 0
  %both = add i64 %old, %new
  %next = add i64 %sum, %both
  %goesOn = icmp ult i64 %next, 9
  br i1 %goesOn, label %loop, label %done
done:
  %status = trunc i64 %next to i32
  ret i32 %status
}
