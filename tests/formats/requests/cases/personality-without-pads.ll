; A language's own personality may have work to do for a frame that has no landing pad. Both phases call it.
; check: build -lstdc++ && exits 2 run && $CC x.s -lstdc++ && exits 2 run
; check: compile && $CC -r x.o -o y.o && for linker in bfd lld $([[ $T == riscv64 ]] || echo gold); do for input in x.o x.s y.o; do $CC $input -lstdc++ $(linking $linker) && exits 2 run || exit; done; done
; check: usm-ssa -t $T $F >x.usm && usm-ssa $O -t $T -c x.usm -o x.o && $CC x.o -lstdc++ && exits 2 run
@_ZTIi = external constant ptr
@calls = internal global i32 0

declare ptr @__cxa_allocate_exception(i64)
declare void @__cxa_throw(ptr, ptr, ptr)
declare i32 @__gxx_personality_v0(...)

define internal i32 @counting(i32 %version, i32 %actions, i64 %class, ptr %exception, ptr %context) {
  %old = atomicrmw add ptr @calls, i32 1 monotonic
  ret i32 8 ; _URC_CONTINUE_UNWIND
}

define internal void @raise() personality ptr @counting {
  %object = call ptr @__cxa_allocate_exception(i64 4)
  call void @__cxa_throw(ptr %object, ptr @_ZTIi, ptr null)
  unreachable
}

define i32 @main() personality ptr @__gxx_personality_v0 {
  invoke void @raise() to label %returned unwind label %pad
returned:
  ret i32 100
pad:
  %caught = landingpad { ptr, i32 } catch ptr null
  %count = load i32, ptr @calls
  ret i32 %count
}
