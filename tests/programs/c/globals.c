// Initialisers, linkage, aliases, sections, thread-local data, constructors and destructors.
#include <stdint.h>
#include <stdio.h>

struct Node {
  char tag;
  struct Node* next;
  long double weight;
  union {
    short small;
    double large;
  } value;
  char text[5];
} nodes[3] = {{'a', &nodes[2], 1.5L, {.small = -3}, "\\\"\n"}, [2] = {'c', nodes, -0.1L, {.large = 2.5}}};

struct __attribute__((packed)) {
  char first;
  const char* inside;
  __int128 wide;
} packed = {1, "string" + 2, (__int128)-5 * (1LL << 62)};

int sparse[1000] = {[3] = 7, [998] = 9};
uintptr_t asInteger = (uintptr_t)&sparse[3] + 4;
__attribute__((common)) int shared;
__attribute__((weak)) int replaceable = 11;
__attribute__((weak)) extern int absentVariable;
__attribute__((weak)) void absentFunction(void);
__attribute__((visibility("hidden"))) int hidden = 12;
__attribute__((section("own_section"), used)) static int inSection = 13;
extern int __start_own_section[];
int renamed __asm__("other.name") = 14;
_Thread_local int perThread[2] = {15, 16};
static _Thread_local long zeroPerThread;

__attribute__((aligned(64))) int original(int n) { return n + hidden; }
int aliasOfFunction(int) __attribute__((alias("original")));
extern int aliasOfVariable __attribute__((weak, alias("hidden")));

__attribute__((constructor)) static void third(void) { puts("third"); }
__attribute__((constructor(300))) static void second(void) { puts("second"); }
__attribute__((constructor(200))) static void first(void) { puts("first"); }
__attribute__((destructor(200))) static void last(void) { puts("last"); }
__attribute__((destructor)) static void lastButOne(void) { puts("last but one"); }

int main(int count, char** arguments) {
  const struct Node* node = nodes[count - 1].next;
  printf("%c %La %g %d %s", node->tag, node->weight, node->value.large, node->next->value.small, nodes->text);
  printf("%s %ld %d\n", packed.inside, (long)(packed.wide >> 60), ((int*)asInteger)[994]);
  printf("%d %d %d %d\n", shared++, replaceable, &absentVariable == NULL, absentFunction == NULL);
  aliasOfVariable += count;
  printf("%d %d %d\n", aliasOfFunction(1), __start_own_section[0], renamed);
  zeroPerThread += perThread[count]++;
  int (*volatile function)(int) = original;
  printf("%d %ld %d\n", perThread[1], zeroPerThread, (int)((uintptr_t)function % 64));
}
