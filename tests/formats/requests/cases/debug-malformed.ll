; Metadata that is cyclic, missing or of the wrong kind only leaves something undescribed.
; check: usm-ssa "$O" -t "$T" -g --verify -c "$F" -o a.o && $CC a.o && exits 5 run && readelf --debug-dump=info a.o | has ': sound$'
; check: usm-ssa -O2 -t "$T" -g -c "$F" -o a.o && usm-ssa -O2 -t "$T" -c "$F" -o b.o && same_code a.o b.o

@g = global i32 5, !dbg !20, !dbg !4, !dbg !999

define i32 @main() !dbg !4 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !10, !DIExpression(), !5)
    #dbg_declare(ptr %nowhere, !11, !DIExpression(), !5)
    #dbg_declare(ptr %slot, !12, !DIExpression(DW_OP_LLVM_fragment, 1), !6)
    #dbg_declare(ptr %slot, !4, !4, !4)
    #dbg_value(label %next, !11, !DIExpression(DW_OP_unheard_of, 3), !7)
    #dbg_value(<vscale x 4 x i32> zeroinitializer, !11, !DIExpression(), !8)
    #dbg_value(i32 1.5, !11, !DIExpression(DW_OP_LLVM_fragment, 4294967295, 0), !999)
    #dbg_value(ptr @missing, !11)
    #dbg_value()
  %x = load i32, ptr @g, !dbg !6
  store i32 %x, ptr %slot, !dbg !7
  br label %next, !dbg !8
next:
  %y = load volatile i32, ptr %slot, !dbg !DILocation(line: 99999999999, column: -1, scope: !4)
  ret i32 %y, !dbg !5
}

define void @other() !dbg !13 {
  ret void, !dbg !1
}

!llvm.dbg.cu = !{!1, !0, !0, !2, null}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !21, enums: !0, retainedTypes: !21, imports: !{!19})
!1 = !DIFile(filename: "bad.c", directory: "/")
!2 = distinct !DICompileUnit(language: DW_LANG_Unheard_of, file: !2, globals: !21)
!3 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!4 = distinct !DISubprogram(name: "main", scope: !4, file: !1, line: 1, type: !4, declaration: !4, retainedNodes: !21)
!5 = !DILocation(line: 2, scope: !4)
!6 = !DILocation(line: 3, scope: !4, inlinedAt: !6)
!7 = !DILocation(line: 4, scope: !14)
!8 = !DILocation(line: 5, scope: !15, inlinedAt: !3)
!10 = !DILocalVariable(name: "sound", scope: !4, type: !3)
!11 = !DILocalVariable(name: "cyclic", scope: !4, type: !13, arg: 4000000000)
!12 = !DILocalVariable(name: "lost", scope: !15, type: !16)
!13 = !DIDerivedType(tag: DW_TAG_typedef, name: "self", scope: !13, baseType: !13)
!14 = !DILexicalBlockFile(scope: !14, file: !1, discriminator: 0)
!15 = distinct !DILexicalBlock(scope: !15, file: !1)
!16 = !DICompositeType(tag: DW_TAG_array_type, baseType: !16, size: !10, elements: !21)
!17 = !DIUnheardOf(name: "x")
!18 = !DIEnumerator(name: 3, value: "x", <)
!19 = !DIImportedEntity(tag: DW_TAG_imported_module, scope: !19, entity: !19)
!20 = !DIGlobalVariableExpression(var: !20, expr: !20)
!21 = !{!20, !21, !16, !17, !18, !13, !999, null, !"text", i32 1, !{!{!{}}}, !DISubrange(count: !21)}
