// Instructions that people write as data, for assemblers that once lacked them.
#include "isa/x86_64/asm/bytes.h"

#include <algorithm>

#include "isa/x86_64/asm/operands.h"

namespace usm::x86_64 {
namespace {

using namespace std::string_view_literals;

struct Spelling {
  std::string_view bytes;
  std::string_view text;
};

// clang-format off
constexpr Spelling wholeInstructions[]{
    {"\xC3", "ret"}, {"\xF3\xC3", "rep ret"}, {"\xF3\x0F\x1E\xFA", "endbr64"}, {"\xF3\x90", "pause"},
    {"\xCC", "int3"}, {"\x0F\x0B", "ud2"}, {"\x0F\xA2", "cpuid"}, {"\x0F\x31", "rdtsc"},
    {"\x0F\x01\xD0", "xgetbv"}, {"\xC5\xF8\x77", "vzeroupper"}, {"\xC5\xFC\x77", "vzeroall"},
    {"\xF3\xA4", "rep movsb"}, {"\xF3\xAA", "rep stosb"}, {"\xF3\x48\xA5", "rep movsq"},
    {"\xF3\x48\xAB", "rep stosq"}, {"\xF3", "rep"}, {"\x48", "rex64"}, {"\x66\x48", "data16 rex64"},
    {"\x66\x66\x48", "data16 data16 rex64"}, {"\xF0", "lock"}, {"\x48\x98", "cltq"}};

constexpr std::string_view nops[]{
    "\x90", "\x0F\x1F\x00"sv, "\x0F\x1F\x40\x00"sv, "\x0F\x1F\x44\x00\x00"sv,
    "\x0F\x1F\x80\x00\x00\x00\x00"sv, "\x0F\x1F\x84\x00\x00\x00\x00\x00"sv};

// In the text, capitals stand for operands as in the opcode maps of Intel's manual. E and W: a general or
// vector register, or memory; G and V: the other such register; B: VEX's third; I and Z: immediates of 1
// and 4 bytes. D is a `d` or, with REX.W, a `q`.
struct Encoding {
  std::string_view opcode;  // with its prefix, but not REX. For VEX, a `v` and the bytes that it stands for
  std::string_view text;
  int extension = -1;  // what the field of G holds instead
};

constexpr Encoding encodings[]{
    {"\x66\x0F\x38\x00"sv, "pshufb W,V"}, {"\x66\x0F\x3A\x0F", "palignr I,W,V"},
    {"\x66\x0F\x38\xDC", "aesenc W,V"}, {"\x66\x0F\x38\xDD", "aesenclast W,V"},
    {"\x66\x0F\x38\xDE", "aesdec W,V"}, {"\x66\x0F\x38\xDF", "aesdeclast W,V"},
    {"\x66\x0F\x38\xDB", "aesimc W,V"}, {"\x66\x0F\x3A\xDF", "aeskeygenassist I,W,V"},
    {"\x66\x0F\x3A\x44", "pclmulqdq I,W,V"}, {"\x66\x0F\x6E", "movD E,V"}, {"\x66\x0F\x7E", "movD V,E"},
    {"\x66\x0F\x3A\x22", "pinsrD I,E,V"}, {"\x66\x0F\x3A\x16", "pextrD I,V,E"},
    {"\x0F\x38\xC8", "sha1nexte W,V"}, {"\x0F\x38\xC9", "sha1msg1 W,V"}, {"\x0F\x38\xCA", "sha1msg2 W,V"},
    {"\x0F\x3A\xCC", "sha1rnds4 I,W,V"}, {"\x0F\x38\xCB", "sha256rnds2 W,V"},
    {"\x0F\x38\xCC", "sha256msg1 W,V"}, {"\x0F\x38\xCD", "sha256msg2 W,V"},
    {"\x0F\x38\xF1", "movbe G,E"}, {"\x0F\xC7", "rdrand E", 6}, {"\x0F\xC7", "rdseed E", 7},
    {"\x66\x0F\x38\xF6", "adcx E,G"}, {"\xF3\x0F\x38\xF6", "adox E,G"},
    {"v\xF2\x0F\x38\xF6", "mulx E,B,G"}, {"v\xF3\x0F\x6F", "vmovdqu W,V"},
    {"\x8B", "mov E,G"}, {"\x89", "mov G,E"}, {"\x8D", "lea E,G"},
    {"\x83", "addq I,E", 0}, {"\x81", "addq Z,E", 0}, {"\x83", "subq I,E", 5}, {"\x81", "subq Z,E", 5}};
// clang-format on

// The prefixes that serve as padding.
constexpr std::string_view padding = "\x66\x67\x2E\x3E";

bool isAllNops(std::string_view bytes) {
  while (!bytes.empty()) {
    bytes.remove_prefix(std::min(bytes.find_first_not_of(padding), bytes.size()));
    const auto* nop =
        std::ranges::find_if(nops, [&](std::string_view each) { return bytes.starts_with(each); });
    if (nop == std::end(nops)) return false;
    bytes.remove_prefix(nop->size());
  }
  return true;
}

class Disassembler {
 public:
  explicit Disassembler(std::string_view bytes) : rest_(bytes) {}

