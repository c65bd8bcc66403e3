; check: build && sed -i 's/UNPATCHD/\x07\x00\x00\x00\x00\x00\x00\x00/g' a.out && exits 14 run
@constant = internal externally_initialized constant [8 x i8] c"UNPATCHD"
@variable = internal externally_initialized global [8 x i8] c"UNPATCHD"
define i32 @main() {
  %a = load i32, ptr @constant
  %b = load i32, ptr @variable
  %sum = add i32 %a, %b
  ret i32 %sum
}
