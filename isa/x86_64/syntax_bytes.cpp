#include <algorithm>

#include "isa/x86_64/syntax_matching.h"

// Instructions that people write as data, for assemblers that once lacked them. Each is read as its text.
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
    {"\x66\x66\x48", "data16 data16 rex64"}};

constexpr std::string_view nops[]{
    "\x90", "\x0F\x1F\x00"sv, "\x0F\x1F\x40\x00"sv, "\x0F\x1F\x44\x00\x00"sv,
    "\x0F\x1F\x80\x00\x00\x00\x00"sv, "\x0F\x1F\x84\x00\x00\x00\x00\x00"sv};

// What stands between any REX prefix and the byte that names the operands.
struct RegisterForm {
  bool has66;
  std::string_view opcode;
  std::string_view mnemonic;
  bool hasImmediate = false;
};

constexpr RegisterForm registerForms[]{
    {true, "\x0F\x38\x00"sv, "pshufb"}, {true, "\x0F\x3A\x0F", "palignr", true},
    {true, "\x0F\x38\xDB", "aesimc"}, {true, "\x0F\x38\xDC", "aesenc"}, {true, "\x0F\x38\xDD", "aesenclast"},
    {true, "\x0F\x38\xDE", "aesdec"}, {true, "\x0F\x38\xDF", "aesdeclast"},
    {true, "\x0F\x3A\xDF", "aeskeygenassist", true}, {true, "\x0F\x3A\x44", "pclmulqdq", true},
    {true, "\x0F\x6E", "movd"}, {true, "\x0F\x7E", "movd"},
    {true, "\x0F\x3A\x22", "pinsrd", true}, {true, "\x0F\x3A\x16", "pextrd", true},
    {false, "\x0F\x38\xC8", "sha1nexte"}, {false, "\x0F\x38\xC9", "sha1msg1"}, {false, "\x0F\x38\xCA", "sha1msg2"},
    {false, "\x0F\x38\xCB", "sha256rnds2"}, {false, "\x0F\x38\xCC", "sha256msg1"},
    {false, "\x0F\x38\xCD", "sha256msg2"}, {false, "\x0F\x3A\xCC", "sha1rnds4", true},
    {false, "\x0F\x38\xF1", "movbe"}};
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

// `operands` start with the byte that names them. Of memory, only a short offset from %rsp is known.
std::string spellOperands(const RegisterForm& form, unsigned rex, std::string_view operands) {
  if (operands.empty()) return {};
  const auto modRm = static_cast<uint8_t>(operands[0]);
  const bool isOnStack = (modRm & 0xC7) == 0x44 && operands.substr(1).starts_with('\x24') && (rex & 3) == 0;
  const size_t length = (isOnStack ? 3 : 1) + (form.hasImmediate ? 1 : 0);
  const bool isMovbe = form.mnemonic == "movbe";
  if (operands.size() != length || (!isOnStack && (modRm < 0xC0 || isMovbe))) return {};

  const Kind general = (rex & 8) != 0 ? Kind::Quad : Kind::Long;
  const bool isOutward = form.opcode == "\x0F\x7E" || form.mnemonic == "pextrd" || isMovbe;
  const bool hasGeneral = form.mnemonic == "movd" || form.mnemonic == "pinsrd" || form.mnemonic == "pextrd";
  std::string mnemonic(form.mnemonic);
  if (hasGeneral && general == Kind::Quad) mnemonic.back() = 'q';
  const auto reg = static_cast<MachineRegister>((modRm >> 3 & 7) | (rex & 4) << 1);
  const auto other = static_cast<MachineRegister>((modRm & 7) | (rex & 1) << 3);
  std::string source = isOnStack ? fmt::format("{}(%rsp)", static_cast<int8_t>(operands[2]))
                                 : spellRegister(other, hasGeneral ? general : Kind::Xmm);
  std::string target = spellRegister(reg, isMovbe ? general : Kind::Xmm);
  if (isOutward) std::swap(source, target);
  const std::string immediate =
      form.hasImmediate ? fmt::format("${},", static_cast<uint8_t>(operands.back())) : "";
  return fmt::format("{} {}{},{}", mnemonic, immediate, source, target);
}

// Empty if the bytes are not known.
std::string spellWithRegisters(std::string_view bytes) {
  const bool has66 = bytes.starts_with('\x66');
  if (has66) bytes.remove_prefix(1);
  const unsigned rex = !bytes.empty() && (bytes[0] & 0xF0) == 0x40 ? bytes[0] : 0;
  if (rex != 0) bytes.remove_prefix(1);
  if (!has66 && bytes.size() == 3 && bytes.starts_with("\x0F\xC7") && (bytes[2] & 0xF0) == 0xF0) {
    const auto reg = static_cast<MachineRegister>((bytes[2] & 7) | (rex & 1) << 3);
    return ((bytes[2] & 8) != 0 ? "rdseed " : "rdrand ") +
           spellRegister(reg, (rex & 8) != 0 ? Kind::Quad : Kind::Long);
  }
  for (const RegisterForm& form : registerForms) {
    if (form.has66 == has66 && bytes.starts_with(form.opcode)) {
      return spellOperands(form, rex, bytes.substr(form.opcode.size()));
    }
  }
  return {};
}

std::string spell(std::string_view bytes) {
  if (bytes.find_first_not_of(padding) == std::string_view::npos) return "data16";
  if (isAllNops(bytes)) return "nop";
  for (const Spelling& known : wholeInstructions) {
    if (!bytes.starts_with(known.bytes)) continue;
    // Nops fill a string instruction up to a `.long`.
    const std::string_view rest = bytes.substr(known.bytes.size());
    if (rest.empty() || (known.text.starts_with("rep ") && isAllNops(rest))) return std::string(known.text);
  }
  return spellWithRegisters(bytes);
}

}  // namespace

bool describeBytes(std::string_view bytes, assembly::InstructionSink& sink) {
  const std::string text = bytes.empty() ? "" : spell(bytes);
  if (text.empty()) return false;
  describe(matchInstruction(text, sink.location), text, sink);
  for (Mention& mention : sink.mentions) {
    mention.allowed = maskOf(mention.reg);
    mention.offset = 0;
    mention.length = 0;
  }
  return true;
}

}  // namespace usm::x86_64
