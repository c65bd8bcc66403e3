/* Compiles under a real limit on address space, with ever more of the heap left. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <usm/usm.h>

/* Gives a list of all blocks that malloc still has. */
static void** take_all(void) {
  void** taken = NULL;
  for (size_t size = 1 << 16; size >= sizeof(void*); size -= size > 2048 ? size / 2 : 8) {
    for (void** block; (block = malloc(size)) != NULL; taken = block) *block = taken;
  }
  return taken;
}

/* 0 if the first compilation fails and the second works, and 1 if both work. */
static int compile_with(size_t room, usm_module* module) {
  struct rlimit limit;
  void* volatile spare = malloc(room);
  getrlimit(RLIMIT_AS, &limit);
  setrlimit(RLIMIT_AS, &(struct rlimit){1, limit.rlim_max});
  void** volatile taken = take_all();
  (void)taken;
  free(spare);
  const int fits = usm_compile(module) != NULL;
  setrlimit(RLIMIT_AS, &limit);
  int64_t (*const sum)(int64_t) = (int64_t (*)(int64_t))usm_lookup_function(usm_compile(module), "sum");
  return sum != NULL && sum(100) == 5050 ? fits : 2;
}

int main(void) {
  const char* const text =
      "func $64 @sum $64 %n {\n $64 %t = $64 #0\n.l\n %t = add %t %n\n %n = sub %n $64 #1\n jp %n .l\n ret "
      "%t\n}\n";
  usm_context* const context = usm_context_new();
  usm_module* const module = usm_module_from_text(context, "sum.usm", NULL, text, strlen(text));
  usm_code_free(usm_compile(module));
  usm_set_option(context, "optimize", "2");
  int errors = 0;
  for (size_t room = 256; room < 60000; room += 256) {
    if (fork() == 0) _exit(compile_with(room, module));
    int status = 0;
    wait(&status);
    if (!WIFEXITED(status) || WEXITSTATUS(status) > 1)
      return fprintf(stderr, "%zu bytes: status %#x\n", room, status), 1;
    errors += status == 0;
  }
  return errors == 0;
}
