; The intrinsics and atomic operations of LLVM 20 to 22 do what the LangRef says.
; check: python3 "${F%/*}/../newer_intrinsics.py" >x.ll && build && prints '' run
