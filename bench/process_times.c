// Preloaded into every process of a build. As a process ends or becomes another program, it adds a line to the
// file that PROCESS_TIMES names: its own CPU time in microseconds, and its program.
#define _GNU_SOURCE
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

__attribute__((destructor)) static void note(void) {
  const char* const path = getenv("PROCESS_TIMES");
  char program[PATH_MAX] = "";
  if (path == NULL || readlink("/proc/self/exe", program, sizeof program - 1) < 0) return;
  char line[PATH_MAX + 32];
  const int length = snprintf(line, sizeof line, "%ld %s\n", (long)clock(), program);
  const int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
  if (file < 0 || write(file, line, length) != length) abort();
  close(file);
}

void _exit(int status) {
  note();
  _Exit(status);
}

int execvp(const char* program, char* const words[]) {
  note();
  return execvpe(program, words, environ);
}
