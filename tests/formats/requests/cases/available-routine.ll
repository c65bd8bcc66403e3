; The intrinsic stands for the library's function, and not for this body.
; check: build && exits 8 timeout 20 $RUN ./a.out
declare double @llvm.sin.f64(double)

define available_externally double @sin(double %x) {
  %sine = call double @llvm.sin.f64(double %x)
  ret double %sine
}

define i32 @main(i32 %count) {
  %one = sitofp i32 %count to double
  %sine = call double @sin(double %one)
  %tenths = fmul double %sine, 10.0
  %whole = fptosi double %tenths to i32
  ret i32 %whole
}
