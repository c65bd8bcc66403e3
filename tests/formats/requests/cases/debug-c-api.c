// targets: x86_64
// check: with_library "$F" -o host && ./host "${O#-O}" 1 a.o && llvm-dwarfdump-19 --verify --quiet a.o && $CC a.o && shows ./a.out
// check: with_library "$F" -o host && shows ./host "${O#-O}" 1
// check: with_library "$F" -o host && ./host 2 1 a.o && ./host 2 0 b.o && same_code a.o b.o
// check: with_library "$F" -o host && ./host
//
// The program that is built, as "list.src":
//    1  int walk(struct node* head, enum colour paint) {
//    2    int total = 0; number pair[2] = {7, 8};
//    3    total = total + head->value;
//    4    { double total = paint;
//    5      stop(pair, total, outer total); }
//    6    stop(head, paint); return total; }
//
// gdb: break list.src:5
// gdb: break list.src:6
// gdb: run
// gdb: print total
// shows: $1 = -3
// gdb: print pair
// shows: $2 = {7, 8}
// gdb: print head->next->next->either
// shows: $3 = {whole = 65, letter = 65 'A'}
// gdb: continue
// gdb: print total
// shows: $4 = 40
// gdb: print paint
// shows: $5 = blue
// gdb: print first.value
// shows: $6 = 40
// gdb: whatis walk
// shows: type = int (struct node *, enum colour)
// gdb: whatis pair
// shows: type = number [2]
// gdb: finish
// shows: Value returned is $7 = 40
#include <stdio.h>
#include <string.h>
#include <usm/usm.h>

static void at(usm_function* f, unsigned line) { usm_locate(f, "list.src", line, 0); }

static void build(usm_module* m) {
  const usm_debug_type integer = usm_debug_base_type(m, "int", USM_DEBUG_SIGNED, 4);
  const usm_debug_type either = usm_debug_union_type(m, NULL, 4);
  usm_debug_member(m, either, "whole", integer, 0);
  usm_debug_member(m, either, "letter", usm_debug_base_type(m, "char", USM_DEBUG_SIGNED_CHAR, 1), 0);
  const usm_debug_type node = usm_debug_struct_type(m, "node", 16);
  const usm_debug_type link = usm_debug_pointer_type(m, node);
  usm_debug_member(m, node, "value", integer, 0);
  usm_debug_member(m, node, "either", either, 4);
  usm_debug_member(m, node, "next", link, 8);
  const usm_debug_type colour = usm_debug_enum_type(m, "colour", integer);
  usm_debug_enumerator(m, colour, "red", 0);
  usm_debug_enumerator(m, colour, "blue", -3);

  usm_data* first = usm_data_new(m, "global.0", 8, 0);
  usm_data_append(first, (const int[]){40, 65}, 8);
  usm_data_append_address(first, "global.0", 0);
  usm_debug_global(first, "first", node);

  const usm_type result = USM_I32, parameters[] = {USM_I64, USM_I32};
  const usm_signature ofWalk = {&result, 1, parameters, 2, 0}, ofStop = {NULL, 0, parameters, 1, 1};
  usm_function* f = usm_function_new(m, "function.0", &ofWalk, USM_NOINLINE);
  const usm_value head = usm_parameter(f, 0), paint = usm_parameter(f, 1), stop = usm_global(f, "strlen");
  at(f, 1);
  usm_debug_function(f, "walk", integer);
  usm_debug_variable(f, "head", link, head, USM_DEBUG_PARAMETER);
  usm_debug_variable(f, "paint", colour, paint, USM_DEBUG_PARAMETER);
  at(f, 2);
  const usm_value total = usm_register(f, USM_I32, NULL);
  usm_debug_variable(f, "total", integer, total, 0);
  usm_assign(f, total, usm_int(f, USM_I32, 0));
  const usm_value pair = usm_op(f, "slot", USM_I64, USM_VALUES(usm_int(f, USM_I64, 8), usm_int(f, USM_I64, 8)));
  usm_debug_variable(f, "pair", usm_debug_array_type(m, usm_debug_typedef(m, "number", integer), 2), pair,
                     USM_DEBUG_ADDRESS);
  usm_op(f, "store", USM_VOID, USM_VALUES(pair, usm_int(f, USM_I64, 0x800000007)));
  at(f, 3);
  usm_assign(f, total, usm_op(f, "add", USM_I32, USM_VALUES(total, usm_op(f, "load", USM_I32, &head, 1))));
  at(f, 4);
  usm_debug_begin_scope(f);
  const usm_value inner = usm_register(f, USM_F64, NULL);
  usm_debug_variable(f, "total", usm_debug_base_type(m, "double", USM_DEBUG_FLOAT, 8), inner, 0);
  usm_assign(f, inner, usm_op(f, "stof", USM_F64, &paint, 1));
  at(f, 5);
  usm_call(f, stop, &ofStop, USM_VALUES(pair, inner, total), NULL);
  usm_debug_end_scope(f);
  at(f, 6);
  usm_call(f, stop, &ofStop, USM_VALUES(head, paint), NULL);
  usm_op(f, "ret", USM_VOID, &total, 1);

  f = usm_function_new(m, "main", &(const usm_signature){&result, 1, NULL, 0, 0}, 0);
  usm_call(f, usm_global(f, "function.0"), &ofWalk, USM_VALUES(usm_global(f, "global.0"), usm_int(f, USM_I32, -3)),
           NULL);
  usm_op(f, "ret", USM_VOID, USM_VALUES(usm_int(f, USM_I32, 0)));
}

