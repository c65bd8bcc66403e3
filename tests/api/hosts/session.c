/* What a host does with the library, for allocation_sweep.c. The arguments are:
 *
 *   run|text|assembly|object|file|mistake FILE|built [OPTION VALUE]...
 *
 * `run` calls the module's f, which may call the host's `depth`, and reads its thread-local `own`. */
#include "session.h"

#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>
#include <unwind.h>

static char text[1 << 20];

static size_t read_text(const char* path) {
  const int file = open(path, O_RDONLY);
  const ssize_t size = read(file, text, sizeof text);
  close(file);
  return size > 0 ? (size_t)size : 0;
}

static uint64_t digest_of(const char* bytes, size_t size) {
  uint64_t digest = size;
  while (size-- > 0) digest = digest * 31 + (unsigned char)*bytes++;
  return digest;
}

static _Unwind_Reason_Code count_frame(struct _Unwind_Context* frame, void* count) {
  (void)frame;
  ++*(int64_t*)count;
  return _URC_NO_REASON;
}

/* libgcc sorts a table when it first unwinds through it. */
static int64_t depth(void) {
  int64_t count = 0;
  _Unwind_Backtrace(count_frame, &count);
  return count > 3;
}

static usm_module* build(usm_context* context) {
  usm_module* const module = usm_module_new(context, "a module with a long name");
  const usm_type word = USM_I64, pair[] = {USM_F32, usm_array_type(module, USM_I8, 3)};
  const usm_signature signature = {.results = &word, .result_count = 1};
  usm_struct_type(module, pair, 2);
  usm_data_append(usm_data_new(module, "own", 8, USM_THREAD), &(int64_t){7}, 8);
  usm_data_append_address(usm_data_new(module, "pointer", 8, USM_CONSTANT), "f", 0);

  usm_function* const f = usm_function_new(module, "f", &signature, 0);
  const usm_value total = usm_register(f, word, "total"), loop = usm_block(f, "loop"),
                  done = usm_block(f, NULL);
  usm_value called = 0;
  usm_locate(f, "a file with a long name", 1, 1);
  usm_float(f, USM_F32, 0.1);
  usm_assign(f, total, usm_int(f, word, -3));
  usm_place(f, loop);
  usm_call(f, usm_global(f, "depth"), &signature, NULL, 0, &called);
  usm_assign(f, total, usm_op(f, "add", word, USM_VALUES(total, usm_int(f, word, 1))));
  usm_op(f, "jp", USM_VOID, USM_VALUES(total, done, loop));
  usm_place(f, done);
  usm_op(f, "ret", USM_VOID, USM_VALUES(usm_op(f, "add", word, USM_VALUES(total, called))));
  return module;
}

static void* find_own(void* code) {
  const int64_t* const own = usm_lookup_data(code, "own");
  return (void*)(intptr_t)(own != NULL ? *own : 0);
}

static int run(usm_module* module, uint64_t* result) {
  usm_code* const code = usm_compile(module);
  int64_t (*const f)(void) = (int64_t (*)(void))usm_lookup_function(code, "f");
  void* own = NULL;
  pthread_t thread;
  if (f != NULL && pthread_create(&thread, NULL, find_own, code) == 0) {
    pthread_join(thread, &own);
  } else if (f != NULL) {
    own = find_own(code);
  }
  if (own != NULL) *result = (uint64_t)f() * 1000 + (uintptr_t)own;
  usm_code_free(code);
  return own != NULL;
}

static int emit(usm_module* module, usm_format format, uint64_t* result) {
  size_t size = 0;
  const char* const bytes = usm_emit(module, format, &size);
  *result = digest_of(bytes, size);
  return bytes != NULL;
}

static int emit_file(usm_module* module, uint64_t* result) {
  if (usm_emit_file(module, USM_OBJECT, "./session's object.o") != USM_OK) return 0;
  *result = digest_of(text, read_text("session's object.o"));
  return 1;
}

/* Here the product is a message. */
static int make_mistakes(usm_context* context, usm_module* module, uint64_t* result) {
  usm_set_option(context, "target", "unheard-of");
  if (strstr(usm_error(context), "unknown target") == NULL || usm_check(module) == USM_OK) return 0;
  *result = digest_of(usm_error(context), strlen(usm_error(context)));
  return strstr(usm_error(context), "memory") == NULL;
}

const char* run_session(usm_context** context, char** arguments, uint64_t* result) {
  if (*context == NULL && (*context = usm_context_new()) == NULL) return "no memory for a context";
  for (char** option = arguments + 2; *option != NULL; option += 2) {
    if (usm_set_option(*context, option[0], option[1]) != USM_OK) return usm_error(*context);
  }
  if (usm_define_function(*context, "depth", (usm_function_pointer)depth) != USM_OK)
    return usm_error(*context);

  const char *const action = arguments[0], *const input = arguments[1];
  usm_module* const module = strcmp(input, "built") == 0
                                 ? build(*context)
                                 : usm_module_from_text(*context, input, NULL, text, read_text(input));
  const int succeeds = module == NULL                    ? 0
                       : strcmp(action, "run") == 0      ? run(module, result)
                       : strcmp(action, "text") == 0     ? emit(module, USM_SSA, result)
                       : strcmp(action, "assembly") == 0 ? emit(module, USM_ASSEMBLY, result)
                       : strcmp(action, "object") == 0   ? emit(module, USM_OBJECT, result)
                       : strcmp(action, "file") == 0     ? emit_file(module, result)
                                                         : make_mistakes(*context, module, result);
  usm_module_free(module);
  return succeeds ? NULL : usm_error(*context);
}
