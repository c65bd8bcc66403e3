/* What the generated C calls. runtime.c is compiled apart from it, so that gcc can assume nothing. */
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

void expect(int position, uint64_t got, uint64_t wanted);
void expectBytes(int position, const void* got, const void* wanted, size_t size);
void fill(void* place, size_t size, uint64_t seed);
void scribble(void* place, size_t size);

float floatOf(uint64_t bits);
double doubleOf(uint64_t bits);
uint64_t floatBits(float value);
uint64_t doubleBits(double value);

void beginCallOfOurs(int signature, void (*callee)(void));
void endCallOfOurs(void);
void runCallOfTheirs(void (*caller)(void));

#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define VECTOR(lane, bytes) __typeof__(lane __attribute__((vector_size(bytes))))
#define LANES(member, bytes) expectBytes(position, &got->member, &wanted->member, bytes);
#define SCALARS(member) expectBytes(position, &got->member, &wanted->member, sizeof got->member);
#define NESTED(member, n)                                        \
  for (size_t i = 0; i < sizeof got->member / sizeof(T##n); i++) \
    compare##n(position, (const T##n*)&got->member + i, (const T##n*)&wanted->member + i);
#define AGGREGATE(n, comparisons)                                                                           \
  __attribute__((noipa)) void compare##n(int position, const T##n* got, const T##n* wanted) { comparisons } \
  void fill##n(T##n* place, uint64_t seed) { fill(place, sizeof *place, seed); }                            \
  __attribute__((noipa)) void check##n(int position, const T##n* got, uint64_t seed) {                      \
    static T##n wanted;                                                                                     \
    fill(&wanted, sizeof wanted, seed);                                                                     \
    compare##n(position, got, &wanted);                                                                     \
  }
