; check: build && exits 42 run && elf -s >symbols && lacks unused <symbols && has 'WEAK.* sibling$' <symbols && has 'WEAK.* exported$' <symbols && lacks unused <x.s && $CC x.s && exits 42 run
; check: compile && elf -s >symbols && if [[ $O == -O2 ]]; then lacks ' (abs|table|inlined)$' <symbols; else has 'UND abs' <symbols; fi
$pair = comdat any
$unused_group = comdat any
@sibling = linkonce_odr global i32 1, comdat($pair)
@unused_table = linkonce_odr constant ptr @unused_through_data
@unused_alias = linkonce_odr alias void (), ptr @unused_through_data
@unused_local = internal global i32 1, comdat($unused_group)
@unused_available = available_externally constant ptr @unused_unread
@table = linkonce_odr constant [2 x ptr] [ptr @inlined, ptr @member]

define weak_odr void @exported() {
  ret void
}
define linkonce_odr i32 @member() noinline comdat($pair) {
  ret i32 2
}
define linkonce_odr i32 @inlined(i32 %x) {
  %y = add i32 %x, 30
  ret i32 %y
}
define linkonce_odr void @unused_through_data() comdat($unused_group) {
  store i32 2, ptr @unused_local
  call void @unused_hidden()
  call void @unused_unread()
  ret void
}
; Reading it would be an error.
define linkonce_odr void @unused_unread() {
  call void @unused_through_data()
  %x = frobnicate i32 1
  ret void
}
define available_externally i32 @abs(i32 %x) {
  %y = call i32 @llvm.abs.i32(i32 %x, i1 false)
  ret i32 %y
}
declare hidden void @unused_hidden()
declare i32 @llvm.abs.i32(i32, i1)

define i32 @main() {
  %a = call i32 @abs(i32 -10)
  %f = load ptr, ptr @table
  %b = call i32 %f(i32 %a)
  %c = call i32 @member()
  %d = add i32 %b, %c
  ret i32 %d
}