// Each call gets a module of its own, since a module remembers its first error.
#define REFUSES(call, cause)                                                               \
  do {                                                                                     \
    usm_module* m = usm_module_new(context, "misuse");                                     \
    usm_function* f = usm_function_new(m, "f", &(const usm_signature){0}, 0);              \
    const usm_debug_type word = usm_debug_base_type(m, "long", USM_DEBUG_SIGNED, 8);       \
    const usm_debug_type record = usm_debug_struct_type(m, "s", 8);                        \
    call;                                                                                  \
    if (usm_check(m) == USM_OK || !strstr(usm_error(context), cause))                      \
      return printf("%s: %s\n", #call, usm_error(context)), 1;                             \
    usm_module_free(m);                                                                    \
  } while (0)

static int misuse(usm_context* context) {
  REFUSES(usm_debug_member(m, record, "self", usm_debug_typedef(m, "t", record), 0), "no more members");
  REFUSES(usm_debug_member(m, record, "late", word, 1), "does not fit in 8 bytes");
  REFUSES(usm_debug_member(m, word, "x", word, 0), "only a struct or a union");
  REFUSES(usm_debug_array_type(m, word, SIZE_MAX / 4), "at most");
  REFUSES(usm_debug_array_type(m, USM_DEBUG_VOID, 1), "USM_DEBUG_VOID is only");
  REFUSES(usm_debug_pointer_type(m, USM_I32), "not a debug type of this module");
  REFUSES(usm_debug_enum_type(m, "e", record), "needs a base type");
  REFUSES(usm_debug_enumerator(m, record, "e", 0), "only an enumeration");
  REFUSES(usm_debug_typedef(m, NULL, word), "the name is NULL");
  REFUSES(usm_debug_end_scope(f), "no scope is open");
  REFUSES(usm_debug_variable(f, "x", word, usm_int(f, USM_I64, 1), 0), "needs a register");
  REFUSES(usm_debug_variable(f, "x", word, usm_register(f, USM_I8, NULL), 0), "the register only 1");
  REFUSES((usm_debug_begin_scope(f), usm_debug_variable(f, "x", word, usm_register(f, USM_I64, NULL), USM_DEBUG_PARAMETER)),
          "inner scope");
  return usm_debug_function(NULL, "f", 0) != USM_FAILED || usm_debug_global(NULL, "g", 0) != USM_FAILED;
}

// The options "optimize" and "debug", and a file. Without a file, it runs the code.
int main(int count, char** arguments) {
  usm_context* context = usm_context_new();
  if (count == 1) return misuse(context);
  usm_set_option(context, "optimize", arguments[1]);
  usm_set_option(context, "debug", arguments[2]);
  usm_set_option(context, "verify", "1");
  usm_module* module = usm_module_new(context, "list");
  build(module);
  if (count > 3) {
    if (usm_emit_file(module, USM_OBJECT, arguments[3]) == USM_OK) return 0;
  } else {
    int (*const run)(void) = (int (*)(void))usm_lookup_function(usm_compile(module), "main");
    if (run != NULL) return run();
  }
  return puts(usm_error(context)), 1;
}
