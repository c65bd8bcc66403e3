#include <usm/usm.h>

#include "driver.h"

static usm_context* context;
static usm_code* code;

static void start(void) { context = usm_context_new(); }

static Function compile(int64_t seed) {
  static const char* const opcodes[] = {"add", "mul", "xor", "sub", "and", "or"};
  static const usm_type words[] = {USM_I64, USM_I64};
  const usm_signature signature = {words, 1, words, 2, 0};
  usm_module* module = usm_module_new(context, "module");
  usm_function* f = usm_function_new(module, "f", &signature, 0);
  const usm_value x = usm_parameter(f, 0);
  const usm_value n = usm_parameter(f, 1);
  const usm_value loop = usm_block(f, NULL);
  const usm_value done = usm_block(f, NULL);
  usm_value values[STEP_COUNT + 3] = {usm_int(f, USM_I64, seed), n, x};
  usm_place(f, loop);
  for (int i = 0; i < STEP_COUNT; i++)
    values[i + 3] =
        usm_op(f, opcodes[operation_of(i)], USM_I64, USM_VALUES(values[i + 2], values[second_operand(i)]));
  usm_assign(f, x, values[STEP_COUNT + 2]);
  usm_assign(f, n, usm_op(f, "sub", USM_I64, USM_VALUES(n, usm_int(f, USM_I64, 1))));
  const usm_value goes_on = usm_op(f, "ne", USM_I1, USM_VALUES(n, usm_int(f, USM_I64, 0)));
  usm_op(f, "jnz", USM_VOID, USM_VALUES(goes_on, loop, done));
  usm_place(f, done);
  usm_op(f, "ret", USM_VOID, USM_VALUES(x));
  code = usm_compile(module);
  usm_module_free(module);
  if (code == NULL) {
    fprintf(stderr, "%s\n", usm_error(context));
    exit(1);
  }
  return (Function)usm_lookup_function(code, "f");
}

static void discard(void) { usm_code_free(code); }
