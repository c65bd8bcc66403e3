; targets: x86_64
; check: compile && elf --syms | lacks 'UND memcpy'
; The copy for `byval` is made after unused functions have gone, and a freestanding program has no other memcpy.
define linkonce_odr ptr @memcpy(ptr %to, ptr %from, i64 %size) {
  ret ptr %to
}

declare void @take(ptr byval([400 x i8]))

define void @give(ptr %p) {
  call void @take(ptr byval([400 x i8]) %p)
  ret void
}
