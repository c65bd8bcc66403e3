/* Runs a session of session.c again and again, in a fresh process each time, and lets another allocation
 * fail.
 *
 *   allocation_sweep SESSION.so one|all STRIDE ARGUMENT...
 *
 * With `all`, every allocation after that one fails too. The session has to give its usual result or an
 * error. When memory is back, the same context has to give the usual result. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "session.h"

static long count, first_to_fail = LONG_MAX, last_to_fail;

static int fails(void) {
  const long number = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
  if (number < first_to_fail || number > last_to_fail) return 0;
  errno = ENOMEM;
  return 1;
}

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void*, size_t);
void* __libc_memalign(size_t, size_t);
void* malloc(size_t size) { return fails() ? NULL : __libc_malloc(size); }
void* calloc(size_t items, size_t size) { return fails() ? NULL : __libc_calloc(items, size); }
void* realloc(void* old, size_t size) { return fails() ? NULL : __libc_realloc(old, size); }
void* aligned_alloc(size_t alignment, size_t size) {
  return fails() ? NULL : __libc_memalign(alignment, size);
}
void* mmap(void* place, size_t size, int protection, int flags, int file, off_t offset) {
  return fails() ? MAP_FAILED : (void*)syscall(SYS_mmap, place, size, protection, flags, file, offset);
}

static session_function* session;
static void (*free_context)(usm_context*);
static struct {
  uint64_t result;
  long count;
  long errors;
}* usual; /* shared with the children */

static int learn_usual(char** arguments) {
  usm_context* context = NULL;
  count = 0;
  const char* const error = session(&context, arguments, &usual->result);
  usual->count = count;
  return error != NULL ? fprintf(stderr, "with all memory: %s\n", error), 1 : 0;
}

static int try_failing(char** arguments, long first, long last) {
  usm_context* context = NULL;
  uint64_t result = 0;
  count = 0, first_to_fail = first, last_to_fail = last;
  const char* error = session(&context, arguments, &result);
  first_to_fail = LONG_MAX;
  if (error == NULL && result != usual->result) return fprintf(stderr, "%ld: a wrong result\n", first), 1;
  if (error != NULL && strstr(error, "memory") == NULL && strstr(error, "cannot load the plugin") == NULL)
    return fprintf(stderr, "%ld: a misleading error: %s\n", first, error), 1;
  usual->errors += error != NULL;

  error = session(&context, arguments, &result);
  if (error != NULL || result != usual->result)
    return fprintf(stderr, "%ld: afterwards, %s\n", first, error != NULL ? error : "a wrong result"), 1;
  last_to_fail = LONG_MAX, first_to_fail = 0;
  free_context(context);
  return 0;
}

static int child_fails(long number) {
  int status = 0;
  wait(&status);
  if (WIFSIGNALED(status)) fprintf(stderr, "%ld: %s\n", number, strsignal(WTERMSIG(status)));
  return status != 0;
}

int main(int argc, char** argv) {
  void* const library = argc > 4 ? dlopen(argv[1], RTLD_NOW) : NULL;
  if (library == NULL) return fprintf(stderr, "no session\n"), 2;
  session = (session_function*)dlsym(library, "run_session");
  free_context = (void (*)(usm_context*))dlsym(library, "usm_context_free");
  usual = mmap(NULL, sizeof *usual, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (fork() == 0) _exit(learn_usual(argv + 4));
  if (child_fails(-1)) return 1;

  /* After one of its own allocations has failed, glibc 2.36's dlopen may find only global libraries. */
  dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL);
  long faults = 0;
  for (long number = 0; number < usual->count; number += atol(argv[3])) {
    if (fork() == 0) _exit(try_failing(argv + 4, number, strcmp(argv[2], "all") == 0 ? LONG_MAX : number));
    faults += child_fails(number);
  }
  printf("%ld allocations, %ld errors, %ld faults\n", usual->count, usual->errors, faults);
  return faults != 0 || usual->errors == 0;
}