  // Empty unless the bytes are exactly one instruction of `encodings`, with no index in its address.
  std::string run() {
    if (rest_.starts_with('\x3E')) take();
    const std::string opcode = rest_.starts_with('\xC4') ? takeVexOpcode() : takeOpcode();
    modRm_ = take();
    const Encoding* encoding = std::ranges::find_if(encodings, [&](const Encoding& each) {
      return each.opcode == opcode &&
             (each.extension < 0 || each.extension == static_cast<int>(modRm_ >> 3 & 7));
    });
    if (encoding == std::end(encodings)) return {};
    // Without REX.W, too many numbers in tables would pass for these.
    isKnown_ &= opcode.size() > 1 || (rex_ & 8) != 0;
    if (modRm_ < 0xC0) takeAddress();
    std::string text;
    for (const char letter : encoding->text) text += expand(letter);
    return isKnown_ && rest_.empty() ? text : "";
  }

 private:
  unsigned take() {
    isKnown_ &= !rest_.empty();
    if (rest_.empty()) return 0;
    const auto byte = static_cast<uint8_t>(rest_[0]);
    rest_.remove_prefix(1);
    return byte;
  }

  int32_t takeSigned(unsigned size) {
    uint32_t value = 0;
    for (unsigned i = 0; i < size; i++) value |= take() << (8 * i);
    return size == 1 ? static_cast<int8_t>(value) : static_cast<int32_t>(value);
  }

  std::string takeOpcode() {
    std::string opcode;
    if (rest_.starts_with('\x66') || rest_.starts_with('\xF3')) opcode += static_cast<char>(take());
    if (!rest_.empty() && (rest_[0] & 0xF0) == 0x40) rex_ = take();
    if (rest_.starts_with('\x0F')) {
      opcode += static_cast<char>(take());
      if (rest_.starts_with('\x38') || rest_.starts_with('\x3A')) opcode += static_cast<char>(take());
    }
    return opcode + static_cast<char>(take());
  }

  std::string takeVexOpcode() {
    constexpr std::array<const char*, 4> prefixes{"", "\x66", "\xF3", "\xF2"};
    constexpr std::array<const char*, 4> maps{"?", "\x0F", "\x0F\x38", "\x0F\x3A"};
    take();
    const unsigned first = take();
    const unsigned second = take();
    isKnown_ &= (first & 0x1C) == 0;
    rex_ = (~first >> 5 & 7) | (second >> 7 << 3);
    third_ = ~second >> 3 & 15;
    vector_ = (second & 4) != 0 ? Kind::Ymm : Kind::Xmm;
    return fmt::format("v{}{}{}", prefixes[second & 3], maps[first & 3], static_cast<char>(take()));
  }

  unsigned baseNumber() const { return (modRm_ & 7) | (rex_ & 1) << 3; }
  unsigned registerNumber() const { return (modRm_ >> 3 & 7) | (rex_ & 4) << 1; }
  static std::string nameOf(unsigned number, Kind kind) {
    return spellRegister(static_cast<MachineRegister>(number), kind);
  }

  void takeAddress() {
    const unsigned mode = modRm_ >> 6;
    if ((modRm_ & 7) == 4) isKnown_ &= take() == 0x24 && (rex_ & 2) == 0;
    isKnown_ &= mode != 0 || (modRm_ & 7) != 5;
    address_ = fmt::format("{}({})", takeSigned(mode == 2 ? 4 : mode), nameOf(baseNumber(), Kind::Quad));
  }

  std::string expand(char letter) {
    const bool isWide = (rex_ & 8) != 0;
    const Kind general = isWide ? Kind::Quad : Kind::Long;
    switch (letter) {
      case 'E': return address_.empty() ? nameOf(baseNumber(), general) : address_;
      case 'W': return address_.empty() ? nameOf(baseNumber(), vector_) : address_;
      case 'G': return nameOf(registerNumber(), general);
      case 'V': return nameOf(registerNumber(), vector_);
      case 'B': return nameOf(third_, general);
      case 'I': return fmt::format("${}", takeSigned(1));
      case 'Z': return fmt::format("${}", takeSigned(4));
      case 'D': return isWide ? "q" : "d";
      default: return {letter};
    }
  }

  std::string_view rest_;
  std::string address_;
  unsigned rex_ = 0;
  unsigned modRm_ = 0;
  unsigned third_ = 0;
  Kind vector_ = Kind::Xmm;
  bool isKnown_ = true;
};

}  // namespace

std::string disassembleBytes(std::string_view bytes) {
  if (bytes.find_first_not_of(padding) == std::string_view::npos) return "data16";
  if (isAllNops(bytes)) return "nop";
  for (const Spelling& known : wholeInstructions) {
    if (!bytes.starts_with(known.bytes)) continue;
    // Nops fill a string instruction up to a `.long`.
    const std::string_view rest = bytes.substr(known.bytes.size());
    if (rest.empty() || (known.text.starts_with("rep ") && isAllNops(rest))) return std::string(known.text);
  }
  return Disassembler(bytes).run();
}

}  // namespace usm::x86_64
