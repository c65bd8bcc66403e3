; targets: x86_64
; check: usm-ssa "$O" -g --verify -c "$F" -o a.o && llvm-dwarfdump-19 --verify --quiet a.o && link_cxx a.o && shows ./a.out
; check: usm-ssa -O2 -g -c "$F" -o a.o && usm-ssa -O2 -c "$F" -o b.o && same_code a.o b.o
; check: same_from_bitcode "$F" llvm-as-19 && same_from_bitcode "$F" llvm-as-22
; check: llvm-as-19 "$F" -o - | llvm-dis-19 --write-experimental-debuginfo=false >x.ll && has 'call void @llvm.dbg.assign' <x.ll && usm-ssa "$O" -g -c "$F" -o x.o && usm-ssa "$O" -g -c x.ll -o y.o && cmp x.o y.o && same_from_bitcode x.ll llvm-as-19 --experimental-debuginfo-iterators=false
;
; gdb: break records.c:20
; gdb: run
; gdb: info locals
; shows: declared = 11
; shows: early = 11
; shows: constant = -7
; shows: computed = 46
; shows: widened = -3
; shows: indirect = 11
; shows: pair = {low = 41, high = 9}
; shows: returned = 41
; shows: unpacked = 3
; shows: below = 42
; shows: killed = <optimized out>
; shows: listed = <optimized out>
; shows: elsewhere = <optimized out>
; shows: later = <optimized out>
; shows: assigned = <optimized out>
; gdb: print folded
; shows: $1 = 99
; gdb: print inner
; shows: $2 = 2

@table = global [2 x i32] [i32 1, i32 2], !dbg !50
@sink = global i32 0

declare i32 @__gxx_personality_v0(...)

define weak void @keep(ptr %p, i32 %a, i32 %b, i8 %c, i32 %d) noinline {
  ret void
}
define weak i32 @fortyOne() noinline {
  ret i32 41
}
define weak <4 x i8> @threes() noinline {
  ret <4 x i8> <i8 3, i8 0, i8 0, i8 0>
}
define weak i8 @minusThree() noinline {
  ret i8 -3
}

