; targets: x86_64
; check: prints "*cannot take the name 'Word' in Intel's dialect*" compile
; check: sed s/Word/rbx/ $F >x.ll && prints "*cannot take the name 'rbx' in Intel's dialect*" compile
; check: sed s/Word/words/ $F >x.ll && build && exits 19 run
@Word = internal global i32 19

define x86_64_sysvcc i32 @main() {
  %value = call i32 asm inteldialect "mov $0, dword ptr [rip+${1:c}]", "=r,s"(ptr @Word)
  ret i32 %value
}
