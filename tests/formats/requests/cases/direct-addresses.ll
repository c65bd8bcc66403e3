; check: compile && elf -r >relocations && has 'GOT.* far' <relocations && lacks 'GOT.* near' <relocations && has near <relocations
; check: echo 'int near_declared = 1, near_hidden = 2, far_declared = 8; void near_function(void) {}' >y.c && for linker in bfd lld; do build y.c $(linking $linker) && exits 15 run || exit; done
@near_declared = external dso_local global i32
@near_hidden = external hidden global i32
@near_weak = linkonce_odr dso_local global i32 4
@far_declared = external global i32
; Its address is 0, which no distance from the code gives.
@far_absent = extern_weak hidden global i32
@far_absent_local = extern_weak dso_local global i32
@kept = dso_local global ptr null
declare hidden void @near_function()

define i32 @main() {
  store volatile ptr @near_function, ptr @kept
  store volatile ptr @far_absent, ptr @kept
  %a = load volatile i32, ptr @kept
  store volatile ptr @far_absent_local, ptr @kept
  %b = load volatile i32, ptr @kept
  %c = load i32, ptr @near_declared
  %d = load i32, ptr @near_hidden
  %e = load volatile i32, ptr @near_weak
  %f = load i32, ptr @far_declared
  %1 = or i32 %a, %b
  %2 = or i32 %1, %c
  %3 = or i32 %2, %d
  %4 = or i32 %3, %e
  %5 = or i32 %4, %f
  ret i32 %5
}
