; check: build && prints '2 1 2 1 3 1' run
@format = private constant [18 x i8] c"%d %d %d %d %d %d\00"
declare i32 @printf(ptr, ...)

define i32 @main() strictfp {
  call void @llvm.set.rounding(i32 2)
  %upwards = call i256 @llvm.get.fpenv.i256()
  %a = call i32 @llvm.get.rounding()
  call void @llvm.reset.fpenv()
  %b = call i32 @llvm.get.rounding()
  call void @llvm.set.fpenv.i256(i256 %upwards)
  %c = call i32 @llvm.get.rounding()
  call void @llvm.set.rounding(i32 3)
  %downwards = call i64 @llvm.get.fpmode.i64()
  call void @llvm.reset.fpmode()
  %d = call i32 @llvm.get.rounding()
  call void @llvm.set.fpmode.i64(i64 %downwards)
  %e = call i32 @llvm.get.rounding()
  call void @llvm.reset.fpenv()
  %f = call i32 @llvm.get.rounding()
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f)
  ret i32 0
}

declare void @llvm.set.rounding(i32)
declare i32 @llvm.get.rounding()
declare i256 @llvm.get.fpenv.i256()
declare void @llvm.set.fpenv.i256(i256)
declare void @llvm.reset.fpenv()
declare i64 @llvm.get.fpmode.i64()
declare void @llvm.set.fpmode.i64(i64)
declare void @llvm.reset.fpmode()
