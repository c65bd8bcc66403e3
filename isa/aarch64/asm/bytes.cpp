// Instructions that people write as data, for assemblers that once lacked them.
#include "isa/aarch64/asm/bytes.h"

#include <cstdint>
#include <cstring>
#include <optional>

namespace usm::aarch64 {
namespace {

struct WordForm {
  uint32_t bits;
  std::string_view text;  // with a letter in braces for each of the fields below
};

struct WordField {
  char letter;
  unsigned shift;
  unsigned width;
};
constexpr WordField wordFields[] = {{'d', 0, 5},  {'n', 5, 5},  {'m', 16, 5}, {'a', 10, 5},
                                    {'r', 10, 6}, {'i', 12, 2}, {'h', 5, 7}};

constexpr WordForm wordForms[] = {
    {0xD503201F, "hint {h}"},
    {0x4E284800, "aese v{d}.16b, v{n}.16b"},
    {0x4E285800, "aesd v{d}.16b, v{n}.16b"},
    {0x4E286800, "aesmc v{d}.16b, v{n}.16b"},
    {0x4E287800, "aesimc v{d}.16b, v{n}.16b"},
    {0x0EE0E000, "pmull v{d}.1q, v{n}.1d, v{m}.1d"},
    {0x4EE0E000, "pmull2 v{d}.1q, v{n}.2d, v{m}.2d"},
    {0x5E000000, "sha1c q{d}, s{n}, v{m}.4s"},
    {0x5E001000, "sha1p q{d}, s{n}, v{m}.4s"},
    {0x5E002000, "sha1m q{d}, s{n}, v{m}.4s"},
    {0x5E003000, "sha1su0 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0x5E280800, "sha1h s{d}, s{n}"},
    {0x5E281800, "sha1su1 v{d}.4s, v{n}.4s"},
    {0x5E004000, "sha256h q{d}, q{n}, v{m}.4s"},
    {0x5E005000, "sha256h2 q{d}, q{n}, v{m}.4s"},
    {0x5E282800, "sha256su0 v{d}.4s, v{n}.4s"},
    {0x5E006000, "sha256su1 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0xCE608000, "sha512h q{d}, q{n}, v{m}.2d"},
    {0xCE608400, "sha512h2 q{d}, q{n}, v{m}.2d"},
    {0xCEC08000, "sha512su0 v{d}.2d, v{n}.2d"},
    {0xCE608800, "sha512su1 v{d}.2d, v{n}.2d, v{m}.2d"},
    {0xCE000000, "eor3 v{d}.16b, v{n}.16b, v{m}.16b, v{a}.16b"},
    {0xCE200000, "bcax v{d}.16b, v{n}.16b, v{m}.16b, v{a}.16b"},
    {0xCE608C00, "rax1 v{d}.2d, v{n}.2d, v{m}.2d"},
    {0xCE800000, "xar v{d}.2d, v{n}.2d, v{m}.2d, {r}"},
    {0xCE400000, "sm3ss1 v{d}.4s, v{n}.4s, v{m}.4s, v{a}.4s"},
    {0xCE408000, "sm3tt1a v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE408400, "sm3tt1b v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE408800, "sm3tt2a v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE408C00, "sm3tt2b v{d}.4s, v{n}.4s, v{m}.s[{i}]"},
    {0xCE60C000, "sm3partw1 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0xCE60C400, "sm3partw2 v{d}.4s, v{n}.4s, v{m}.4s"},
    {0xCEC08400, "sm4e v{d}.4s, v{n}.4s"},
    {0xCE60C800, "sm4ekey v{d}.4s, v{n}.4s, v{m}.4s"},
};

std::optional<std::string> spellWord(uint32_t word, const WordForm& form) {
  if (word >> 21 != form.bits >> 21) return std::nullopt;
  std::string text(form.text);
  uint32_t rest = word;
  for (const auto [letter, shift, width] : wordFields) {
    const size_t at = text.find(std::string{'{', letter, '}'});
    if (at == std::string::npos) continue;
    const uint32_t mask = (1U << width) - 1;
    text.replace(at, 3, std::to_string((word >> shift) & mask));
    rest &= ~(mask << shift);
  }
  if (rest != form.bits) return std::nullopt;
  return text;
}

}  // namespace

std::string disassembleBytes(std::string_view bytes) {
  uint32_t word = 0;
  if (bytes.size() != sizeof word) return {};
  std::memcpy(&word, bytes.data(), sizeof word);
  for (const WordForm& form : wordForms) {
    if (std::optional<std::string> text = spellWord(word, form)) return *std::move(text);
  }
  return {};
}

}  // namespace usm::aarch64
