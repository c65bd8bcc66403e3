/* XXH3 on long inputs (Debian: libxxhash-dev), which is written with SSE2, AVX2 and NEON intrinsics. */
#define XXH_INLINE_ALL
#include <stdio.h>
#include <xxhash.h>

static unsigned char data[1 << 16];

int main(int argc, char **argv) {
  int quick = argc > 1 && argv[1];
  for (size_t i = 0; i < sizeof data; i++) data[i] = (unsigned char)(i * 2654435761u >> 13);
  unsigned long long whole = 0, streamed = 0;
  for (int round = 0; round < (quick ? 100 : 40000); round++) {
    whole = XXH3_64bits_withSeed(data + round % 7, sizeof data - 64 - round % 64, whole);
    XXH3_state_t state;
    XXH3_INITSTATE(&state);
    XXH3_128bits_reset_withSeed(&state, streamed);
    for (size_t done = 0; done + 5000 <= sizeof data; done += 5000) XXH3_128bits_update(&state, data + done, 5000);
    streamed = XXH3_128bits_digest(&state).high64;
  }
  printf("%llx %llx\n", whole, streamed);
  return 0;
}