define i32 @main(i32 %count) personality ptr @__gxx_personality_v0 !dbg !4 {
entry:
    #dbg_declare(ptr %slot, !11, !DIExpression(), !8)
  %slot = alloca i32
  %other = alloca i32, !DIAssignID !40
    #dbg_declare(ptr %slot, !10, !DIExpression(), !8)
  store i32 11, ptr %slot, !dbg !8
    #dbg_assign(i32 0, !24, !DIExpression(), !40, ptr %other, !DIExpression(), !8)
    #dbg_value(i32 1, !20, !DIExpression(), !8)
    #dbg_value(i32 1, !21, !DIExpression(), !8)
    #dbg_value(i32 1, !22, !DIExpression(), !8)
    #dbg_value(i32 1, !23, !DIExpression(), !8)
  call void @keep(ptr %other, i32 0, i32 0, i8 0, i32 0), !dbg !8
  %small = call i8 @minusThree(), !dbg !8
  %first = invoke i32 @fortyOne() to label %second unwind label %pad, !dbg !8

last:
    #dbg_value(i32 %below, !19, !DIExpression(), !8)
    #dbg_value(i32 %side, !22, !DIExpression(), !8)
    #dbg_value(i32 %twice, !23, !DIExpression(), !8)
  %twice = load volatile i32, ptr @sink, !dbg !8
  call void @keep(ptr %slot, i32 %first, i32 %below, i8 %small, i32 %word), !dbg !9
  call void @keep(ptr %slot, i32 %twice, i32 %below, i8 %small, i32 %word), !dbg !7
  store volatile i32 %first, ptr @sink, !dbg !7
  %lane = extractelement <4 x i8> %lanes, i32 0
  store volatile i8 %lane, ptr @sink, !dbg !7
  ret i32 0, !dbg !7

second:
    #dbg_value(i32 %first, !17, !DIExpression(), !8)
    #dbg_value(i32 -7, !12, !DIExpression(), !8)
    #dbg_value(i32 %first, !13, !DIExpression(DW_OP_plus_uconst, 5, DW_OP_stack_value), !8)
    #dbg_value(i8 %small, !14, !DIExpression(DW_OP_LLVM_convert, 8, DW_ATE_signed, DW_OP_LLVM_convert, 32, DW_ATE_signed, DW_OP_stack_value), !8)
    #dbg_value(ptr %slot, !15, !DIExpression(DW_OP_deref), !8)
    #dbg_value(i32 %first, !16, !DIExpression(DW_OP_LLVM_fragment, 0, 32), !8)
    #dbg_value(i32 9, !16, !DIExpression(DW_OP_LLVM_fragment, 32, 32), !8)
    #dbg_value(i32 poison, !20, !DIExpression(), !8)
    #dbg_value(!DIArgList(i32 %first, i32 %count), !21, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
  %below = add i32 %first, 1, !dbg !8
  %lanes = invoke <4 x i8> @threes() to label %third unwind label %pad, !dbg !8

third:
    #dbg_value(<4 x i8> %lanes, !18, !DIExpression(), !8)
  %word = bitcast <4 x i8> %lanes to i32
  %isMany = icmp sgt i32 %count, 5
  br i1 %isMany, label %aside, label %last, !dbg !8

aside:
  %side = load volatile i32, ptr @sink
  br label %last

pad:
  %caught = landingpad { ptr, i32 } cleanup
    #dbg_value(i32 %first, !17, !DIExpression(), !8)
  resume { ptr, i32 } %caught
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!50, !52})
!1 = !DIFile(filename: "records.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "main", file: !1, line: 1, type: !DISubroutineType(types: !{!3}), spFlags: DISPFlagDefinition, unit: !0, retainedNodes: !{!20, !21, !22, !23, !24})
!5 = distinct !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64, elements: !{!30, !31})
!6 = !DILexicalBlockFile(scope: !4, file: !1, discriminator: 2)
!7 = !DILocation(line: 21, scope: !4)
!8 = !DILocation(line: 2, scope: !4)
!9 = !DILocation(line: 20, scope: !6)
!10 = !DILocalVariable(name: "declared", scope: !4, type: !3)
!11 = !DILocalVariable(name: "early", scope: !4, type: !3)
!12 = !DILocalVariable(name: "constant", scope: !6, type: !3)
!13 = !DILocalVariable(name: "computed", scope: !4, type: !3)
!14 = !DILocalVariable(name: "widened", scope: !4, type: !3)
!15 = !DILocalVariable(name: "indirect", scope: !4, type: !3)
!16 = !DILocalVariable(name: "pair", scope: !4, type: !5)
!17 = !DILocalVariable(name: "returned", scope: !4, type: !3)
!18 = !DILocalVariable(name: "unpacked", scope: !4, type: !3)
!19 = !DILocalVariable(name: "below", scope: !4, type: !3)
!20 = !DILocalVariable(name: "killed", scope: !4, type: !3)
!21 = !DILocalVariable(name: "listed", scope: !4, type: !3)
!22 = !DILocalVariable(name: "elsewhere", scope: !4, type: !3)
!23 = !DILocalVariable(name: "later", scope: !4, type: !3)
!24 = !DILocalVariable(name: "assigned", scope: !4, type: !3)
!30 = !DIDerivedType(tag: DW_TAG_member, name: "low", scope: !5, baseType: !3, size: 32)
!31 = !DIDerivedType(tag: DW_TAG_member, name: "high", scope: !5, baseType: !3, size: 32, offset: 32)
!40 = distinct !DIAssignID()
!50 = !DIGlobalVariableExpression(var: !51, expr: !DIExpression(DW_OP_plus_uconst, 4))
!51 = distinct !DIGlobalVariable(name: "inner", scope: !0, type: !3, isLocal: true)
!52 = !DIGlobalVariableExpression(var: !53, expr: !DIExpression(DW_OP_constu, 99, DW_OP_stack_value))
!53 = distinct !DIGlobalVariable(name: "folded", scope: !0, type: !3, isLocal: true)
