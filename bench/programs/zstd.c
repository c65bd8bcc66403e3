/* Zstandard (Debian's source package libzstd), which copies and searches with SSE2 and NEON intrinsics. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* This leaves out a decoder that is a file of assembly. Its inline assembly stays. */
#define ZSTD_DISABLE_ASM 1
#define ZSTD_TRACE 0
#define XXH_INLINE_ALL
#define ZSTD_DEPS_NEED_MALLOC
#define ZSTD_DEPS_NEED_MATH64
#include "common/entropy_common.c"
#include "common/error_private.c"
#include "common/fse_decompress.c"
#include "common/zstd_common.c"
#include "compress/fse_compress.c"
#include "compress/hist.c"
#include "compress/huf_compress.c"
#include "compress/zstd_compress.c"
#include "compress/zstd_compress_literals.c"
#include "compress/zstd_compress_sequences.c"
#include "compress/zstd_compress_superblock.c"
#include "compress/zstd_double_fast.c"
#include "compress/zstd_fast.c"
#include "compress/zstd_lazy.c"
#include "compress/zstd_ldm.c"
#include "compress/zstd_opt.c"
#include "decompress/huf_decompress.c"
#include "decompress/zstd_ddict.c"
#include "decompress/zstd_decompress.c"
#include "decompress/zstd_decompress_block.c"

enum { largest = 4 << 20, word_count = 4096 };

static char text[largest], packed[largest], unpacked[largest], words[word_count][12];
static unsigned noise = 1;

static unsigned below(unsigned limit) {
  noise = noise * 1664525 + 1013904223;
  return (noise >> 8) % limit;
}

/* Words, of which a few are common, and now and then a phrase that has stood before. */
static void write_text(size_t size) {
  for (int i = 0; i < word_count; i++) {
    for (unsigned length = 2 + below(9); length > 0; length--) words[i][length - 1] = (char)('a' + below(1 + below(26)));
  }
  for (size_t at = 0; at + 100 < size; text[at++] = ' ') {
    int repeats = at > 1000 && below(8) == 0;
    const char *source = repeats ? text + below(at - 100) : words[below(1 + below(word_count))];
    size_t length = repeats ? 8 + below(80) : strlen(source);
    memcpy(text + at, source, length);
    at += length;
  }
}

int main(int argc, char **argv) {
  int quick = argc > 1 && argv[1];
  size_t size = quick ? largest / 16 : largest;
  write_text(size);
  for (int level = 1; level <= 9; level += 2) {
    size_t packed_size = ZSTD_compress(packed, sizeof packed, text, size, level);
    for (int round = 0; round < (quick ? 1 : 10); round++) {
      if (ZSTD_decompress(unpacked, sizeof unpacked, packed, packed_size) != size) return 1;
    }
    if (memcmp(text, unpacked, size) != 0) return 1;
    printf("%d %zu %016llx\n", level, packed_size, (unsigned long long)XXH64(packed, packed_size, 0));
  }
  return 0;
}
