; targets: aarch64 riscv64
; check: prints "*:4:*'x86_64_sysvcc' is not supported on $T*" compile
define void @calls(ptr %callee) {
  call x86_64_sysvcc void %callee()
  ret void
}
