// Chains of types and scopes are limited only by memory. The program writes one of each kind, and a cycle.
// targets: x86_64
// check: $CC "$F" && run >x.ll && ulimit -s 512 && usm-ssa $O -g -c x.ll -o x.o && usm-ssa $O -g -S x.ll -o x.s && [[ $(readelf -p .debug_str x.o | grep -c deep_name_) == 60000 ]]
#include <stdio.h>

enum { depth = 20000, first = 10 };

int main(void) {
  puts("@g = global i32 0, !dbg !2\n"
       "!llvm.dbg.cu = !{!0}\n"
       "!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug, globals: !{!2})\n"
       "!1 = !DIFile(filename: \"deep.c\", directory: \"/\")\n"
       "!2 = !DIGlobalVariableExpression(var: !3, expr: !DIExpression())\n"
       "!3 = distinct !DIGlobalVariable(name: \"g\", scope: !10, type: !11, isDefinition: true)");
  for (int i = 0; i < depth; i++) {
    const int own = first + 3 * i, next = first + 3 * ((i + 1) % depth);
    printf("!%d = !DINamespace(name: \"deep_name_n%d\", scope: !%d)\n", own, i, next);
    printf("!%d = !DIDerivedType(tag: DW_TAG_typedef, name: \"deep_name_t%d\", scope: !%d, baseType: !%d)\n",
           own + 1, i, own + 2, next + 1);
    printf("!%d = !DICompositeType(tag: DW_TAG_structure_type, name: \"deep_name_s%d\", scope: !%d)\n", own + 2,
           i, next + 2);
  }
}
