/* JPEG decoding (Debian: libstb-dev), whose transform, resampling and colours are written with SSE2 and NEON intrinsics. */
#ifdef __ARM_NEON
#define STBI_NEON
#endif
#define STBI_ONLY_JPEG
#define STBI_NO_THREAD_LOCALS
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

/* The colours are converted with vectors only for four channels. */
enum { width = 640, height = 480, channels = 4, bytes = width * height * channels };

static unsigned char picture[bytes], file[bytes];
static int file_size;

static void append(void *unused, void *data, int size) {
  (void)unused;
  memcpy(file + file_size, data, size);
  file_size += size;
}

int main(int argc, char **argv) {
  int quick = argc > 1 && argv[1];
  unsigned noise = 1;
  for (int i = 0; i < bytes; i++) {
    int x = i / channels % width, y = i / channels / width;
    noise = noise * 1664525 + 1013904223;
    picture[i] = (x * (i % channels + 1) / 8 + (x / 32 ^ y / 32) * 9 + (noise >> 30)) & 255;
  }
  /* Above a quality of 90, the colours are not subsampled. */
  for (int quality = 75; quality <= 95; quality += 20) {
    file_size = 0;
    stbi_write_jpg_to_func(append, 0, width, height, channels, picture, quality);
    unsigned sum = 0;
    for (int round = 0; round < (quick ? 1 : 150); round++) {
      int w, h, c;
      unsigned char *pixels = stbi_load_from_memory(file, file_size, &w, &h, &c, channels);
      for (int i = round; i < bytes; i += round == 0 ? 1 : 1009) sum = sum * 31 + pixels[i];
      stbi_image_free(pixels);
    }
    printf("%d %08x\n", file_size, sum);
  }
  return 0;
}
