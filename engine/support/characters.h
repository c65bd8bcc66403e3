#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "engine/ir/module.h"

// Classifies text sixteen bytes at a time, so that the length of a name costs no branch. The compiler
// maps its vector types to whatever the host has, and the source's padding makes reading ahead safe.
namespace usm {

// Where a text starts, if an editor has put a byte order mark before it.
constexpr size_t afterByteOrderMark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

static_assert(std::endian::native == std::endian::little);

using Chunk = uint8_t __attribute__((vector_size(16)));
static_assert(Module::sourcePadding >= sizeof(Chunk));

template <class T>
T load(const char* text) {
  T value;
  std::memcpy(&value, text, sizeof value);
  return value;
}

// The first byte from `text` on for which `stops` holds. It must hold for zero.
template <class Predicate>
[[gnu::always_inline]] inline const char* findFirst(const char* text, Predicate stops) {
  for (;; text += sizeof(Chunk)) {
#ifdef __SSE2__
    const unsigned found = _mm_movemask_epi8(reinterpret_cast<__m128i>(stops(load<Chunk>(text))));
    if (found != 0) return text + static_cast<unsigned>(std::countr_zero(found));
#else
    using Halves = uint64_t __attribute__((vector_size(16)));
    const auto found = reinterpret_cast<Halves>(stops(load<Chunk>(text)));
    if (found[0] != 0) return text + std::countr_zero(found[0]) / 8;
    if (found[1] != 0) return text + 8 + std::countr_zero(found[1]) / 8;
#endif
  }
}

// For a byte or a Chunk.
template <class T>
constexpr auto endsName(T c) {
  return (T((c | 0x20) - 'a') > 25) & (T(c - '0') > 9) & (c != '_') & (c != '.') & (c != '$');
}

inline constexpr auto nameCharacters = [] {
  std::array<bool, 256> table{};
  for (size_t c = 0; c < table.size(); c++) table[c] = endsName(static_cast<uint8_t>(c)) == 0;
  return table;
}();

constexpr bool isNameCharacter(char c) { return nameCharacters[static_cast<uint8_t>(c)]; }
constexpr bool isDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool isBlank(char c) { return c == ' ' || c == '\t'; }
constexpr bool isNewline(char c) { return c == '\n' || c == '\r'; }

// The first `length` bytes, 0 to 8, as an integer.
inline uint64_t loadPrefix(const char* text, size_t length) {
  static constexpr std::array<uint64_t, 9> masks{
      0, 0xFF, 0xFFFF, 0xFFFFFF, 0xFFFFFFFF, 0xFFFFFFFFFF, 0xFFFFFFFFFFFF, 0xFFFFFFFFFFFFFF, UINT64_MAX};
  return load<uint64_t>(text) & masks[length];
}

}  // namespace usm
